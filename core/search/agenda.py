"""Every job that is due, worked out from the tree alone. That is why any run can be resumed."""

from collections.abc import Iterator
from functools import lru_cache, partial

from ..problems.kind import Expansion, Job, Kind, Stage, Worker
from ..tree.events import Expanded, Requested
from ..tree.ranking import rank
from ..tree.tree import Tree
from .beam import beam
from .depth_first import depth_first
from .frontier import Frontier
from .settling import settling_job

POLICIES = {"beam": beam, "depth-first": depth_first}
HYBRID = "hybrid"


@lru_cache(maxsize=32)
def due_jobs(kind: Kind, tree: Tree) -> tuple[Job, ...]:
    """Most urgent first. Jobs in flight are among them; failed ones are not, until they are retried."""
    jobs = [
        job
        for branch in tree.branches.values()
        if not branch.rejected and branch.mark != "pruned"
        for job in kind.jobs_for(tree, branch)
        if job.key not in tree.failures
    ]
    waiting = frozenset(job.branch.id for job in jobs if job.branch and job.stage < Stage.EXPLAIN)
    if not waiting and (settling := settling_job(kind, tree)):
        return (settling,)  # alone, since reasons and plans would be written for scores about to move
    frontier = Frontier(kind, tree, waiting)
    expansions = list(_requested(frontier))
    if not kind.is_over(tree):
        expansions += POLICIES[tree.brief.search](frontier)
    if not waiting and not expansions:
        expansions = list(_hybrid(frontier))
    jobs += [_proposal_job(kind, expansion) for expansion in expansions]
    if not waiting and not expansions:
        conclusion = kind.conclusion(rank(tree))
        jobs += [conclusion] if conclusion and conclusion.key not in tree.failures else []
    return tuple(sorted(jobs, key=_urgency))


def _urgency(job: Job) -> tuple[int, int]:
    """All of a depth's scores come before anything deeper; reasons wait for every score."""
    if job.stage >= Stage.EXPLAIN:
        return 1_000_000, job.stage
    depth = job.branch.depth if job.branch else 0
    return depth + (job.stage == Stage.PROPOSE), job.stage


def _requested(frontier: Frontier) -> Iterator[Expansion]:
    for number, request in frontier.tree.requests.items():
        expansion = _expansion_of(frontier.tree, number, request)
        if expansion and (rest := frontier.outstanding(expansion)):
            yield rest


def _expansion_of(tree: Tree, number: int, request: Requested) -> Expansion | None:
    branches = tuple(tree.branches[id] for id in request.branches)
    wanted = partial(Expansion, f"request {number}", request=number, instruction=request.instruction)
    same_parents = tuple(tree.branches[id] for branch in branches[:1] for id in branch.parents)
    match request.action:
        case "develop" | "combine":
            return wanted(branches, request.count)
        case "alternatives":
            return wanted(same_parents, request.count)
        case "revise":
            return wanted(same_parents, 1, revises=branches[0])
    return None


def _hybrid(frontier: Frontier) -> Iterator[Expansion]:
    if frontier.tree.brief.combine and frontier.outstanding(Expansion(HYBRID, (), 1)):
        top_two = tuple(f.branch for f in rank(frontier.tree).finalists if f.branch.id in frontier.sure)[:2]
        if len(top_two) == 2 and (rest := frontier.outstanding(Expansion(HYBRID, top_two, 1))):
            yield rest


def _proposal_job(kind: Kind, expansion: Expansion) -> Job:
    async def work(worker: Worker) -> None:
        await kind.propose(expansion, worker)
        worker.emit(Expanded(origin=expansion.key))

    about = expansion.revises or (expansion.parents[0] if expansion.parents else None)
    names = " and ".join(parent.name for parent in expansion.parents)
    if expansion.revises:
        label = f"Revising {expansion.revises.name}"
    elif len(expansion.parents) > 1:
        label = f"Combining {names}"
    else:
        label = f"Developing {names}" if names else "Proposing approaches"
    return Job(expansion.key, Stage.PROPOSE, label, about, work)
