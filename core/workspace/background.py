"""Work that outlives a page's rerun, a reload or a closed tab."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Generic, TypeVar

from ..tree.errors import BranchwiseError

Result = TypeVar("Result")
Progress = Callable[[str, float | None], None]
Work = Callable[[Progress], Coroutine[Any, Any, Result]]


class Task(Generic[Result]):
    """One piece of background work, to be watched or stopped from any thread."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, work: Work[Result], on_end: Callable[[], None]
    ) -> None:
        self.doing, self.share = "Starting", 0.0
        self.result: Result | None = None
        self._exception: BaseException | None = None
        self._loop, self._on_end = loop, on_end
        self._ended = threading.Event()
        self._task: asyncio.Task[Result] | None = None
        loop.call_soon_threadsafe(self._begin, work)

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    @property
    def error(self) -> BranchwiseError | None:
        """Why it failed, in words for the person."""
        if self._exception is None or isinstance(self._exception, BranchwiseError):
            return self._exception
        return BranchwiseError(f"Branchwise hit an unexpected {type(self._exception).__name__}.")

    def raise_if_failed(self) -> None:
        if self._exception:
            raise self._exception

    def outcome(self) -> Result:
        """Waits for the result, or raises what the work raised. Ctrl-C stops the work."""
        try:
            self.wait()
        finally:
            self.stop()
        self.raise_if_failed()
        assert self.result is not None
        return self.result

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended."""
        return self._ended.wait(seconds)

    def stop(self) -> None:
        with suppress(RuntimeError):  # it has ended, and its loop is closed
            self._loop.call_soon_threadsafe(lambda: self._task and self._task.cancel())

    def _begin(self, work: Work[Result]) -> None:
        async def perform() -> Result:
            return await work(self._show)

        self._task = self._loop.create_task(perform())
        self._task.add_done_callback(self._end)

    def _show(self, doing: str, share: float | None) -> None:
        self.doing, self.share = doing, share or 0.0

    def _end(self, task: asyncio.Task[Result]) -> None:
        if not task.cancelled():
            self._keep_outcome(task)
        self._task = None
        self._on_end()
        self._ended.set()

    def _keep_outcome(self, task: asyncio.Task[Result]) -> None:
        if exception := task.exception():
            self._exception = exception
            if not isinstance(exception, BranchwiseError):
                logging.getLogger(__name__).error("Background work failed.", exc_info=exception)
        else:
            self.result = task.result()


class Background:
    """All tasks share one event loop, which lasts while there is work.

    With a thread for each task, a page would queue behind all of them for the interpreter.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._tasks = 0

    def start(self, work: Work[Result]) -> Task[Result]:
        with self._lock:
            if not self._loop:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=_serve, args=[self._loop], name="background", daemon=True).start()
            self._tasks += 1
            return Task(self._loop, work, self._task_ended)

    def _task_ended(self) -> None:
        with self._lock:
            self._tasks -= 1
            if self._loop and not self._tasks:
                self._loop.stop()
                self._loop = None


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    loop.run_forever()
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()
