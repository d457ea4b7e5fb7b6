"""The pieces that every prompt about a decision shares. The problem comes first, so servers can cache it."""

import json
from collections.abc import Sequence

from ...models.calls import Prompt
from ...tree.brief import Criterion
from ...tree.tree import Branch, Tree
from ..guesses import MARK, flag_guesses


SYSTEM = "You are a practical expert who helps people choose between options."

# A small model keeps to the length and the subject only when it is shown how, on some other problem.
Example = tuple[str, dict[str, str]]
EXAMPLE_PROBLEM = "Pigeons nest on our warehouse roof and block the gutters."


def prompt(
    tree: Tree,
    task: str,
    max_tokens: int,
    temperature: float = 0,
    seed: int | None = None,
    examples: Sequence[Example] = (),
) -> Prompt:
    shown = tuple((f"Problem: {EXAMPLE_PROBLEM}\n{asked}", json.dumps(answer)) for asked, answer in examples)
    return Prompt(SYSTEM, f"Problem: {tree.brief.problem}\n{task}", shown, max_tokens, temperature, seed)


def summary(branch: Branch) -> str:
    text = f"{branch.name}: {branch.description}" if branch.description else branch.name
    return text.replace(f" {MARK}", "")


def in_full(branch: Branch, sections: tuple[str, ...] | None = None) -> str:
    titles = [title for title in sections or branch.sections if title in branch.sections]
    lines = [summary(branch), *(f"{title}: {' '.join(branch.sections[title])}" for title in titles)]
    return "\n".join(lines).replace(f" {MARK}", "")


def meaning(criterion: Criterion) -> str:
    return f"{criterion.name} ({criterion.meaning})" if criterion.meaning else criterion.name


def checked(tree: Tree, text: str) -> str:
    """The model's text, with every figure that the person did not supply marked as a guess."""
    known = [
        tree.brief.problem,
        *(f"{c.meaning} {c.amount(c.limit) if c.limit is not None else ''}" for c in tree.criteria),
        *(summary(branch) for branch in tree.branches.values() if branch.by_person),
    ]
    return flag_guesses(text, " ".join(known))
