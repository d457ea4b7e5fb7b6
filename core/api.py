"""Branchwise from a script or a notebook. The installed package offers all of this as `branchwise`."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

from .importers.briefs import read_brief
from .models.calls import Prompt
from .models.services import Service, current_service
from .problems.kind import Expansion, Job, Kind, Stage, Worker
from .problems.registry import kind_of, register_kind
from .quality.trust import analyse
from .reports.export import save_report
from .search.runner import run
from .search.runs import stop
from .store.exploration import Exploration
from .store.library import library
from .tree import events
from .tree.brief import Brief, require_on_scale
from .tree.errors import BranchwiseError, InputError
from .tree.ranking import Ranking, rank
from .tree.tree import Branch, Tree

__all__ = [
    "Branch",
    "BranchwiseError",
    "Brief",
    "Expansion",
    "Exploration",
    "InputError",
    "Job",
    "Kind",
    "Prompt",
    "Ranking",
    "Service",
    "Stage",
    "Tree",
    "Unfinished",
    "Worker",
    "analyse",
    "events",
    "explore",
    "load_brief",
    "open_exploration",
    "register_kind",
    "rerank",
    "resume",
    "write_report",
]


class Unfinished(BranchwiseError):
    """The run ended early. What it did is saved, and `resume` carries on from there."""

    def __init__(self, message: str, exploration: Exploration) -> None:
        super().__init__(message)
        self.exploration = exploration


class Sliders(TypedDict, total=False):
    weights: Mapping[str, float]
    minimums: Mapping[str, float | None]
    threshold: float | None
    keep: int | None
    margin: float


def load_brief(path: str | PathLike[str]) -> Brief:
    return read_brief(Path(path))


def open_exploration(id: str) -> Exploration:
    return library().open(id)


def explore(brief: Brief, service: Service | None = None, *, max_calls: int | None = None) -> Exploration:
    """Runs a brief to its end, saving it in the library. Without a service, the configured model runs."""
    kind_of(brief).validate(brief)
    return resume(library().create(brief), service, max_calls=max_calls)


def resume(
    exploration: Exploration, service: Service | None = None, *, max_calls: int | None = None
) -> Exploration:
    # A notebook's own event loop is already running, so the run gets a thread.
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(
            asyncio.run, run(exploration, service or current_service(), max_calls=max_calls)
        )
        try:
            ended = running.result()
        except KeyboardInterrupt:
            stop(exploration)
            raise
    if ended.outcome != "finished":
        raise Unfinished(ended.message or "The run was stopped.", exploration)
    tree = exploration.tree
    if tree.failures and not rank(tree).leader:
        raise Unfinished(next(iter(tree.failures.values())).message, exploration)
    return exploration


def rerank(exploration: Exploration, **sliders: Unpack[Sliders]) -> Ranking:
    """Moves and saves the given sliders, as the app does. Criteria that are not named stay as they are."""
    tree = exploration.tree
    weights = {**tree.settings.weights, **sliders.get("weights", {})}
    minimums = {**tree.settings.minimums, **sliders.get("minimums", {})}
    for name in (weights | minimums).keys() - tree.settings.weights.keys():
        raise InputError(f'There is no criterion "{name}".')
    kept = {name: minimum for name, minimum in minimums.items() if minimum is not None}
    settings = tree.settings.changed(**{**sliders, "weights": weights, "minimums": kept})
    for field, value in {**settings.minimums, "threshold": settings.threshold}.items():
        require_on_scale(field, value, tree.brief.scale)
    if settings != tree.settings:
        exploration.append(events.SettingsChanged(settings=settings))
    return rank(exploration.tree)


def write_report(exploration: Exploration, path: str | PathLike[str]) -> None:
    """The extension picks the format: .html, .pdf, .md, .xlsx or .json."""
    save_report(exploration, Path(path))
