"""An exploration as a file, in the format that an extension names."""

from collections.abc import Callable
from dataclasses import dataclass

from ..store.exploration import Exploration
from ..tree.errors import InputError
from ..tree.ranking import rank
from .report import Report


@dataclass(frozen=True)
class Writer:
    name: str  # on its download button
    purpose: str
    mime: str
    write: Callable[[Exploration], bytes]


def report_of(exploration: Exploration) -> Report:
    """Always under the current sliders."""
    return Report.of(rank(exploration.tree), exploration.id)


def export(exploration: Exploration, extension: str) -> bytes:
    writer = WRITERS.get(extension.lower())
    if not writer:
        asked = f'"{extension}"' if extension else "a file with no extension"
        raise InputError(f"A report cannot be written as {asked}; use {', '.join(WRITERS)}.")
    return writer.write(exploration)


def _html(exploration: Exploration) -> bytes:
    from .html import write_html

    return write_html(report_of(exploration))


# Each writer imports its libraries only when it is used.
WRITERS = {
    ".html": Writer("HTML", "One file that works offline, with the interactive tree.", "text/html", _html),
}
