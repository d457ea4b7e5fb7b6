"""A cell of the matrix keeps every assessment of it. `score_from` alone says which of them count."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isclose
from typing import Literal

from .brief import Criterion, Scale, unknown_estimate
from .estimates import Estimate, Given
from .events import Citation

Source = Literal["typed", "checked", "cited", "guessed"]

# A reason stays only while the score is this near the one that it was written for: half a point in five.
REASON_HOLDS_WITHIN = 1 / 8


@dataclass(frozen=True, slots=True)
class Assessment:
    estimate: Estimate  # of a score or, for a measured criterion, of a quantity
    source: Source
    by: str = ""  # the judge, or the person
    why: str = ""  # the person's note, or what led to a revision
    basis: int = 0
    round: int = 0
    sample: int = 0
    by_assistant: bool = False

    @property
    def value(self) -> float:
        return self.estimate.value


@dataclass(frozen=True, slots=True)
class Reason:
    text: str
    doubt: str
    citation: Citation | None
    basis: int
    round: int
    value: float  # what it was written for
    of_one: bool = False  # it argues for one judgement, not for their mean


@dataclass(frozen=True, slots=True)
class CellHistory:
    """All that was said of one branch on one criterion, oldest first."""

    assessments: tuple[Assessment, ...] = ()
    reasons: tuple[Reason, ...] = ()

    @property
    def typed(self) -> Assessment | None:
        return next((one for one in reversed(self.assessments) if one.source == "typed"), None)

    def judgements(self, basis: int, round: int | None = None) -> tuple[Assessment, ...]:
        """Each judge's last word on each sample of a round, by default the latest."""
        current = [one for one in self.assessments if one.basis == basis and one.source != "typed"]
        if round is None:
            round = max((one.round for one in current), default=0)
        return tuple({(one.by, one.sample): one for one in current if one.round == round}.values())


@dataclass(frozen=True, slots=True)
class Score:
    value: float
    source: Source
    origin: str  # the branch that it belongs to; variants below that one inherit it
    estimate: Estimate  # as it would be typed
    scale: Scale
    quantity: float | None = None
    judgements: tuple[Assessment, ...] = ()  # those that count; none if it is typed
    history: tuple[Assessment, ...] = ()
    reason: str = ""
    doubt: str = ""
    citation: Citation | None = None
    # Where people gave their own: theirs, and the shared score that stands for the others.
    by_person: Mapping[str, Estimate] = field(default_factory=dict)
    accepted: "Score | None" = None
    accepted_by: int = 0

    @property
    def views(self) -> list[Estimate]:
        """One for each person, if any gave their own."""
        return [
            *self.by_person.values(),
            *([self.accepted.estimate] * self.accepted_by if self.accepted else []),
        ]

    @property
    def is_exact(self) -> bool:
        """No model may change it. It can still be a range."""
        return self.source in ("typed", "checked")

    @property
    def is_settled(self) -> bool:
        """It rests on no model's judgement, not even as one part of the group's score."""
        return (self.accepted or self).is_exact

    @property
    def by_assistant(self) -> bool:
        return bool(self.judgements) and all(one.by_assistant for one in self.judgements)

    @property
    def answer(self) -> bool | None:
        """For a must-have: yes, no, or None for unknown."""
        return must_have_answer(self.estimate, self.scale)

    @property
    def given(self) -> float:
        """The number as it would be typed: the quantity if there is one."""
        return self.estimate.value

    def as_typed(self, criterion: Criterion) -> Given:
        return as_given(self.estimate, criterion, self.scale)

    def at_best(self, criterion: Criterion) -> float:
        """The better end of its range, as it would be typed."""
        return self.estimate.ends[not criterion.lower_is_better]

    def at_worst(self, criterion: Criterion) -> float:
        return self.estimate.ends[criterion.lower_is_better]

    def fails_outright(self, criterion: Criterion) -> bool:
        """A no to a must-have, or a quantity whose whole range is past the hard limit."""
        return self.answer is False if criterion.must else criterion.breaks_limit(self.at_best(criterion))

    @property
    def round(self) -> int:
        return self.judgements[0].round if self.judgements else 0

    @property
    def samples(self) -> Mapping[int, float]:
        return {judgement.sample: judgement.value for judgement in self.judgements}

    @property
    def by_judge(self) -> dict[str, Estimate]:
        judges = dict.fromkeys(judgement.by for judgement in self.judgements)
        return {by: Estimate.pooled([j.estimate for j in self.judgements if j.by == by]) for by in judges}

    def shown(self, criterion: Criterion) -> str:
        """The score, the quantity behind it or a must-have's answer, with any range."""
        return in_words(self.estimate, criterion, self.scale)

    def likeliest(self, criterion: Criterion) -> str:
        """As it is shown, but without its range."""
        return in_words(replace(self.estimate, low=None, high=None), criterion, self.scale)

    @property
    def spread(self) -> str:
        """How far its judgements differed; empty if they agree."""
        known = [one.value for one in self.judgements if not one.estimate.unknown]
        ends = (end(known, default=0) for end in (min, max))
        low, high = (f"{round(end, 2):,.10g}" if abs(end) >= 1 else f"{end:.3g}" for end in ends)
        return "" if low == high else f"{len(known)} judgements, from {low} to {high}"


