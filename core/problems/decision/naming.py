"""Names several new branches in one call. Names come first and alone, so that each shows at once."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...models.calls import CallFailed
from ...tree.events import Role
from ...tree.ranking import weakest_criterion
from ...tree.tree import Branch, Tree
from ...tree.words import capitalised, folded, shortened
from ..evidence import passages_about, quoted
from ..kind import Expansion, Worker
from ..shapes import exactly, shape, words
from .context import Example, about, checked, fitted, in_full, meaning, prompt, summary
from .duplicates import NAMED_BY

LONGEST_NAME = 80
# In an approach's data: what a small model took the choice to be, such as "a chat tool for a charity".
CHOOSING = "choosing"

_ALTERNATIVES = "List the {} main alternatives, all different"
_NAMED_FIRST = ", starting with any that the problem names"
# Real products, the problem's own options, and kinds of supplier or place where no name is famous.
# Saying first what is being chosen keeps every name of that kind.
_EXAMPLES: list[Example] = [
    (about(problem, task), {CHOOSING: choosing, "options": options})
    for problem, task, choosing, options in (
        (
            "Choose a spreadsheet program for a shop. It must work offline.",
            f"{_ALTERNATIVES.format(4)}{_NAMED_FIRST}.",
            "a spreadsheet program for a shop",
            ["Excel", "Google Sheets", "LibreOffice Calc", "Apple Numbers"],
        ),
        (
            "Pigeons block our church's gutters. Should we net the roof or hire a falconer?",
            "List 4.",
            "how to keep pigeons off a church",
            ["Roof netting", "Falconer", "Gutter guards", "Net one side only"],
        ),
        (
            "Il nous faut un jardinier pour le parc.",
            "List 4.",
            "who will look after a park",
            ["Self-employed gardener", "Landscaping firm", "Staff gardener", "Volunteer rota"],
        ),
        (
            "¿Dónde celebramos nuestra boda, cerca de Sevilla?",
            "List 4.",
            "where to hold a wedding",
            ["Country estate", "City hotel", "Village hall", "Riverside restaurant"],
        ),
    )
]


def role_of(expansion: Expansion) -> Role:
    if not expansion.parents:
        return "approach"
    deepest = max(parent.depth for parent in expansion.parents)
    if len(expansion.parents) > 1:
        return "approach" if deepest == 1 else "plan"
    return "plan" if deepest == 1 else "refinement"


def siblings(tree: Tree, expansion: Expansion) -> list[Branch]:
    parents = tuple(parent.id for parent in expansion.parents)
    return [branch for branch in tree.branches.values() if branch.parents == parents]


async def name_several(expansion: Expansion, worker: Worker, small_model: bool, tries: int = 2) -> None:
    tree = worker.tree
    taken = [branch.name for branch in siblings(tree, expansion)]
    added: list[str] = []

    def add(reply: dict[str, Any], name: str, **text: str) -> None:
        name = as_name(name)
        if name and folded(name) not in map(folded, taken + added) and len(added) < expansion.count:
            added.append(name)
            data = {NAMED_BY: expansion.key} | ({CHOOSING: reply[CHOOSING]} if CHOOSING in reply else {})
            text = {field: checked(tree, line) for field, line in text.items()}
            worker.emit(expansion.proposal(name, role_of(expansion), data=data, **text))

    def add_all(reply: dict[str, Any]) -> None:
        for idea in reply.get("options" if small_model else "approaches", []):
            add(reply, **(idea if isinstance(idea, dict) else {"name": idea}))

    task, room = _task(tree, expansion, small_model, taken), 40 + 16 * expansion.count
    names = exactly(expansion.count, words(3, "a short name"))
    in_one_call = tree.brief.thrifty and not small_model
    if in_one_call:
        idea = shape("Idea", name=words(3), description=words(16), assumption=words(16))
        schema, room = shape("Ideas", approaches=exactly(expansion.count, idea)), 120 * expansion.count
    elif not small_model:
        task += ' Give only short names, as JSON {"approaches": [...]}.'
        schema = shape("Names", approaches=names)
    elif expansion.parents:
        task += " Give only short names."
        schema = shape("Names", options=names)
    else:
        schema = shape("Names", **{CHOOSING: words(3)}, options=names)
    asked = prompt(tree, task, room, 0.7 if taken else 0, len(taken))
    asked = fitted(asked, small_model, () if expansion.parents else _EXAMPLES)
    # A whole idea that arrived early would be scored before it had any rival to be compared with.
    add_all((await worker.ask(asked, schema, on_partial=None if in_one_call else add_all)).model_dump())
    # Finding no replacement for a near-duplicate is no fault: there may be no other answer.
    if not added and not expansion.attempt:
        raise CallFailed("The model named nothing new.")
    if 0 < len(added) < expansion.count and tries > 1:  # it gave some name twice
        with suppress(CallFailed):
            await name_several(
                replace(expansion, count=expansion.count - len(added)), worker, small_model, tries - 1
            )


def _task(tree: Tree, expansion: Expansion, small_model: bool, taken: list[str]) -> str:
    subject = " ".join(map(summary, expansion.parents)) or tree.brief.problem
    task = quoted(passages_about(tree, subject, small_model))
    task += _what_to_name(tree, expansion, small_model, is_first=not taken)
    if taken:
        task += f" They must differ from these, which we have: {'; '.join(taken[-30:])}."
    return f"{task} {expansion.instruction}" if expansion.instruction else task


def _what_to_name(tree: Tree, expansion: Expansion, small_model: bool, is_first: bool) -> str:
    count = expansion.count
    if not expansion.parents:
        named_first = _NAMED_FIRST if is_first else ""
        if small_model:  # asked for mechanisms, it names ways of deciding and not things to choose
            return f"{_ALTERNATIVES.format(count)}{named_first}."
        ways = f"Name {count} alternative ways to solve it{named_first}."
        return f"{ways} Each must use a different core mechanism."
    if len(expansion.parents) > 1:
        listed = "\n".join(f"- {summary(parent)}" for parent in expansion.parents)
        return f"Options:\n{listed}\nName {count} different ways to combine them."
    parent = expansion.parents[0]
    if role_of(expansion) == "plan":
        return f"Option: {summary(parent)}\nName {count} different ways to carry out this option."
    criterion = weakest_criterion(tree, parent)
    aim = f" on {meaning(criterion)}" if criterion else ""
    return f"Plan: {in_full(tree, parent)}\nName {count} different changes that would improve this plan{aim}."


def as_name(text: str) -> str:
    name = re.sub(r"^\d+[.)]\s+", "", " ".join(text.split())).rstrip(" .")
    if len(name) > LONGEST_NAME // 2:  # a name is repeated in every verdict, so its examples go
        name = re.split(r",? (?:like|such as) ", name)[0]
    return capitalised(shortened(name, LONGEST_NAME))
