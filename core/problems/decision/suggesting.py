"""Suggests criteria from the problem alone, so that no option can have shaped them."""

import asyncio
import json
from typing import Any

from ...models.calls import Prompt
from ...models.connect import Progress, Unmetered, open_model
from ...models.services import Service
from ...tree.brief import Criterion
from ...tree.errors import InputError
from ...tree.fields import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from ..shapes import exactly, sentence, shape, words
from .context import EXAMPLE_PROBLEM, SYSTEM

ASKED = 5
FEWEST = 4

_TASK = f"Name {ASKED} different criteria for comparing the options, each with what a good option is like."
_RULES = (
    " Take them from what this problem says matters, the most important first, with no overlap. Name no "
    "option and invent no figure. Phrase each meaning so that more of it is better. Write in the language "
    "of the problem."
)
# Two unrelated fields, or a small model copies the one that it was shown.
_EXAMPLES = {
    EXAMPLE_PROBLEM: {
        "Effectiveness": "It keeps the pigeons off the roof.",
        "Cost": "It is cheap to buy and maintain.",
        "Animal welfare": "It does the birds no harm.",
        "Durability": "It lasts for years outdoors.",
        "Disruption": "It lets the warehouse keep working.",
    },
    "Choose a venue for our conference of 200 guests. Most come by train, and some use wheelchairs.": {
        "Capacity": "It seats all the guests in comfort.",
        "Location": "It is close to a railway station.",
        "Accessibility": "It is easy to get around in a wheelchair.",
        "Price": "It is cheap to hire.",
        "Equipment": "It has good screens and sound.",
    },
}


def suggest_criteria(
    problem: str, service: Service, on_progress: Progress = lambda message, share: None
) -> list[Criterion]:
    """Blocks. `on_progress` follows the model's download and then its answer, from any thread."""
    if not problem.strip():
        raise InputError("Describe the problem first: the criteria are suggested from it.")
    if len(problem) > MAX_TEXT_LENGTH:
        raise InputError(f"problem: must be at most {MAX_TEXT_LENGTH:,} characters long.")
    return asyncio.run(_suggest(problem.strip(), service, on_progress))


async def _suggest(problem: str, service: Service, on_progress: Progress) -> list[Criterion]:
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
            _prompt(problem, model.small),
            shape("Criteria", criteria=exactly(ASKED, entry)),
            Unmetered(),
            check=enough,
            on_partial=from_reply,
        )
    return _distinct(reply)


def _prompt(problem: str, small_model: bool) -> Prompt:
    if not small_model:
        return Prompt(SYSTEM, f"Problem: {problem}\n{_TASK}{_RULES}", max_tokens=600)
    examples = tuple(
        (
            f"Problem: {example}\n{_TASK}",
            json.dumps({"criteria": [{"name": name, "meaning": text} for name, text in criteria.items()]}),
        )
        for example, criteria in _EXAMPLES.items()
    )
    return Prompt(SYSTEM, f"Problem: {problem}\n{_TASK}", examples, max_tokens=300)


def _distinct(reply: Any) -> list[Criterion]:
    criteria: dict[str, Criterion] = {}
    for entry in reply.criteria:
        if len(entry.name) <= MAX_NAME_LENGTH:
            criterion = Criterion.parse({"name": entry.name, "meaning": entry.meaning.removesuffix(".")})
            criteria.setdefault(entry.name.casefold(), criterion)
    return list(criteria.values())
