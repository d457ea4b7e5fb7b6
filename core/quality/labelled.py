"""The labelled decisions that a judge is measured on."""

import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from pathlib import Path
from typing import Any, Literal

from ..tree.brief import Criterion, Option

Half = Literal["tune", "held-out"]


@dataclass(frozen=True)
class Labels:
    """What is plain about the options, by name, on one criterion."""

    criterion: Criterion
    tiers: tuple[tuple[str, ...], ...]  # best first
    good: tuple[str, ...]
    bad: tuple[str, ...]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The better option, then the worse."""
        return [pair for upper, lower in combinations(self.tiers, 2) for pair in product(upper, lower)]


@dataclass(frozen=True)
class LabelledDecision:
    problem: str
    options: tuple[Option, ...]
    labels: tuple[Labels, ...]
    half: Half
    facts: bool


@cache
def labelled_decisions(half: Half) -> tuple[LabelledDecision, ...]:
    entries = tomllib.loads(Path(__file__).with_name("decisions.toml").read_text("utf-8"))["decisions"]
    return tuple(_decision(entry) for entry in entries if entry["half"] == half)


def _decision(entry: dict[str, Any]) -> LabelledDecision:
    options = {}
    for letter, text in entry["options"].items():
        name, description = text.split(": ", 1)
        options[letter] = Option(name=name, description=description)

    def names(letters: str) -> tuple[str, ...]:
        return tuple(options[letter].name for letter in letters)

    labels = tuple(
        Labels(
            Criterion(name=row["name"], meaning=row["meaning"]),
            tuple(names(tier) for tier in row["order"].split(" > ")),
            names(row["good"]),
            names(row["bad"]),
        )
        for row in entry["criteria"]
    )
    return LabelledDecision(entry["problem"], tuple(options.values()), labels, entry["half"], entry["facts"])
