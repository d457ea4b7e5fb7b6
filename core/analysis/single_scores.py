"""What one score decides: the smallest change that unseats the leader, and which are worth verifying."""

from dataclasses import dataclass

import numpy as np

from ..tree.brief import Criterion
from ..tree.pruning import TOLERANCE, Fate, Floats, Indices, Verdict, decide, matrix_of, prune
from ..tree.ranking import Ranking
from ..tree.tree import Branch
from .sweep import first_flips
from .uncertainty import beliefs_of

MOST_PAIRS = 40_000  # branch × score; past this only the best branches' scores are tried
ERROR_GRID = np.array([-2.75, -2.25, -1.75, -1.25, -0.75, -0.25, 0.25, 0.75, 1.25, 1.75, 2.25, 2.75])


@dataclass(frozen=True)
class ScoreFlip:
    branch: Branch
    criterion: Criterion
    to: float  # a score or, for a measured criterion, a quantity; the leader changes at or just past it
    rises: bool  # whether that number is above the present one
    successor: Branch | None


@dataclass(frozen=True)
class Check:
    branch: Branch
    criterion: Criterion
    worth: float  # expected value of knowing the true score, in points of total
    flip_chance: float

    @property
    def assumption(self) -> str:
        return self.branch.scores[self.criterion.name].doubt or self.branch.assumption


class _Scores:
    """The scores that could matter, and the verdict when just one of them takes another value."""

    def __init__(self, ranking: Ranking) -> None:
        tree, self.settings = ranking.tree, ranking.settings
        self.tree, self.matrix, self.beliefs = tree, matrix_of(tree), beliefs_of(tree)
        row_of = {id: row for row, id in enumerate(self.matrix.ids)}
        self.leader = row_of[ranking.finalists[0].branch.id]
        out_of_play = (Fate.REMOVED, Fate.UNDER_PRUNED)
        in_play = [s.branch for s in ranking.best_first if s.total is not None and s.fate not in out_of_play]
        most = max(8, MOST_PAIRS // self.matrix.scores.size)
        chosen = np.zeros(self.matrix.scores.shape, dtype=bool)
        chosen[[row_of[b.id] for b in [*tree.path(ranking.finalists[0].branch), *in_play[:most]]]] = True
        self.rows, self.columns = np.nonzero(chosen & ~np.isnan(self.matrix.scores))
        self.values = self.beliefs.values[self.rows, self.columns]

        weights, minimums = self.matrix.weights(self.settings), self.matrix.minimums(self.settings)
        self.shares = (weights / weights.sum())[self.columns]
        # A minimum at the bottom of the scale bars nothing, however far past its worst a quantity is.
        floors = np.maximum(
            np.where(minimums > self.beliefs.low, minimums - TOLERANCE, -np.inf), self.beliefs.limits
        )
        self.floors = floors[self.columns]
        self._failures = (self.beliefs.values < floors).sum(axis=1)
        self._totals = decide(self.matrix, self.settings).totals

    def moved(self, cells: Indices, values: Floats) -> Verdict:
        rows, cases, floors, now = (
            self.rows[cells],
            np.arange(len(cells)),
            self.floors[cells],
            self.values[cells],
        )
        totals = np.repeat(self._totals, len(cells), axis=1)
        totals[rows, cases] += self.shares[cells] * (self.beliefs.scores(values) - self.beliefs.scores(now))
        barred = np.repeat(self._failures[:, None] > 0, len(cells), axis=1)
        barred[rows, cases] = (self._failures[rows] - (now < floors) > 0) | (values < floors)
        return prune(self.matrix, self.settings, totals, barred)

    def branch(self, row: int) -> Branch:
        return self.tree.branches[self.matrix.ids[row]]

    def about(self, cell: int) -> tuple[Branch, Criterion]:
        return self.branch(self.rows[cell]), self.tree.criteria[self.columns[cell]]


def smallest_flip(ranking: Ranking) -> ScoreFlip | None:
    if not ranking.leader:
        return None
    scores = _Scores(ranking)
    low, high = ranking.tree.brief.scale
    cells, signs = np.tile(np.arange(len(scores.rows)), 2), np.repeat([1.0, -1.0], len(scores.rows))
    now, floors = scores.values[cells], scores.floors[cells]
    bottom = np.where(np.isfinite(floors), np.minimum(low, floors - 1e-6), low)
    top = np.maximum(high, floors) + 1e-6 * (floors > high - 1e-6)

    def motion(cases: Indices, distances: Floats) -> tuple[Verdict, Floats]:
        values = now[cases] + signs[cases] * distances
        slopes = np.zeros((len(scores.matrix.ids), len(cases)))
        rates = signs[cases] * scores.shares[cells[cases]] * ((low < values) & (values < high))
        slopes[scores.rows[cells[cases]], np.arange(len(cases))] = rates
        return scores.moved(cells[cases], values), slopes

    ends = np.where(signs > 0, top - now, now - bottom)
    kinks = signs * (np.stack([floors, np.full(len(cells), low), np.full(len(cells), high)]) - now)
    flips = first_flips(
        scores.matrix, ranking.settings, scores.leader, motion, ends, kinks, nearest_only=True
    )
    if not np.isfinite(flips.distances).any():
        return None
    nearest = np.flatnonzero(flips.distances <= flips.distances.min() + 1e-7)
    case = min(nearest, key=lambda case: [thing.name for thing in scores.about(int(cells[case]))])
    (branch, criterion), successor = scores.about(int(cells[case])), flips.successors[case]
    value = round(float(now[case] + signs[case] * flips.distances[case]), 7)
    return ScoreFlip(
        branch,
        criterion,
        to=criterion.value_at(value, (low, high)),
        rises=bool(signs[case] > 0) != criterion.lower_is_better,
        successor=scores.branch(successor) if successor >= 0 else None,
    )


def worth_checking(ranking: Ranking, score_error: float) -> list[Check]:
    """Uncertain scores by the expected value of perfect information, highest first."""
    if not ranking.leader:
        return []
    scores = _Scores(ranking)
    errors = scores.beliefs.errors(score_error)[scores.rows, scores.columns]
    uncertain = np.flatnonzero(errors)
    if not len(uncertain):
        return []
    cells = np.repeat(uncertain, len(ERROR_GRID))
    values = scores.values[cells] + errors[cells] * np.tile(ERROR_GRID, len(uncertain))
    verdict, low = scores.moved(cells, values), scores.beliefs.low
    informed = np.where(verdict.finalists, verdict.totals, low).max(axis=0)
    # Having chosen something that turns out to fail a minimum is as bad as the scale allows.
    path = [scores.matrix.ids.index(step.id) for step in ranking.tree.path(ranking.leader.branch)]
    uninformed = np.where(
        (verdict.fates[path] == Fate.BARRED).any(axis=0), low, verdict.totals[scores.leader]
    )
    flipped = ~verdict.leaders[scores.leader]
    likelihood = np.exp(-(ERROR_GRID**2) / 2)
    worths, chances = (
        outcome.reshape(len(uncertain), -1) @ likelihood / likelihood.sum()
        for outcome in (flipped * np.maximum(informed - uninformed, 0), flipped)
    )
    checks = [
        Check(*scores.about(cell), float(worth), float(chance))
        for cell, worth, chance in zip(uncertain.tolist(), worths, chances, strict=True)
        if worth > TOLERANCE
    ]
    return sorted(checks, key=lambda check: (-round(check.worth, 9), check.branch.name, check.criterion.name))
