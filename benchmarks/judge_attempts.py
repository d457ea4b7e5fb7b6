"""The ways of judging that were tried with the built-in model: python -m benchmarks.judge_attempts --help"""

import argparse
import asyncio
import hashlib
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, cast
from unittest.mock import patch

from core.models.builtin import entailment
from core.models.calls import Meter, Prompt
from core.models.client import Model
from core.models.connect import open_model
from core.models.services import builtin_service
from core.problems.decision import probability
from core.problems.decision.probability import chance, log_odds
from core.problems.kind import Worker
from core.quality.benchmark import judge
from core.quality.labelled import labelled_decisions
from core.quality.marking import mark
from core.quality.results import ACCURACY, SHIPPED
from core.tree.brief import Criterion

TUNE = labelled_decisions("tune")
PARTS = {
    "screen": [TUNE[number] for number in (0, 1, 3, 4, 5, 7)],
    "tune": TUNE,
    "held-out": labelled_decisions("held-out"),
}
Attempt = Callable[[Worker, str, str, Criterion], Awaitable[float]]


async def _strict(worker: Worker, problem: str, option: str, question: str) -> float:
    system = f"You are a strict judge of options.\nProblem: {problem}"
    prompt = Prompt(system, f"Option: {option}\n{question} Answer yes or no.", max_tokens=1)
    return log_odds((await worker.probabilities(prompt, ("yes", "no")))["yes"])


async def plain(worker: Worker, problem: str, option: str, criterion: Criterion, verb: str = "meet") -> float:
    question = f"Criterion: {criterion.name}: {criterion.meaning}\nDoes this option {verb} this criterion?"
    return await _strict(worker, problem, option, question)


async def both_ways(worker: Worker, problem: str, option: str, criterion: Criterion) -> float:
    asked = (worker, problem, option, criterion)
    return await plain(*asked) - await plain(*asked, "fail")


async def less_liking(worker: Worker, problem: str, option: str, criterion: Criterion) -> float:
    meets = await plain(worker, problem, option, criterion)
    return meets - 0.7 * await _strict(worker, problem, option, "Is this a good option?")


async def entailed(worker: Worker, problem: str, option: str, criterion: Criterion) -> float:
    return probability.SUPPORT_WEIGHT * cast(float, await probability.support_odds(option, criterion))


# Each gives log-odds. None is the judge as it ships.
ATTEMPTS: dict[str, Attempt | None] = {
    "plain": plain,
    "both-ways": both_ways,
    "less-liking": less_liking,
    "examples": probability.yes_odds,
    "entailment": entailed,
    "shipped": None,
}


class Recorded:
    """Both models, one call at a time. Answers are kept with their times, so a stopped run carries on."""

    small, concurrency = True, 1

    def __init__(self, model: Model, file: Path) -> None:
        self._model, self._file, self._support = model, file, entailment.support
        lines = file.read_text().splitlines() if file.exists() else []
        self._known = {record["key"]: record for record in map(json.loads, lines)}
        self.used: dict[str, float] = {}

    async def probabilities(self, prompt: Prompt, choices: Sequence[str], meter: Meter) -> Any:
        key, started = _key(prompt, tuple(choices)), time.monotonic()
        if key not in self._known:
            self._keep(key, await self._model.probabilities(prompt, choices, meter), started)
        return self._use(key)

    def support(self, text: str, claim: str) -> Any:
        key, started = _key(text, claim), time.monotonic()
        if key not in self._known:
            self._keep(key, self._support(text, claim), started)
        return self._use(key)

    def _keep(self, key: str, answer: object, started: float) -> None:
        self._known[key] = {"key": key, "answer": answer, "seconds": time.monotonic() - started}
        with self._file.open("a") as file:
            print(json.dumps(self._known[key]), file=file)

    def _use(self, key: str) -> Any:
        self.used[key] = self._known[key]["seconds"]
        return self._known[key]["answer"]


def _key(*question: object) -> str:
    return hashlib.sha256(repr(question).encode()).hexdigest()


def _as_merit(attempt: Attempt) -> Callable[..., Awaitable[float]]:
    async def merit(
        worker: Worker, problem: str, option: str, criterion: Criterion, *_: Any, **__: Any
    ) -> float:
        return chance(await attempt(worker, problem, option, criterion))

    return merit


async def compare(names: list[str], part: str, answers: Path, ship: bool) -> None:
    service, decisions = builtin_service(), PARTS[part]
    async with open_model(service) as model:
        for name in names:
            recorded, attempt = Recorded(model, answers), ATTEMPTS[name]
            merit = _as_merit(attempt) if attempt else probability.merit
            with (
                patch.object(probability, "merit", merit),
                patch.object(entailment, "support", recorded.support),
            ):
                shares = await judge(cast(Model, recorded), decisions, lambda doing, share: None)
            whole = mark(service.label, decisions, shares)
            facts = mark(service.label, [decision for decision in decisions if decision.facts], shares)
            print(
                f"{name}: {whole.in_order:.1%} of {whole.pairs} pairs "
                f"({facts.in_order:.1%} of {facts.pairs} on facts), "
                f"{whole.right_side:.1%} of {whole.cells} on the right side, "
                f"error {whole.score_error:.3f}, {sum(recorded.used.values()) / len(shares):.2f} s a score",
                flush=True,
            )
            if ship and (name, part) == ("shipped", "held-out"):
                SHIPPED.write_bytes(ACCURACY.dump_json(whole, indent=2) + b"\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--attempts", nargs="+", choices=ATTEMPTS, default=list(ATTEMPTS))
    parser.add_argument("--answers", type=Path, required=True, help="a file that keeps the models' answers")
    parser.add_argument("--ship", action="store_true", help="save the held-out result in the package")
    arguments = parser.parse_args()
    asyncio.run(compare(arguments.attempts, arguments.part, arguments.answers, arguments.ship))
