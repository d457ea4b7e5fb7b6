"""Comparative judging: a whole depth is ranked at once, since ranks among siblings do not compare."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from string import ascii_uppercase
from typing import Any, Literal

from ...models.calls import CallFailed
from ...tree.events import Expanded, Judged
from ...tree.tree import Branch, Tree
from ..evidence import quoted
from ..kind import Job, Stage, Worker, all_finished
from ..shapes import exactly, shape
from .cells import Cell
from .context import in_full, meaning, prompt
from .duplicates import awaits_screening
from .writing import writing_jobs

MOST_RIVALS = len(ascii_uppercase)


def is_compared(cell: Cell) -> bool:
    """A quantity, or a branch with no rival, is judged alone."""
    if cell.tree.brief.judging != "comparative" or cell.criterion.is_measured:
        return False
    level = _level(cell.tree, cell.branch.depth)
    return level is None or len(level) > 1


def comparing_jobs(cell: Cell) -> Iterator[Job]:
    """Every branch of the depth that lacks this score offers the same job."""
    if level := _level(cell.tree, cell.branch.depth):
        cells = [replace(cell, branch=branch) for branch in level]
        key = f"compare {cell.branch.depth} {cell.criterion.name}"
        yield Job(
            key, Stage.JUDGE, f"Comparing on {cell.criterion.name}", cell.branch, partial(_compare, cells)
        )


@lru_cache(maxsize=16)
def _level(tree: Tree, depth: int) -> tuple[Branch, ...] | None:
    """The branches to compare, or None while more are being named or written."""
    level = []
    for branch in tree.branches.values():
        if branch.depth != depth or branch.rejected or branch.mark == "pruned":
            continue
        unwritten = [] if branch.role in ("step", "answer") else list(writing_jobs(tree, branch, False))
        if awaits_screening(tree, branch) or any(job.key not in tree.failures for job in unwritten):
            return None
        level += [] if unwritten else [branch]
    return tuple(level)


async def _compare(cells: list[Cell], worker: Worker) -> None:
    if len(cells) > MOST_RIVALS:
        raise CallFailed(f"At most {MOST_RIVALS} branches can be compared at once; prune some.")
    if cells[0].small_model:
        # Each branch is shown once in each place.
        orders = [cells[start:] + cells[:start] for start in range(len(cells))]
        answers = [await _merits(order, worker) for order in orders]
    else:
        # Each pair is shown both ways round.
        answers = await all_finished([_merits(cells, worker), _merits(cells[::-1], worker)])
    merit = {cell.branch.id: round(sum(a.get(cell.branch.id, 0) for a in answers), 6) for cell in cells}
    low, high = cells[0].tree.brief.scale
    judged = []
    for cell in cells:
        own = merit[cell.branch.id]
        beaten = sum((own > other) + (own == other) / 2 for other in merit.values())
        value, known = (
            round(low + (high - low) * beaten / len(cells), 2),
            cell.branch.scores.get(cell.criterion.name),
        )
        if not known or known.value != value:
            judged.append(Judged(**cell.address, value=value))
    worker.emit(*judged)


async def _merits(order: list[Cell], worker: Worker) -> Mapping[str, float]:
    """Saved at once, so that a comparison that is cut short pays for no order twice."""
    way, ask = ("chances", _chances_of_being_best) if order[0].small_model else ("places", _ranked)
    shown = " ".join("{branch}@{basis}".format(**cell.address) for cell in order)
    key = f"{way} {shown} {order[0].criterion.name}"
    if key not in worker.tree.merits:
        worker.emit(Expanded(origin=key, merits=await ask(order, worker)))
    return worker.tree.merits[key]


def _listing(cells: list[Cell]) -> tuple[dict[str, str], str]:
    ids = {letter: cell.branch.id for letter, cell in zip(ascii_uppercase, cells, strict=False)}
    lines = (f"{letter}) {in_full(c.tree, c.branch)}\n" for letter, c in zip(ids, cells, strict=True))
    passages = sorted(
        {passage for cell in cells for passage in cell.passages}, key=lambda passage: passage.text
    )
    return ids, f"{quoted(passages)}Options:\n{''.join(lines)}"


async def _ranked(cells: list[Cell], worker: Worker) -> dict[str, float]:
    ids, listing = _listing(cells)

    def each_once(reply: Any) -> None:
        if len(set(reply.order)) < len(ids):
            raise ValueError("each letter must appear exactly once")

    task = f"{listing}Order them from best to worst on {meaning(cells[0].criterion)}."
    schema = shape("Order", order=exactly(len(ids), Literal[tuple(ids)]))
    reply = await worker.ask(prompt(cells[0].tree, task, 30 + 6 * len(ids)), schema, check=each_once)
    return {ids[letter]: -place for place, letter in enumerate(reply.order)}


async def _chances_of_being_best(cells: list[Cell], worker: Worker) -> dict[str, float]:
    ids, listing = _listing(cells)
    task = f"{listing}Which is best on {meaning(cells[0].criterion)}? Answer with only its letter."
    chances = await worker.probabilities(prompt(cells[0].tree, task, 1), list(ids))
    return {id: chances.get(letter, 0) for letter, id in ids.items()}
