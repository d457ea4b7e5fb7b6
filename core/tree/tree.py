"""An exploration at one moment. Only the fold builds these; everyone else treats them as immutable."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal, Self

from pydantic import JsonValue

from .brief import Brief, Criterion, Document, Scale
from .events import Citation, Mark, Outcome, Recommended, Requested, Role
from .settings import Settings
from .words import counted, shortened

Source = Literal["typed", "checked", "cited", "guessed"]


@dataclass(frozen=True, slots=True)
class Score:
    value: float
    source: Source
    quantity: float | None = None
    samples: Mapping[int, float] = field(default_factory=dict)  # the model's answers, as it gave them
    reason: str = ""
    doubt: str = ""
    citation: Citation | None = None
    explained: float | None = None  # the value that the reason was written for

    @classmethod
    def typed(cls, criterion: Criterion, value: float, scale: Scale, note: str = "") -> Self:
        quantity = value if criterion.is_measured else None
        return cls(criterion.score_of(value, scale), "typed", quantity, reason=note)

    @property
    def is_exact(self) -> bool:
        return self.source in ("typed", "checked")

    def shown(self, criterion: Criterion) -> str:
        """The score, or the quantity behind it."""
        return f"{round(self.value, 2):g}" if self.quantity is None else criterion.amount(self.quantity)

    @property
    def spread(self) -> str:
        """How far several judgements differed; empty for a single one."""
        if len(self.samples) < 2:
            return ""
        low, high = (f"{end(self.samples.values()):,.10g}" for end in (min, max))
        return f"{len(self.samples)} judgements, " + (
            f"all {low}" if low == high else f"from {low} to {high}"
        )


@dataclass(frozen=True, slots=True)
class Branch:
    id: str
    name: str
    role: Role = "approach"
    parents: tuple[str, ...] = ()
    depth: int = 1
    description: str = ""
    assumption: str = ""
    sections: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    scores: Mapping[str, Score] = field(default_factory=dict)
    data: Mapping[str, JsonValue] = field(default_factory=dict)
    origin: str = ""
    revises: str | None = None
    by_person: bool = False
    edited: bool = False
    mark: Mark | None = None
    rejected: str | None = None
    duplicate_of: str | None = None
    screened: bool = False
    revision: int = 0
    score_revisions: Mapping[str, int] = field(default_factory=dict)

    @property
    def is_hybrid(self) -> bool:
        return len(self.parents) > 1

    @property
    def is_checked(self) -> bool:
        return bool(self.scores) and all(score.source == "checked" for score in self.scores.values())

    @property
    def option_name(self) -> str:
        """An approach's only plan is that approach, and a model takes "Slack plan" for a price tier."""
        return self.name.removesuffix(" plan")

    @property
    def parent(self) -> str | None:
        """The branch that this one develops. A hybrid has none."""
        return self.parents[0] if len(self.parents) == 1 else None


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # US dollars, where the price is known
    all_priced: bool = True

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __str__(self) -> str:
        spent = f"{counted(self.calls, 'call')}, {counted(self.tokens, 'token')}"
        if not self.cost:
            return spent
        dollars = f"{self.cost:,.2f}" if self.cost >= 0.1 else f"{self.cost:.4f}"
        return f"{spent}, {'about' if self.all_priced else 'at least'} US${dollars}"


@dataclass(frozen=True, slots=True)
class Run:
    model: str
    small_model: bool
    outcome: Outcome | None = None  # None while it runs, and after a crash
    message: str = ""
    stop_requested: bool = False


@dataclass(frozen=True, slots=True)
class Failure:
    branch: str | None
    message: str


@dataclass(frozen=True, slots=True)
class Act:
    """Something the person did, which can be undone."""

    number: int
    at: datetime
    summary: str
    changes_criteria: bool = False


@dataclass(frozen=True, slots=True)
class Decision:
    branch: str
    why: str
    at: datetime
    act: int  # undoing it withdraws the decision


@dataclass(eq=False)
class Tree:
    brief: Brief
    created: datetime
    criteria: tuple[Criterion, ...]
    settings: Settings
    starting_settings: Settings
    evidence: tuple[Document, ...] = ()
    version: int = 1
    branches_named: int = 0  # undone ones too, so that no id is used twice
    branches: dict[str, Branch] = field(default_factory=dict)  # parents come before children
    criterion_revisions: dict[str, int] = field(default_factory=dict)
    weight_sets: dict[str, dict[str, float]] = field(default_factory=dict)
    expanded: set[str] = field(default_factory=set)
    merits: dict[str, Mapping[str, float]] = field(default_factory=dict)  # by origin
    requests: dict[int, Requested] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)  # by job
    acts: list[Act] = field(default_factory=list)
    undone: set[int] = field(default_factory=set)
    runs: list[Run] = field(default_factory=list)
    usage: Usage = Usage()
    recommendation: Recommended | None = None
    decision: Decision | None = None
    given_title: str = ""

    @property
    def title(self) -> str:
        if self.given_title:
            return self.given_title
        problem = " ".join(self.brief.problem.split())
        if len(problem) <= 90:
            return problem
        # Only after a longish word in lower case, which is seldom an abbreviation.
        whole_sentences = re.match(r".{40,80} [a-z]{4,}[.?](?= [A-Z])", problem)
        return whole_sentences[0] if whole_sentences else shortened(problem, 90)

    @property
    def last_run(self) -> Run | None:
        return self.runs[-1] if self.runs else None

    def criterion(self, name: str) -> Criterion | None:
        return next((criterion for criterion in self.criteria if criterion.name == name), None)

    def basis(self, branch: Branch, criterion: str) -> int:
        """The last event that changed what a judge of this score would see."""
        reworded = self.criterion_revisions.get(criterion, 0)
        return max(branch.revision, branch.score_revisions.get(criterion, 0), reworded)

    def children(self, parent: str | None) -> list[Branch]:
        """What develops a branch, or the root. Hybrids develop nothing."""
        return self._children.get(() if parent is None else (parent,), [])

    def path(self, branch: Branch) -> list[Branch]:
        """From the approach (or hybrid) down to this branch."""
        path = [branch]
        while path[-1].parent:
            path.append(self.branches[path[-1].parent])
        return path[::-1]

    def failures_of(self, branch: str | None) -> list[str]:
        return list(dict.fromkeys(f.message for f in self.failures.values() if f.branch == branch))

    @cached_property
    def _children(self) -> dict[tuple[str, ...], list[Branch]]:
        children: dict[tuple[str, ...], list[Branch]] = {}
        for branch in self.branches.values():
            children.setdefault(branch.parents, []).append(branch)
        return children
