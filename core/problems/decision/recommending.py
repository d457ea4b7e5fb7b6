"""Says why the leader is worth choosing. The model sees only the leader, so it cannot argue for another."""

from functools import partial

from ...tree.events import Recommended
from ...tree.outcome import high_and_low
from ...tree.ranking import Ranking
from ...tree.tree import Branch
from ..kind import Job, Stage, Worker
from ..shapes import sentence, shape, words
from .context import ASSUME, EXAMPLE_OPTION, checked, example, fitted, prompt, summary

_CHOSEN = "We are choosing this option: {}\n{}\n"
_WHY = (
    'Reply as JSON: "why" (two sentences on why it suits the problem and what it gives up), '
    '"assumption" (one sentence on what must be true for it to work).'
)
_ASSUMED = example(
    _CHOSEN.format(EXAMPLE_OPTION, "It scores lowest on Upkeep: it needs mending after storms.") + ASSUME,
    assumption="Someone can reach the roof to mend the net.",
)


def recommending_job(ranking: Ranking, small_model: bool) -> Job | None:
    if not ranking.leader:
        return None
    leader, written = ranking.leader.branch, ranking.tree.recommendation
    if written and (written.leader, written.basis) == (leader.id, leader.revision):
        return None
    work = partial(_recommend, ranking, leader, small_model)
    return Job(f"recommend {leader.id}", Stage.CONCLUDE, "Writing the recommendation", None, work)


async def _recommend(ranking: Ranking, leader: Branch, small_model: bool, worker: Worker) -> None:
    tree, chosen = ranking.tree, _CHOSEN.format(summary(leader), high_and_low(ranking, leader))
    if small_model:  # it would garble the reasons, so they are shown as they stand
        asked = fitted(prompt(tree, chosen + ASSUME, 100), small_model, [_ASSUMED])
        reply = await worker.ask(asked, shape("Recommendation", assumption=sentence(16, small_model)))
        why = ""
    else:
        schema = shape("Recommendation", why=words(35), assumption=words(16))
        reply = await worker.ask(prompt(tree, chosen + _WHY, 220), schema)
        why = checked(tree, reply.why)
    assumption = checked(tree, reply.assumption)
    worker.emit(Recommended(leader=leader.id, basis=leader.revision, why=why, assumption=assumption))
