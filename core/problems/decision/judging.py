"""Scores a branch on a criterion. The judge sees neither the weights nor any other branch's scores."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...models.calls import CallFailed
from ...tree.brief import Brief
from ...tree.events import Judged
from ...tree.tree import Branch, Tree
from ..kind import Job, Kind, Stage, Worker
from ..shapes import QUANTITY, between, shape
from . import probability
from .cells import Cell, explain
from .comparing import comparing_jobs, is_compared
from .context import in_full, meaning, prompt


def judging_jobs(tree: Tree, branch: Branch, small_model: bool) -> Iterator[Job]:
    for criterion in tree.criteria:
        score = branch.scores.get(criterion.name)
        if score and (score.is_exact or score.reason):
            continue
        cell, about = Cell(tree, branch, criterion, small_model), f"{branch.name} on {criterion.name}"
        missing = [n for n in range(tree.brief.samples) if not score or n not in score.samples]
        if is_compared(cell):
            if not score:
                yield from comparing_jobs(cell)
                continue
        elif missing:
            for sample in missing:
                yield Job(
                    cell.key(sample), Stage.JUDGE, f"Scoring {about}", branch, partial(judge, cell, sample)
                )
            continue
        # It shares the first sample's key, whose call may still be streaming the reason.
        yield Job(cell.key(), Stage.EXPLAIN, f"Explaining {about}", branch, partial(explain, cell))


def calls_per_score(brief: Brief, small_model: bool) -> int:
    if brief.judging == "comparative":
        return 2  # a share of the level's comparisons, and a reason
    if small_model:
        return brief.samples * probability.CALLS + 1
    return brief.samples + (brief.samples > 1)


class JudgedByModel(Kind):
    """A kind whose branches the model scores on criteria."""

    async def judge_again(self, tree: Tree, branch: str, criterion: str, worker: Worker) -> None:
        found = tree.criterion(criterion)
        assert found
        cell = Cell(tree, tree.branches[branch], found, self.small_model)
        await judge(cell, max(cell.branch.scores[criterion].samples) + 1, worker)


async def judge(cell: Cell, sample: int, worker: Worker) -> None:
    if cell.small_model and not cell.criterion.is_measured:
        await _judge_by_probability(cell, sample, worker)
    elif cell.small_model or sample or cell.tree.brief.samples > 1:
        field, kind, task = _question(cell)
        asked = prompt(cell.tree, task, 30, temperature=1 if sample else 0, seed=sample)
        reply = await worker.ask(asked, shape("Score", **{field: kind}))
        worker.emit(Judged(**cell.address, value=getattr(reply, field), sample=sample))
    else:
        await _judge_with_reason(cell, worker)


def _question(cell: Cell) -> tuple[str, Any, str]:
    """The reply's field, its type, and the task."""
    criterion, (low, high) = cell.criterion, cell.tree.brief.scale
    if criterion.is_measured:
        unit = f", in {criterion.unit}" if criterion.unit else ""
        return "value", QUANTITY, f"{cell.subject()}Estimate its {meaning(criterion)} as one number{unit}."
    task = f"Score it on {meaning(criterion)} from {low:g} (fails badly) to {high:g} (ideal)."
    return "score", between(low, high), cell.subject() + task


async def _judge_with_reason(cell: Cell, worker: Worker) -> None:
    """One call, in which the score streams first and is shown at once."""
    field, kind, task = _question(cell)
    shown = None

    def show_score(so_far: dict[str, Any]) -> None:
        nonlocal shown
        if so_far.get(field, shown) != shown:
            shown = so_far[field]
            worker.emit(Judged(**cell.address, value=shown))

    asked = prompt(cell.tree, f"{task} Give a reason, and a doubt to verify.", 260 if cell.passages else 160)
    schema = shape("Judgement", **{field: kind}, **cell.reason_fields())
    try:
        reply = await worker.ask(asked, schema, on_partial=show_score)
    except CallFailed:
        if shown is not None:
            worker.emit(Judged(**cell.address, value=None))
        raise
    value = getattr(reply, field)
    quantity = value if cell.criterion.is_measured else None
    worker.emit(Judged(**cell.address, value=value), cell.explained(reply, quantity))


async def _judge_by_probability(cell: Cell, sample: int, worker: Worker) -> None:
    brief, evidence = cell.tree.brief, "\n".join(passage.text for passage in cell.passages)
    option, (low, high) = in_full(cell.tree, cell.branch), brief.scale
    share = await probability.merit(worker, brief.problem, option, cell.criterion, sample, evidence=evidence)
    worker.emit(Judged(**cell.address, value=round(low + share * (high - low), 2), sample=sample))
