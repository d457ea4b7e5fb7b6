"""What a puzzle's tree has come to. An equation is checked afresh before it is called a solution."""

from dataclasses import dataclass
from typing import Literal

from ...tree.tree import Tree
from ..choosing import failed_choices
from ..result_view import ResultView
from .briefs import task_of
from .equation_check import check
from .marks import mark_of
from .rules import Puzzle

Status = Literal["solved", "infeasible", "gave_up"]


@dataclass(frozen=True)
class Result:
    puzzle: Puzzle
    status: Status  # "gave_up" also while a run is still under way
    expression: str | None
    calls: int  # requests sent, retries included
    choices: int  # times that moves were picked, by the model or by the random control
    closest: str | None  # the best legal guess that misses, with its value
    steps: tuple[str, ...]  # to the equation, or to the closest guess
    warnings: tuple[str, ...]
    ran_its_course: bool  # false while it runs, and after a stop, a failure or a kill

    @property
    def summary(self) -> str:
        if self.status == "solved":
            return f"{self.expression} = {self.puzzle.target}"
        if self.status == "infeasible":
            return f"Impossible: code tried every equation, and none makes {self.puzzle.target}."
        closest = f" The closest guess is {self.closest}." if self.closest else ""
        if not self.ran_its_course:
            return f"No equation yet: the search has not finished.{closest}"
        return f"Gave up: the search ended before it found an equation.{closest}"

    @property
    def view(self) -> ResultView:
        return ResultView(
            self.summary,
            is_final=self.status != "gave_up",
            lists={"How it was reached:": self.steps} if self.steps[1:] else {},
            notes=[f"Model calls: {self.calls:,}."],
            warnings=self.warnings,
            given={"Rules": [f"{self.puzzle}.", "Use each number exactly once, with + - * / and brackets."]},
            data={key: getattr(self, key) for key in ("status", "expression", "closest", "calls")},
        )


def result_of(tree: Tree) -> Result:
    puzzle, branches = task_of(tree.brief).puzzle, tree.branches.values()
    equations = [branch for branch in branches if branch.data.get("expression")]
    best = max(equations, key=lambda branch: mark_of(branch).score, default=None)
    found = check(puzzle, str(best.data["expression"])) if best else None
    expression = found.expression if found and found.is_solution else None
    return Result(
        puzzle,
        "solved" if expression else "infeasible" if is_impossible(tree) else "gave_up",
        expression,
        tree.usage.calls,
        tree.choices_made,
        f"{found.expression} = {found.value}" if found and found.is_legal and not expression else None,
        steps=tuple(step.description for step in tree.path(best) if not step.edited) if best else (),
        warnings=tuple(failed_choices(tree)),
        ran_its_course=bool(tree.last_run and tree.last_run.outcome in ("finished", "out of budget")),
    )


def is_impossible(tree: Tree) -> bool:
    return any(branch.data.get("impossible") for branch in tree.children(None))
