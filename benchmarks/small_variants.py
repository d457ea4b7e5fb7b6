"""Prints the built-in model's variants, to be read, and what forking costs. Every option starts at 3.

python -m benchmarks.small_variants [--half held-out|tune]
"""

import argparse
import asyncio
import tomllib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from benchmarks.duplicates import Asker
from core.models.connect import open_model
from core.models.profiles import SMALL
from core.models.services import builtin_service
from core.problems.decision.cells import Cell
from core.problems.decision.small.judge import SmallJudge
from core.problems.decision.small.writer import SmallWriter
from core.problems.kind import Expansion, Worker
from core.store.exploration import Exploration
from core.store.library import Library
from core.tree.brief import Brief
from core.tree.events import Event, Judged
from core.tree.tree import Tree

PROBLEMS = Path(__file__).with_suffix(".toml")


@dataclass(kw_only=True)
class Forker(Asker):
    exploration: Exploration

    @property
    def tree(self) -> Tree:
        return self.exploration.tree

    def emit(self, *events: Event) -> None:
        self.exploration.append(*events)


def scored_options(library: Library, problem: dict[str, Any]) -> Exploration:
    criteria = [{"name": name, "meaning": text} for name, text in problem["criteria"].items()]
    options = [{"name": name, "description": text} for name, text in problem["options"].items()]
    brief = {"problem": problem["problem"], "criteria": criteria, "options": options, "breadth": 0}
    exploration = library.create(Brief.parse(brief))
    tree = exploration.tree
    for option in tree.children(None):
        for name in problem["criteria"]:
            exploration.append(
                Judged(branch=option.id, criterion=name, basis=tree.basis(option, name), value=3)
            )
    return exploration


async def fork_every_option(worker: Worker) -> None:
    for option in worker.tree.children(None):
        await SmallWriter(SMALL).propose(Expansion(option.id, (option,), 2), worker)
    for variant in [branch for branch in worker.tree.branches.values() if branch.parent]:
        for criterion in (one for one in worker.tree.criteria if one.name in variant.changes):
            await SmallJudge(SMALL).score(Cell(worker.tree, variant, criterion, SMALL), 0, worker)
        changes = ", ".join(map(str, worker.tree.changes(worker.tree.branches[variant.id])))
        print(f"{variant.name}: {variant.description}\n    {variant.rejected or changes}", flush=True)


async def measure(half: str, library: Library) -> None:
    problems, calls = tomllib.loads(PROBLEMS.read_text(encoding="utf-8"))["problems"], []
    async with open_model(builtin_service()) as model:
        for problem in (one for one in problems if one["half"] == half):
            forker = Forker(model, exploration=scored_options(library, problem))
            await fork_every_option(cast(Worker, forker))
            calls += forker.calls
    written, seconds = sum(call.output_tokens for call in calls), sum(call.seconds for call in calls)
    print(f"{len(calls)} calls, {written} tokens written, {seconds:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("held-out", "tune"), default="held-out")
    half = parser.parse_args().half
    with TemporaryDirectory() as home:
        asyncio.run(measure(half, Library(Path(home))))
