"""Asks for the reason behind a score. The model is told the verdict, so that the two agree."""

import re
from dataclasses import replace

from ...tree.brief import Criterion
from ...tree.events import Explained
from ...tree.outcome import DOES_WELL_FROM
from ..guesses import numbers_in
from ..kind import Worker
from ..shapes import shape
from .cells import Cell
from .context import EXAMPLE_NAME, EXAMPLE_OPTION, example, fitted, meaning, prompt, summary
from .naming import CHOOSING

VERDICTS = ("does very badly", "does badly", "does only moderately well", "does well", "does very well")
# A verdict, and the words that a small model's reason must begin with.
UNSURE, HOPEFUL = ("may or may not do well", "it depends on "), ("may do well", "it may ")
# A small model leans to "true", so between these shares of the scale it does not know, or only half knows.
# Asked flatly why, it would invent a fact.
UNSURE_FROM, SURE_FROM = 0.375, 0.75


async def explain(cell: Cell, worker: Worker) -> None:
    explained = _inherited(cell) or await _explained(cell, worker, *_verdict(cell))
    if _is_guess(cell) and _borrows_a_figure(cell, explained.reason):
        explained = await _explained(cell, worker, *UNSURE)
    worker.emit(explained)


def _is_guess(cell: Cell) -> bool:
    """A small model's opinion of an option, with no evidence behind it."""
    return cell.small_model and not (cell.passages or cell.is_thought or cell.criterion.is_measured)


def _verdict(cell: Cell) -> tuple[str, str]:
    low, high = cell.tree.brief.scale
    share = (cell.branch.scores[cell.criterion.name].value - low) / (high - low)
    if _is_guess(cell) and UNSURE_FROM <= share < SURE_FROM:
        return UNSURE if share < DOES_WELL_FROM else HOPEFUL
    return VERDICTS[round(share * (len(VERDICTS) - 1))], "it "


def _inherited(cell: Cell) -> Explained | None:
    """A small model reads only a plan's summary here, so an approach's reason for the same verdict serves."""
    if not cell.branch.parent or not _is_guess(cell):
        return None
    above = replace(cell, branch=cell.tree.branches[cell.branch.parent])
    score = above.branch.scores.get(cell.criterion.name)
    if not score or score.is_exact or not score.reason or not _is_guess(above):
        return None
    is_same_option = (above.name, above.branch.description) == (cell.name, cell.branch.description)
    if not is_same_option or _verdict(above) != _verdict(cell):
        return None
    return Explained(**cell.address, reason=score.reason, doubt=score.doubt)


def _borrows_a_figure(cell: Cell, reason: str) -> bool:
    """It gives none of this option's figures, but one that belongs to another."""
    tree = cell.tree
    ancestors = [tree.branches[id] for step in tree.path(cell.branch) for id in step.parents]
    about_it = [f"{summary(branch)} {branch.data.get(CHOOSING, '')}" for branch in (cell.branch, *ancestors)]
    own = numbers_in(" ".join([cell.criterion.meaning, *about_it]))
    others = numbers_in(" ".join(summary(approach) for approach in tree.children(None)))
    given = numbers_in(reason)
    return bool(given & others) and not given & own


async def _explained(cell: Cell, worker: Worker, verdict: str, opening: str) -> Explained:
    quantity = cell.branch.scores[cell.criterion.name].quantity
    # Unless the reason opens with the branch's name and "it", a small model drifts to another option.
    claim = f"{cell.name} {verdict} on {cell.criterion.name}"
    lead = " ".join(re.findall(r"\w+", f"{claim} because")) + " "
    if quantity is not None:
        claim = f"Its {cell.criterion.name} is about {cell.criterion.amount(quantity)}"
    task = _asking_why(cell.subject(short=cell.small_model), cell.criterion, claim)
    asked = fitted(prompt(cell.tree, task, 260), cell.small_model, _EXPLAINED)
    reply = await worker.ask(asked, shape("Reason", **cell.reason_fields(lead + opening)))
    if _is_guess(cell) and opening != UNSURE[1]:
        reply = reply.model_copy(update={"reason": lead + _first_fact(reply.reason.removeprefix(lead))})
    return cell.explained(reply, quantity, lead)


def _first_fact(reason: str) -> str:
    """A small model that knows one fact pads it with a second, which it makes up."""
    return reason if " between " in reason else re.sub(r",? and an? .*", ".", reason)


def _asking_why(subject: str, criterion: Criterion, claim: str) -> str:
    ask = f"Give the one main reason, on {criterion.name} alone. Then ask one question that would test it."
    return f"{subject}Criterion: {meaning(criterion)}\n{claim}. {ask}"


# Without these, a small model repeats the option or the criterion, even to explain a low score.
_EXPLAINED = [
    example(
        _asking_why(f"Option: {EXAMPLE_OPTION}\n", criterion, claim),
        reason=f"{claim} because {reason}",
        doubt=doubt,
    )
    for criterion, verdict, reason, doubt in (
        (
            Criterion(name="Clear gutters", meaning="Rain drains away"),
            "does very well",
            "it leaves birds nowhere to nest.",
            "Do leaves get through the mesh?",
        ),
        (
            Criterion(name="Looks", meaning="It is hard to notice"),
            UNSURE[0],
            "it depends on how much of the roof shows from the street.",
            "Is the roof overlooked by other buildings?",
        ),
        (
            Criterion(name="Upkeep", meaning="It needs little work"),
            "does badly",
            "it needs mending after storms.",
            "What upkeep does a net need each winter?",
        ),
    )
    for claim in [f"{EXAMPLE_NAME} {verdict} on {criterion.name}"]
]
