"""The report's charts: a row for each contender, best first, so that any number and any name fits."""

import html
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

from ..tree.brief import Criterion
from .report import Report, Weighted
from .rows import Row

MOST_ROWS = 30
CONFIG = {"displayModeBar": False, "responsive": True}

# Paul Tol's "muted" scheme, which colour-blind readers can tell apart. Past nine, a pattern is added.
_CRITERION_COLOURS = (
    "#332288", "#88CCEE", "#117733", "#DDCC77", "#CC6677", "#44AA99", "#882255", "#999933", "#AA4499",
)  # fmt: skip
_PATTERNS = ("", "/", ".", "x", "-", "\\")
_LOW_TO_HIGH = ((0, "#FAFCFC"), (0.5, "#C4E6E0"), (1, "#2FA596"))  # dark text reads on all of it
_INK = "#10181C"
_GRID = "rgba(128, 128, 128, 0.25)"
ROW_HEIGHT = 50
NAME_WIDTH = 42  # in characters, as many as a phone has room for
_NAME_HEIGHT = 24
BAR_GAP = _NAME_HEIGHT / ROW_HEIGHT


def charted(report: Report) -> list[Row]:
    """The leader is among them, however many pruned options stand above it."""
    rows, leader = report.contenders[:MOST_ROWS], report.leader
    return rows if not leader or any(row is leader for row in rows) else [*rows[:-1], leader]


def charted_criteria(report: Report) -> list[Weighted]:
    """A must-have has no score to draw."""
    return [weighted for weighted in report.criteria if not weighted.criterion.must]


def criterion_colour(index: int) -> str:
    return _CRITERION_COLOURS[index % len(_CRITERION_COLOURS)]


def omission(report: Report) -> str:
    count = len(report.contenders)
    return f"The charts show the first {MOST_ROWS} of {count:,}." if count > MOST_ROWS else ""


