"""The pruning rule, written once. It decides many cases at a time, so analysis can ask thousands of what-ifs.

Arrays have a row for each branch and a column for each case.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .settings import Settings
from .tree import Tree

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

TOLERANCE = 1e-9  # totals closer than this are equal


class Fate(IntEnum):
    SURVIVES = 0
    UNSCORED = 1
    REMOVED = 2  # by the person, or by a check in code
    UNDER_PRUNED = 3
    BARRED = 4  # by a minimum or a hard limit
    THRESHOLD = 5
    KEEP = 6


@dataclass(frozen=True, eq=False)
class Matrix:
    """A tree as arrays, in the order of its branches and criteria."""

    ids: tuple[str, ...]
    criteria: tuple[str, ...]
    scores: Floats  # branch × criterion; NaN where missing
    over_limit: Flags  # branch × criterion
    has_limit: Flags
    levels: tuple[Indices, ...]
    parent: Indices  # -1 for approaches and hybrids
    removed: Flags
    held: Flags  # pinned, or above a pinned branch
    refines: Flags
    answers: Flags

    def weights(self, settings: Settings) -> Floats:
        return np.array([settings.weights[name] for name in self.criteria], dtype=float)

    def minimums(self, settings: Settings) -> Floats:
        return np.array([settings.minimums.get(name, -np.inf) for name in self.criteria], dtype=float)


@dataclass(frozen=True, eq=False)
class Verdict:
    totals: Floats
    fates: NDArray[np.int8]
    competing: Flags  # passed the minimums and the threshold, so takes a rank
    finalists: Flags
    replaced: Flags  # its plans, or a better refinement, stand for it

    @property
    def leaders(self) -> Flags:
        """The best finalist of each case, with any that tie."""
        totals = np.where(self.finalists, self.totals, -np.inf)
        leaders: Flags = self.finalists & (totals >= totals.max(axis=0, initial=-np.inf) - TOLERANCE)
        return leaders


@lru_cache(maxsize=8)
def matrix_of(tree: Tree) -> Matrix:
    branches = list(tree.branches.values())
    row = {branch.id: index for index, branch in enumerate(branches)}
    scores = np.full((len(branches), len(tree.criteria)), np.nan)
    over_limit = np.zeros(scores.shape, dtype=bool)
    for column, criterion in enumerate(tree.criteria):
        cells = [branch.scores.get(criterion.name) for branch in branches]
        scores[:, column] = [cell.value if cell else np.nan for cell in cells]
        if criterion.limit is not None:
            over_limit[:, column] = [
                bool(cell and cell.quantity is not None and criterion.breaks_limit(cell.quantity))
                for cell in cells
            ]
    held = np.array([branch.mark == "pinned" for branch in branches], dtype=bool)
    for branch in reversed(branches):
        if held[row[branch.id]]:
            held[[row[parent] for parent in branch.parents]] = True
    depths = np.array([branch.depth for branch in branches], dtype=int)
    return Matrix(
        ids=tuple(row),
        criteria=tuple(criterion.name for criterion in tree.criteria),
        scores=scores,
        over_limit=over_limit,
        has_limit=np.array([criterion.limit is not None for criterion in tree.criteria], dtype=bool),
        levels=tuple(np.flatnonzero(depths == depth) for depth in sorted(set(depths))),
        parent=np.array([row[branch.parent] if branch.parent else -1 for branch in branches], dtype=np.intp),
        removed=np.array([b.mark == "pruned" or b.rejected is not None for b in branches], dtype=bool),
        held=held,
        refines=np.array([b.role == "refinement" and b.parent is not None for b in branches], dtype=bool),
        answers=np.array([branch.role == "answer" for branch in branches], dtype=bool),
    )


def decide(
    matrix: Matrix,
    settings: Settings,
    *,
    scores: Floats | None = None,
    weights: Floats | None = None,
    over_limit: Flags | None = None,
) -> Verdict:
    """Applies the rule. What-ifs replace scores and over_limit (branch × criterion × case) or weights
    (criterion × case); whatever is not given is the same in every case."""
    scores = matrix.scores[:, :, None] if scores is None else scores
    weights = matrix.weights(settings)[:, None] if weights is None else weights
    over_limit = matrix.over_limit[:, :, None] if over_limit is None else over_limit
    minimums = matrix.minimums(settings)

    missing = np.isnan(scores)
    with np.errstate(invalid="ignore"):
        shares = weights / weights.sum(axis=0)
    if missing.any():
        needed = (weights > 0) | (np.isfinite(minimums) | matrix.has_limit)[:, None]
        totals = np.einsum("bc...,c...->b...", np.where(missing, 0, scores), shares)
        totals[(missing & needed).any(axis=1)] = np.nan
    else:
        totals = np.einsum("bc...,c...->b...", scores, shares)
    bounded = np.isfinite(minimums)
    barred = (scores[:, bounded] < minimums[bounded, None] - TOLERANCE).any(axis=1)
    barred = barred | over_limit[:, matrix.has_limit].any(axis=1)
    return prune(matrix, settings, totals, np.asarray(barred))


def prune(matrix: Matrix, settings: Settings, totals: Floats, barred: Flags) -> Verdict:
    scored = ~np.isnan(totals)
    fates = np.zeros(totals.shape, dtype=np.int8)
    if settings.threshold is not None:
        fates[totals < settings.threshold - TOLERANCE] = Fate.THRESHOLD
    fates[np.broadcast_to(barred, totals.shape)] = Fate.BARRED
    fates[~scored] = Fate.UNSCORED
    fates[matrix.removed] = Fate.REMOVED

    competing = np.zeros(totals.shape, dtype=bool)
    rescued = np.zeros(totals.shape, dtype=bool)
    for level in matrix.levels:
        below = level[matrix.parent[level] >= 0]
        parents = matrix.parent[below]
        # What is there only because of a pin stays out of the contest, so that it takes no other's place.
        cut_off = (fates[parents] > Fate.UNSCORED) | (rescued[parents] & matrix.held[below, None])
        fates[below] = np.where(cut_off & ~matrix.removed[below, None], Fate.UNDER_PRUNED, fates[below])

        competing[level] = fates[level] == Fate.SURVIVES
        if settings.keep is not None and settings.keep < len(level):
            contest = np.where(competing[level], totals[level], -np.inf)
            last_kept = np.partition(contest, -settings.keep, axis=0)[-settings.keep]
            bar = np.minimum(last_kept, contest.max(axis=0) - settings.margin) - TOLERANCE
            fates[level] = np.where(competing[level] & (contest < bar), Fate.KEEP, fates[level])

        held = level[matrix.held[level]]
        rescued[held] = fates[held] > Fate.UNSCORED
        fates[held] = np.where(scored[held], Fate.SURVIVES, Fate.UNSCORED)

    finalists, replaced = _finalists(matrix, totals, fates == Fate.SURVIVES)
    return Verdict(totals, fates, competing, finalists, replaced)


def _finalists(matrix: Matrix, totals: Floats, surviving: Flags) -> tuple[Flags, Flags]:
    levels = [level[matrix.parent[level] >= 0] for level in matrix.levels]
    to_beat = np.full(totals.shape, -np.inf)
    for level in levels:
        refinements = level[matrix.refines[level]]
        parents = matrix.parent[refinements]
        to_beat[refinements] = np.fmax(to_beat[parents], totals[parents])
    standing = surviving & (totals > to_beat + TOLERANCE)

    replaced = np.zeros(totals.shape, dtype=bool)
    for level in reversed(levels):
        takes_over = np.where(matrix.refines[level, None], standing[level], ~np.isnan(totals[level]))
        rows, cases = np.nonzero(takes_over | replaced[level])
        replaced[matrix.parent[level[rows]], cases] = True

    finalists = standing & ~replaced
    # However promising, an unfinished path does not compete with one that has reached an answer.
    answered = finalists[matrix.answers].any(axis=0)
    return finalists & (matrix.answers[:, None] | ~answered), replaced
