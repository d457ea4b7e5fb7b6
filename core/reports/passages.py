"""The record's prose, passage by passage: the person's words, or else a model's, or else code's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..problems.decision.plans import STEPS
from ..problems.decision.prompt_text import ESTIMATE
from ..tree.events import Recommended
from ..tree.grounds import MOST_ARGUED, current_recommendation, passes, rivals, trailing_suggestions
from ..tree.ranking import Standing
from ..tree.shortfalls import risks
from ..tree.wording import RecordEdit
from ..tree.words import listed_in_full, shortened
from . import edits as parts
from .case import questions
from .from_scores import given_up, strengths, weakness
from .provenance import current_plan
from .report import Report
from .rows import Row
from .side_by_side import main_risk

LONGEST_CONTEXT = 45  # words; a longer problem gives way to its gist
LONGEST_PROBLEM = 1_500  # characters, where no model has written a gist


@dataclass(frozen=True)
class Passage:
    part: str
    label: str
    drafted: tuple[str, ...]  # by a model or by code
    edit: RecordEdit | None  # if one is in use
    is_list: bool = False

    @property
    def lines(self) -> tuple[str, ...]:
        return parts.lines_of(self.edit.text) if self.edit else self.drafted

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


@dataclass(frozen=True)
class Prose:
    report: Report

    @cached_property
    def passages(self) -> dict[str, Passage]:
        """In reading order. One that nobody has written is here too, with no lines."""
        return {passage.part: passage for passage in self._passages()}

    def lines(self, part: str) -> tuple[str, ...]:
        return self.passages[part].lines if part in self.passages else ()

    def text(self, part: str) -> str:
        return "\n".join(self.lines(part))

    @property
    def chosen(self) -> Row | None:
        return self.report.decided or self.report.leader

    @property
    def follows_leader(self) -> bool:
        return self.chosen is self.report.leader

    @property
    def argument(self) -> Recommended | None:
        """The model's, if it argues for what was chosen."""
        return self.report.findings.case.argument if self.follows_leader else None

    @cached_property
    def rivals(self) -> list[Standing]:
        """Those that get a line each."""
        ranking, edited = self.report.ranking, self.report.edits.current
        if not (chosen := self.chosen):
            return []
        only_named = {one.option.id for one in trailing_suggestions(ranking)}
        argued = {one.option.id for one in rivals(ranking, MOST_ARGUED)} - only_named
        argued |= {ranking.leader.option.id} if ranking.leader else set()
        others = (one for one in ranking.options if one.option is not chosen.option)
        return [one for one in others if one.option.id in argued or parts.why_not(one.option.id) in edited]

    @property
    def estimate(self) -> str:
        """It comes with the plan's steps."""
        plan = {} if not self.chosen or self._argued_steps else current_plan(self.chosen.branch)
        return " ".join(line.rstrip(".") + "." for line in plan.get(ESTIMATE, ()))

    def _passages(self) -> Iterator[Passage]:
        yield self._passage(parts.CONTEXT, "Context", [self._context])
        if not (chosen := self.chosen):
            return
        argument, case = self.argument, self.report.findings.case
        written = current_recommendation(self.report.ranking) if self.follows_leader else None
        why = written.why if written else ""
        reasons = argument.reasons if argument else () if why else strengths(self.report, chosen)
        yield self._passage(parts.WHY, "Why", [why])
        yield self._passage(parts.REASONS, "Further reasons", reasons, is_list=True)
        for rival in self.rivals:
            label = f"Why not {rival.branch.title}"
            yield self._passage(parts.why_not(rival.option.id), label, [self._why_not(chosen, rival)])
        if trailing_suggestions(self.report.ranking) or parts.BEYOND in self.report.edits.current:
            yield self._passage(parts.BEYOND, "Options beyond your list", [self._beyond])
        yield self._passage(parts.CONSEQUENCES, "Consequences", self._consequences(chosen), is_list=True)
        yield self._passage(parts.VERIFY, "Verify first", self._to_verify(chosen), is_list=True)
        steps = self._argued_steps or current_plan(chosen.branch).get(STEPS.title, ())
        yield self._passage(parts.STEPS, "Next steps", steps, is_list=True)
        decision = self.report.findings.decision
        is_needed = self.follows_leader and not (decision and decision.fallback)  # which the outcome gives
        yield self._passage(parts.FALLBACK, "Fallback", [case.fallback * is_needed])
        yield self._passage(parts.REVISIT, "Revisit", [" ".join(case.reopen) * self.follows_leader])

    def _passage(self, part: str, label: str, drafted: Sequence[str], *, is_list: bool = False) -> Passage:
        items = [" ".join(item.split()) for item in drafted] if is_list else drafted
        lines = parts.lines_of("\n".join(items))
        return Passage(part, label, lines, self.report.edits.current.get(part), is_list)

    @property
    def _context(self) -> str:
        """A gist never goes out of date, since the problem cannot change."""
        report = self.report
        gists = [one.context for one in report.ranking.tree.recommendations if one.context]
        argument = report.findings.case.argument
        if gists and len(report.problem.split()) > LONGEST_CONTEXT:
            return (argument and argument.context) or gists[-1]
        return shortened(report.problem, LONGEST_PROBLEM) * (report.problem != report.title)

    def _why_not(self, chosen: Row, rival: Standing) -> str:
        if self.argument and (written := self.argument.rivals.get(rival.option.id)):
            return written
        return weakness(self.report.ranking, chosen.branch, rival.branch) if passes(rival) else rival.why

    @property
    def _beyond(self) -> str:
        if not (suggested := trailing_suggestions(self.report.ranking)):
            return ""
        if self.argument and not self.argument.beyond:
            return self.argument.other_idea
        names, verb = listed_in_full(one.option.name for one in suggested), "were" if suggested[1:] else "was"
        why = self.argument.beyond if self.argument else ""
        return f"{names} {verb} passed over. {why}"

    def _consequences(self, chosen: Row) -> list[str]:
        if self.argument:
            return [self.argument.against]
        for_leader, risk = self.report.findings.case.argument, main_risk(chosen)
        objection = for_leader.rivals.get(chosen.option.id) if for_leader and chosen.is_best else None
        drawbacks = [objection] if objection else given_up(self.report, chosen)
        return [*drawbacks, risk and f"The main risk: {risk}"]

    def _to_verify(self, chosen: Row) -> Sequence[str]:
        ranking = self.report.ranking
        if self.follows_leader:
            return self.report.findings.case.to_verify
        return [*risks(ranking.tree, ranking.settings, chosen.branch).values(), *questions(chosen.branch)]

    @property
    def _argued_steps(self) -> tuple[str, ...]:
        """A plan that the person wrote stands above the model's gist of one."""
        plan = self.chosen and self.chosen.branch.plan
        return self.argument.steps if self.argument and not (plan and plan.by_person) else ()
