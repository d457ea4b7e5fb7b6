"""A model's estimates in words, which claim no more precision than they have."""

from collections.abc import Sequence

from ..analysis.flips import WeightFlip, flips_of
from ..analysis.rivals import head_to_head
from ..analysis.summary import Analysis
from ..analysis.weights import weight_for_share
from ..tree.pruning import TOLERANCE
from .report import Weighted
from .rows import Row

RATINGS = ("Poor", "Weak", "Fair", "Good", "Strong")  # each a fifth of the scale


def rating(row: Row, weighted: Weighted) -> str:
    """Empty where there is no plain score: for a quantity, a must-have or an unknown."""
    cell = row.cells.get(weighted.name)
    if not cell or weighted.criterion.holds != "score" or cell.score.estimate.unknown:
        return ""
    low, high = cell.score.scale
    return RATINGS[min(int((cell.score.value - low) / (high - low) * len(RATINGS)), len(RATINGS) - 1)]


def weights_in_words(analysis: Analysis, shown: Sequence[Row]) -> str:
    """What halving or doubling one weight does to the lead."""
    ranking = analysis.ranking
    leader = ranking.finalists[0].branch
    for rival in (row.branch for row in shown if row.passes and row.branch is not leader):
        differences = head_to_head(ranking, leader, rival)
        lead, best, worst = sum(one.points for one in differences), differences[0], differences[-1]
        if lead + worst.points < -TOLERANCE:
            return f"{rival.title} would be ahead if {worst.criterion.name} counted double."
        if lead - best.points / 2 < -TOLERANCE:
            return f"{rival.title} would be ahead if {best.criterion.name} counted half."
    flips = (flip for hold in analysis.holds.values() for flip in flips_of(hold))
    is_firm = not analysis.close_rivals and not any(_is_within_double(analysis, flip) for flip in flips)
    return "The choice holds if any one weight is halved or doubled." * (is_firm and len(analysis.holds) > 1)


def _is_within_double(analysis: Analysis, flip: WeightFlip) -> bool:
    weights = analysis.ranking.settings.weights
    now = weights[flip.criterion]
    return now / 2 <= round(weight_for_share(weights, flip.criterion, flip.share), 9) <= now * 2