def score_from(
    record: CellHistory, branch: str, criterion: Criterion, basis: int, scale: Scale
) -> Score | None:
    """The last typed value, else the mean of the latest round of judgements of the text as it stands."""
    if typed := record.typed:
        estimate = with_present_ends(typed.estimate, criterion, scale)
        value, quantity = _on_scale(estimate.value, criterion, scale)
        return Score(value, "typed", branch, estimate, scale, quantity, (), record.assessments, typed.why)
    if not (judgements := record.judgements(basis)):
        return None
    estimate = with_present_ends(Estimate.pooled([one.estimate for one in judgements]), criterion, scale)
    if criterion.must:  # a no prunes, so it takes every judgement to say so
        estimate = next((one.estimate for one in judgements if one.estimate.unknown), estimate)
    value, quantity = _on_scale(estimate.value, criterion, scale)
    source, history = judgements[-1].source, record.assessments
    if not (reason := _reason_for(estimate, judgements, record, criterion, scale)):
        return Score(value, source, branch, estimate, scale, quantity, judgements, history)
    # A quotation vouches for a quantity or an answer only if the judges came to that very one.
    is_borne_out = criterion.holds == "score" or isclose(reason.value, estimate.value)
    source = "cited" if reason.citation and reason.citation.gives_value and is_borne_out else source
    words = reason.text, reason.doubt, reason.citation
    return Score(value, source, branch, estimate, scale, quantity, judgements, history, *words)


def _reason_for(
    estimate: Estimate,
    judgements: tuple[Assessment, ...],
    record: CellHistory,
    criterion: Criterion,
    scale: Scale,
) -> Reason | None:
    """The latest that was written for about this score, or else that of the nearest judgement."""
    place = judgements[0].basis, judgements[0].round
    reasons = [reason for reason in reversed(record.reasons) if (reason.basis, reason.round) == place]
    for reason in (reason for reason in reasons if not reason.of_one):
        distance = abs(reason.value - estimate.value)
        if distance == 0 if criterion.is_measured else distance < REASON_HOLDS_WITHIN * (scale[1] - scale[0]):
            return reason
    counted = {one.value for one in judgements if one.estimate.unknown == estimate.unknown}
    return min(
        (reason for reason in reasons if reason.of_one and reason.value in counted),
        key=lambda reason: (round(abs(reason.value - estimate.value), 9), not reason.citation),
        default=None,
    )


def with_present_ends(estimate: Estimate, criterion: Criterion, scale: Scale) -> Estimate:
    """Makes an unknown quantity span its criterion's present worst and best, which may have been moved."""
    return unknown_estimate(criterion, scale) if estimate.unknown and criterion.is_measured else estimate


def mean_of(judgements: tuple[Assessment, ...]) -> float:
    return Estimate.pooled([judgement.estimate for judgement in judgements]).value


def must_have_answer(estimate: Estimate, scale: Scale) -> bool | None:
    """Yes, no or None for unknown. Judges who disagree leave it unknown."""
    if estimate.unknown or scale[0] < estimate.value < scale[1]:
        return None
    return estimate.value >= scale[1]


def as_given(estimate: Estimate, criterion: Criterion, scale: Scale) -> Given:
    """As a person would type it."""
    if criterion.must or estimate.unknown:
        return "unknown" if (answer := must_have_answer(estimate, scale)) is None else answer
    low, high = estimate.ends
    return estimate.value if low == high else (low, estimate.value, high)


def in_words(estimate: Estimate, criterion: Criterion, scale: Scale) -> str:
    if criterion.must:
        return {True: "Yes", False: "No", None: "Unknown"}[must_have_answer(estimate, scale)]
    if estimate.unknown:
        return "Unknown"
    value, low, high = (
        criterion.amount(number) if criterion.is_measured else f"{round(number, 2):g}"
        for number in (estimate.value, *estimate.ends)
    )
    return value if low == high else f"{value} ({low} to {high})"


def _on_scale(given: float, criterion: Criterion, scale: Scale) -> tuple[float, float | None]:
    return criterion.score_of(given, scale), given if criterion.is_measured else None
