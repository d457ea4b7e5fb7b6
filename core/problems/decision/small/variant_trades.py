"""Finds the criteria that a variant's advantage and drawback are about.

A small model cannot say which way a choice moves a score, but it can say what a sentence is about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

from ....models.calls import Prompt
from ....tree.brief import Criterion
from ....tree.tree import Branch, Tree
from ...kind import Worker
from ..prompt_text import name_and_meaning
from ..trade_offs import Directions, trade_offs

SORTING = "Say which goal the remark is about. Answer with one letter."
CONFIRMING = "Say whether the remark is directly about the goal. Answer yes or no."
NO_CRITERION = "None of these"
MOST_LISTED = len(ascii_uppercase) - 1  # the next letter is for none of them
SURE = 0.5  # the least probability for a criterion, and for its confirmation
CALLS_FOR_A_TRADE = 3  # at most: one for each sentence, and one to confirm the gain


@dataclass(frozen=True)
class Trade:
    """The scores that a variant changes, or why it changes none."""

    directions: Directions = field(default_factory=dict)
    fault: str = ""


async def find_trade(worker: Worker, parent: Branch, advantage: str, drawback: str) -> Trade:
    gain = await _criterion_of(worker, advantage)
    if not gain or not await _is_confirmed(worker, advantage, gain):
        return Trade(fault="Its advantage was not found to bear on any criterion.")
    loss = await _criterion_of(worker, drawback)
    if not loss:
        return Trade(fault="Its drawback was not found to bear on any criterion.")
    if loss == gain:
        return Trade(fault=f"Its advantage and its drawback are both on {gain.name}.")
    found = {gain.name: "better", loss.name: "worse"}
    # Where only one score is free to move, a trade is that change alone.
    for directions in trade_offs(worker.tree, parent).values():
        if directions.items() <= found.items():
            return Trade(directions)
    return Trade(fault=f"It would trade {loss.name} for {gain.name}, and one of those scores cannot move.")


async def _criterion_of(worker: Worker, remark: str) -> Criterion | None:
    criteria = _listed(worker.tree)
    question = f'{_goals(worker.tree.brief.problem, criteria)}"{remark}"'
    letters = list(ascii_uppercase[: len(criteria) + 1])
    chances = await worker.probabilities(Prompt(SORTING, question, _SORTED, max_tokens=1), letters)
    return next((one for letter, one in zip(letters, criteria, strict=False) if chances[letter] > SURE), None)


def _listed(tree: Tree) -> list[Criterion]:
    """Even those that cannot move, so that a remark on one of them is not put down to another."""
    heaviest = sorted(tree.criteria, key=lambda criterion: -tree.settings.weights.get(criterion.name, 0))
    return [criterion for criterion in tree.criteria if criterion in heaviest[:MOST_LISTED]]


async def _is_confirmed(worker: Worker, advantage: str, criterion: Criterion) -> bool:
    """Picking from a list, the model stretches a point. A drawback gets no such check, since the model
    answers no to any bad news."""
    asked = Prompt(CONFIRMING, _is_it_about(advantage, criterion), _CONFIRMED, max_tokens=1)
    return (await worker.probabilities(asked, ("yes", "no")))["yes"] >= SURE


def _goals(problem: str, criteria: Sequence[Criterion]) -> str:
    goals = [*(f"{one.name}: {one.meaning}" if one.meaning else one.name for one in criteria), NO_CRITERION]
    lines = (f"{letter}. {goal}\n" for letter, goal in zip(ascii_uppercase, goals, strict=False))
    return f"{problem}\n{''.join(lines)}"


def _is_it_about(remark: str, criterion: Criterion) -> str:
    return f'"{remark}" Is that about {name_and_meaning(criterion)}?'


_REPAIRS = Criterion(name="Repairs", meaning="Faults are rare")
_OUTLAY = Criterion(name="Outlay", meaning="It is cheap to buy")
_MEALS = Criterion(name="Meals", meaning="It feeds everyone in one sitting")
_WORK = Criterion(name="Work", meaning="The cooks have little to do")
_OVEN = _goals("Choose an oven for a school kitchen.", (_REPAIRS, _OUTLAY, _MEALS, _WORK))
_SORTED = (
    (f'{_OVEN}"It cooks more trays at once."', "C"),
    ('"It looks more modern."', "E"),
    ('"It has a higher price."', "B"),
    ('"It is more complex to use and clean."', "D"),
    ('"It needs a phone line."', "E"),
    ('"It breaks down more often."', "A"),
)
_CONFIRMED = (
    (_is_it_about("It cooks more trays at once.", _MEALS), "yes"),
    (_is_it_about("It looks more modern.", _MEALS), "no"),
    (_is_it_about("It comes from a local firm.", _REPAIRS), "no"),
    (_is_it_about("It has a higher price.", _OUTLAY), "yes"),
)
