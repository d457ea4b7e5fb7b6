"""The challenge may take back the model's own suggestions. It never can the person's options.

Among several guesses the highest is usually too high, and an option that nobody researched has had no
drawback found. So a suggestion must show a real advantage before it stands above what the person listed."""

from typing import Any

from ....tree.events import Rejected
from ....tree.grounds import branches_to_argue_from, passes
from ....tree.pruning import TOLERANCE
from ....tree.ranking import Ranking, rank
from ....tree.tree import Branch, Tree
from ...kind import ROOT
from ...reply_schemas import at_most, one_of, shape, usually_null, words
from .figures import flag_figures

_TASK = """
"withdraw": These are a colleague's ideas, and each now stands in place of or ahead of something more \
established: {names}. The people deciding will ask "why this, and not the one that we know?" Withdraw each \
for which an experienced adviser would have no good answer, because it:
- is level, or ahead only on small differences between guessed scores, or on a gain that they would \
never notice;
- is ahead only because no criterion counts what it costs to build, run, buy or get approved;
- plainly falls short of a need that the problem states, which one of their own options meets;
- is really the same choice with a detail added, which belongs among the steps; or
- is contrived, or does not do the job that the problem states.
Keep any with a real advantage for these people, on facts that you are sure of: finding one is the point of \
suggesting them. What you withdraw stays on show with your reason, and they can bring it back.
"""


def withdrawable(ranking: Ranking) -> dict[str, Branch]:
    """The suggestions that may be withdrawn, by title. There are none once the person has changed
    anything."""
    tree = ranking.tree
    if any(not act.by.is_assistant for act in tree.acts):
        return {}
    passing = [one for one in branches_to_argue_from(ranking) if one.is_best and passes(one)]
    own = [ranking.standings[one.option.id].total or 0 for one in passing if one.option.is_listed]
    found = []
    for one in passing:
        is_ahead = bool(own) and (one.total or 0) >= max(own) - TOLERANCE
        if is_ahead and not one.option.is_listed and one.option.origin == ROOT:
            found.append(one.option)
        if one.branch.variant_of and passes(ranking.standings[one.option.id]):
            found.append(one.branch)
    return {branch.title: branch for branch in found}


def withdrawing_task(candidates: dict[str, Branch]) -> str:
    return _TASK.format(names="; ".join(candidates)) if candidates else ""


def withdrawing_fields(candidates: dict[str, Branch]) -> dict[str, Any]:
    if not candidates:
        return {}
    one = shape("Withdrawal", why=words(25, "the reason, which names it"), name=one_of(candidates))
    return {"withdraw": usually_null(at_most(len(candidates), one), "ideas that do not earn their place")}


def withdrawals_in(reply: Any, tree: Tree) -> list[Rejected]:
    """`tree` is as it stands now: the person may have acted while the model was answering."""
    candidates = withdrawable(rank(tree))
    return [
        Rejected(
            branch=candidates[one.name].id,
            why=f"Withdrawn by the challenge: {flag_figures(tree, one.why)} Pin it to bring it back.",
            withdrawn=True,
        )
        for one in getattr(reply, "withdraw", None) or ()
        if one.name in candidates
    ]
