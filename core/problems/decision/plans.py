"""The sections of a plan: what the model is asked for, and the lines that its reply becomes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ...tree.words import as_sentence
from ..shapes import exactly, sentence, shape, words
from .context import ESTIMATE, QUESTION_OPENING, TO_VERIFY


@dataclass(frozen=True)
class Section:
    title: str
    task: str
    small_task: str  # the same for a small model, with a place for the option's name
    field: str
    kind: Callable[[bool], Any]  # the field's type, given whether the model is small
    lines: Callable[[Any], list[str]]
    example: object  # the field for the example option, to show a small model


PARTS = Section(
    "Parts",
    "List the 3 main components of this option, each with its purpose.",
    "List the 3 main parts of {}, each with its purpose.",
    "parts",
    lambda small: exactly(3, shape("Part", name=words(3), purpose=sentence(11, small))),
    lambda parts: [f"{part.name}: {as_sentence(part.purpose)}" for part in parts],
    [
        {"name": "Nylon net", "purpose": "Keeps birds from landing."},
        {"name": "Edge cable", "purpose": "Holds the net tight in wind."},
        {"name": "Zipped hatch", "purpose": "Lets a cleaner reach the gutters."},
    ],
)
STEPS = Section(
    "Steps",
    "List the 4 steps to put it in place, in order, one sentence each.",
    "List the 3 steps to go ahead with {}, in order, one sentence each.",
    "steps",
    lambda small: exactly(3 if small else 4, sentence(14, small)),
    lambda steps: [as_sentence(step) for step in steps],
    [
        "Get two quotes for the net and accept one.",
        "Clear out the old nests and droppings.",
        "Have the net fitted, and look for gaps after the first storm.",
    ],
)
RISKS = Section(
    "Risks",
    "Give the 2 most likely practical failures, each with a remedy.",
    "Give the 2 things most likely to go wrong later with {}, each with a short remedy in plain words.",
    "risks",
    lambda small: exactly(2, shape("Risk", risk=sentence(14, small), remedy=sentence(14, small))),
    lambda risks: [f"{as_sentence(r.risk)} Remedy: {as_sentence(r.remedy)}" for r in risks],
    [
        {"risk": "A storm tears the net.", "remedy": "Keep spare mesh on site for patches."},
        {"risk": "Birds slip in at the edges.", "remedy": "Seal the edges with wire."},
    ],
)
QUESTIONS = Section(
    TO_VERIFY,
    "List 2 questions to answer before committing to it.",
    "List 2 questions about {} to answer before committing.",
    "questions",
    lambda small: exactly(2, sentence(16, small, QUESTION_OPENING)),
    lambda questions: [as_sentence(question) for question in questions],
    ["Can the parapet carry a tight cable?", "Is drilling into the stone allowed?"],
)
# A small model's figures are noise, and often in the wrong currency.
_SIZES = shape(
    "Estimate",
    cost=Literal["None", "Low", "Moderate", "High"],
    time_to_set_up=Literal["Hours", "Days", "Weeks", "Months"],
)
GUESSES = Section(
    ESTIMATE,
    "Estimate its cost, and the time to put it in place.",
    "Estimate what {} costs us in money, and how long it takes to start using it.",
    "estimate",
    lambda small: _SIZES if small else shape("Estimate", cost=words(6), time_to_set_up=words(6)),
    lambda estimate: [f"Cost: {estimate.cost}", f"Time: {estimate.time_to_set_up}"],
    {"cost": "Moderate", "time_to_set_up": "Weeks"},
)
OUTLINE = (PARTS, STEPS, RISKS, QUESTIONS, GUESSES)


def written_together(thrifty: bool, small_model: bool) -> tuple[tuple[Section, ...], ...]:
    """One call for each group. Four of about equal length are quickest, and one is cheapest."""
    if small_model:  # it blends two tasks into one
        return tuple((section,) for section in OUTLINE)
    return (OUTLINE,) if thrifty else ((PARTS,), (STEPS,), (RISKS,), (QUESTIONS, GUESSES))
