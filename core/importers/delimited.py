"""Delimited text as rows, however a spreadsheet or a person saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..tree.errors import InputError
from .files import decode

# A tie goes to the earlier one: commas are the likeliest to be part of a cell.
SEPARATORS = "\t;|,"
SAMPLED_ROWS = 200


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]

    @property
    def width(self) -> int:
        """Up to the last cell that holds anything."""
        return max(place for place, cell in enumerate(self.cells, 1) if cell)


@dataclass(frozen=True)
class Table:
    titles: list[Row]
    header: Row
    rows: list[Row]  # each as long as the header


def read_table(name: str, data: bytes) -> Table:
    rows = read_rows(name, data)
    if not rows:
        raise InputError(f"{name} is empty.")
    width = _usual_width(rows)
    # A title reaches less far than the rows below it.
    start = next(place for place, row in enumerate(rows) if row.width >= width)
    header = rows[start]
    return Table(rows[:start], header, [_fitted(name, row, header) for row in rows[start + 1 :]])


def read_rows(name: str, data: bytes) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    text = decode(name, data)
    try:
        if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's own hint
            return list(_rows(text[declared.end() :], declared[1]))
        return list(_rows(text, max(SEPARATORS, key=lambda separator: _fit(text, separator))))
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}.") from None


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        trimmed = tuple(" ".join(cell.split()) for cell in cells)
        if any(trimmed):
            yield Row(reader.line_num, trimmed)


def _fit(text: str, separator: str) -> int:
    """How many rows this separator splits. csv.Sniffer is misled by a title or by decimal commas."""
    return sum(len(row.cells) > 1 for row in islice(_rows(text, separator), SAMPLED_ROWS))


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(row.width for row in rows if row.width > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _fitted(name: str, row: Row, header: Row) -> Row:
    columns = len(header.cells)
    if row.width > columns:
        raise InputError(
            f"{name}, line {row.line}: there are {row.width} cells, but the header on line {header.line} has "
            f"{columns}. Put quotation marks around a cell that holds the separator."
        )
    return Row(row.line, (row.cells + ("",) * columns)[:columns])
