"""A file or pasted text as grids of text, one for each sheet."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from ...tree.brief import MAX_OPTIONS
from ...tree.errors import InputError
from ..delimited import Row, read_rows
from ..files import MEGABYTE, require_size

MAX_BYTES = 5 * MEGABYTE
MAX_LINES = MAX_OPTIONS + 100
MAX_CELLS = 150_000
SUFFIXES = (".csv", ".tsv", ".txt", ".md", ".xlsx", ".xlsm")

_PLAINER = str.maketrans("（）", "()", "\u200b\u2060\ufeff")


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    separator: str = ""
    sheet: str = ""


def grids(name: str, data: bytes) -> Iterator[Grid]:
    require_size(name, data, MAX_BYTES)
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xls", ".ods", ".numbers") or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} has a password, or a format that cannot be read. Save it as XLSX or CSV.")
    if suffix in (".xlsx", ".xlsm") or data.startswith(b"PK\x03\x04"):
        from .workbook import sheets

        for sheet, rows in sheets(name, data, MAX_LINES, MAX_CELLS):
            yield Grid(_tidied(rows), sheet=sheet)
        return
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_CELLS:
        raise InputError(f"{name} has more lines than the limit of {MAX_CELLS:,}.")
    rows = read_rows(name, data)
    width = max((row.width for row in rows), default=0)
    if max(len(rows), width) > MAX_LINES or len(rows) * width > MAX_CELLS:
        raise InputError(
            f"{name} has {len(rows):,} rows and {width:,} columns; "
            f"the limit is {MAX_LINES:,} of either, and {MAX_CELLS:,} cells."
        )
    separator = next((mark for mark in "\t;|" if data.count(mark.encode()) >= len(rows) - 1), ",")
    yield Grid(_tidied(rows), separator)


def _tidied(rows: Iterable[Row]) -> list[Row]:
    """Without what a Markdown table adds: a fence, the rule under its header, and bold type."""
    tidy = [Row(row.line, tuple(map(_cell, row.cells))) for row in rows]
    return [
        row for row in tidy if not all(re.fullmatch(r"(:?-{3,}:?|:-+:?|-+:|```\w*)?", c) for c in row.cells)
    ]


def _cell(text: str) -> str:
    text = unicodedata.normalize("NFC", text.translate(_PLAINER)).strip()
    return text[2:-2] if len(text) > 4 and text[:2] == text[-2:] == "**" else text
