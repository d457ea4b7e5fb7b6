"""Says why the leader is worth choosing. The model sees only the leader, so it cannot argue for another."""

from functools import partial

from ...tree.events import Recommended
from ...tree.ranking import Ranking
from ...tree.tree import Branch
from ..kind import Job, Stage, Worker
from ..shapes import sentence, shape, words
from .context import EXAMPLE_OPTION, checked, example, fitted, prompt, summary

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
    strength = f"It is strongest on {ordered[0]}. {best.reason}".strip()
    weakness = f" It is weakest on {ordered[-1]}. {worst.reason}".rstrip() if has_weakness else ""
    task = _task(summary(leader), strength + weakness, small_model)
    reply = await worker.ask(
        fitted(prompt(tree, task, 220), small_model, [_RECOMMENDED]),
        shape(
            "Recommendation",
            why=sentence(16, small_model) if small_model else words(35),
            assumption=sentence(16, small_model),
        ),
    )
    why, assumption = checked(tree, reply.why), checked(tree, reply.assumption)
    # In its own words, a small model turns a doubt into a drawback.
    why += weakness if small_model else ""
    worker.emit(Recommended(leader=leader.id, basis=leader.revision, why=why, assumption=assumption))


def _task(option: str, standing: str, small_model: bool) -> str:
    why = (
        "one sentence on why it suits the problem"
        if small_model
        else "two sentences on why it suits the problem and what it gives up"
    )
    return (
        f"We are choosing this option: {option}\n{standing}\n"
        f'Reply as JSON: "why" ({why}), "assumption" (one sentence on what must be true for it to work).'
    )


_RECOMMENDED = example(
    _task(
        EXAMPLE_OPTION,
        "It is strongest on Clear gutters. Birds cannot land. It is weakest on Upkeep. Storms tear nylon.",
        small_model=True,
    ),
    why="A net stops the birds from landing at all, so the gutters stay clear.",
    assumption="Someone can reach the roof to mend the net after storms.",
)
