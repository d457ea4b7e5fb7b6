"""One branch against another: who is beaten on everything, and what each gains and gives up."""

from dataclasses import dataclass

import numpy as np

from ..tree.brief import Criterion
from ..tree.pruning import TOLERANCE, Fate, matrix_of
from ..tree.ranking import Ranking
from ..tree.tree import Branch


@dataclass(frozen=True)
class Difference:
    criterion: Criterion
    points: float  # what it adds to the first branch's lead; negative where the second is better


def head_to_head(ranking: Ranking, first: Branch, second: Branch) -> list[Difference]:
    """Largest gain first, largest loss last. A criterion that either lacks is left out."""
    ours, theirs = ranking.contributions(first), ranking.contributions(second)
    both = [criterion for criterion in ranking.tree.criteria if criterion.name in ours.keys() & theirs.keys()]
    differences = [Difference(c, round(ours[c.name] - theirs[c.name], 12)) for c in both]
    return sorted(differences, key=lambda difference: -difference.points)


def dominated(ranking: Ranking) -> dict[str, Branch]:
    """By branch, the best sibling that is as good on every criterion and better on one.

    No weights can put the first ahead of the second.
    """
    matrix = matrix_of(ranking.tree)
    row_of = {id: row for row, id in enumerate(matrix.ids)}
    families: dict[tuple[str | None, int], list[Branch]] = {}
    for standing in ranking.best_first:
        if standing.fate not in (Fate.REMOVED, Fate.UNDER_PRUNED):
            families.setdefault((standing.branch.parent, standing.branch.depth), []).append(standing.branch)
    found: dict[str, Branch] = {}
    for family in families.values():
        rows = [row_of[branch.id] for branch in family]
        beats = np.repeat(~matrix.over_limit[rows].any(axis=1, keepdims=True), len(rows), axis=1)
        strictly = np.zeros(beats.shape, dtype=bool)
        for scores in matrix.scores[rows].T:
            beats &= scores[:, None] >= scores - TOLERANCE
            strictly |= scores[:, None] > scores + TOLERANCE
        beats &= strictly
        losers: list[int] = np.flatnonzero(beats.any(axis=0)).tolist()
        found |= {family[loser].id: family[int(beats[:, loser].argmax())] for loser in losers}
    return found
