"""The whole decision in words, for the calls that end it. Unlike a judge, they see the weights."""

from collections.abc import Iterable

from ....analysis.summary import Analysis, in_words, weight_flips
from ....models.profiles import Profile
from ....tree.brief import Criterion
from ....tree.grounds import MOST_ARGUED, branches_to_argue_from, passes, position_in_words, rivals
from ....tree.ranking import Ranking, Standing
from ....tree.shortfalls import risks
from ....tree.tree import Branch, Tree
from ....tree.words import counted
from ...evidence import passages_on
from ..prompt_text import branch_with_ancestors, score_in_words, title_and_description
from .prompts import excerpts

MOST_CANDIDATES = 12

_SOURCES = {
    "typed": "set by the people deciding",
    "checked": "checked by code",
    "cited": "judged, citing the evidence",
    "guessed": "judged, with no citation",
}


def overview(analysis: Analysis, leader: Branch | None, profile: Profile) -> str:
    ranking, tree = analysis.ranking, analysis.ranking.tree
    argued = [leader, *(rival.branch for rival in rivals(ranking, MOST_ARGUED))] if leader else []
    candidates = tree.candidates[:MOST_CANDIDATES]
    return sections(
        {
            "Passages of the evidence": evidence_on(tree, argued, profile),
            "Their weights and requirements": weights_in_full(ranking),
            "The options, each at its best. A total is the weighted average of its scores": _options(
                analysis
            ),
            "Thought of, but not scored": bullets(
                f"{c.name}: {c.description} {c.why_not}" for c in candidates
            ),
            "How sure the ranking is, as worked out by code": _sureness(analysis),
            "Requirements that the leader may yet fail": bullets(
                risks(tree, ranking.settings, leader).values() if leader else ()
            ),
        }
    )


def sections(texts: dict[str, str]) -> str:
    return "".join(f"## {title}\n{text.strip()}\n\n" for title, text in texts.items() if text.strip())


def bullets(lines: Iterable[str]) -> str:
    return "".join(f"- {line.strip()}\n" for line in lines if line)


def evidence_on(tree: Tree, branches: Iterable[Branch], profile: Profile) -> str:
    passages = (passage for branch in branches for passage in passages_on(tree, branch, None, profile))
    return excerpts(tree, list(dict.fromkeys(passages)))


def challenge_in_words(tree: Tree, branch: Branch) -> str:
    if not (found := tree.challenge_of(branch)):
        return ""
    return (
        f"How {branch.title} could have failed a year on: {found.failure}\n"
        f"Checks that would expose this:\n{bullets(found.to_verify)}"
    )


def weights_in_full(ranking: Ranking) -> str:
    settings, lines = ranking.settings, []
    for criterion in ranking.tree.criteria:
        minimum = settings.minimums.get(name := criterion.name)
        weight = (
            "a must-have, with no weight" if criterion.must else f"{settings.shares[name]:.0%} of the weight"
        )
        lines.append(f"{name}: {weight}" + ("" if minimum is None else f"; must score at least {minimum:g}"))
    if settings.threshold is not None:
        lines.append(f"A total under {settings.threshold:g} is ruled out")
    return bullets(lines)


def _options(analysis: Analysis) -> str:
    ranking, shown = analysis.ranking, branches_to_argue_from(analysis.ranking)
    parts = [_option(analysis, one) if one.is_best else _other_form(ranking.tree, one) for one in shown]
    if more := len(ranking.options) - sum(standing.is_best for standing in shown):
        parts.append(f"\nNot shown: {counted(more, 'more option')}, none of which leads.")
    return "".join(parts)


def _option(analysis: Analysis, standing: Standing) -> str:
    ranking, tree, branch = analysis.ranking, analysis.ranking.tree, standing.branch
    chance = None if analysis.is_unopposed else analysis.chance_of(branch)
    lines = [
        f"\n### {branch.title}: {position_in_words(ranking, standing)}",
        _total(standing) + ("" if chance is None else f" Chance of being best: {in_words(chance)}."),
        standing.why if standing is ranking.leader or not passes(standing) else "",
        branch_with_ancestors(tree, branch),
        "" if standing.option.is_listed else "They did not list this option; a colleague suggested it.",
        branch.assumption and f"It assumes: {branch.assumption}",
        _changes(tree, branch),
        bullets(_score(tree, branch, criterion) for criterion in tree.criteria),
    ]
    return "\n".join(filter(None, lines))


def _other_form(tree: Tree, standing: Standing) -> str:
    branch = standing.branch
    what = "Another variant" if branch.variant_of else "The option without any variant's changes"
    why = "" if passes(standing) else standing.why
    text = title_and_description(branch) if branch.variant_of else branch.title
    return (
        " ".join(filter(None, [f"{what}: {text}", f"({_total(standing)})", _changes(tree, branch), why]))
        + "\n"
    )


def _total(standing: Standing) -> str:
    return "It has no total." if standing.total is None else f"Total {standing.total:.2f}."


def _changes(tree: Tree, branch: Branch) -> str:
    changes = "; ".join(map(str, tree.changes(branch)))
    return changes and f"This variant changes: {changes}."


def _score(tree: Tree, branch: Branch, criterion: Criterion) -> str:
    if not (score := branch.scores.get(criterion.name)):
        return f"{criterion.name}: not judged."
    views = {one.value for one in score.by_judge.values()}
    parts = [
        f"{criterion.name}: {score_in_words(tree, criterion, score)} ({_SOURCES[score.source]}).",
        score.reason,
        f"It cites “{score.citation.quote}” ({score.citation.source})." if score.citation else "",
        score.doubt and f"The judge's doubt: {score.doubt}",
        f"The judges differ: {score.spread}." if len(views) > 1 else "",
        "It was revised on a second look." if score.round else "",
    ]
    return " ".join(filter(None, parts))


def _sureness(analysis: Analysis) -> str:
    if analysis.is_unopposed:
        return analysis.headline
    flips = sorted(flip for hold in analysis.holds.values() for flip in weight_flips(hold))
    checks = "; ".join(f"{check.criterion.name} for {check.branch.title}" for check in analysis.checks)
    close = ", ".join(rival.title for rival in analysis.close_rivals)
    return bullets(
        [
            close and f"Too close to call against the leader, given how uncertain the scores are: {close}.",
            *([words for _, words in flips] or ["No single weight can change the leader."]),
            analysis.smallest_score_flip,
            checks and f"Most worth verifying, because the choice turns on them: {checks}.",
        ]
    )
