"""A comparison belongs to the process, so it outlives a reload or a closed tab."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import suppress

from ..models.services import Service
from ..tree.errors import BranchwiseError, InputError
from .attempts import Attempt, compare
from .plan import Plan


class Comparison:
    def __init__(self, plan: Plan, service: Service) -> None:
        self.plan, self.service = plan, service
        self.attempts: tuple[Attempt, ...] = ()
        self.doing, self.share = "Starting", 0.0
        self.error = ""
        self.stopped = False
        self._task: Future[asyncio.Task[None]] = Future()
        self._ended = threading.Event()
        threading.Thread(target=self._drive, name="comparison", daemon=True).start()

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

    def _drive(self) -> None:
        try:
            asyncio.run(self._run())
        except asyncio.CancelledError:
            self.stopped = True
        except BranchwiseError as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"Branchwise hit an unexpected {type(error).__name__}."
            raise
        finally:
            self._ended.set()

    async def _run(self) -> None:
        task = asyncio.create_task(compare(self.plan, self.service, self._keep, self._show))
        self._task.set_result(task)
        await task

    def _keep(self, attempt: Attempt) -> None:
        self.attempts += (attempt,)

    def _show(self, doing: str, share: float | None) -> None:
        self.doing, self.share = doing, share or 0.0


_starting = threading.Lock()
_latest: dict[str, Comparison] = {}


def start(slot: str, plan: Plan, service: Service) -> None:
    """Replaces the slot's last comparison. Only one runs at a time, or they would slow each other."""
    with _starting:
        if any(comparison.running for comparison in _latest.values()):
            raise InputError("A comparison or an experiment is already running. Stop it or let it finish.")
        _latest[slot] = Comparison(plan, service)


def latest(slot: str) -> Comparison | None:
    return _latest.get(slot)
