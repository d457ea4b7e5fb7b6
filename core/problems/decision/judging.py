"""Scores a branch on a criterion and says why. The judge sees neither the weights nor any other branch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...models.calls import CallFailed
from ...tree.brief import Criterion
from ...tree.events import Explained, Judged
from ...tree.tree import Branch, Tree
from ..kind import Job, Stage, Worker
from ..shapes import between, shape, words
from .context import checked, in_full, meaning, prompt, summary
from .probability import merit

REASON, DOUBT = words(16), words(6, "the least certain fact behind the score")
VERDICTS = ("very poor", "poor", "only fair", "good", "very good")


@dataclass(frozen=True)
class Cell:
    """One branch on one criterion, as it stood when the job was set."""

    tree: Tree
    branch: Branch
    criterion: Criterion

    @property
    def address(self) -> dict[str, Any]:
        basis = self.tree.basis(self.branch, self.criterion.name)
        return {"branch": self.branch.id, "criterion": self.criterion.name, "basis": basis}

    def key(self, sample: int = 0) -> str:
        return "judge {branch} {basis} {criterion} ".format(**self.address) + str(sample)

    def explained(self, reply: Any) -> Explained:
        reason, doubt = checked(self.tree, reply.reason), checked(self.tree, reply.doubt)
        return Explained(**self.address, reason=reason, doubt=doubt)


def judging_jobs(tree: Tree, branch: Branch, small_model: bool) -> Iterator[Job]:
    for criterion in tree.criteria:
        score = branch.scores.get(criterion.name)
        if score and (score.is_exact or score.reason):
            continue
        cell, about = Cell(tree, branch, criterion), f"{branch.name} on {criterion.name}"
        missing = [n for n in range(tree.brief.samples) if not score or n not in score.samples]
        for sample in missing:
            work = partial(_judge_by_probability if small_model else _judge, cell, sample)
            yield Job(cell.key(sample), Stage.JUDGE, f"Scoring {about}", branch, work)
        if not missing:
            # It shares the first sample's key, whose call may still be streaming the reason.
            yield Job(
                cell.key(), Stage.EXPLAIN, f"Explaining {about}", branch, partial(_explain, cell, small_model)
            )


async def _judge(cell: Cell, sample: int, worker: Worker) -> None:
    low, high = cell.tree.brief.scale
    task = (
        f"Option: {in_full(cell.branch)}\nScore it on {meaning(cell.criterion)} from {low:g} (fails badly) "
        f"to {high:g} (ideal)."
    )
    if cell.tree.brief.samples > 1:
        reply = await worker.ask(
            prompt(cell.tree, task, 30, 1, sample), shape("Score", score=between(low, high))
        )
        worker.emit(Judged(**cell.address, value=reply.score, sample=sample))
        return
    shown = None

    def show_score(so_far: dict[str, Any]) -> None:
        nonlocal shown
        if so_far.get("score", shown) != shown:
            shown = so_far["score"]
            worker.emit(Judged(**cell.address, value=shown))

    task += " Give the score, a reason, and a doubt to verify."
    schema = shape("Judgement", score=between(low, high), reason=REASON, doubt=DOUBT)
    try:
        reply = await worker.ask(prompt(cell.tree, task, 160), schema, on_partial=show_score)
    except CallFailed:
        if shown is not None:
            worker.emit(Judged(**cell.address, value=None))
        raise
    worker.emit(Judged(**cell.address, value=reply.score), cell.explained(reply))


async def _judge_by_probability(cell: Cell, sample: int, worker: Worker) -> None:
    low, high = cell.tree.brief.scale
    share = await merit(worker, cell.tree.brief.problem, in_full(cell.branch), cell.criterion, sample)
    worker.emit(Judged(**cell.address, value=round(low + share * (high - low), 2), sample=sample))


async def _explain(cell: Cell, small_model: bool, worker: Worker) -> None:
    """The model is told the verdict, so that the reason agrees with the score."""
    low, high = cell.tree.brief.scale
    share = (cell.branch.scores[cell.criterion.name].value - low) / (high - low)
    verdict = VERDICTS[round(share * (len(VERDICTS) - 1))]
    option = summary(cell.branch) if small_model else in_full(cell.branch)
    task = _explanation_task(option, meaning(cell.criterion), verdict)
    asked = prompt(cell.tree, task, 160, examples=_EXPLAINED if small_model else ())
    worker.emit(cell.explained(await worker.ask(asked, shape("Reason", reason=REASON, doubt=DOUBT))))


def _explanation_task(option: str, criterion: str, verdict: str) -> str:
    return f"Option: {option}\nCriterion: {criterion}\nWhy is it {verdict} on this? What should we check?"


_EXPLAINED = [
    (_explanation_task(option, criterion, verdict), {"reason": reason, "doubt": doubt})
    for option, criterion, verdict, reason, doubt in (
        (
            "Hire a falconer",
            "Upkeep",
            "poor",
            "Pigeons return unless the falconer keeps coming back.",
            "How often are visits needed?",
        ),
        (
            "Roof netting",
            "Effect",
            "good",
            "A net keeps every bird away from the gutters.",
            "Can the whole roof be covered?",
        ),
        (
            "Spikes",
            "Effect",
            "only fair",
            "Spikes protect the ledges, but birds can still nest elsewhere.",
            "Where do the birds nest?",
        ),
    )
]
