"""The slider positions: all that ranking needs beside the tree."""

from typing import Annotated, Self

from pydantic import Field

from .brief import Brief, Criterion
from .fields import Form, Number, Whole


class Settings(Form):
    weights: dict[str, Annotated[Number, Field(ge=0)]]
    minimums: dict[str, Number] = Field(default_factory=dict)
    threshold: Number | None = None
    keep: Annotated[Whole, Field(ge=1)] | None = None
    margin: Annotated[Number, Field(ge=0)] = 0

    @classmethod
    def of(cls, brief: Brief) -> Self:
        bare = cls(weights={}, threshold=brief.threshold, keep=brief.keep, margin=brief.margin)
        return bare.fitted_to(brief.scored_criteria)

    @property
    def shares(self) -> dict[str, float]:
        """Each criterion's part of the total weight."""
        whole = sum(self.weights.values()) or 1
        return {name: weight / whole for name, weight in self.weights.items()}

    def changed(self, **changes: object) -> Self:
        return self.parse({**dict(self), **changes})

    def applied_to(self, criterion: Criterion) -> Criterion:
        """The criterion with the weight and minimum that its sliders show."""
        name = criterion.name
        return criterion.model_copy(update={"weight": self.weights[name], "minimum": self.minimums.get(name)})

    def fitted_to(self, criteria: tuple[Criterion, ...]) -> Self:
        """The same positions for exactly these criteria; a new one starts where it says."""
        weights = {c.name: self.weights.get(c.name, c.weight) for c in criteria}
        minimums = {
            c.name: self.minimums.get(c.name) if c.name in self.weights else c.minimum for c in criteria
        }
        return self.changed(weights=weights, minimums={k: v for k, v in minimums.items() if v is not None})
