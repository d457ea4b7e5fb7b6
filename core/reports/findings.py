"""The sentences that a reader decides from: the case for the leader, how sure it is and who judged."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from ..analysis.summary import NO_CHANCES_YET, Analysis
from ..models.labels import model_name
from ..quality.results import accuracy_of
from ..tree.events import OtherDecision
from ..tree.outcome import recommendation, who_leads
from ..tree.pruning import TOLERANCE
from ..tree.ranking import Ranking, Standing, rank
from ..tree.words import capitalised
from .case import Case, Part
from .edits import Edits
from .provenance import assistants_part, changes_from_option, changes_in_brief, first_weights
from .together import whose_ranking


@dataclass(frozen=True)
class DecisionTaken:
    name: str
    changes: str  # what the chosen variant changes
    why: str
    at: datetime
    follows_ranking: bool
    against_ranking: str  # how the two compare, either way
    by: str
    fallback: str
    review: date | None
    supersedes: OtherDecision | None
    superseded_by: OtherDecision | None
    moved_since: str

    @property
    def particulars(self) -> list[tuple[str, str]]:
        """Each under its label, without those that were not given."""
        lines = {
            "Superseded by": _cited(self.superseded_by),
            "Supersedes": _cited(self.supersedes),
            "Decided by": self.by,
            "Fallback": self.fallback,
            "Review on": day(self.review) if self.review else "",
            "Since the decision": self.moved_since,
        }
        return [(label, line) for label, line in lines.items() if line]


@dataclass(frozen=True)
class Findings:
    """A sentence that does not apply is empty."""

    analysis: Analysis

    @property
    def ranking(self) -> Ranking:
        return self.analysis.ranking

    @cached_property
    def case(self) -> Case:
        advice = recommendation(self.ranking)
        return Case(self.analysis, advice.argument if advice else None, self.edits)

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.ranking)

    @property
    def facts(self) -> list[Part]:
        """What follows the recommendation on the first screen, each under its label."""
        return [*self.case.parts, *self.caveats]

    @property
    def caveats(self) -> list[Part]:
        caveats = {
            "Whose view": whose_ranking(self.ranking.tree),
            "How sure": "" if self.ranking.tree.brief.is_checked else self.how_sure,
            "Weights": self.moved_weights,
            "The judge": self.judge,
        }
        return [(label, (line,)) for label, line in caveats.items() if line]

    @cached_property
    def rival(self) -> Standing | None:
        """The next finalist, or else the best of what was pruned."""
        if not self.ranking.leader:
            return None
        own = {step.id for step in self.ranking.tree.path(self.ranking.leader.option)}
        others = [s for s in self.ranking.options if s.total is not None and s.option.id not in own]
        return min(others, key=lambda standing: not standing.finalist, default=None)

    @property
    def how_sure(self) -> str:
        analysis, leader = self.analysis, self.ranking.leader
        if not leader:
            return ""
        if not self.ranking.complete:
            return NO_CHANCES_YET
        if analysis.is_unopposed:
            return analysis.after_verdict
        whose = f"for {leader.option.name}, the" if self.ranking.tied else "the leader's"
        tree = self.ranking.tree
        is_unsure = tree.judges or any(s.by_person for b in tree.branches.values() for s in b.scores.values())
        its = capitalised(whose if is_unsure else f"taking the scores as exact, {whose}")
        chance = f"{its} {analysis.odds(leader.branch, most_rivals=2)}"
        flip = analysis.nearest_weight_flip
        closeness = "A tie." if self.ranking.tied else "Too close to call."
        return " ".join(filter(None, [closeness if analysis.close_rivals else "", chance, flip]))

    @property
    def most_sensitive(self) -> str | None:
        """The criterion whose weight is nearest to changing the leader."""
        return flip.criterion if (flip := self.analysis.nearest_flip) else None

    @property
    def judge(self) -> str:
        tree = self.ranking.tree
        if not any(branch.scores for branch in tree.branches.values()):
            return ""
        if not tree.judges:
            return "No model judged: every score was typed in or worked out by code."
        return " ".join(_accuracy(judge or "The model") for judge in tree.judges)

    @property
    def moved_weights(self) -> str:
        tree, settings = self.ranking.tree, self.ranking.settings
        if tree.has_groups_weights or (first := first_weights(tree)) == settings.weights:
            return assistants_part(tree)
        was, now = rank(tree, settings.changed(weights=first)), self.ranking
        return (
            "The weights moved after the options were seen. "
            f"Under the first weights {who_leads(was)}; under the final ones {who_leads(now)}. "
            f"{assistants_part(tree)}"
        ).strip()

    @property
    def decision(self) -> DecisionTaken | None:
        tree = self.ranking.tree
        if not (decision := tree.decision):
            return None
        chosen = self.ranking.standings[decision.branch]
        changes = changes_in_brief(changes_from_option(tree, chosen.branch))
        return DecisionTaken(
            chosen.branch.title,
            changes,
            decision.why,
            decision.at,
            *self._compared(chosen),
            by=decision.by,
            fallback=decision.fallback,
            review=decision.review,
            supersedes=decision.supersedes,
            superseded_by=decision.superseded_by,
            moved_since=decision.moved_since,
        )

    def _compared(self, chosen: Standing) -> tuple[bool, str]:
        """Any branch of an option that leads or ties follows the ranking."""
        ranking, name = self.ranking, chosen.branch.title
        total = "has no total" if chosen.total is None else f"has {chosen.total:.2f}"
        name += " itself" if not chosen.is_best and not chosen.branch.variant_of else ""
        stands = f"{name} {total}" + (f" and is pruned. {chosen.why}" if chosen.state == "pruned" else ".")
        leaders = [ranking.leader, *ranking.tied] if ranking.leader else []
        if not any(step.id == chosen.option.id for one in leaders for step in ranking.tree.path(one.option)):
            if any(waiting.option is chosen.option for waiting in ranking.could_lead):
                return True, f"The ranking cannot say yet: {chosen.option.name} could still lead."
            return False, f"This goes against the ranking: {who_leads(ranking)}; {stands}"
        follows = "This follows the ranking" + ("" if ranking.complete else " so far")
        sentences = [f"{follows}: {who_leads(ranking)}." if ranking.tied else f"{follows}."]
        best = ranking.best_of(chosen.branch)
        if chosen.total is not None and (best.total or 0) > chosen.total + TOLERANCE:
            other = f"The variant “{best.branch.name}”" if best.branch.variant_of else "The original"
            sentences.append(f"{other} scores higher, with {best.total:.2f}; {stands}")
        elif chosen.state != "surviving":
            sentences.append(stands)
        return True, " ".join(sentences)


def day(moment: date) -> str:
    local = moment.astimezone() if isinstance(moment, datetime) else moment
    return f"{local.day} {local:%B %Y}"


def _cited(other: OtherDecision | None) -> str:
    return f"“{other.title}” ({other.id}), which chose {other.choice}." if other else ""


def _accuracy(model: str) -> str:
    name = model_name(model)
    if not (accuracy := accuracy_of(model)):
        return f"{name}: its accuracy as a judge is unmeasured."
    how = "by a quick check on" if accuracy.quick else "on"
    return f"{name}, measured {how} model-labelled decisions, {day(accuracy.measured)}. {accuracy.summary}"
