"""Names new branches. Where calls can run side by side, names come first and alone, and show at once."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...models.calls import CallFailed
from ...tree.events import Proposed, Role
from ...tree.ranking import weakest_criterion
from ...tree.tree import Branch, Tree
from ...tree.words import folded
from ..evidence import passages_about, quoted
from ..kind import Expansion, Worker
from ..shapes import exactly, sentence, shape, words
from .context import Example, checked, in_full, meaning, prompt, summary
from .duplicates import NAMED_BY

LONGEST_NAME = 80

_BEST_OPTIONS = "List the {} best choices, all different"
_NAMED_FIRST = ", starting with any that the problem names"
# It keeps the problem's own facts, and shows a compromise for when the plain choices run out.
_EXAMPLE_IDEAS = {
    "Roof netting": "Fit a net for $900, though it is ugly.",
    "Falconer": "Have a hawk flown weekly to scare them off.",
    "Gutter guards": "Fit mesh that keeps nests out of the gutters.",
    "Net one side": "Net the worst side, and clean the other by hand.",
}
_NAMED: list[Example] = [
    (
        f"A net costs $900 and is ugly.\n{_BEST_OPTIONS.format(len(_EXAMPLE_IDEAS))}{_NAMED_FIRST}.",
        {"approaches": [{"name": name, "description": text} for name, text in _EXAMPLE_IDEAS.items()]},
    )
]


async def propose(expansion: Expansion, worker: Worker, small_model: bool) -> None:
    if expansion.revises:
        await _revise(expansion, expansion.revises, worker)
    elif len(expansion.parents) > 1 and expansion.count == 1 and not _siblings(worker.tree, expansion):
        await _combine(expansion, worker)
    elif (plain := _only_child(worker.tree, expansion)) is not None:
        worker.emit(plain)
    else:
        await _name_several(expansion, worker, small_model)


def _role(expansion: Expansion) -> Role:
    if not expansion.parents:
        return "approach"
    deepest = max(parent.depth for parent in expansion.parents)
    if len(expansion.parents) > 1:
        return "approach" if deepest == 1 else "plan"
    return "plan" if deepest == 1 else "refinement"


def _siblings(tree: Tree, expansion: Expansion) -> list[Branch]:
    parents = tuple(parent.id for parent in expansion.parents)
    return [branch for branch in tree.branches.values() if branch.parents == parents]


def _only_child(tree: Tree, expansion: Expansion) -> Proposed | None:
    """An approach's one plan needs no name of its own, and so no call."""
    if (
        _role(expansion) != "plan"
        or expansion.count > 1
        or expansion.instruction
        or _siblings(tree, expansion)
    ):
        return None
    approach = expansion.parents[0]
    return expansion.proposal(
        f"{approach.name} plan", "plan", description=approach.description, assumption=approach.assumption
    )


async def _name_several(expansion: Expansion, worker: Worker, small_model: bool, tries: int = 2) -> None:
    tree = worker.tree
    taken = [branch.name for branch in _siblings(tree, expansion)]
    about = " ".join(map(summary, expansion.parents)) or tree.brief.problem
    task = quoted(passages_about(tree, about, small_model))
    task += _naming_task(tree, expansion, small_model, is_first=not taken)
    if taken:
        task += f" They must differ from these, which we have: {'; '.join(taken[-30:])}."
    if expansion.instruction:
        task += f" {expansion.instruction}"
    added: list[str] = []

    # A small model that runs out of ideas borrows the example's.
    borrowed = list(_EXAMPLE_IDEAS) if small_model and "roof" not in about.casefold() else []

    def add(name: str, **text: str) -> None:
        name = _as_name(name)
        is_new = folded(name) not in map(folded, taken + added + borrowed)
        if name and is_new and len(added) < expansion.count:
            added.append(name)
            text = {field: checked(tree, line) for field, line in text.items()}
            worker.emit(expansion.proposal(name, _role(expansion), data={NAMED_BY: expansion.key}, **text))

    def add_whole(so_far: dict[str, Any]) -> None:
        for idea in so_far.get("approaches", []):
            if isinstance(idea, str):
                add(idea)
            elif idea.keys() == fields.keys():
                add(**idea)

    fields = {"name": words(3), "description": sentence(16, small_model)}
    if not small_model:  # its assumptions are written once the scores are in
        fields["assumption"] = words(16)
    # One call is cheapest, and quickest too for a model that answers one call at a time.
    if tree.brief.thrifty or small_model:
        schema = shape("Ideas", approaches=exactly(expansion.count, shape("Idea", **fields)))
        room = 120 * expansion.count
    else:
        task += ' Give only short names, as JSON {"approaches": [...]}.'
        schema = shape("Names", approaches=exactly(expansion.count, words(3, "a short name")))
        room = 40 + 16 * expansion.count
    asked = prompt(tree, task, room, 0.7 if taken else 0, len(taken), _NAMED if small_model else ())
    # A whole idea that arrived early would be scored before it had any rival to be compared with.
    on_partial = None if tree.brief.thrifty and not small_model else add_whole
    add_whole((await worker.ask(asked, schema, on_partial=on_partial)).model_dump())
    # Finding no replacement for a near-duplicate is no fault: there may be no other answer.
    if not added and not expansion.attempt:
        raise CallFailed("The model named nothing new.")
    if 0 < len(added) < expansion.count and tries > 1:  # it gave some name twice
        with suppress(CallFailed):
            await _name_several(
                replace(expansion, count=expansion.count - len(added)), worker, small_model, tries - 1
            )


