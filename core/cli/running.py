"""Waits for long work with a model, showing its progress on standard error."""

import asyncio
import time
from typing import Any

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ..models.background import Background
from ..models.builtin import download_notice
from ..models.services import Service
from ..search.runner import run
from ..search.runs import progress
from ..store.exploration import Exploration
from ..tree.events import RunEnded
from .terminal import err, inert, note

# Without a terminal to redraw, progress is a line this often.
LOG_SECONDS = 5


def run_with_progress(exploration: Exploration, service: Service, max_calls: int | None) -> RunEnded:
    note(f"Exploration {exploration.id}, with {service.label}.")
    if service.is_builtin and max_calls != 0:
        note("It is a small model. For another, set OPENAI_BASE_URL, OPENAI_API_KEY and BRANCHWISE_MODEL.")
        announce_download(service)
    try:
        return asyncio.run(_watched(exploration, service, max_calls))
    except KeyboardInterrupt:
        note(f"Stopped; every finished answer is saved. Carry on with: branchwise resume {exploration.id}")
        raise


def announce_download(service: Service) -> None:
    if service.is_builtin and (notice := download_notice(service.model)):
        note(notice)


def follow(work: Background[Any]) -> None:
    with err.status(work.doing) as status:
        while not work.wait(0.25 if err.is_terminal else LOG_SECONDS):
            status.update(inert(work.doing))
            if not err.is_terminal:
                note(f"{work.share:4.0%} {work.doing}")


async def _watched(exploration: Exploration, service: Service, max_calls: int | None) -> RunEnded:
    loading: tuple[str, float | None] = ("", None)

    def on_loading(doing: str, fraction: float | None) -> None:
        nonlocal loading
        loading = (doing, fraction)

    running = asyncio.create_task(run(exploration, service, max_calls=max_calls, on_loading=on_loading))
    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    logged = time.monotonic()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("", total=1)
        while not (await asyncio.wait([running], timeout=0.25))[0]:
            tree = exploration.tree
            doing, fraction = loading if loading[0] else progress(tree)
            line = f"{tree.usage}. {inert(doing).plain}"
            bar.update(task, description=line, completed=fraction or 0)
            if not err.is_terminal and time.monotonic() > logged + LOG_SECONDS:
                logged = time.monotonic()
                note(f"{fraction or 0:4.0%} {line}")
    return running.result()
