"""A check that belongs to the process, so that it carries on when the person leaves the page."""

import asyncio
import threading
from contextlib import suppress

from ..models.services import Service
from ..tree.errors import BranchwiseError
from .benchmark import measure
from .results import Accuracy, remember

POLL_SECONDS = 0.2


class Check:
    def __init__(self, service: Service, quick: bool) -> None:
        self.progress: tuple[str, float | None] = ("Starting", None)
        self.result: Accuracy | None = None
        self.error = ""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run(service, quick)), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopping.set()

    async def _run(self, service: Service, quick: bool) -> None:
        measuring = asyncio.create_task(measure(service, quick, self._note))
        while not (await asyncio.wait([measuring], timeout=POLL_SECONDS))[0]:
            if self._stopping.is_set():
                measuring.cancel()
        try:
            with suppress(asyncio.CancelledError):
                self.result = measuring.result()
                remember(self.result)
        except BranchwiseError as error:
            self.error = str(error)

    def _note(self, doing: str, share: float | None) -> None:
        self.progress = (doing, share)


_lock = threading.Lock()
_latest: dict[str, Check] = {}


def start_check(service: Service, quick: bool) -> None:
    with _lock:
        if not ((check := latest_check(service)) and check.running):
            _latest[service.label] = Check(service, quick)


def latest_check(service: Service) -> Check | None:
    return _latest.get(service.label)
