"""The report in reading order: what every format says, before any of them gives it a look."""

from ..analysis.summary import hold_in_words
from ..problems.decision.context import ESTIMATE
from ..problems.decision.plans import STEPS
from . import charts
from .blocks import (
    Block,
    Card,
    Column,
    Document,
    Entry,
    Figure,
    Panel,
    Section,
    Table,
    column,
    items,
    paragraphs,
)
from .findings import day
from .report import Report, Row
from .side_by_side import side_by_side

LONGEST_HEADING = 240


def document(report: Report) -> Document:
    sections = [
        Section("finalists", "The finalists side by side", side_by_side(report)),
        Section("ranking", "Ranking", _ranking(report)),
        Section("charts", "Totals and scores", _charts(report)),
        Section("sensitivity", "What would change the leader", _sureness(report)),
        Section("tree", "The tree", [Figure("tree", "", "")] if report.rows else []),
        Section("plans", "Plans", [_plan(row) for row in report.plans]),
        Section("pruned", "What was pruned, and why", _pruned(report)),
        Section("evidence", "Evidence cited", _evidence(report)),
        Section("method", "Method", _method(report)),
        Section("changes", "Changes made by hand", items(report.method.changes, numbered=True)),
        Section("branches", "Every branch, with its reasons", [_details(report, row) for row in report.rows]),
    ]
    named = report.ranking.tree.given_title or len(report.problem) > LONGEST_HEADING
    return Document(
        kicker=f"{'Decision' if report.has_criteria else 'Reasoning'} report · {day(report.method.reported)}",
        title=report.title if named else " ".join(report.problem.split()),
        panels=panels(report),
        sections=[
            *([Section("problem", "The problem", paragraphs(report.problem))] if named else []),
            *(section for section in sections if section.blocks),
        ],
        footer=f"Made with Branchwise · exploration {report.id}",
    )


def panels(report: Report) -> list[Panel]:
    return [*_decision(report), _recommendation(report)]


def has_more_than_scores(row: Row) -> bool:
    """Whether its details add anything to the ranking table. Those of a typed matrix do not."""
    scores = (cell.score for cell in row.cells.values())
    return bool(row.description or row.branch.assumption or any(s.reason or not s.is_exact for s in scores))


def _decision(report: Report) -> list[Panel]:
    if not (decision := report.findings.decision):
        return []
    blocks = [*paragraphs(decision.why, label="Why"), *paragraphs(decision.against_ranking)]
    title = f"Decision taken · {day(decision.at)}"
    return [Panel("decision", title, decision.name, blocks, warns=not decision.follows_ranking)]


def _recommendation(report: Report) -> Panel:
    facts, caution = report.findings.facts, " ".join(report.cautions)
    if not (advice := report.recommendation):
        reasons = items(report.no_leader)
        return Panel(
            "recommendation", "Recommendation", "No option leads", reasons, facts, caution, warns=True
        )
    blocks = [
        *paragraphs(report.case_for_leader),
        *paragraphs(advice.assumption, label="It depends most on this"),
        *paragraphs(advice.out_of_date, quiet=True),
    ]
    title = "Recommendation" if report.has_criteria else "Best path"
    return Panel("recommendation", title, advice.verdict, blocks, facts, caution)


def _name(row: Row) -> Entry:
    return Entry(row.name, [row.lineage] if row.lineage else [], branch=row.branch.id)


def _ranking(report: Report) -> list[Block]:
    if not report.rows:
        return []
    columns = [
        column("#"),
        column("Option" if report.has_criteria else "Step", 3),
        column("Total"),
        *(Column(Entry(w.name, [f"{w.share:.0%}"])) for w in report.columns),
        column("Standing", 1.2),
    ]
    rows = [
        [
            Entry(str(row.place or "")),
            _name(row),
            Entry(row.shown_total, strong=True),
            *(Entry(row.shown(w.name), list(filter(None, [row.tag(w.name)]))) for w in report.columns),
            Entry(row.status, ["Decided on"] if row is report.decided else []),
        ]
        for row in report.rows
    ]
    developed = "“Developed” marks a branch that was worked out further; what it grew into stands for it."
    note = developed if any(row.status == "Developed" for row in report.rows) else ""
    return [Table(columns, rows, 0 if report.finalists else None), *paragraphs(note, quiet=True)]


def _charts(report: Report) -> list[Block]:
    if not report.has_charts:
        return []
    totals, scores = charts.CHARTS
    omission = charts.omission(report)
    return [
        Figure("contributions", totals.title, f"{totals.explanation} {omission}".strip()),
        Figure("scores", scores.title, f"{scores.explanation} {omission}".strip()),
    ]


