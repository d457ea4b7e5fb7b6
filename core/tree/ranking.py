"""Who stands where under some settings, and why, in words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .brief import Criterion
from .pruning import TOLERANCE, Fate, Matrix, Verdict, decide, matrix_of
from .settings import Settings
from .tree import Branch, Tree

State = Literal["unscored", "failed", "pruned", "surviving"]


@dataclass(frozen=True, slots=True)
class Standing:
    branch: Branch
    state: State
    fate: Fate
    total: float | None
    rank: int | None  # among its depth
    finalist: bool
    why: str  # why it is pruned, or survives without being a finalist; else empty


@dataclass(frozen=True)
class Ranking:
    tree: Tree
    settings: Settings
    standings: Mapping[str, Standing]
    finalists: tuple[Standing, ...]  # best first

    @property
    def leader(self) -> Standing | None:
        return self.finalists[0] if self.finalists else None

    @property
    def too_close(self) -> tuple[Standing, ...]:
        """The other finalists within the margin of the leader."""
        if not self.leader:
            return ()
        bar = (self.leader.total or 0) - self.settings.margin - TOLERANCE
        return tuple(finalist for finalist in self.finalists[1:] if (finalist.total or 0) >= bar)

    @property
    def survivors(self) -> list[Branch]:
        return [standing.branch for standing in self.standings.values() if standing.state == "surviving"]

    @property
    def best_first(self) -> list[Standing]:
        """Finalists, then other survivors, then the pruned, then those with no total."""
        others = [standing for standing in self.standings.values() if not standing.finalist]
        others.sort(key=lambda s: (s.total is None, s.state != "surviving", -round(s.total or 0, 9)))
        return [*self.finalists, *others]

    def contributions(self, branch: Branch) -> dict[str, float]:
        """What each scored criterion adds to a branch's total."""
        shares = self.settings.shares
        return {
            name: share * branch.scores[name].value for name, share in shares.items() if name in branch.scores
        }


def rank(tree: Tree, settings: Settings | None = None) -> Ranking:
    settings = tree.settings if settings is None else settings.fitted_to(tree.criteria)
    matrix = matrix_of(tree)
    verdict = decide(matrix, settings)
    fates = {id: Fate(fate) for id, fate in zip(matrix.ids, verdict.fates[:, 0].tolist(), strict=True)}
    failed = {failure.branch for failure in tree.failures.values()}
    standings = {}
    for branch, total, place, finalist, replaced in zip(
        tree.branches.values(),
        verdict.totals[:, 0].tolist(),
        _places(matrix, verdict),
        verdict.finalists[:, 0].tolist(),
        verdict.replaced[:, 0].tolist(),
        strict=True,
    ):
        fate = fates[branch.id]
        state: State
        if fate == Fate.UNSCORED:
            state, why = "failed" if branch.id in failed else "unscored", ""
        elif fate == Fate.SURVIVES:
            state, why = "surviving", "" if finalist else _why_no_finalist(tree, branch, replaced, fates)
        else:
            state, why = "pruned", _why_pruned(tree, settings, branch, fate, total, place)
        known = None if math.isnan(total) else total
        standings[branch.id] = Standing(branch, state, fate, known, place or None, finalist, why)
    finalists = sorted((s for s in standings.values() if s.finalist), key=_merit)
    return Ranking(tree, settings, standings, tuple(finalists))


def shortfalls(tree: Tree, settings: Settings, branch: Branch) -> dict[str, str]:
    """Each criterion whose minimum or hard limit the branch fails, with the failure in words."""
    found = {}
    for criterion in tree.criteria:
        score, minimum = branch.scores.get(criterion.name), settings.minimums.get(criterion.name)
        if not score:
            continue
        if (
            criterion.limit is not None
            and score.quantity is not None
            and criterion.breaks_limit(score.quantity)
        ):
            side = "over" if criterion.lower_is_better else "under"
            found[criterion.name] = (
                f"{score.shown(criterion)}, {side} the limit of {criterion.amount(criterion.limit)}"
            )
        elif minimum is not None and score.value < minimum - TOLERANCE:
            found[criterion.name] = f"{_under(score.value, minimum)}, under the minimum of {minimum:g}"
    return found


def weakest_criterion(tree: Tree, branch: Branch) -> Criterion | None:
    """One that prunes the branch, else the one on which it loses the most of its total."""
    top, weights, failed = tree.brief.scale[1], tree.settings.weights, shortfalls(tree, tree.settings, branch)
    losses = {name: (name in failed, weights[name] * (top - s.value)) for name, s in branch.scores.items()}
    weakest = max(losses, key=losses.__getitem__, default=None)
    return tree.criterion(weakest) if weakest and any(losses[weakest]) else None


def _merit(standing: Standing) -> tuple[float, float]:
    """Between equal totals, unweighted scores decide, so a branch that is worse on everything never leads."""
    return -round(standing.total or 0, 9), -round(sum(s.value for s in standing.branch.scores.values()), 9)


def _places(matrix: Matrix, verdict: Verdict) -> list[int]:
    """Equal totals share a rank (1, 1, 3); 0 is no rank."""
    places = np.zeros(len(matrix.ids), dtype=int)
    for level in matrix.levels:
        rows = level[verdict.competing[level, 0]]
        totals = verdict.totals[rows, 0]
        places[rows] = 1 + len(rows) - np.searchsorted(np.sort(totals), totals + TOLERANCE, side="right")
    return [int(place) for place in places]


def _why_pruned(tree: Tree, settings: Settings, branch: Branch, fate: Fate, total: float, place: int) -> str:
    match fate:
        case Fate.REMOVED:
            return branch.rejected or "Pruned by you."
        case Fate.UNDER_PRUNED:
            return f"It develops {tree.branches[branch.parents[0]].name}, which is pruned."
        case Fate.BARRED:
            return " ".join(
                f"{name} is {words}." for name, words in shortfalls(tree, settings, branch).items()
            )
        case Fate.THRESHOLD:
            threshold = settings.threshold or 0
            return f"Its total of {_under(total, threshold)} is under the threshold of {threshold:g}."
        case _:
            margin = f", or within {settings.margin:g} of the best" if settings.margin else ""
            return f"It ranks {place} at its depth; a branch must be in the top {settings.keep}{margin}."


def _why_no_finalist(tree: Tree, branch: Branch, replaced: bool, fates: Mapping[str, Fate]) -> str:
    if not replaced:
        if branch.role == "refinement":
            return "It scores no higher than the plan that it refines."
        return "Another path has reached an answer."
    children = tree.children(branch.id)
    if all(child.role == "refinement" for child in children):
        return "A refinement that scores higher replaces it."
    what = "plans" if branch.role == "approach" else "next steps"
    if any(fates[child.id] == Fate.SURVIVES for child in children):
        return f"Its {what} stand for it."
    return f"It drops out: none of its {what} survives."


def _under(value: float, bar: float) -> str:
    """Enough digits to show that the value is under the bar."""
    return next(
        (f"{round(value, digits):.10g}" for digits in range(2, 9) if round(value, digits) < bar), str(value)
    )
