"""Each experiment takes a safeguard off the rota search, to show what it is for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..problems.rota.generator import NIGHTS
from .attempts import Attempt
from .plan import Method, Plan
from .weeks import generated_weeks


@dataclass(frozen=True)
class Experiment:
    title: str
    about: str
    method: Method
    contradictory: bool = False

    def plan(self, count: int, seed: int, max_calls: int) -> Plan:
        """The usual tree runs beside it, on the same weeks."""
        cases = generated_weeks(count, seed, count if self.contradictory else 0)
        name = f"Experiment: {self.title}. {'Impossible' if self.contradictory else 'Possible'} weeks"
        return Plan(name, cases, (self.method, "tree"), max_calls, seed=seed)


EXPERIMENTS = (
    Experiment(
        "The model judges validity",
        "The model, not code, says whether each crew keeps the rules. Code then checks what it accepted.",
        "model-judged",
    ),
    Experiment(
        "No depth limit on contradictory rules",
        "With no proof and no depth limit, a dead end starts the week over. The call budget still holds.",
        "unlimited",
        contradictory=True,
    ),
    Experiment(
        "A single chain writes the rota",
        "One call fills the whole week and cannot back up. See on which night its violations fall.",
        "chain",
    ),
)


def violations_by_night(attempts: Sequence[Attempt]) -> dict[str, int]:
    counts = Counter(night for attempt in attempts if attempt.answer for night in attempt.answer.nights)
    return {night: counts[night] for night in NIGHTS}


def depth_reached(attempts: Sequence[Attempt]) -> str:
    depths = [attempt.depth for attempt in attempts if attempt.method == "unlimited"]
    return f"The search went {max(depths):,} nights deep, in a week of {len(NIGHTS)}." if depths else ""
