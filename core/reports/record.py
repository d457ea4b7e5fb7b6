"""The short decision record: what a team lead would write, with each thing said once."""

from collections.abc import Sequence
from dataclasses import replace

from ..tree.grounds import current_recommendation, what_changed
from ..tree.words import as_sentence, counted, listed, listed_in_full
from . import answers, together
from . import edits as parts
from .blocks import Block, Document, Items, Paragraph, Section, items, paragraphs, texts_in
from .case import SET_ASIDE, named
from .findings import day
from .links import addresses_in
from .matrix import matrix_in_brief
from .passages import Prose
from .recognition import SIGNATURE
from .report import Report, has_small_judge

MOST_CHANGES = 8
MOST_FURTHER_LINKS = 12


def record(report: Report) -> Document:
    prose, decision = Prose(report), report.findings.decision
    sections = [
        Section("context", "", [*incomplete_notice(report), *paragraphs(prose.text(parts.CONTEXT))]),
        Section("outcome", "Decision Outcome", _outcome(prose)),
        Section("options", "Considered Options", [*matrix_in_brief(report), *_why_not(prose)]),
        Section("people", together.TITLE, together.in_brief(report.ranking.tree, report.chosen)),
        Section("consequences", "Consequences", _one_or_more(prose.lines(parts.CONSEQUENCES))),
        Section("steps", "Next steps", _next_steps(prose)),
        Section("fallback", "", _if_it_fails(prose)),
        Section("answers", answers.TITLE, answers.answer_blocks(report.ranking.tree, in_brief=True)),
        Section("aside", SET_ASIDE, items(report.edits.set_aside_lines)),
        Section("changes", "Changes made by hand", _changes(report)),
    ]
    sections.append(Section("basis", "", paragraphs(_basis(report, sections), quiet=True)))
    status = f"Decided {day(decision.at)}" if decision else f"Proposed {day(report.method.reported)}"
    return Document(
        kicker=f"Decision record · {status}",
        title=report.title,
        panels=[],
        sections=[section for section in sections if section.blocks],
        footer=f"{SIGNATURE} {report.id}",
    )


def incomplete_notice(report: Report) -> list[Block]:
    if not report.incomplete:
        return []
    causes = (f"Cause: {cause}" for cause in report.causes)
    return [Paragraph("", lead=report.incomplete), *paragraphs(*causes)]


def choice(report: Report) -> list[Block]:
    """The decision taken, or what is proposed."""
    if decision := report.findings.decision:
        why = f", because: {decision.why}" if decision.why else "."
        changes = decision.changes and f"What this variant changes: {decision.changes}."
        said = paragraphs(f'Chosen option: "{decision.name}"{why}', decision.against_ranking, changes)
        return [*said, *(Paragraph(line, label) for label, line in decision.particulars)]
    is_argued = report.findings.case.argument or parts.WHY in report.edits.current
    if report.incomplete or (report.has_criteria and report.ranking.tied and not is_argued):
        reason = "the result is incomplete" if report.incomplete else "the ranking is a tie"
        return paragraphs(f"No one option is proposed, because {reason}. No decision is recorded yet.")
    return [Paragraph("", lead=f'Proposed option: "{report.leader.branch.title}".')] if report.leader else []


def _outcome(prose: Prose) -> list[Block]:
    report, why = prose.report, prose.text(parts.WHY)
    chosen, reasons = choice(report), items(prose.lines(parts.REASONS))
    if not prose.follows_leader:  # how the choice stands against the ranking has just been said
        return [*chosen, *paragraphs(why), *reasons, *items(report.no_leader)]
    verdict = "" if prose.argument and prose.argument.why else as_sentence(report.verdict)
    match chosen:
        case [Paragraph(lead=lead) as proposal] if lead and report.leader:
            name = report.leader.branch.title
            verdict = f"It{verdict.removeprefix(name)}" if verdict.startswith(f"{name} leads") else verdict
            return [replace(proposal, text=f"{why} {verdict}".strip()), *reasons]
    if not report.decided and not why and parts.REASONS not in report.edits.current:
        reasons = []  # nothing is proposed, so "it" would mean nothing
    elif not report.decided and report.leader:
        why = f"On {report.leader.branch.title}: {why}"
    return [*chosen, *paragraphs(verdict, why), *items(report.no_leader), *reasons]


def _why_not(prose: Prose) -> list[Block]:
    written = ((rival, prose.text(parts.why_not(rival.option.id))) for rival in prose.rivals)
    return [
        *items([named(rival, text) for rival, text in written if text], "Why not the others:"),
        *paragraphs(prose.text(parts.BEYOND), label="Beyond your list"),
    ]


def _one_or_more(lines: Sequence[str], label: str = "") -> list[Block]:
    return [Items(lines, label and f"{label}:")] if lines[1:] else paragraphs(*lines, label=label)


def _next_steps(prose: Prose) -> list[Block]:
    to_verify = prose.lines(parts.VERIFY)
    return [
        *_one_or_more(to_verify, "Verify first"),
        *items(prose.lines(parts.STEPS), "Then:" * bool(to_verify), numbered=True),
        *paragraphs(prose.estimate, label="Estimate"),
    ]


def _if_it_fails(prose: Prose) -> list[Block]:
    fallback, revisit = prose.text(parts.FALLBACK), prose.text(parts.REVISIT)
    then = [Paragraph(revisit, "Revisit", runs_on=bool(fallback))] if revisit else []
    return [*paragraphs(fallback, label="Fallback"), *then]


def _changes(report: Report) -> list[Block]:
    changes = [act.summary for act in report.ranking.tree.own_acts if not act.is_decision]
    earlier = len(changes) - MOST_CHANGES
    rest = f"The full report has {counted(earlier, 'earlier change')}." if earlier > 0 else ""
    return [*items(changes[-MOST_CHANGES:], numbered=True), *paragraphs(rest, quiet=True)]


def _basis(report: Report, sections: Sequence[Section]) -> str:
    method = report.method
    sources = [*method.evidence, *_further_links(report, [*texts_in(sections), *method.evidence])]
    sentences = [
        f"Sources: {listed_in_full(sources)}." if sources else "",
        f"Judged by: {listed_in_full(method.judges)}." if method.judges else "No model judged.",
        "A small model often errs." * has_small_judge(report.ranking.tree),
        _argument_left_out(report),
        *report.warnings,
    ]
    return " ".join(filter(None, sentences))


def _further_links(report: Report, said: Sequence[str]) -> list[str]:
    """The links in the problem and the options, which the record does not quote in full."""
    shown = {address for text in (report.title, *said) for address in addresses_in(text)}
    texts = [report.problem, *(row.option.description for row in report.rows)]
    given = dict.fromkeys(address for text in texts for address in addresses_in(text))
    further = [address for address in given if address in report.links and address not in shown]
    return further if len(further) <= MOST_FURTHER_LINKS else [listed(further, MOST_FURTHER_LINKS)]


def _argument_left_out(report: Report) -> str:
    ranking = report.ranking
    if not ranking.tree.recommendations or current_recommendation(ranking):
        return ""
    cause = what_changed(ranking, ranking.tree.recommendations[-1])
    return f"The model's argument is left out as out of date: {cause}."
