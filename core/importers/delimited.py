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
_END = "\0"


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
    start = _header_place(rows)
    header = rows[start]
    return Table(rows[:start], header, [_fitted(name, row, header) for row in rows[start + 1 :]])


def read_rows(name: str, data: bytes) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    text = decode(name, data)
    try:
        if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's own hint
            rows = list(_rows(text[declared.end() :], declared[1]))
        else:
            rows = list(_rows(text, max(SEPARATORS, key=lambda separator: _fit(text, separator))))
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}.") from None
    if rows and rows[-1].cells[-1].endswith(_END):
        line = rows[-2].line + 1 if len(rows) > 1 else 1
        raise InputError(f"{name}, line {line}: a quotation mark is opened and never closed.")
    return rows


def _rows(text: str, separator: str) -> Iterator[Row]:
    # A quotation that is never closed swallows the rest of the file, and so the mark put after it.
    lines = io.StringIO(f"{text}\n{_END}", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for cells in reader:
        if cells == [_END]:
            return
        trimmed = tuple(" ".join(cell.split()) for cell in cells)
        if any(trimmed):
            yield Row(reader.line_num, trimmed)


def _fit(text: str, separator: str) -> int:
    """How many rows this separator splits. csv.Sniffer is misled by a title or by decimal commas."""
    return sum(len(row.cells) > 1 for row in islice(_rows(text, separator), SAMPLED_ROWS))


def _header_place(rows: Sequence[Row]) -> int:
    """The first row that is as wide as most. A title is narrower."""
    widths = Counter(row.width for row in rows if row.width > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    place = next(place for place, row in enumerate(rows) if row.width >= usual)
    # Figures there, right under a row of words, are data that has outgrown its header.
    above, row = rows[max(place - 1, 0)], rows[place]
    if above.width > 1 and above.line == row.line - 1 and _has_figure(row) and not _has_figure(above):
        return place - 1 if len(above.cells) < len(row.cells) else place
    return place


def _has_figure(row: Row) -> bool:
    return any(re.fullmatch(r"[\d., ]+", cell) for cell in row.cells)


def _fitted(name: str, row: Row, header: Row) -> Row:
    columns = len(header.cells)
    if row.width > columns:
        raise InputError(
            f"{name}, line {row.line}: there are {row.width} cells, but the header on line {header.line} has "
            f"{columns}. Put quotation marks around a cell that holds the separator."
        )
    return Row(row.line, (row.cells + ("",) * columns)[:columns])
