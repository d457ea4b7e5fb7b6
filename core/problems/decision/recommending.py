"""Says why the leader is worth choosing. The model sees only the leader, so it cannot argue for another."""

from functools import partial

from ...tree.events import Recommended
from ...tree.ranking import Ranking
from ...tree.tree import Branch
from ..kind import Job, Stage, Worker
from ..shapes import sentence, shape, words
from .context import EXAMPLE_OPTION, checked, example, fitted, prompt, summary

GOOD_ENOUGH = 0.625  # of the way up the scale: from here, a score is explained as doing well

_CHOSEN = "We are choosing this option: {}\n{}\n"
_WHY = (
    'Reply as JSON: "why" (two sentences on why it suits the problem and what it gives up), '
    '"assumption" (one sentence on what must be true for it to work).'
)
_ASSUME = "Say in one short sentence what must be true for it to work."
_ASSUMED = example(
    _CHOSEN.format(EXAMPLE_OPTION, "Its weakest point is Upkeep. It needs mending after storms.") + _ASSUME,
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
    tree, standing = ranking.tree, _standing(ranking, leader)
    chosen = _CHOSEN.format(summary(leader), standing)
    if small_model:  # in its own words, it garbles the reasons and turns a doubt into a drawback
        asked = fitted(prompt(tree, chosen + _ASSUME, 100), small_model, [_ASSUMED])
        reply = await worker.ask(asked, shape("Recommendation", assumption=sentence(16, small_model)))
        why = standing
    else:
        schema = shape("Recommendation", why=words(35), assumption=words(16))
        reply = await worker.ask(prompt(tree, chosen + _WHY, 220), schema)
        why = checked(tree, reply.why)
    assumption = checked(tree, reply.assumption)
    worker.emit(Recommended(leader=leader.id, basis=leader.revision, why=why, assumption=assumption))


def _standing(ranking: Ranking, leader: Branch) -> str:
    """Its strongest score and, if that is a weakness, its weakest, each with its reason."""
    weighted = [name for name in leader.scores if ranking.settings.weights[name]]
    ordered = sorted(weighted, key=lambda name: -leader.scores[name].value)
    (low, high), best, worst = ranking.tree.brief.scale, leader.scores[ordered[0]], leader.scores[ordered[-1]]
    standing = f"Its strongest point is {ordered[0]}. {best.reason}".strip()
    # Told of a weakest criterion, a model calls it a failing, however well it scored.
    if worst.value < min(best.value, low + GOOD_ENOUGH * (high - low)):
        standing += f" Its weakest is {ordered[-1]}. {worst.reason}".rstrip()
    return standing
