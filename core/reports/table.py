"""The ranking as a pandas table."""

import pandas as pd

from .report import Report, Row


def ranking_table(report: Report) -> pd.DataFrame:
    """Cells are text, as shown. The share in a criterion's heading keeps it apart from the other headings."""
    criteria = report.columns
    return pd.DataFrame(
        [
            [
                str(row.place or ""),
                f"{row.name}\n({row.lineage})" if row.lineage else row.name,
                row.shown_total,
                *(_score(row, weighted.name) for weighted in criteria),
                _standing(row),
            ]
            for row in report.rows
        ],
        columns=["Place", "Option", "Total", *(f"{w.name} ({w.share:.0%})" for w in criteria), "Standing"],
        index=[row.branch.id for row in report.rows],
    ).rename(columns={} if report.has_criteria else {"Option": "Step"})


def _standing(row: Row) -> str:
    return row.why if row.why.startswith(row.status) else ". ".join(filter(None, [row.status, row.why]))


def _score(row: Row, criterion: str) -> str:
    return f"{row.shown(criterion)} ({tag})" if (tag := row.tag(criterion)) else row.shown(criterion)
