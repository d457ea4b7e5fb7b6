"""Suggests criteria from the problem alone, so that no option can have shaped them."""

import json
from typing import Any

from ...models.calls import Prompt
from ...models.connect import Progress, Unmetered, open_model
from ...models.services import Service
from ...tree.brief import Criterion
from ...tree.errors import InputError
from ...tree.fields import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from ..shapes import exactly, sentence, shape, words
from .context import SMALL_SYSTEM, SYSTEM

ASKED = 5
FEWEST = 4

_TASK = f"Name {ASKED} criteria for comparing the options, first one for each need that the problem states."
_RULES = (
    " They must not overlap. Name no option and invent no figure. Phrase each meaning as what a good option "
    "is like. Write in the language of the problem."
)
# A small model gives stock criteria unless it is shown them following the problem's own words. It borrows
# from an example that resembles the problem, so this one resembles few.
_EXAMPLE_PROBLEM = (
    "Choose a breed of hen. We want eggs all winter, the neighbours hate noise, and the run is small."
)
_EXAMPLE_CRITERIA = {
    "Winter eggs": "It keeps laying through the winter.",
    "Quiet": "It makes little noise.",
    "Space": "It is content in a small run.",
    "Price": "It is cheap to buy and feed.",
    "Hardiness": "It seldom falls ill.",
}


async def suggest_criteria(problem: str, service: Service, on_progress: Progress) -> list[Criterion]:
    """`on_progress` follows the model's download and then its answer, from any thread."""
    if not problem.strip():
        raise InputError("Describe the problem first: the criteria are suggested from it.")
    if len(problem) > MAX_TEXT_LENGTH:
        raise InputError(f"problem: must be at most {MAX_TEXT_LENGTH:,} characters long.")

    def from_reply(partial: dict[str, Any]) -> None:
        names = [entry["name"] for entry in partial.get("criteria", []) if "name" in entry]
        on_progress(f"Suggesting criteria… {', '.join(names)}", len(names) / (ASKED + 1))

    def enough(reply: Any) -> None:
        if len(_distinct(reply)) < FEWEST:
            raise ValueError("each criterion needs a short name of its own")

    async with open_model(service, on_progress) as model:
        on_progress("Reading the problem", None)
        entry = shape("Suggestion", name=words(2, "a short name"), meaning=sentence(10, model.small))
        reply = await model.ask(
            _prompt(problem.strip(), model.small),
            shape("Criteria", criteria=exactly(ASKED, entry)),
            Unmetered(),
            check=enough,
            on_partial=from_reply,
        )
    return _distinct(reply)


def _prompt(problem: str, small_model: bool) -> Prompt:
    if not small_model:
        return Prompt(SYSTEM, f"Problem: {problem}\n{_TASK}{_RULES}", max_tokens=600)
    criteria = [{"name": name, "meaning": meaning} for name, meaning in _EXAMPLE_CRITERIA.items()]
    examples = ((f"Problem: {_EXAMPLE_PROBLEM}\n{_TASK}", json.dumps({"criteria": criteria})),)
    return Prompt(SMALL_SYSTEM, f"Problem: {problem}\n{_TASK}", examples, max_tokens=300)


def _distinct(reply: Any) -> list[Criterion]:
    criteria: dict[str, Criterion] = {}
    for entry in reply.criteria:
        if len(entry.name) <= MAX_NAME_LENGTH:
            criterion = Criterion.parse({"name": entry.name, "meaning": entry.meaning.removesuffix(".")})
            criteria.setdefault(entry.name.casefold(), criterion)
    return list(criteria.values())
