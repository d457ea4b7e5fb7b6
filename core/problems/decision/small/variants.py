"""Has a small model fork an option. One call gives each variant's choice, its advantage and its drawback.

It first names the usual way to have the option, or it offers that as a variant. It is not shown the criteria,
or it claims a gain on one whatever the choice."""

from collections.abc import Mapping
from typing import Any

from ....tree.events import Rejected
from ....tree.tree import Branch
from ....tree.words import counted, folded
from ...evidence import quoted
from ...reply_schemas import exactly, phrase, sentence, shape
from ..new_branches import NewBranches, siblings
from ..prompt_text import branch_with_ancestors, problem_then_task, typed_facts
from .prompts import Example, as_forced_opening, prompt
from .variant_trades import Trade, find_trade

# In a variant's data: the words that follow its parent's name, and by direction, why its score goes that way.
CHOICE, REASONS = "choice", "reasons"


async def name_variants(batch: NewBranches) -> None:
    tree, count, (parent,) = batch.tree, batch.expansion.count, batch.expansion.parents
    # Unless the name opens with its parent's, the model drifts to another option.
    lead = as_forced_opening(parent.title)
    name, effect = phrase(6, lead), sentence(8, "It ")
    version = shape("Variant", name=name, advantage=effect, drawback=effect)
    subject = f"{branch_with_ancestors(tree, parent)}\n{typed_facts(tree, parent)}"
    task = quoted(batch.passages) + _task(subject, parent.title, count) + batch.conditions
    asked = prompt(tree, task, 80 + 130 * count, _EXAMPLES, **batch.sampling)
    reply = await batch.worker.ask(asked, shape("Variants", usual=name, others=exactly(count, version)))
    # All are checked before any is added, so that a failed call leaves no half of a fork.
    trades = [
        Trade(fault=f"It is only the usual way to have {parent.title}.")
        if folded(other.name) == folded(reply.usual)
        else await find_trade(batch.worker, parent, other.advantage, other.drawback)
        for other in reply.others
    ]
    for other, trade in zip(reply.others, trades, strict=True):
        _add(batch, other.name.removeprefix(lead), other, trade)


def proposers_reason(variant: Branch, direction: str) -> str:
    """Empty for a variant that another writer proposed."""
    reasons = variant.data.get(REASONS)
    return str(reasons.get(direction, "")) if isinstance(reasons, Mapping) else ""


def _add(batch: NewBranches, choice: str, version: Any, trade: Trade) -> None:
    """One with no trade-off keeps its parent's scores, and is withdrawn unless the person described it."""
    expansion, added_before = batch.expansion, len(batch.added)
    batch.add_variant(
        f"{expansion.parents[0].title} {choice}",
        trade.directions,
        {CHOICE: choice, REASONS: {"better": version.advantage, "worse": version.drawback}},
        description=f"{version.advantage} {version.drawback}",
    )
    if trade.fault and len(batch.added) > added_before and not expansion.instruction:
        for branch in siblings(batch.tree, expansion):
            if branch.name == batch.added[-1]:
                batch.worker.emit(Rejected(branch=branch.id, why=trade.fault, withdrawn=True))


def _task(subject: str, name: str, count: int) -> str:
    return (
        f"Option: {subject}Say the usual way to have {name}. Then give {counted(count, 'other version')} "
        "that an expert would weigh against it, each with its main advantage and drawback "
        "beside the usual way."
    )


def _example(problem: str, name: str, what: str, usual: str, *versions: tuple[str, str, str]) -> Example:
    others = [dict(zip(("name", "advantage", "drawback"), version, strict=True)) for version in versions]
    task = _task(f"{name}: {what}\n", name, len(versions))
    return problem_then_task(problem, task), {"usual": usual, "others": others}


_EXAMPLES = [
    _example(
        "Pigeons nest on a church roof and block the gutters.",
        "Roof netting",
        "Cover the roof with a nylon net.",
        "Roof netting over the whole roof",
        (
            "Roof netting over the north side only",
            "It costs less to buy.",
            "It lets birds block the south gutters.",
        ),
        ("Roof netting made of steel mesh", "It needs less mending.", "It is easier to see from the street."),
    ),
    _example(
        "Choose an oven for a school kitchen.",
        "Steam oven",
        "Cook with steam.",
        "Steam oven bought new",
        ("Steam oven with a second chamber", "It cooks more meals at once.", "It uses more power."),
        ("Steam oven bought second-hand", "It costs less to buy.", "It breaks down more often."),
    ),
]
