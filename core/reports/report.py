"""The one report model. The Compare page and every file format take their figures from here."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Self

from ..analysis.summary import Analysis, in_words
from ..models.labels import model_name
from ..problems.registry import result_view_of
from ..problems.result_view import ResultView
from ..quality.trust import analyse
from ..tree.brief import Criterion, Document, Scale
from ..tree.estimates import Estimate
from ..tree.outcome import (
    Recommendation,
    causes_of_incomplete,
    incomplete,
    nothing_survives,
    recommendation,
    unread_evidence,
)
from ..tree.ranking import Ranking
from ..tree.tree import Branch, Tree, Usage
from ..tree.words import counted
from . import provenance
from .edits import WHY, Edits
from .findings import Findings
from .links import supplied_addresses
from .rows import Cell, Row, rows_of

MOST_COLUMNS = 7
_UNFINISHED = "The exploration has not finished, so the ranking may still change."


@dataclass(frozen=True)
class Weighted:
    """A criterion under the current sliders."""

    criterion: Criterion
    weight: float
    first_weight: float
    share: float
    minimum: float | None

    @property
    def name(self) -> str:
        return self.criterion.name

    @property
    def shown_share(self) -> str:
        return "Must-have" if self.criterion.must else f"{self.share:.0%}"

    @property
    def measure(self) -> str:
        """How a quantity becomes a score."""
        criterion = self.criterion
        if criterion.worst is None or criterion.best is None:
            return ""
        worst, best = criterion.amount(criterion.worst), criterion.amount(criterion.best)
        return f"Scored from {worst} (worst) to {best} (best)."

    @property
    def requirement(self) -> str:
        criterion = self.criterion
        if criterion.must:
            return "a yes"
        parts = [] if self.minimum is None else [f"a score of at least {self.minimum:g}"]
        if criterion.limit is not None:
            parts.append(
                f"at {'most' if criterion.lower_is_better else 'least'} {criterion.amount(criterion.limit)}"
            )
        return " and ".join(parts)


@dataclass(frozen=True)
class Method:
    judges: tuple[str, ...]  # the models whose judgements count
    other_models: tuple[str, ...]  # that only proposed or wrote
    explored: datetime
    reported: datetime
    usage: Usage
    rule: str
    changes: tuple[str, ...]  # what the person did by hand
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    id: str
    title: str
    problem: str
    scale: Scale
    incomplete: str  # names what could still lead; empty if nothing could
    causes: tuple[str, ...]  # of its being incomplete
    recommendation: Recommendation | None
    no_leader: tuple[str, ...]  # why there is no recommendation
    warnings: tuple[str, ...]  # about this exploration
    criteria: tuple[Weighted, ...]
    rows: tuple[Row, ...]  # each option once, at its best, by total
    branches: tuple[Row, ...]  # for the tree and the appendix: each of those, then the rest of its option
    method: Method
    ranking: Ranking  # for drawing the tree

    @classmethod
    def of(cls, ranking: Ranking, id: str) -> Self:
        tree, settings = ranking.tree, ranking.settings
        shares, first = settings.shares, provenance.first_weights(tree)
        no_leader = nothing_survives(ranking) or [
            "No option that is still in the running has all of its scores."
            if tree.brief.criteria
            else "No path that is still open has a score."
        ]
        branches, listed = rows_of(ranking), {standing.branch.id for standing in ranking.options}
        return cls(
            id=id,
            title=tree.title,
            problem=tree.brief.problem,
            scale=tree.brief.scale,
            incomplete=incomplete(ranking),
            causes=_causes(ranking),
            recommendation=recommendation(ranking),
            no_leader=() if ranking.leader else tuple(no_leader),
            warnings=_warnings(ranking),
            criteria=tuple(
                Weighted(
                    c, settings.weights[c.name], first[c.name], shares[c.name], settings.minimums.get(c.name)
                )
                for c in tree.criteria
            ),
            rows=tuple(row for row in branches if row.branch.id in listed),
            branches=branches,
            method=Method(
                judges=tuple(model_name(judge) or "An unnamed model" for judge in tree.judges),
                other_models=_other_models(tree),
                explored=tree.created,
                reported=datetime.now(UTC),
                usage=tree.usage,
                rule=_rule(ranking),
                changes=tuple(act.summary for act in tree.own_acts),
                evidence=_sources(tree),
            ),
            ranking=ranking,
        )

    @property
    def cautions(self) -> tuple[str, ...]:
        return self.warnings + _on_judgements(self.ranking.tree)

    @cached_property
    def view(self) -> ResultView | None:
        """The result in its kind's own terms, which then takes the place of a ranking."""
        tree = self.ranking.tree
        return None if self.has_criteria else result_view_of(tree)

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(self.ranking)

    @property
    def chosen(self) -> Branch | None:
        """The one decided on or, with no decision, the leader."""
        return row.branch if (row := self.decided or self.leader) else None

    @cached_property
    def findings(self) -> Findings:
        return Findings(self.analysis)

    @property
    def edits(self) -> Edits:
        return self.findings.edits

    @cached_property
    def links(self) -> frozenset[str]:
        return supplied_addresses(self.ranking.tree)

    def chance(self, row: Row) -> str:
        """That its option is best. A step that later ones stand for has none of its own to speak of."""
        chance = self.analysis.chance_of(row.branch)
        if chance is None or row.status == "Developed" or self.analysis.is_unopposed:
            return "–"
        return in_words(chance)

    @cached_property
    def decided(self) -> Row | None:
        decision = self.ranking.tree.decision
        return next((row for row in self.branches if decision and row.branch.id == decision.branch), None)

    def decided_note(self, row: Row) -> str:
        """For an option's row. The decision may be on another of its branches than the one shown."""
        if not self.decided or self.decided.option is not row.option:
            return ""
        return "Decided on" if self.decided is row else f"Decided on: {self.decided.as_which}"

    def told_at(self, row: Row) -> dict[str, Cell]:
        """The scores to explain under a branch so that each is explained once: all of them where it stands
        for its option, and elsewhere those of its own that the best branch does not inherit."""
        best = self.ranking.best_of(row.branch).branch
        inherited = {name for name, score in best.scores.items() if score.origin == row.branch.id}
        return {
            name: cell
            for name, cell in row.cells.items()
            if row.is_best or (row.branch.is_own(name) and name not in inherited)
        }

    @property
    def leader(self) -> Row | None:
        """Not always the first row: an option that is pruned can have a higher total."""
        return next(iter(self.finalists), None)

    @property
    def verdict(self) -> str:
        """Who leads, for a reader who has just been told whether the result is incomplete."""
        if not self.recommendation:
            return "No option leads" if self.has_criteria else "No path leads"
        return self.recommendation.verdict.removeprefix(self.incomplete).strip()

    @property
    def has_criteria(self) -> bool:
        """Without them there is one score, which is the total."""
        return bool(self.ranking.tree.brief.criteria)

    @property
    def near_duplicates(self) -> list[Branch]:
        return provenance.near_duplicates(self.ranking.tree)

    @property
    def has_charts(self) -> bool:
        return self.has_criteria and bool(self.contenders)

    @property
    def has_scores(self) -> bool:
        return any(row.cells for row in self.rows)

    @property
    def finalists(self) -> list[Row]:
        return [row for row in self.rows if row.place]

    @property
    def contenders(self) -> list[Row]:
        """Every option with a total, but for steps that later ones stand for."""
        return [row for row in self.rows if row.total is not None and row.status != "Developed"]

    @property
    def dropped(self) -> list[Row]:
        return [row for row in self.rows if row.status in ("Pruned", "Out of the running")]

    @property
    def plans(self) -> list[Row]:
        """Those that are out of date too, which must be shown as such."""
        wanted = (row for row in self.branches if row.place or row is self.decided)
        return [row for row in wanted if any(row.branch.sections.values())]

    @property
    def columns(self) -> tuple[Weighted, ...]:
        """The criteria that a ranking table shows: all or, if a page cannot hold them, none."""
        return self.criteria if self.has_criteria and len(self.criteria) <= MOST_COLUMNS else ()

    @property
    def weights_moved(self) -> bool:
        return any(weighted.weight != weighted.first_weight for weighted in self.criteria)

    @property
    def case_for_leader(self) -> str:
        """The words written for it, or else what the leader is. In a tie, it says which option is meant."""
        if not self.recommendation:
            return ""
        leader = self.finalists[0].branch
        case = "\n".join(self.findings.case.worded(WHY, [self.recommendation.why or leader.description]))
        return f"On {leader.title}: {case}" if case and self.has_criteria and self.ranking.tied else case


