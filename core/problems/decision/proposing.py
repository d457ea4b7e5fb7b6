"""Names new branches. Names come first and alone: they show at once, and are written up side by side."""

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
from ..shapes import exactly, shape, words
from .context import checked, in_full, meaning, prompt, summary
from .duplicates import NAMED_BY, likeness

# A small model repeats itself, so it names a few extra and code takes the least alike.
SPARE_NAMES = 3
LONGEST_NAME = 80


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
    asked = expansion.count + (SPARE_NAMES if small_model else 0)
    about = " ".join(map(summary, expansion.parents)) or tree.brief.problem
    task = quoted(passages_about(tree, about, small_model)) + _naming_task(tree, expansion, asked)
    if taken:
        task += f" They must differ from these, which we have: {'; '.join(taken[-30:])}."
    if expansion.instruction:
        task += f" {expansion.instruction}"
    added: list[str] = []

    def add(name: str, **text: str) -> None:
        name = _as_name(name)
        is_new = folded(name) not in map(folded, taken + added)
        if name and is_new and len(added) < expansion.count:
            added.append(name)
            worker.emit(expansion.proposal(name, _role(expansion), data={NAMED_BY: expansion.key}, **text))

    def overlap(name: str) -> float:
        return max((likeness(name, other) for other in taken + added), default=0) if small_model else 0

    def add_distinct(partial: dict[str, Any]) -> None:
        for name in partial.get("approaches", []):
            if not overlap(name):
                add(name)

    varied: dict[str, Any] = {"temperature": 0.7 if taken else 0, "seed": len(taken)}
    if tree.brief.thrifty and not small_model:
        idea = shape("Idea", name=words(3), description=words(16), assumption=words(16))
        ideas = shape("Ideas", approaches=exactly(asked, idea))
        for idea in (await worker.ask(prompt(tree, task, 120 * asked, **varied), ideas)).approaches:
            add(
                idea.name,
                description=checked(tree, idea.description),
                assumption=checked(tree, idea.assumption),
            )
    else:
        task += ' Give only short names, as JSON {"approaches": [...]}.'
        names = shape("Names", approaches=exactly(asked, words(3, "a short name")))
        reply = await worker.ask(
            prompt(tree, task, 40 + 16 * asked, **varied), names, on_partial=add_distinct
        )
        spare = list(reply.approaches)
        while spare:
            spare.sort(key=overlap)
            add(spare.pop(0))
    # Finding no replacement for a near-duplicate is no fault: there may be no other answer.
    if not added and not expansion.attempt:
        raise CallFailed("The model named nothing new.")
    if 0 < len(added) < expansion.count and tries > 1:  # it gave some name twice
        with suppress(CallFailed):
            await _name_several(
                replace(expansion, count=expansion.count - len(added)), worker, small_model, tries - 1
            )


def _naming_task(tree: Tree, expansion: Expansion, count: int) -> str:
    role = _role(expansion)
    if not expansion.parents:
        return f"Name {count} alternative ways to solve it. Each must use a different core mechanism."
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
