"""The parts of a report on a problem with no criteria, where a path of steps has one score."""

from ..tree.agreement import agreeing_with, answer_of
from ..tree.ranking import Standing
from .blocks import Block, Card, Entry, Table, column, paragraphs
from .provenance import quotation
from .report import Report
from .rows import Row

SUPPORT = (
    "“Paths” gives the score of each path to an answer. With one path, that is its support. "
    "Each further path that survives takes it closer to the top of the scale, so agreement counts."
)


def answer_table(report: Report) -> list[Block]:
    """Each answer once."""
    ids = {standing.branch.id for standing in report.ranking.answers}
    answers = [row for row in report.rows if row.branch.id in ids]
    rows = [
        [
            Entry(answer_of(row.branch), [row.standing], branch=row.branch.id),
            Entry(row.shown_total, strong=True),
            Entry(", ".join(map(_score, _paths(report, row)))),
            Entry(report.chance(row)),
        ]
        for row in answers
    ]
    columns = [column("Answer", 1), column("Support"), column("Path scores"), column("Chance")]
    marked = [number for number, row in enumerate(answers) if row.leads]
    return [Table(columns, rows, marked), *paragraphs(SUPPORT, quiet=True)] if rows else []


def step_card(row: Row) -> Card:
    judged = [
        block
        for score in row.branch.scores.values()
        for block in (
            *paragraphs(score.reason, label=f"Why the path so far scores {score.value:.3g}"),
            *paragraphs(quotation(score), quiet=True),
            *paragraphs(score.doubt, label="To verify"),
        )
    ]
    blocks = [*paragraphs(row.lineage, quiet=True), *paragraphs(row.description, row.why), *judged]
    return Card(row.branch.id, row.branch.title, row.tagline, blocks)


def _paths(report: Report, row: Row) -> list[Standing]:
    same = {branch.id for branch in agreeing_with(report.ranking.tree, row.branch)}
    return [standing for standing in report.ranking.best_first if standing.branch.id in same]


def _score(path: Standing) -> str:
    shown = next((f"{score.value:.3g}" for score in path.branch.scores.values()), "–")
    return f"{shown} (pruned)" if path.state == "pruned" else shown