def _sources(tree: Tree) -> tuple[str, ...]:
    """A fact that was added by hand is quoted among the changes, and has no name to give here."""
    facts = [one for one in tree.evidence if one.is_fact and one in tree.evidence_added]
    added = [f"{counted(len(facts), 'fact')} added by hand"] if facts else []
    return (*(_source(document) for document in tree.evidence if document not in facts), *added)


def _source(document: Document) -> str:
    address = document.address
    if document.name in address:  # a page with no title is named after its address
        return document.label.replace(document.name, address, 1)
    return f"{document.label} at {address}" if address else document.label


def _causes(ranking: Ranking) -> tuple[str, ...]:
    """The failed calls or, with none, what became of the run."""
    if not ranking.could_lead:
        return ()
    run = ranking.tree.last_run
    unfinished = run and run.outcome != "finished" and (run.message or _UNFINISHED)
    return tuple(causes_of_incomplete(ranking)) or (
        unfinished or "The missing scores have been neither typed nor judged.",
    )


def _other_models(tree: Tree) -> tuple[str, ...]:
    """A run that was only to settle close calls either judged or did nothing."""
    settling = {number for number, request in tree.requests.items() if request.action == "settle"}
    models = (run.model for run in tree.runs if run.only_for not in settling)
    return tuple(model_name(model) for model in dict.fromkeys(models) if model not in tree.judges)


