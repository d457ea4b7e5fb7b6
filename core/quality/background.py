"""Checks of a model's judging that carry on when the person leaves the page."""

import threading

from ..models.background import Background
from ..models.connect import Progress
from ..models.services import Service
from .benchmark import measure
from .results import Accuracy, remember

_lock = threading.Lock()
_latest: dict[str, Background[Accuracy]] = {}


def start_check(service: Service, quick: bool) -> Background[Accuracy]:
    """Returns the check that is under way for this service, if there is one."""

    async def work(on_progress: Progress) -> Accuracy:
        accuracy = await measure(service, quick, on_progress)
        remember(accuracy)
        return accuracy

    with _lock:
        if not ((check := latest_check(service)) and check.running):
            _latest[service.label] = Background(work)
        return _latest[service.label]


def latest_check(service: Service) -> Background[Accuracy] | None:
    return _latest.get(service.label)
