"""Measurements that take a while: how well a model judges, and how the methods compare."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ..models.services import Service
from ..quality.results import Accuracy, remember
from ..store.database import StoreError
from ..store.library import Library
from ..tree.errors import InputError
from .background import Background, Progress, Task

# These load the model client and the solvers, which most commands do without.
if TYPE_CHECKING:
    from ..methods.attempts import Attempt
    from ..methods.dashboard import Dashboard
    from ..methods.plan import Plan
    from ..methods.results import Results

METHODS_SLOT = "comparison"  # the page and the command share it; each experiment has its own


@dataclass
class Comparison:
    results: "Results"  # replaced as each case ends
    task: Task[None] | None = None  # None if another process ran it
    not_saved: str = ""  # why, if the library refused it

    @property
    def running(self) -> bool:
        return bool(self.task and self.task.running)

    @property
    def shortfall(self) -> str:
        """Why there are fewer results than cases. Empty if none is missing, or progress can be shown."""
        results = self.results
        if self.running or results.is_complete:
            return ""
        if self.task:
            return results.shortfall
        # What is saved does not tell a process that is still at work from one that was killed.
        return (
            f"Cases done so far: {results.cases_done} of {len(results.questions)}. "
            "If it is still running elsewhere, reload this page to see more."
        )


class Trials:
    def __init__(self, library: Library, models: Callable[[], Service], background: Background) -> None:
        self._saved = library.comparisons()
        self._library, self._models, self._background = library, models, background
        self._lock = threading.Lock()
        self._checks: dict[str, Task[Accuracy]] = {}
        self._comparisons: dict[str, Comparison] = {}

    def check_judge(self, service: Service, quick: bool) -> Task[Accuracy]:
        """Returns the check that is under way for this service, if there is one."""
        from ..quality.benchmark import measure

        async def work(on_progress: Progress) -> Accuracy:
            accuracy = await measure(service, quick, on_progress)
            remember(accuracy)
            return accuracy

        with self._lock:
            if not ((check := self.latest_check(service)) and check.running):
                self._checks[service.label] = self._background.start(work)
            return self._checks[service.label]

    def latest_check(self, service: Service) -> Task[Accuracy] | None:
        return self._checks.get(service.label)

    def compare_methods(self, plan: "Plan", slot: str = METHODS_SLOT) -> Comparison:
        """Only one runs at a time, or they would slow each other.

        It is saved case by case, in place of the slot's last comparison.
        """
        from ..methods.attempts import compare
        from ..methods.results import Results

        service = self._models()
        comparison = Comparison(Results.of(plan, service.label))

        def keep(attempts: list["Attempt"]) -> None:
            comparison.results = comparison.results.with_case(attempts)
            try:
                self._saved.save(slot, comparison.results.model_dump_json())
            except StoreError as error:  # what is paid for can still be read and downloaded
                comparison.not_saved = f"These results are not being saved. {error}"

        with self._lock:
            if any(other.running for other in self._comparisons.values()):
                raise InputError(
                    "A comparison or an experiment is already running. Stop it or let it finish."
                )
            comparison.task = self._background.start(lambda show: compare(plan, service, keep, show))
            self._comparisons[slot] = comparison
            return comparison

    def latest_comparison(self, slot: str) -> Comparison | None:
        from ..methods.results import Results

        own = self._comparisons.get(slot)
        if own and own.running:
            return own
        with suppress(ValidationError):  # a damaged one must not keep the next from being started
            if saved := self._saved.read(slot):
                results = Results.model_validate_json(saved)
                if not own or results.started > own.results.started:  # the command may have run one since
                    return Comparison(results)
        return own

    def dashboard(self, kind: str) -> "Dashboard":
        """How the saved puzzles or rotas went."""
        from ..methods.dashboard import dashboard

        return dashboard(self._library, kind)
