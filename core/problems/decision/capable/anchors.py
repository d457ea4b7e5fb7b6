"""Asks what a low, a middling and a high score look like, before any option is scored."""

from functools import lru_cache, partial

from ....models.calls import CallFailed
from ....models.profiles import CAPABLE
from ....tree.brief import Criterion
from ....tree.events import Anchored
from ....tree.fields import MAX_TEXT_LENGTH
from ....tree.tree import Tree
from ....tree.words import shortened
from ...evidence import passages_about
from ...kind import ROOT, Job, Stage, Worker
from ...reply_schemas import shape, words
from ..new_branches import still_being_named
from .prompts import criterion_definition, excerpts, prompt

_LEVELS = shape(
    "Levels",
    low=words(20, "what earns the lowest score"),
    middle=words(20, "what earns the middle score"),
    high=words(20, "what earns the highest score"),
)
_TASK = """\
Write the scale for each criterion below. Colleagues will score every option against it, including options \
that nobody has thought of yet, so two of them should reach the same score from the same facts.

{criteria}
For each, say what an option is like that scores {low} (it fails these people badly), {middle} (acceptable, \
with real drawbacks) and {high} (all that they could reasonably want).
- Fit it to this problem: use the needs, sizes, skills, budgets and deadlines that they state. Where they \
give no figure, describe the level in words and invent no threshold.
- Describe what can be observed. "Poor", "average" and "excellent" tell a judge nothing.
- Be absolute: name no option, do not compare with "the others", and favour no kind of solution.
- Keep to what that criterion means, adding no requirement, so that nothing counts twice.
- Spread the levels over what realistic options do. The best real option should be able to reach the top.
- Fully meeting the need that they state earns the top score. More than they need earns nothing extra.
- If they have typed scores on the criterion, your scale must agree with those."""


def can_be_anchored(criterion: Criterion) -> bool:
    return criterion.holds == "score" and not criterion.anchors


@lru_cache(maxsize=8)
def awaiting_anchors(tree: Tree) -> tuple[Criterion, ...]:
    """The criteria that need anchors now. Anchors written after a first score might contradict it."""
    live = [branch for branch in tree.branches.values() if branch.is_live]

    def is_due(criterion: Criterion) -> bool:
        if not can_be_anchored(criterion) or (criterion.name, _basis(tree, criterion)) in tree.anchored:
            return False
        scores = [branch.scores.get(criterion.name) for branch in live]
        is_begun = any(score and not score.is_exact for score in scores)
        return not is_begun and (not all(scores) or ROOT in still_being_named(tree))

    return tuple(filter(is_due, tree.criteria)) if tree.brief.criteria else ()


def anchoring_job(tree: Tree, judge: str) -> Job | None:
    if not (criteria := awaiting_anchors(tree)):
        return None
    key = "anchors " + " ".join(f"{criterion.name}@{_basis(tree, criterion)}" for criterion in criteria)
    work = partial(_write_anchors, tree, criteria)
    return Job(key, Stage.PROPOSE, "Writing what the scores mean", None, work, judge=judge)


def _basis(tree: Tree, criterion: Criterion) -> int:
    return tree.criterion_revisions.get(criterion.name, 0)


async def _write_anchors(tree: Tree, criteria: tuple[Criterion, ...], worker: Worker) -> None:
    low, high = tree.brief.scale
    scores = {"low": f"{low:g}", "middle": f"{(low + high) / 2:g}", "high": f"{high:g}"}
    fields = {f"criterion_{number}": criterion for number, criterion in enumerate(criteria, 1)}
    listed = "".join(f"{field}) {criterion_definition(criterion)}\n" for field, criterion in fields.items())
    task = excerpts(tree, passages_about(tree, f"{tree.brief.problem} {listed}", CAPABLE))
    task += _TASK.format(criteria=listed, **scores)
    try:
        schema = shape("Anchors", **dict.fromkeys(fields, _LEVELS))
        reply = dict(await worker.ask(prompt(tree, task, 500 + 300 * len(fields)), schema))
    except CallFailed:
        reply = {}  # recorded as having none, so that judging goes on
    worker.emit(
        *(
            Anchored(
                criterion=criterion.name,
                basis=_basis(tree, criterion),
                anchors={
                    scores[level]: shortened(text, MAX_TEXT_LENGTH) for level, text in reply.get(field, ())
                },
            )
            for field, criterion in fields.items()
        )
    )
