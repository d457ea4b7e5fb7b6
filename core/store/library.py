"""Every saved exploration."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path

from ..home import home
from ..tree.brief import Brief
from ..tree.errors import InputError
from ..tree.events import Entry, Started
from ..tree.fold import fold
from .database import Database
from .exploration import Exploration, insert_events


@dataclass(frozen=True)
class Listing:
    id: str
    title: str
    kind: str
    created: datetime


class Library:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / "library.sqlite")
        # An open exploration folds only what is new, so tabs and runs share one.
        self._opened = lru_cache(maxsize=32)(lambda id: Exploration(self._database, id))

    def create(self, brief: Brief) -> Exploration:
        return self.add([Entry(1, datetime.now(UTC), Started(brief=brief))])

    def add(self, log: list[Entry]) -> Exploration:
        """Saves a whole log as a new exploration."""
        id, tree = secrets.token_hex(5), fold(log)
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO explorations VALUES (?, ?, ?, ?)",
                (id, tree.title, tree.brief.kind, datetime.now(UTC).isoformat()),
            )
            insert_events(connection, id, [(entry.at, entry.event) for entry in log])
        return self._opened(id)

    def open(self, id: str) -> Exploration:
        with self._database.reading() as connection:
            if not connection.execute("SELECT 1 FROM explorations WHERE id = ?", (id,)).fetchone():
                raise InputError(f'There is no saved exploration with the id "{id}".')
        return self._opened(id)

    def listings(self) -> list[Listing]:
        """Newest first."""
        with self._database.reading() as connection:
            rows = connection.execute("SELECT id, title, kind, created FROM explorations ORDER BY rowid DESC")
            return [
                Listing(id, title, kind, datetime.fromisoformat(created)) for id, title, kind, created in rows
            ]


def library() -> Library:
    """The library in BRANCHWISE_HOME."""
    return _library_in(home())


@cache
def _library_in(folder: Path) -> Library:
    return Library(folder)
