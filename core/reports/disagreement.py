"""Where several judges scored one cell, and how far apart they are."""

from dataclasses import dataclass

from ..models.labels import model_name
from ..tree.brief import Criterion
from ..tree.pruning import TOLERANCE
from ..tree.ranking import Ranking
from ..tree.scores import in_words
from ..tree.tree import Branch, Score

FAR_APART = 1 / 4  # of the scale: a point, from 1 to 5


@dataclass(frozen=True)
class Disagreement:
    branch: Branch
    criterion: Criterion
    score: Score


def judges_disagree(score: Score, criterion: Criterion) -> bool:
    return _gap(score, criterion) >= FAR_APART - TOLERANCE


def each_judge(score: Score, criterion: Criterion) -> str:
    """Empty unless there are several."""
    if len(score.judgements) < 2 or len(by_judge := score.by_judge) < 2:
        return ""
    return ", ".join(
        f"{model_name(judge) or 'an unnamed model'} says {in_words(estimate, criterion, score.scale)}"
        for judge, estimate in by_judge.items()
    )


def disagreements(ranking: Ranking) -> list[Disagreement]:
    """Among the options at their best. The finalists' come first, then must-haves, then by weighted gap."""
    tree, shares = ranking.tree, ranking.settings.shares
    found = [
        (
            (standing.finalist, criterion.must, shares[criterion.name] * _gap(score, criterion)),
            Disagreement(tree.branches[score.origin], criterion, score),
        )
        for standing in ranking.options
        for criterion in tree.criteria
        if (score := standing.branch.scores.get(criterion.name)) and judges_disagree(score, criterion)
    ]
    return [one for _, one in sorted(found, key=lambda pair: pair[0], reverse=True)]


def _gap(score: Score, criterion: Criterion) -> float:
    """As a share of the scale. A judge who does not know contradicts nobody."""
    if len(score.judgements) < 2:
        return 0
    known = [criterion.score_of(one.value, score.scale) for one in score.by_judge.values() if not one.unknown]
    return (max(known) - min(known)) / (score.scale[1] - score.scale[0]) if known else 0