def _sureness(report: Report) -> list[Block]:
    analysis, leader = report.analysis, report.ranking.leader
    if not leader or not report.has_criteria or analysis.is_unopposed:
        return []
    chances = (
        "How often each option leads when every weight is varied a little and every score that a model "
        "judged is varied by its likely error. An option that was pruned can still win."
    )
    blocks: list[Block] = [Figure("chances", "Chance of being best", chances)]
    if criterion := report.findings.most_sensitive:
        shading = (
            f"The weight nearest to changing the leader. {leader.branch.name} leads in the shaded range."
        )
        blocks.append(Figure("sensitivity", f"Totals as the weight on {criterion} changes", shading))
    if len(analysis.holds) > 1:
        rows = [
            [Entry(name), Entry(f"{hold.share:.0%}"), Entry(hold_in_words(hold, leader.branch))]
            for name, hold in analysis.holds.items()
        ]
        blocks.append(Table([column("Criterion", 1), column("Share"), column("As its share moves", 4)], rows))
    return [*blocks, *paragraphs(analysis.smallest_score_flip, label="The nearest change of one score")]


def _sections(row: Row) -> list[Block]:
    return [
        block
        for title, lines in row.branch.sections.items()
        for block in items(lines, f"{title} (a guess)" if title == ESTIMATE else title, title == STEPS.title)
    ]


def _card(row: Row, blocks: list[Block]) -> Card:
    return Card(row.branch.id, row.name, row.tagline, blocks)


def _plan(row: Row) -> Card:
    return _card(row, [*paragraphs(row.lineage, quiet=True), *paragraphs(row.description), *_sections(row)])


def _pruned(report: Report) -> list[Block]:
    rows = [[_name(row), Entry(row.shown_total), Entry(row.why)] for row in report.dropped]
    twins = [f"{branch.name}: {branch.rejected}" for branch in report.near_duplicates]
    table = Table([column("Branch", 1), column("Total"), column("Why", 1.4)], rows)
    return [*([table] if rows else []), *items(twins, "Near-duplicates set aside")]


def _evidence(report: Report) -> list[Block]:
    uses: dict[tuple[str, str], list[str]] = {}
    for row in report.rows:
        for name, cell in row.cells.items():
            if cited := cell.score.citation:
                uses.setdefault((cited.source, cited.quote), []).append(f"{name} for {row.name}")
    if not uses:
        given = ", ".join(report.method.evidence)
        return paragraphs(given and f"No score cites the evidence that was given: {given}.")
    rows = [[Entry(f"“{quote}”", [source]), Entry("\n".join(used))] for (source, quote), used in uses.items()]
    return [Table([column("Quotation", 2), column("Cited for", 1)], rows)]


def _criteria(report: Report) -> list[Block]:
    moved, required = report.weights_moved, any(w.requirement for w in report.criteria)
    whole = sum(w.first_weight for w in report.criteria) or 1
    columns = [
        column("Criterion", 3),
        *([column("First weight"), column("Final weight")] if moved else [column("Weight")]),
        *([column("Requires", 1)] if required else []),
    ]
    rows = [
        [
            Entry(w.name, list(filter(None, [w.criterion.meaning, w.measure]))),
            *([Entry(f"{w.first_weight:.3g} ({w.first_weight / whole:.0%})")] if moved else []),
            Entry(f"{w.weight:.3g} ({w.share:.0%})"),
            *([Entry(w.requirement or "–")] if required else []),
        ]
        for w in report.criteria
    ]
    return [Table(columns, rows), *paragraphs(report.findings.moved_weights)]


def _method(report: Report) -> list[Block]:
    method, usage = report.method, report.method.usage
    spent = f"{usage}. Tokens read: {usage.input_tokens:,}; written: {usage.output_tokens:,}."
    return [
        *(_criteria(report) if report.has_criteria else []),
        *paragraphs(method.rule),
        *paragraphs(", ".join(method.models) or "None", label="Model"),
        *paragraphs(spent if method.models else "", label="Used"),
        *paragraphs(day(method.explored), label="Explored"),
        *paragraphs(", ".join(method.evidence), label="Evidence given"),
    ]


def _details(report: Report, row: Row) -> Card:
    rows = []
    for name, cell in row.cells.items():
        score, source = cell.score, f"{cell.source.capitalize()}."
        notes = [
            *([source] if score.reason else []),
            *([f"“{score.citation.quote}” ({score.citation.source})"] if score.citation else []),
            *([f"To verify: {score.doubt}"] if score.doubt else []),
        ]
        rows.append([Entry(name), Entry(cell.shown, strong=True), Entry(score.reason or source, notes)])
    has_own_plan = row.place or row is report.decided
    return _card(
        row,
        [
            *paragraphs(row.lineage, quiet=True),
            *paragraphs(row.against_parents, row.why, row.description),
            *paragraphs(row.branch.assumption, label="It assumes"),
            *([Table([column("Criterion", 1), column("Score"), column("Why", 4)], rows)] if rows else []),
            *([] if has_own_plan else _sections(row)),
        ],
    )
