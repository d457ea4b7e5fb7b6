"""The saved runs in examples/, which open with no model."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from ..models.labels import model_name
from ..tree.events import Entry
from ..tree.fold import fold
from ..tree.settings import Settings
from ..tree.tree import Tree
from ..tree.words import listed
from .archive import MAX_BYTES, read_archive
from .briefs import EXAMPLES
from .files import read_bytes


@dataclass(frozen=True)
class Example:
    title: str
    models: tuple[str, ...]
    edits: tuple[str, ...]
    log: tuple[Entry, ...]
    digest: str

    @property
    def origin(self) -> str:
        made = f"Model: {listed(list(self.models))}." if self.models else "Made with no model."
        return f"{made} " + (f"Edited in the app: {'; '.join(self.edits)}." if self.edits else "Not edited.")


def examples() -> list[Example]:
    paths = sorted(EXAMPLES.glob("*.json"))
    return [_read(path, path.stat().st_mtime_ns) for path in paths]


@lru_cache(maxsize=16)
def _read(path: Path, _modified: int) -> Example:
    data = read_bytes(path, MAX_BYTES)
    log = tuple(read_archive(path.name, data))
    tree = fold(log)
    models = tuple(dict.fromkeys(model_name(run.model) for run in tree.runs))
    return Example(tree.title, models, _edits(tree), log, sha256(data).hexdigest())


def _edits(tree: Tree) -> tuple[str, ...]:
    unmoved = Settings.of(tree.brief.model_copy(update={"criteria": tree.criteria}))
    others = {
        "Moved the sliders": tree.shared.settings != unmoved,
        f"Has the views of {', '.join(tree.people)}": bool(tree.people),
    }
    return (
        *(act.summary.rstrip(".") for act in tree.own_acts),
        *(edit for edit, made in others.items() if made),
    )
