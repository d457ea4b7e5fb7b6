"""A report is passed around, so it names a model but never the machine that serves it."""

import re
from dataclasses import replace

from ..models.labels import host_in
from ..tree.tree import Tree

_URL = r"https?://\S*[^\s.,;)]"


def without_addresses(tree: Tree) -> Tree:
    """The same tree, with no address in its accounts of what failed."""
    hosts = {host_in(label) for run in tree.runs for label in (run.model, *run.judges)} - {""}
    names = hosts | {re.sub(r":\d+$", "", host) for host in hosts}  # a certificate error gives no port
    either = "|".join([_URL, *map(re.escape, sorted(names, key=len, reverse=True))])
    address = re.compile(rf"(?<![\w-])(?:{either})(?![\w-])")

    def told(message: str) -> str:
        message = address.sub("the model service", message)
        return re.sub(r"(^|\. )the model service", r"\1The model service", message)

    messages = [one.message for one in tree.failures.values()] + [run.message for run in tree.runs]
    if not any(map(address.search, messages)):
        return tree  # which keeps what has been worked out from it
    return replace(
        tree,
        failures={job: replace(one, message=told(one.message)) for job, one in tree.failures.items()},
        runs=[replace(run, message=told(run.message)) for run in tree.runs],
    )
