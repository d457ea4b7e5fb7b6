"""Work with a model that belongs to the process, so that it outlives a rerun, a reload or a closed tab."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Generic, TypeVar

from ..tree.errors import BranchwiseError
from .connect import Progress

Result = TypeVar("Result")


class Background(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Coroutine[Any, Any, Result]]) -> None:
        self.doing, self.share = "Starting", 0.0
        self.result: Result | None = None
        self.error = ""
        self.stopped = False
        self._task: Future[asyncio.Task[Result]] = Future()
        self._ended = threading.Event()
        threading.Thread(target=self._drive, args=[work], daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended."""
        return self._ended.wait(seconds)

    def stop(self) -> None:
        task = self._task.result()
        with suppress(RuntimeError):  # it has just ended, and its loop is closed
            task.get_loop().call_soon_threadsafe(task.cancel)

    def _drive(self, work: Callable[[Progress], Coroutine[Any, Any, Result]]) -> None:
        async def as_task() -> Result:
            task = asyncio.create_task(work(self._show))
            self._task.set_result(task)
            return await task

        try:
            self.result = asyncio.run(as_task())
        except asyncio.CancelledError:
            self.stopped = True
        except BranchwiseError as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"Branchwise hit an unexpected {type(error).__name__}."
            raise
        finally:
            self._ended.set()

    def _show(self, doing: str, share: float | None) -> None:
        self.doing, self.share = doing, share or 0.0
