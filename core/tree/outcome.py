"""The outcome in words: the recommendation, or what to change when nothing survives."""

import math
import re
from dataclasses import dataclass

from .pruning import TOLERANCE, Fate
from .ranking import Ranking, Standing, shortfalls
from .tree import Branch
from .words import as_sentence, listed

DOES_WELL_FROM = 0.625  # of the way up the scale


@dataclass(frozen=True)
class Recommendation:
    """Code writes the verdict from the current ranking, so it cannot contradict it. The model adds why."""

    verdict: str
    why: str = ""
    assumption: str = ""
    out_of_date: str = ""  # says so when the model last wrote about another leader, or an earlier text


def recommendation(ranking: Ranking) -> Recommendation | None:
    leader, written = ranking.leader, ranking.tree.recommendation
    if not leader:
        return None
    verdict = f"{leader.branch.name} leads with {leader.total:.2f} out of {ranking.tree.brief.scale[1]:g}."
    if close := ranking.too_close:
        names = listed([f"{finalist.branch.name} ({finalist.total:.2f})" for finalist in close])
        verdict += f" {names} {'is' if len(close) == 1 else 'are'} too close to call."
    if leader.branch.role in ("step", "answer"):
        steps = [f"{n}. {step.description}" for n, step in enumerate(ranking.tree.path(leader.branch), 1)]
        if leader.branch.is_checked:  # its score only orders the search
            verdict = checked_verdict(leader.branch)
        unfinished = " No path has reached an answer yet." if leader.branch.role == "step" else ""
        return Recommendation(verdict + unfinished, "\n".join(steps))
    verdict = " ".join([verdict, *hybrid_results(ranking)[-2:]])
    if not written:
        return Recommendation(verdict)
    if written.leader != leader.branch.id:
        earlier = ranking.tree.branches[written.leader].name
        return Recommendation(
            verdict, out_of_date=f"The recommendation is out of date: it was written when {earlier} led."
        )
    if written.basis != leader.branch.revision:
        return Recommendation(
            verdict, out_of_date="The recommendation is out of date: the leader was edited since."
        )
    return Recommendation(verdict, written.why or high_and_low(ranking, leader.branch), written.assumption)


def high_and_low(ranking: Ranking, branch: Branch) -> str:
    """Its highest score and, if that is a weakness, its lowest, each with its reason."""
    scores = {name: score for name, score in branch.scores.items() if ranking.settings.weights[name]}
    ordered = sorted(scores, key=lambda name: -scores[name].value)
    (low, high), best, worst = ranking.tree.brief.scale, scores[ordered[0]], scores[ordered[-1]]
    lines = [_with_reason(f"It scores highest on {ordered[0]}", best.reason)]
    # Told of a lowest score, a model calls it a failing, however good it is.
    if worst.value < min(best.value, low + DOES_WELL_FROM * (high - low)):
        lines.append(_with_reason(f"It scores lowest on {ordered[-1]}", worst.reason))
    return " ".join(lines)


def _with_reason(claim: str, reason: str) -> str:
    reason = re.sub(r"^It\b", "it", reason.strip())
    return as_sentence(f"{claim}: {reason}") if reason else f"{claim}."


def checked_verdict(branch: Branch) -> str:
    return f"{'Checked by code' if branch.role == 'answer' else 'The best so far'}: {branch.name}."


def hybrid_results(ranking: Ranking) -> list[str]:
    """For each hybrid that is scored, whether it beat what it combines."""
    return list(filter(None, (hybrid_result(ranking, s) for s in ranking.standings.values())))


def hybrid_result(ranking: Ranking, hybrid: Standing) -> str:
    """Empty for any branch but a scored hybrid."""
    if not hybrid.branch.is_hybrid or hybrid.total is None:
        return ""
    parents = [(ranking.standings[id].total, ranking.tree.branches[id].name) for id in hybrid.branch.parents]
    best, name = max(((t, name) for t, name in parents if t is not None), default=(None, ""))
    if best is None:
        return ""
    result = "beat all its parents, the best being" if hybrid.total > best + TOLERANCE else "did not beat"
    return f"The hybrid {hybrid.branch.name} ({hybrid.total:.2f}) {result} {name} ({best:.2f})."


def nothing_survives(ranking: Ranking) -> list[str]:
    """Which rule removed what, then the change that brings something back. Empty unless that is the case."""
    if ranking.leader:
        return []
    if not any(ranking.settings.weights.values()):
        return ["Every weight is zero. Give at least one criterion some weight."]
    if any(standing.fate == Fate.UNSCORED for standing in ranking.standings.values()):
        return []
    cut = [s for s in ranking.best_first if s.state == "pruned" and s.fate != Fate.UNDER_PRUNED]
    lines = [f"{standing.branch.name}: {standing.why}" for standing in cut[:8]]
    if len(cut) > 8:
        lines.append(f"{len(cut) - 8} more are pruned.")
    remedies = [(s, changes) for s in cut if (changes := _changes_to_revive(ranking, s))]
    if remedies:
        standing, changes = min(remedies, key=lambda remedy: len(remedy[1]))
        lines.append(f"To bring back {standing.branch.name}, {listed(changes)}.")
    return lines


def _changes_to_revive(ranking: Ranking, standing: Standing) -> list[str]:
    tree, settings, branch = ranking.tree, ranking.settings, standing.branch
    if branch.rejected:
        return []
    changes = ["restore it"] if branch.mark == "pruned" else []
    failed = shortfalls(tree, settings, branch)
    for criterion in (criterion for criterion in tree.criteria if criterion.name in failed):
        score = branch.scores[criterion.name]
        if score.quantity is not None and criterion.breaks_limit(score.quantity):
            changes.append(f"move the limit of {criterion.name} to {score.shown(criterion)}")
        if score.value < settings.minimums.get(criterion.name, -math.inf) - TOLERANCE:
            changes.append(f"lower the minimum of {criterion.name} to {_floor(score.value)}")
    if (
        standing.total is not None
        and settings.threshold is not None
        and standing.total < settings.threshold - TOLERANCE
    ):
        changes.append(f"lower the threshold to {_floor(standing.total)}")
    if standing.fate == Fate.KEEP:
        changes.append(f"raise keep to {standing.rank}")
    return changes


def _floor(value: float) -> str:
    return f"{math.floor(value * 10 + TOLERANCE) / 10:g}"