def contribution_chart(report: Report) -> go.Figure:
    rows = charted(report)
    figure = _figure(rows, above=40 + 20 * (len(report.criteria) // 4))
    places = list(range(len(rows)))
    for index, weighted in enumerate(w for w in report.criteria if w.share):
        cells = [row.cells[weighted.name] for row in rows]
        turn = index // len(_CRITERION_COLOURS)
        figure.add_bar(
            name=f"{_label(weighted.name, 28, 1)} ({weighted.share:.0%})",
            orientation="h",
            y=places,
            x=[cell.contribution for cell in cells],
            marker={
                "color": criterion_colour(index),
                "line": {"color": "white", "width": 1},
                "opacity": [1 if row.place else 0.55 for row in rows],
                "pattern": {"shape": _PATTERNS[turn], "fillmode": "overlay", "fgcolor": "white"},
            },
            hoverinfo="text",
            hovertext=[
                f"{_label(weighted.name, 50, 2)}: score {cell.score.value:.3g} × {weighted.share:.0%} "
                f"= {cell.contribution:.2f}"
                for cell in cells
            ],
        )
    ends = [sum(max(0, cell.contribution) for cell in row.cells.values()) for row in rows]
    figure.add_scatter(
        x=ends,
        y=places,
        mode="text",
        text=[f"  <b>{row.shown_total}</b>" for row in rows],
        textposition="middle right",
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )
    lowest, highest = report.scale
    return figure.update_layout(
        barmode="relative",
        bargap=BAR_GAP,
        margin_r=56,
        xaxis={"range": [min(0, lowest), max(0, highest)], "showgrid": True, "gridcolor": _GRID},
        legend={
            "orientation": "h",
            "traceorder": "normal",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            # Hiding a criterion would leave bars that no longer reach their totals.
            "itemclick": False,
            "itemdoubleclick": False,
        },
    )


def score_chart(report: Report) -> go.Figure:
    rows, criteria = charted(report), [weighted.criterion for weighted in charted_criteria(report)]
    names = [criterion.name for criterion in criteria]
    crowded = len(names) > 6
    figure = _figure(rows, above=130 if crowded else 30)
    values = [[row.cells[name].score.value if name in row.cells else None for name in names] for row in rows]
    figure.add_heatmap(
        z=values,
        zmin=report.scale[0],
        zmax=report.scale[1],
        colorscale=_LOW_TO_HIGH,
        showscale=False,
        xgap=3,
        ygap=_NAME_HEIGHT - 4,
        text=[[_score_text(row, c, with_range=len(names) <= 12) for c in criteria] for row in rows],
        texttemplate="%{text}",
        textfont={"color": _INK, "size": 13 if len(names) <= 12 else None},
        hoverinfo="text",
        hoverongaps=False,
        hovertext=[[_score_tip(row, name) for name in names] for row in rows],
    )
    return figure.update_xaxes(
        range=[-0.5, len(names) - 0.5],
        side="top",
        ticks="",
        tickvals=list(range(len(names))),
        ticktext=[
            _label(name, 32, 1) if crowded else _label(name, 64 // max(4, len(names)), 2) for name in names
        ],
        tickangle=45 if crowded else None,
    )


def names_above(labels: Sequence[str]) -> dict[str, object]:
    """A y axis with each name over its row. Beside it, the names would leave a phone no room for the bars."""
    return {
        "range": [len(labels) - 0.6, -0.8],
        "tickvals": [place - 0.5 for place in range(len(labels))],  # by number: two may share a name
        "ticktext": list(labels),
        "ticks": "",
        "ticklabelposition": "inside",
        "ticklabeloverflow": "allow",
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
    }


def _figure(rows: Sequence[Row], above: int) -> go.Figure:
    return go.Figure(
        layout={
            "template": "none",
            "height": above + 50 + ROW_HEIGHT * len(rows),
            "margin": {"l": 4, "r": 8, "t": 8, "b": 8},
            "paper_bgcolor": "rgba(0, 0, 0, 0)",
            "plot_bgcolor": "rgba(0, 0, 0, 0)",
            "font": {"family": "system-ui, sans-serif", "size": 13},
            "hoverlabel": {"align": "left"},
            "xaxis": {"fixedrange": True, "automargin": True, "showgrid": False, "zeroline": False},
            "yaxis": names_above([_row_label(row) for row in rows]),
        }
    )


def _row_label(row: Row) -> str:
    name = _label(row.branch.title, NAME_WIDTH, 1)
    if row.leads:
        return f"<b>★ {name}</b>"
    return name if row.place else f"<i>× {name}</i>"


def _score_text(row: Row, criterion: Criterion, with_range: bool) -> str:
    if not (cell := row.cells.get(criterion.name)):
        return ""
    low, high = sorted(
        round(criterion.score_of(end, cell.score.scale), 2) for end in cell.score.estimate.ends
    )
    if low == high or cell.score.estimate.unknown or not with_range:
        return cell.figure
    return f'{cell.figure}<br><span style="font-size: 10px">{low:g} to {high:g}</span>'


def _score_tip(row: Row, criterion: str) -> str:
    cell = row.cells.get(criterion)
    if not cell:
        return ""
    heading = _label(f"{criterion}: {cell.shown} ({cell.source})", 50, 5)
    return f"<b>{heading}</b><br>{_label(cell.score.reason, 50, 6)}"


def _label(text: str, width: int, lines: int) -> str:
    """Wrapped, and inert: plotly reads tags and links in its labels."""
    wrapped = textwrap.wrap(text, width)
    if len(wrapped) > lines:
        # The end is kept, because long names often differ only there.
        rest, half = " ".join(wrapped[lines - 1 :]), width // 2
        wrapped[lines - 1 :] = [f"{rest[: half - 1].rstrip()}…{rest[-half:].lstrip()}"]
    return "<br>".join(html.escape(line, quote=False) for line in wrapped)


@dataclass(frozen=True)
class Chart:
    title: str
    explanation: str
    draw: Callable[[Report], go.Figure]


CHARTS = (
    Chart(
        "What makes up each total",
        "Each part of a bar is a score times its criterion’s share of the weight. "
        "★ marks the lead, and × what is out of the running, whatever its total.",
        contribution_chart,
    ),
    Chart("Scores", "Each score before it is weighted. Darker is better.", score_chart),
)
