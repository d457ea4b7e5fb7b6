"""The whole matrix as one table, and the few sentences that a reader needs with it."""

from collections.abc import Sequence

from ..tree.grounds import MOST_SIDE_BY_SIDE, how_it_is_out, trailing_suggestions
from ..tree.words import listed_in_full
from .blocks import Block, Entry, Table, column, paragraphs
from .provenance import changes_in_brief
from .report import Report, Weighted
from .rows import Row


def matrix_in_brief(report: Report) -> list[Block]:
    """Without the options that the record only names, or the must-haves that all meet."""
    if not report.rows:
        return []
    only_named = {standing.option.id for standing in trailing_suggestions(report.ranking)}
    shown = [row for row in report.rows if row.option.id not in only_named]
    met_by_all = [w for w in report.criteria if w.criterion.must and all(_has(row, w.name) for row in shown)]
    in_words = _is_told_in_words(report, shown)
    criteria = [weighted for weighted in report.criteria if weighted not in met_by_all]
    table = _table(report, shown, criteria, in_words=in_words)
    notes = [
        _what_words_are(report, table) if in_words else _what_scores_are(report, shown),
        f"Each meets the must-have{'s' * bool(met_by_all[1:])}: {', '.join(w.name for w in met_by_all)}."
        * bool(met_by_all),
        *_about_the_lead(report, shown, in_words=in_words),
        report.findings.moved_weights,
    ]
    return [table, *paragraphs(" ".join(filter(None, notes)), quiet=True)]


def whole_matrix(report: Report) -> list[Block]:
    table = _table(report, report.rows, report.criteria)
    return [table, *paragraphs(_what_scores_are(report, report.rows), quiet=True)]


def _table(
    report: Report, shown: Sequence[Row], criteria: Sequence[Weighted], *, in_words: bool = False
) -> Table:
    judged = _judged(shown)
    marks_guesses = any(judged) and not all(judged)
    has_own = any(row.option.is_listed for row in report.rows)
    argument = report.findings.case.argument
    facts = argument.facts if argument else {}

    def cell(row: Row, weighted: Weighted) -> Entry:
        fact = facts.get(row.branch.id, {}).get(weighted.name)
        if in_words and fact is not None:
            return Entry(fact + "*" * _is_uncited(report, row, weighted) if fact else "Unconfirmed")
        return Entry(": ".join(filter(None, [_figure(row, weighted, marks_guesses), fact])))

    total = Entry("Total")
    lines = [[Entry("Option"), *(Entry(_heading(weighted)) for weighted in criteria), total]]
    lines += [
        [
            Entry(_name(row, report, marks_suggested=has_own), strong=row.leads),
            *(cell(row, weighted) for weighted in criteria),
            Entry(row.shown_total, strong=row.leads),
        ]
        for row in shown
    ]
    if in_words:  # a total could not be worked out from the words
        lines = [line[:-1] for line in lines]
    marked = [number for number, row in enumerate(shown) if row.leads]
    if len(criteria) > max(len(shown), MOST_SIDE_BY_SIDE):
        lines, marked = [list(line) for line in zip(*lines, strict=True)], []
    (corner, *headings), *rows = lines
    columns = [
        column(corner.text, 1.2),
        *(column(h.text, 1 if facts and h != total else 0) for h in headings),
    ]
    return Table(columns, rows, marked)


def _judged(shown: Sequence[Row]) -> list[bool]:
    return [not cell.score.is_settled for row in shown for cell in row.cells.values()]


def _is_told_in_words(report: Report, shown: Sequence[Row]) -> bool:
    """Figures would make a model's estimates look exact. They return once the person works in figures."""
    argument, settings = report.findings.case.argument, report.ranking.settings
    has_bar = bool(settings.minimums) or settings.threshold is not None
    has_facts = argument is not None and all(row.branch.id in argument.facts for row in shown)
    return has_facts and all(_judged(shown)) and not has_bar


def _is_uncited(report: Report, row: Row, weighted: Weighted) -> bool:
    cell = row.cells.get(weighted.name)
    return bool(report.method.evidence) and not (cell and cell.score.citation)


def _what_words_are(report: Report, table: Table) -> str:
    if not report.method.evidence:
        return "The table draws on the facts given and general knowledge."
    is_marked = any(entry.text.endswith("*") for row in table.rows for entry in row[1:])
    return "Entries with an asterisk are inferred or from general knowledge." * is_marked


def _has(row: Row, must_have: str) -> bool:
    return must_have in row.cells and row.cells[must_have].score.answer is True


def _what_scores_are(report: Report, shown: Sequence[Row]) -> str:
    judged = _judged(shown)
    scale = "from {:g} to {:g}".format(*report.scale)
    if not any(judged):
        return f"Scores run {scale}."
    basis = f"the {'sources' if report.method.evidence else 'facts given'} and general knowledge"
    if all(judged):
        return f"Scores, {scale}, are estimates from {basis}."
    return f"Scores run {scale}. An asterisk marks an estimate from {basis}; the rest were typed."


def _name(row: Row, report: Report, *, marks_suggested: bool) -> str:
    notes = {
        "suggested": marks_suggested and not row.option.is_listed,
        "from the assistant": row.option.by_assistant and not report.ranking.tree.briefed_by_assistant,
        how_it_is_out(report.ranking.standings[row.branch.id]): row.status == "Pruned" and not row.passes,
    }
    noted = ", ".join(note for note, applies in notes.items() if applies)
    return f"{row.branch.title} ({noted})" if noted else row.branch.title


def _about_the_lead(report: Report, shown: list[Row], *, in_words: bool) -> list[str]:
    """An argument stands in for the verdict and the chances, unless it would hide a tie or a pin."""
    leader, argument = report.leader, report.findings.case.argument
    if leader and argument and argument.why:
        flip = "" if in_words else _checkable_flip(report, shown)
        if leader.why:
            return [report.verdict, flip]
        if tied := report.ranking.tied:
            return [
                f"{listed_in_full(one.branch.title for one in (report.ranking.finalists[0], *tied))} tie.",
                flip,
            ]
        close = {rival.option for rival in report.analysis.close_rivals} & {row.option.id for row in shown}
        return ["The call is close." * bool(close), flip]
    changes = changes_in_brief(leader.changes) if leader and leader is not report.decided else ""
    variant = f"The leader is a variant of {leader.option.name}: {changes}." if leader and changes else ""
    return [variant, report.findings.how_sure]


def _checkable_flip(report: Report, shown: list[Row]) -> str:
    """The nearest flip, unless it is to a branch that the table does not show."""
    analysis, ids = report.analysis, {row.option.id for row in shown}
    if not (name := report.findings.most_sensitive):
        return analysis.nearest_weight_flip
    hold = analysis.holds[name]
    is_above = hold.above and (not hold.below or hold.high - hold.share < hold.share - hold.low)
    successor, form = (hold.above, hold.above_as) if is_above else (hold.below, hold.below_as)
    return "" if form or (successor and successor.id not in ids) else analysis.nearest_weight_flip


def _heading(weighted: Weighted) -> str:
    requirement = "" if weighted.criterion.must else weighted.requirement
    return f"{weighted.name} ({', '.join(filter(None, [weighted.shown_share, requirement]))})"


def _figure(row: Row, weighted: Weighted, marks_guesses: bool) -> str:
    """A range is shown only if the person gave it."""
    if not (cell := row.cells.get(weighted.name)):
        return row.shown(weighted.name)
    score, criterion = cell.score, weighted.criterion
    shown = score.shown(criterion) if score.source == "typed" else score.likeliest(criterion)
    return shown + "*" * (marks_guesses and not score.is_settled)