def _naming_task(tree: Tree, expansion: Expansion, small_model: bool, is_first: bool) -> str:
    role, count = _role(expansion), expansion.count
    if not expansion.parents:
        named_first = _NAMED_FIRST if is_first else ""
        if small_model:  # asked for mechanisms, it names ways of deciding and not things to choose
            return f"{_BEST_OPTIONS.format(count)}{named_first}."
        ways = f"Name {count} alternative ways to solve it{named_first}."
        return f"{ways} Each must use a different core mechanism."
    if len(expansion.parents) > 1:
        listed = "\n".join(f"- {summary(parent)}" for parent in expansion.parents)
        return f"Options:\n{listed}\nName {count} different ways to combine them."
    parent = expansion.parents[0]
    if role == "plan":
        return f"Option: {summary(parent)}\nName {count} different ways to carry out this option."
    criterion = weakest_criterion(tree, parent)
    aim = f" on {meaning(criterion)}" if criterion else ""
    return f"Plan: {in_full(tree, parent)}\nName {count} different changes that would improve this plan{aim}."


async def _revise(expansion: Expansion, original: Branch, worker: Worker) -> None:
    task = (
        f"Option: {in_full(worker.tree, original)}\nRevise this option as follows: {expansion.instruction}\n"
        'Reply as JSON: "description" (the revised option in one or two sentences, saying what changed), '
        '"assumption" (what must be true for it to work).'
    )
    await _propose_one(expansion, worker, task, _unused_name(worker.tree, original.name, "revised"))


async def _combine(expansion: Expansion, worker: Worker) -> None:
    listed = "\n".join(f"- {summary(parent)}" for parent in expansion.parents)
    task = (
        f"Options:\n{listed}\nCombine them into one option that uses the strength of each. "
        f'{expansion.instruction}\nReply as JSON: "description" (how they work together, in one or two '
        'sentences), "assumption" (what must be true for it to work).'
    )
    name = " + ".join(parent.name.removesuffix(" plan") for parent in expansion.parents)
    await _propose_one(
        expansion, worker, task, _as_name(name) + (" plan" if _role(expansion) == "plan" else "")
    )


async def _propose_one(expansion: Expansion, worker: Worker, task: str, name: str) -> None:
    tree = worker.tree
    reply = await worker.ask(
        prompt(tree, task, 220), shape("Idea", description=words(30), assumption=words(16))
    )
    description, assumption = checked(tree, reply.description), checked(tree, reply.assumption)
    worker.emit(expansion.proposal(name, _role(expansion), description=description, assumption=assumption))


def _unused_name(tree: Tree, name: str, note: str) -> str:
    stem = re.sub(rf" \({note}( \d+)?\)$", "", name)
    earlier = sum(branch.name.startswith(f"{stem} ({note}") for branch in tree.branches.values())
    return f"{stem} ({note} {earlier + 1})" if earlier else f"{stem} ({note})"


def _as_name(text: str) -> str:
    name = re.sub(r"^\d+[.)]\s+", "", " ".join(text.split())).rstrip(" .")
    if len(name) > LONGEST_NAME // 2:  # a name is repeated in every verdict, so its examples go
        name = re.split(r",? (?:like|such as) ", name)[0]
    name = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1].rsplit(" ", 1)[0] + "…"
    # "iOS app" keeps its case.
    return name[:1].upper() + name[1:] if name.split(" ")[0].islower() else name
