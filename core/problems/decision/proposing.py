"""Proposes new branches: several names, an approach's only plan, a revision or a hybrid."""

import re

from ...tree.events import Proposed
from ...tree.tree import Branch, Tree
from ..kind import Expansion, Worker
from ..shapes import shape, words
from .context import checked, fitted, in_full, prompt, summary
from .naming import as_name, name_several, role_of, siblings


async def propose(expansion: Expansion, worker: Worker, small_model: bool) -> None:
    if expansion.revises:
        await _revise(expansion, expansion.revises, worker, small_model)
    elif len(expansion.parents) > 1 and expansion.count == 1 and not siblings(worker.tree, expansion):
        await _combine(expansion, worker, small_model)
    elif (plain := _only_child(worker.tree, expansion)) is not None:
        worker.emit(plain)
    else:
        await name_several(expansion, worker, small_model)


def _only_child(tree: Tree, expansion: Expansion) -> Proposed | None:
    """An approach's one plan needs no name of its own, and so no call."""
    if (
        role_of(expansion) != "plan"
        or expansion.count > 1
        or expansion.instruction
        or siblings(tree, expansion)
    ):
        return None
    approach = expansion.parents[0]
    return expansion.proposal(
        f"{approach.name} plan", "plan", description=approach.description, assumption=approach.assumption
    )


async def _revise(expansion: Expansion, original: Branch, worker: Worker, small_model: bool) -> None:
    task = (
        f"Option: {in_full(worker.tree, original)}\nRevise this option as follows: {expansion.instruction}\n"
        'Reply as JSON: "description" (the revised option in one or two sentences, saying what changed), '
        '"assumption" (what must be true for it to work).'
    )
    await _propose_one(
        expansion, worker, small_model, task, _unused_name(worker.tree, original.name, "revised")
    )


async def _combine(expansion: Expansion, worker: Worker, small_model: bool) -> None:
    listed = "\n".join(f"- {summary(parent)}" for parent in expansion.parents)
    task = (
        f"Options:\n{listed}\nCombine them into one option that uses the strength of each. "
        f'{expansion.instruction}\nReply as JSON: "description" (how they work together, in one or two '
        'sentences), "assumption" (what must be true for it to work).'
    )
    name = " + ".join(parent.option_name for parent in expansion.parents)
    await _propose_one(
        expansion,
        worker,
        small_model,
        task,
        as_name(name) + (" plan" if role_of(expansion) == "plan" else ""),
    )


async def _propose_one(expansion: Expansion, worker: Worker, small_model: bool, task: str, name: str) -> None:
    tree = worker.tree
    reply = await worker.ask(
        fitted(prompt(tree, task, 220), small_model),
        shape("Idea", description=words(30), assumption=words(16)),
    )
    description, assumption = checked(tree, reply.description), checked(tree, reply.assumption)
    worker.emit(expansion.proposal(name, role_of(expansion), description=description, assumption=assumption))


def _unused_name(tree: Tree, name: str, note: str) -> str:
    stem = re.sub(rf" \({note}( \d+)?\)$", "", name)
    earlier = sum(branch.name.startswith(f"{stem} ({note}") for branch in tree.branches.values())
    return f"{stem} ({note} {earlier + 1})" if earlier else f"{stem} ({note})"
