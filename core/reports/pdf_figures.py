"""The figures of the charts and the tree, as plain data for the PDF's template to draw."""

from typing import Any

from ..analysis.summary import in_words
from ..analysis.weights import total_line
from .analysis_charts import MOST_BARS, MOST_LINES
from .charts import charted, criterion_colour
from .colours import branch_colours
from .outline import omission, outline
from .report import Report, Row

MOST_LEVELS_ABREAST = 4  # a deeper tree gives each branch a line of its own

Json = dict[str, Any]


def figures(report: Report) -> Json:
    return {
        "scale": report.scale,
        "colours": branch_colours(report.ranking.tree),
        "contributions": _contributions(report),
        "scores": _scores(report),
        "chances": _chances(report),
        "sensitivity": _sensitivity(report),
        "tree": _tree(report),
    }


def _named(row: Row) -> Json:
    return {"id": row.branch.id, "name": row.name, "leader": row.status == "Leader", "out": not row.place}


def _contributions(report: Report) -> Json:
    weighted = [w for w in report.criteria if w.share]
    return {
        "legend": [[f"{w.name} ({w.share:.0%})", criterion_colour(n)] for n, w in enumerate(weighted)],
        "rows": [
            _named(row)
            | {"total": row.shown_total, "parts": [row.cells[w.name].contribution for w in weighted]}
            for row in charted(report)
        ],
    }


def _scores(report: Report) -> Json:
    def cells(row: Row) -> list[Json | None]:
        found = (row.cells.get(weighted.name) for weighted in report.criteria)
        return [{"value": cell.score.value, "figure": cell.figure} if cell else None for cell in found]

    rows = [_named(row) | {"cells": cells(row)} for row in charted(report)]
    return {"criteria": [weighted.name for weighted in report.criteria], "rows": rows}


def _chances(report: Report) -> list[Json]:
    rows, chances = {row.branch.id: row for row in report.rows}, report.analysis.chances
    return [
        _named(rows[branch.id]) | {"chance": chances[branch.id], "words": in_words(chances[branch.id])}
        for branch in report.analysis.likeliest[:MOST_BARS]
        if branch.id in rows
    ]


def _sensitivity(report: Report) -> Json | None:
    if not (criterion := report.findings.most_sensitive):
        return None
    hold = report.analysis.holds[criterion]
    involved = {branch.id for branch in (report.finalists[0].branch, hold.below, hold.above) if branch}
    rows = sorted(
        (row for row in report.rows if row.branch.id in involved or row.status != "Developed"),
        key=lambda row: row.branch.id not in involved,
    )
    lines = [
        _named(row) | {"ends": ends}
        for row in rows[:MOST_LINES]
        if (ends := total_line(report.ranking, row.branch, criterion))
    ]
    return {"criterion": criterion, "now": hold.share, "low": hold.low, "high": hold.high, "lines": lines}


def _tree(report: Report) -> Json:
    """Line by line, so that it can run over several pages. A trunk joins the branches of one parent."""
    nodes = outline(report)
    levels = 1 + max((node.level for node in nodes), default=0)
    abreast = levels <= MOST_LEVELS_ABREAST
    lines: list[Json] = []
    line_of: dict[str | None, int] = {None: 0}
    trunks: dict[str | None, Json] = {}
    previous = ""
    for node in nodes:
        row = node.row
        if not (abreast and node.parent == previous):
            lines.append({"nodes": [], "trunks": []})
        previous, line_of[row.branch.id] = row.branch.id, len(lines) - 1
        trunks[node.parent] = {"level": node.level, "first": line_of[node.parent], "last": len(lines) - 1}
        marks = [
            row.status,
            "Hybrid" if row.branch.is_hybrid else "",
            "Decided on" if row is report.decided else "",
        ]
        card = {"level": node.level, "total": row.shown_total, "note": " · ".join(filter(None, marks))}
        lines[-1]["nodes"].append(_named(row) | card | {"out": row.status == "Pruned"})
    for trunk in trunks.values():
        first, last = trunk["first"], trunk["last"]
        for number in range(first, last + 1):
            lines[number]["trunks"].append(
                {"level": trunk["level"], "up": number > first, "down": number < last}
            )
    return {"levels": levels, "abreast": abreast, "lines": lines, "omission": omission(report, nodes)}