def _warnings(ranking: Ranking) -> tuple[str, ...]:
    tree = ranking.tree
    cautions = []
    if tree.last_search and tree.last_search.outcome != "finished" and _UNFINISHED not in _causes(ranking):
        cautions.append(_UNFINISHED)
    waiting = sum(s.state in ("unscored", "failed") for s in ranking.standings.values())
    if waiting and ranking.complete:
        cautions.append(
            f"{waiting} {'branch has' if waiting == 1 else 'branches have'} no total, "
            f"so {'it takes' if waiting == 1 else 'they take'} no part in the ranking."
        )
    if failed := [failure.message for failure in tree.failures.values() if ranking.complete]:
        cautions.append(f"Some work is missing. {' '.join(list(dict.fromkeys(failed))[:2])}")
    if changed := [act.summary for act in tree.acts if act.changes_criteria]:
        cautions.append(f"The criteria changed after the options were seen: {'; '.join(changed)}.")
    return tuple(filter(None, [*cautions, unread_evidence(tree)]))


def _on_judgements(tree: Tree) -> tuple[str, ...]:
    if tree.judges:
        judge = "a small language model, which often errs" if has_small_judge(tree) else "a language model"
        check = (
            "Any price or limit that it names without a quotation is a guess to verify."
            if tree.brief.criteria
            else "Check each step yourself."
        )
        return (f"Scores that nobody typed are the judgement of {judge}. {check}",)
    return ()


def has_small_judge(tree: Tree) -> bool:
    return any(run.profile == "small" and run.model in tree.judges for run in tree.runs)


def _rule(ranking: Ranking) -> str:
    settings, (lowest, highest) = ranking.settings, ranking.tree.brief.scale
    sentences = [
        f"Scores run from {lowest:g} to {highest:g}, and higher is better. "
        + (
            "A total is the weighted average of a branch’s scores."
            if ranking.tree.brief.criteria
            else "A step’s score is for the whole path up to it."
        )
    ]
    if any(branch.variants for branch in ranking.tree.branches.values()):
        sentences.append(
            "An option is ranked at its best: itself, or a variant that passes and scores higher."
        )
    if settings.minimums or any(c.must or c.limit is not None for c in ranking.tree.criteria):
        sentences.append("A branch that fails a criterion’s requirement is pruned.")
    if any(
        s.estimate != Estimate(s.given) for b in ranking.tree.branches.values() for s in b.scores.values()
    ):
        sentences.append(
            "A range counts at its likeliest value, and an unknown score at the middle of the scale. "
            "Neither is pruned while it could still pass."
        )
    if settings.threshold is not None:
        sentences.append(f"A total under {settings.threshold:g} is pruned.")
    if settings.keep is not None:
        margin = f", with any within {settings.margin:g} of the best" if settings.margin else ""
        where, what = ("The", "option") if ranking.tree.brief.criteria else ("At each depth the", "open step")
        best = f"{what} survives" if settings.keep == 1 else f"{settings.keep} {what}s survive"
        sentences.append(f"{where} best {best}{margin}.")
    return " ".join(sentences)
