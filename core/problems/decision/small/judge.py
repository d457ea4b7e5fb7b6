"""Scores with a small model, from the probabilities of the one token that it would answer with."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from statistics import fmean

from ....models.calls import Prompt
from ....tree.brief import Brief, Criterion, estimate_of
from ....tree.events import Looked
from ....tree.scores import Score
from ....tree.tree import Branch, Tree
from ...kind import Job, Stage, Worker
from ...reply_schemas import QUANTITY, shape
from ..cells import Cell
from ..comparing import Merits, lettered_list, saved_or_asked
from ..judge import OneByOneJudge, asking_how_much
from ..prompt_text import SYSTEM, branch_with_ancestors, name_and_meaning, problem_then_task
from . import probability
from .must_haves import judge_must_have
from .naming import CHOOSING
from .planted_orders import without_orders
from .reasons import explain
from .scoring_with_notes import look_with_notes
from .variant_scores import changed_score
from .variant_trades import CALLS_FOR_A_TRADE


class SmallJudge(OneByOneJudge):
    def jobs_from_name_alone(self, tree: Tree, branch: Branch) -> list[Job]:
        """The first look at each score."""
        if tree.brief.judging == "comparative":
            return []
        firsts = {cell.key() for cell in self._cells_ready(tree, branch) if cell.criterion.holds == "score"}
        wanted = firsts - tree.failures.keys()
        return [job for job in self.jobs(tree, branch) if job.stage == Stage.JUDGE and job.key in wanted]

    async def score(self, cell: Cell, sample: int, worker: Worker) -> None:
        cell = await without_orders(cell, worker)
        if cell.baseline:
            worker.emit(cell.judged(await changed_score(cell, cell.baseline, sample, worker), sample))
        elif cell.criterion.must:
            answer = await judge_must_have(
                worker, _subject(cell, branch_with_ancestors(cell.tree, cell.branch)), cell.criterion
            )
            estimate = estimate_of(answer, cell.criterion, cell.tree.brief.scale)
            worker.emit(cell.judged(estimate.value, sample).model_copy(update=asdict(estimate)))
        elif cell.criterion.is_measured:
            asked = _prompt(cell, cell.subject + asking_how_much(cell.criterion), 30, sample)
            worker.emit(cell.judged((await worker.ask(asked, shape("Score", value=QUANTITY))).value, sample))
        elif sample:
            looks = [await _look(cell, sample, worker, closely=closely) for closely in (False, True)]
            worker.emit(cell.judged(round(fmean(looks), 2), sample))
        else:  # it shows after one look, and gets its second once every score of its depth is showing
            first = await _look(cell, sample, worker, closely=False)
            worker.emit(cell.judged(round(first, 2)), Looked(**cell.address, look=1))

    async def explain(self, cell: Cell, score: Score, worker: Worker) -> None:
        await explain(await without_orders(cell, worker), score, worker)

    async def compare(self, cells: list[Cell], worker: Worker) -> Sequence[Merits]:
        """Each branch is shown once in each place."""
        cells = [await without_orders(cell, worker) for cell in cells]
        orders = [cells[start:] + cells[:start] for start in range(len(cells))]
        return [await saved_or_asked("chances", _chances_of_being_best, order, worker) for order in orders]

    def calls_for_option(self, brief: Brief, criteria: Sequence[Criterion]) -> int:
        scoring = 2 * brief.samples + (brief.judging == "comparative")
        return sum((scoring if c.holds == "score" else brief.samples) + 1 for c in criteria)  # and a reason

    def calls_for_variant(self, brief: Brief, changes: int) -> int:
        return CALLS_FOR_A_TRADE + changes * brief.samples

    def _review(self, cell: Cell) -> Job | None:
        """A score that another judge gave has had no first look, and is left as it is."""
        tree, key = cell.tree, f"{cell.key()} look 2"
        first, second = ((cell.branch.id, cell.criterion.name, cell.basis, n) in tree.looks for n in (1, 2))
        if not first or second or cell.round or key in tree.failures:
            return None
        return cell.job(key, Stage.REVIEW, "Taking a second look at", partial(_look_again, cell))


def _prompt(cell: Cell, task: str, max_tokens: int, sample: int | None = None) -> Prompt:
    return Prompt(
        SYSTEM, problem_then_task(cell.tree.brief.problem, task), (), max_tokens, 1 if sample else 0, sample
    )


async def _look_again(cell: Cell, worker: Worker) -> None:
    cell = await without_orders(cell, worker)
    assert cell.score
    looks = cell.score.samples[0], await _look(cell, 0, worker, closely=True)
    worker.emit(cell.judged(round(fmean(looks), 2)), Looked(**cell.address, look=2))


async def _look(cell: Cell, sample: int, worker: Worker, *, closely: bool) -> float:
    brief, branch = cell.tree.brief, cell.branch
    # The first look is then the same whether or not the description has been written yet.
    by_name = not closely and CHOOSING in branch.data and not branch.edited
    subject = _subject(cell, cell.name if by_name else branch_with_ancestors(cell.tree, branch))
    if cell.criterion.anchors or cell.passages:
        share = await look_with_notes(worker, subject, cell.criterion, brief.scale, sample, closely=closely)
    else:
        share = await probability.look(worker, subject, cell.criterion, sample, closely=closely)
    low, high = brief.scale
    return low + (high - low) * share


def _subject(cell: Cell, option: str) -> probability.Subject:
    notes = " ".join(passage.text for passage in cell.passages)
    return probability.Subject(cell.tree.brief.problem, cell.name, option, notes)


async def _chances_of_being_best(cells: list[Cell], worker: Worker) -> Merits:
    ids, options = lettered_list(cells)
    task = f"{options}Which is best on {name_and_meaning(cells[0].criterion)}? Answer with only its letter."
    chances = await worker.probabilities(_prompt(cells[0], task, 1), list(ids))
    return {id: chances.get(letter, 0) for letter, id in ids.items()}
