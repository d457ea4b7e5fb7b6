"""Catches a new branch that repeats a sibling. A false alarm loses a real option, so two signs must agree."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from types import GenericAlias
from typing import Literal

from ...models.calls import CallFailed, Prompt
from ...tree.events import Event, Rejected, Screened
from ...tree.tree import Branch, Tree
from ..evidence import stem
from ..kind import Job, Stage, Worker
from ..shapes import shape, words
from .context import SYSTEM, summary

# In a branch's data: the key of the job that named it. Only branches that have it are screened.
NAMED_BY = "named_by"

_RULE = (
    "A repeat is the same answer reworded, or the same method from another supplier. "
    "If the problem is which product or supplier to use, each one is a different answer."
)
_REPEATS = GenericAlias(list, shape("Repeat", name=words(2), same_as=words(2)))

# For the built-in model, which leans far to "no". The probabilities were tuned with benchmarks/duplicates.py.
MOST_RIVALS = 3
SURE = 0.7
SURE_WITH_SAME_WORDS = 0.1
_CHANGES_MEANING = {"and", "&", "+", "plus", "or", "then", "no", "non", "not", "without"}
_SAME_MEANING = "Do the two phrases mean the same thing? Answer yes or no."


def awaits_screening(tree: Tree, branch: Branch) -> bool:
    if NAMED_BY not in branch.data or branch.is_hybrid:
        return False
    if branch.screened or branch.rejected or branch.edited or branch.mark or branch.scores:
        return False
    return _standing(tree, branch.parent)[0].id != branch.id  # the first has nothing to repeat


def screening_job(tree: Tree, branch: Branch, small_model: bool) -> Job:
    """Every branch of a batch offers the same job. Under the naming job's key, it waits for the last name."""
    naming = str(branch.data[NAMED_BY])
    key = f"screen {naming}" if naming in tree.failures else naming
    work = partial(_screen, branch.parent, naming, small_model)
    return Job(key, Stage.WRITE, "Looking for near-duplicates", branch, work)


def screening_calls(given: int, named: int, small_model: bool) -> int:
    """For a batch of names that are not alike, beside `given` options of the person's."""
    return int(not small_model and named > 0 and given + named > 1)


def likeness(name: str, other: str) -> float:
    """The share of the shorter name's words that the other has too."""
    ours, theirs = _stems(name), _stems(other)
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


async def find_repeats(
    worker: Worker, problem: str, names: Sequence[str], new: Sequence[int], small_model: bool
) -> dict[int, int]:
    """Maps the place of each new name that is a repeat to the place of the earlier name that it repeats."""
    suspects = _closest(names, new) if small_model else await _claimed(worker, problem, names)
    confirm = _likely_same if small_model else _said_to_be_same
    repeats: dict[int, int] = {}
    for later, earlier in suspects:
        if later in new and later not in repeats and earlier not in repeats:
            with suppress(CallFailed):
                if await confirm(worker, problem, names[earlier], names[later]):
                    repeats[later] = earlier
    return repeats


def _standing(tree: Tree, parent: str | None) -> list[Branch]:
    return [branch for branch in tree.children(parent) if not branch.rejected]


async def _screen(parent: str | None, naming: str, small_model: bool, worker: Worker) -> None:
    tree = worker.tree
    siblings = _standing(tree, parent)
    new = [
        place
        for place, branch in enumerate(siblings)
        if branch.data.get(NAMED_BY) == naming and awaits_screening(tree, branch)
    ]
    if not new:
        return
    problem = tree.brief.problem
    if parent:
        problem += f"\nWe are developing this option, and now choose how: {summary(tree.branches[parent])}"
    repeats = await find_repeats(worker, problem, [branch.name for branch in siblings], new, small_model)
    worker.emit(
        *(
            _verdict(worker.tree, siblings[place], siblings[repeats[place]] if place in repeats else None)
            for place in new
        )
    )


def _verdict(tree: Tree, branch: Branch, original: Branch | None) -> Event:
    """The person may have changed either branch while the model was answering."""
    if original and all(_is_untouched(tree, one) for one in (branch, original)):
        return Rejected(branch=branch.id, why=f"It repeats {original.name}.", duplicate_of=original.id)
    return Screened(branch=branch.id)


def _is_untouched(tree: Tree, branch: Branch) -> bool:
    now = tree.branches.get(branch.id)
    return now is not None and (now.revision, now.mark) == (branch.revision, branch.mark)


async def _claimed(worker: Worker, problem: str, names: Sequence[str]) -> list[tuple[int, int]]:
    """The names are copied, not picked from a list, so a careless reply matches none of them."""
    listed = "\n".join(f"- {name}" for name in names)
    task = (
        f"Problem: {problem}\n{listed}\n{_RULE} List any repeats, copying the names. Usually there are none."
    )
    schema = shape("Repeats", repeats=_REPEATS)
    try:
        reply = await worker.ask(Prompt(SYSTEM, task, max_tokens=40 + 30 * len(names)), schema)
    except CallFailed:
        return []
    places = {name.casefold(): place for place, name in enumerate(names)}
    pairs = ({places.get(name.casefold(), -1) for name in (r.name, r.same_as)} for r in reply.repeats)
    return sorted({(max(pair), min(pair)) for pair in pairs if len(pair) == 2 and -1 not in pair})


async def _said_to_be_same(worker: Worker, problem: str, earlier: str, later: str) -> bool:
    """A second opinion, which does not know of the first and must look for a difference."""
    task = (
        f"Problem: {problem}\nA: {earlier}\nB: {later}\n{_RULE} "
        "Say how A and B differ, if at all, and then whether B is a different answer or a repeat."
    )
    schema = shape("Likeness", difference=words(10), verdict=Literal["different", "repeat"])
    return bool((await worker.ask(Prompt(SYSTEM, task, max_tokens=80), schema)).verdict == "repeat")


def _closest(names: Sequence[str], new: Sequence[int]) -> list[tuple[int, int]]:
    return [
        (later, earlier)
        for later in new
        for earlier in sorted(range(later), key=lambda at: -likeness(names[at], names[later]))[:MOST_RIVALS]
        # With no word in common, a pair is seldom a repeat, and each question delays the scores.
        if likeness(names[earlier], names[later])
    ]


async def _likely_same(worker: Worker, problem: str, earlier: str, later: str) -> bool:
    asked = Prompt(_SAME_MEANING, f'"{earlier}" and "{later}"', max_tokens=1)
    needed = SURE_WITH_SAME_WORDS if _has_same_words(earlier, later) else SURE
    return (await worker.probabilities(asked, ("yes", "no")))["yes"] >= needed


def _has_same_words(name: str, other: str) -> bool:
    """One name is the other with a word or two more, which neither add a second idea nor deny the first."""
    extra = _stems(name) ^ _stems(other)
    return likeness(name, other) == 1 and len(extra) <= 2 and not extra & _CHANGES_MEANING


def _stems(name: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[\w+#&]+", name.casefold())} - {"a", "an", "the"}
