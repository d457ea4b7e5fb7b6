"""The sentences that a reader decides from: how sure, at what price, what to verify and who judged."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from ..analysis.rivals import head_to_head
from ..analysis.summary import Analysis, weight_flips
from ..problems.decision.context import TO_VERIFY
from ..quality.results import accuracy_of
from ..tree.brief import Criterion
from ..tree.ranking import Ranking, Standing, rank
from ..tree.tree import Branch
from .provenance import first_weights

MOST_TO_VERIFY = 3
NEGLIGIBLE = 0.025  # of the scale: two judgements this close do not really differ


@dataclass(frozen=True)
class DecisionTaken:
    name: str
    why: str
    at: datetime
    follows_ranking: bool
    against_ranking: str  # how the two compare, either way


@dataclass(frozen=True)
class Findings:
    """A sentence that does not apply is empty."""

    analysis: Analysis

    @property
    def ranking(self) -> Ranking:
        return self.analysis.ranking

    @property
    def facts(self) -> list[tuple[str, tuple[str, ...]]]:
        """What follows the recommendation on the first screen, each under its label."""
        facts = {
            "How sure": () if self.ranking.tree.brief.is_checked else (self.how_sure,),
            "Main trade-off": (self.trade_off,),
            "Verify first": self.to_verify,
            "Weights": (self.moved_weights,),
            "The judge": (self.judge,),
        }
        return [(label, lines) for label, lines in facts.items() if any(lines)]

    @cached_property
    def rival(self) -> Standing | None:
        """The next finalist, or else the best of what was pruned."""
        if not self.ranking.leader:
            return None
        own = {step.id for step in self.ranking.tree.path(self.ranking.leader.branch)}
        others = [s for s in self.ranking.best_first if s.total is not None and s.branch.id not in own]
        return others[0] if others else None

    @property
    def how_sure(self) -> str:
        analysis, leader = self.analysis, self.ranking.leader
        if not leader or analysis.is_unopposed:
            return analysis.headline
        its = "Its" if self._is_judged else "Taking the scores as exact, its"
        chance = f"{its} {analysis.odds(leader.branch, most_rivals=2)}"
        flip = analysis.nearest_weight_flip
        if flip and not self.most_sensitive:
            flip = "No single weight can change the leader."
        return " ".join(filter(None, ["Too close to call." if analysis.close_rivals else "", chance, flip]))

    @property
    def most_sensitive(self) -> str | None:
        """The criterion whose weight is nearest to changing the leader."""
        holds = self.analysis.holds.items()
        flips = [(flip, name) for name, hold in holds for flip in weight_flips(hold)]
        return min(flips)[1] if flips else None

    @property
    def trade_off(self) -> str:
        if not (self.ranking.leader and self.rival and self.ranking.tree.brief.criteria):
            return ""
        ours, theirs = self.ranking.leader.branch, self.rival.branch
        differences = head_to_head(self.ranking, ours, theirs)
        plain = [d for d in differences if self._is_plain(d.criterion, ours, theirs)]
        gained = _both_scores(plain[0].criterion, ours, theirs) if plain and plain[0].points > 0 else ""
        lost = _both_scores(plain[-1].criterion, ours, theirs) if plain and plain[-1].points < 0 else ""
        name = theirs.name if self.rival.finalist else f"{theirs.name}, which is out of the running"
        if gained and lost:
            return f"Against {name}, it gains most on {gained} and gives up most on {lost}."
        if gained:
            little = "next to nothing" if differences[-1].points < 0 else "nothing that has weight"
            return f"Against {name}, it gives up {little}, and gains most on {gained}."
        if lost:
            little = "next to nothing" if differences[0].points > 0 else "nothing"
            return f"Against {name}, it gains {little}, and gives up most on {lost}."
        same = "much the same" if any(difference.points for difference in differences) else "the same"
        return f"Against {name}, it scores {same} on everything that has weight."

    def _is_plain(self, criterion: Criterion, ours: Branch, theirs: Branch) -> bool:
        one, other = ours.scores[criterion.name], theirs.scores[criterion.name]
        low, high = self.ranking.tree.brief.scale
        return (one.is_exact and other.is_exact) or abs(one.value - other.value) >= NEGLIGIBLE * (high - low)

    @property
    def to_verify(self) -> tuple[str, ...]:
        """The scores that could change the leader, then what its own plan and its judge were unsure of."""
        if not (self.ranking.leader and self.ranking.tree.brief.criteria):
            return ()
        leader, shares = self.ranking.leader.branch, self.ranking.settings.shares
        lines, asked = [], {""}
        for check in self.analysis.checks:
            criterion, doubt = check.criterion, "" if check.assumption in asked else check.assumption
            now = check.branch.scores[criterion.name].shown(criterion)
            lines.append(f"{criterion.name} for {check.branch.name}, now {now}. {doubt}".strip())
            asked.add(doubt)
        doubts = [leader.scores[name].doubt for name in sorted(leader.scores, key=lambda name: -shares[name])]
        lines += [line for line in dict.fromkeys([*questions(leader), *doubts]) if line not in asked]
        if not lines and self.analysis.score_flip:
            lines.append(self.analysis.smallest_score_flip)
        return tuple(lines[:MOST_TO_VERIFY])

    @property
    def judge(self) -> str:
        tree = self.ranking.tree
        if not any(branch.scores for branch in tree.branches.values()):
            return ""
        if not self._is_judged:
            return "No model judged: every score was typed in or worked out by code."
        models = dict.fromkeys(run.model for run in tree.runs) or ["The model"]
        return " ".join(map(_accuracy, models))

    @property
    def _is_judged(self) -> bool:
        branches = self.ranking.tree.branches.values()
        return any(not score.is_exact for branch in branches for score in branch.scores.values())

    @property
    def moved_weights(self) -> str:
        tree, settings = self.ranking.tree, self.ranking.settings
        if (first := first_weights(tree)) == settings.weights:
            return ""
        was, now = rank(tree, settings.changed(weights=first)).leader, self.ranking.leader
        return (
            "The weights moved after the options were seen. "
            f"Under the first weights {_leads(was)}; under the final ones {_leads(now)}."
        )

    @property
    def decision(self) -> DecisionTaken | None:
        tree, leader = self.ranking.tree, self.ranking.leader
        if not tree.decision:
            return None
        chosen = self.ranking.standings[tree.decision.branch]
        follows = bool(leader and chosen.branch in tree.path(leader.branch))
        if follows:
            comparison = "This follows the ranking."
        else:
            total = "has no total" if chosen.total is None else f"has {chosen.total:.2f}"
            pruned = f" and is pruned. {chosen.why}" if chosen.state == "pruned" else "."
            comparison = (
                f"This goes against the ranking: {_leads(leader)}; {chosen.branch.name} {total}{pruned}"
            )
        return DecisionTaken(chosen.branch.name, tree.decision.why, tree.decision.at, follows, comparison)


def questions(branch: Branch) -> tuple[str, ...]:
    return branch.sections.get(TO_VERIFY, ())


def day(moment: date) -> str:
    local = moment.astimezone() if isinstance(moment, datetime) else moment
    return f"{local.day} {local:%B %Y}"


def _both_scores(criterion: Criterion, ours: Branch, theirs: Branch) -> str:
    one, other = (branch.scores[criterion.name].shown(criterion) for branch in (ours, theirs))
    return f"{criterion.name} ({one} against {other})"


def _accuracy(model: str) -> str:
    if not (accuracy := accuracy_of(model)):
        return f"{model}: its accuracy as a judge is unmeasured."
    how = "by a quick check on" if accuracy.quick else "on"
    return f"{model}, measured {how} model-labelled decisions, {day(accuracy.measured)}. {accuracy.summary}"


def _leads(leader: Standing | None) -> str:
    return f"{leader.branch.name} leads with {leader.total:.2f}" if leader else "no option leads"
