"""What a document is made of. Every string is plain text; a writer decides only how it looks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from typing import Literal

_PHONE_CHARACTERS, _CELL_PADDING = 40, 3


@dataclass(frozen=True)
class Paragraph:
    text: str
    label: str = ""
    quiet: bool = False
    lead: str = ""  # a first sentence, in bold
    runs_on: bool = False  # where space is short, it may share the paragraph before it
    kind: Literal["paragraph"] = "paragraph"


@dataclass(frozen=True)
class Items:
    items: Sequence[str]
    label: str = ""
    numbered: bool = False
    kind: Literal["items"] = "items"


@dataclass(frozen=True)
class Entry:
    """One cell of a table."""

    text: str
    notes: Sequence[str] = ()
    strong: bool = False
    branch: str | None = None  # the one that it names


@dataclass(frozen=True)
class Column:
    heading: Entry
    width: float = 0  # its share of the spare room; 0 for a column of figures, which takes what it needs


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Entry]]
    marked: Sequence[int] = ()  # the rows that lead
    kind: Literal["table"] = "table"

    @property
    def stacks(self) -> bool:
        """Whether it is too wide for a phone, where each row then becomes a block."""
        lines = [[column.heading for column in self.columns], *self.rows]
        widths = (
            max(len(text) for entry in entries for text in (entry.text, *entry.notes))
            for entries in zip(*lines, strict=False)
        )
        return sum(width + _CELL_PADDING for width in widths) > _PHONE_CHARACTERS

    def look_of(self, place: int) -> Literal["number", "title", "text"]:
        """The first column of words names its row."""
        if not self.columns[place].width:
            return "number"
        return "text" if any(column.width for column in self.columns[:place]) else "title"


@dataclass(frozen=True)
class Card:
    """All about one branch."""

    branch: str
    title: str
    tag: str
    blocks: Sequence["Block"]
    kind: Literal["card"] = "card"


Drawing = Literal["contributions", "scores", "chances", "sensitivity", "tree"]


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    title: str
    explanation: str
    kind: Literal["figure"] = "figure"


Block = Paragraph | Items | Table | Card | Figure


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Panel:
    """A box on the first screen."""

    id: Literal["incomplete", "decision", "recommendation"]
    title: str
    headline: str
    blocks: Sequence[Block]
    facts: Sequence[tuple[str, Sequence[str]]] = ()
    caution: str = ""
    warns: bool = False


@dataclass(frozen=True)
class Document:
    kicker: str
    title: str
    panels: Sequence[Panel]
    sections: Sequence[Section]
    footer: str


def paragraphs(*texts: str, label: str = "", quiet: bool = False) -> list[Block]:
    return [Paragraph(text, label, quiet) for text in texts if text]


def items(lines: Sequence[str], label: str = "", numbered: bool = False) -> list[Block]:
    return [Items(lines, label, numbered)] if lines else []


def texts_in(part: object) -> Iterator[str]:
    """Every string in a document, or in any part of one."""
    if isinstance(part, str):
        yield part
    elif is_dataclass(part) or isinstance(part, Sequence):
        for inner in part if isinstance(part, Sequence) else vars(part).values():
            yield from texts_in(inner)


def column(heading: str, width: float = 0) -> Column:
    return Column(Entry(heading), width)
