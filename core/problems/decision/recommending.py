"""Says why the leader is worth choosing. The model sees only the leader, so it cannot argue for another."""

from functools import partial

from ...tree.events import Recommended
from ...tree.ranking import Ranking
from ...tree.tree import Branch
from ..kind import Job, Stage, Worker
from ..shapes import sentence, shape, words
from .context import EXAMPLE_OPTION, Example, checked, prompt, summary

GOOD_ENOUGH = 0.7  # of the way up the scale


def recommending_job(ranking: Ranking, small_model: bool) -> Job | None:
    if not ranking.leader:
        return None
    leader, written = ranking.leader.branch, ranking.tree.recommendation
    if written and (written.leader, written.basis) == (leader.id, leader.revision):
        return None
    work = partial(_recommend, ranking, leader, small_model)
    return Job(f"recommend {leader.id}", Stage.CONCLUDE, "Writing the recommendation", None, work)


async def _recommend(ranking: Ranking, leader: Branch, small_model: bool, worker: Worker) -> None:
    tree = ranking.tree
    weighted = [name for name in leader.scores if ranking.settings.weights[name]]
    ordered = sorted(weighted, key=lambda name: -leader.scores[name].value)
    (low, high), best, worst = tree.brief.scale, leader.scores[ordered[0]], leader.scores[ordered[-1]]
    # Told of a weakest criterion, a model calls it a failing, however well it scored.
    has_weakness = worst.value < min(best.value, low + GOOD_ENOUGH * (high - low))
    strengths = f"It is strongest on {ordered[0]}."
    if has_weakness:
        strengths += f" It is weakest on {ordered[-1]}. {worst.reason}"
    why = words(35) if has_weakness or not small_model else sentence(16, small_model)
    examples = _RECOMMENDED if small_model else ()
    reply = await worker.ask(
        prompt(tree, _task(summary(leader), strengths), 220, examples=examples),
        shape("Recommendation", why=why, assumption=sentence(16, small_model)),
    )
    why, assumption = checked(tree, reply.why), checked(tree, reply.assumption)
    worker.emit(Recommended(leader=leader.id, basis=leader.revision, why=why, assumption=assumption))


def _task(option: str, strengths: str) -> str:
    return (
        f"We are choosing this option: {option}\n{strengths}\n"
        'Reply as JSON: "why" (two sentences on why it suits the problem and what it gives up), '
        '"assumption" (one sentence on what must be true for it to work).'
    )


_RECOMMENDED: list[Example] = [
    (
        _task(
            EXAMPLE_OPTION,
            "It is strongest on Clear gutters. It is weakest on Upkeep. Storms tear nylon.",
        ),
        {
            "why": "A net stops the birds from landing at all, so the gutters stay clear. "
            "The drawback is upkeep, because storms tear it.",
            "assumption": "The roof has fixing points strong enough to hold a net.",
        },
    )
]
