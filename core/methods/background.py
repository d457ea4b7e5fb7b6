"""A comparison belongs to the process, so it outlives a reload or a closed tab."""

import threading

from ..models.background import Background
from ..models.services import Service
from ..tree.errors import InputError
from .attempts import Attempt, compare
from .plan import Plan


class Comparison(Background[None]):
    def __init__(self, plan: Plan, service: Service) -> None:
        self.plan, self.service = plan, service
        self.attempts: tuple[Attempt, ...] = ()
        super().__init__(lambda on_progress: compare(plan, service, self._keep, on_progress))

    def _keep(self, attempt: Attempt) -> None:
        self.attempts += (attempt,)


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
