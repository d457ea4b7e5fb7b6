"""What the person can ask of a search. Each act is an event, and starts a run if it needs the model."""

from collections.abc import Sequence

from ..problems.registry import kind_of
from ..store.exploration import Exploration
from ..tree.events import Event, Requested, Retried
from ..tree.ranking import Ranking, rank
from ..tree.tree import Branch
from . import runs


def undeveloped(ranking: Ranking) -> list[Branch]:
    """Survivors that no run is about to develop, such as those that a slider brought back."""
    tree, kind = ranking.tree, kind_of(ranking.tree.brief)
    taken = {
        id for request in tree.requests.values() if request.action == "develop" for id in request.branches
    }
    if not tree.last_run or tree.last_run.outcome != "finished":
        taken |= {branch.id for branch in rank(tree, tree.starting_settings).survivors}
    return [
        branch
        for branch in ranking.survivors
        if branch.depth < tree.brief.depth
        and kind.can_develop(tree, branch)
        and not tree.children(branch.id)
        and branch.id not in taken
        and branch.id not in tree.expanded
    ]


def develop(exploration: Exploration, branches: Sequence[str]) -> None:
    count = exploration.tree.brief.children
    _ask(exploration, *(Requested(action="develop", branches=(branch,), count=count) for branch in branches))


def retry(exploration: Exploration, branch: str | None) -> None:
    _ask(exploration, Retried(branch=branch))


def rewrite_recommendation(exploration: Exploration) -> None:
    runs.start(exploration, afresh=False)


def _ask(exploration: Exploration, *events: Event) -> None:
    exploration.append(*events)
    runs.start(exploration, afresh=False)
