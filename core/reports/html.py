"""The report as one HTML file that works offline and loads nothing."""

import base64
import hashlib
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from . import charts
from .colours import branch_colours
from .graph import graph, graph_html
from .report import Report

_TALLEST_TREE = 800
_FOLDER = Path(__file__).parent / "templates"
_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    count="{:,}".format,
    percent="{:.0%}".format,
    day=lambda moment: f"{moment.astimezone():%d %B %Y}".lstrip("0"),
)


def write_html(report: Report) -> bytes:
    figures = [
        (chart, to_json_plotly({**chart.draw(report).to_plotly_json(), "config": charts.CONFIG}))
        for chart in charts.CHARTS
        if report.has_charts
    ]
    scripts = [get_plotlyjs(), (_FOLDER / "report.js").read_text(encoding="utf-8")] if figures else []
    lowest = max(node["y"] for node in graph(report.ranking)["nodes"])
    tree = graph_html(report.ranking, height=min(_TALLEST_TREE, int(lowest) + 130))
    page = _TEMPLATES.get_template("report.html").render(
        report=report,
        colours=branch_colours(report.ranking.tree),
        charts=figures,
        omission=charts.omission(report),
        tree=Markup(tree),
        scripts=scripts,
        policy=_policy([*scripts, *re.findall(r"<script>(.*?)</script>", tree, re.DOTALL)]),
    )
    return page.encode(errors="replace")


def _policy(scripts: list[str]) -> str:
    """Only these scripts may run, and nothing may be fetched."""
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
