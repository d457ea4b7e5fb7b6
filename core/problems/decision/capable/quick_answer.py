"""One plain answer to the whole problem, given without the scores, for the closing argument to better.

An argument that is written from scores alone tends to miss what an expert would say first."""

from contextlib import suppress

from ....models.profiles import Profile
from ....tree.brief import Brief
from ....tree.errors import BranchwiseError
from ....tree.ranking import Ranking
from ...kind import Worker
from ...reply_schemas import shape, words
from .overview import weights_in_full
from .prompts import prompt

_TASK = "Help them decide. What should they choose, and why? What is the catch, and what must they get right?"


def wants_quick_answer(brief: Brief, profile: Profile) -> bool:
    """In one conversation the model has seen the scores, so its answer would not be a second view."""
    return not (brief.thrifty or profile.one_conversation)


async def quick_answer(ranking: Ranking, profile: Profile, worker: Worker) -> str:
    """Asked once for a search, and once for each later change. The argument can do without it."""
    tree = ranking.tree
    if earlier := [one for one in tree.challenges if one.request == tree.prompting_act]:
        return earlier[-1].quick_answer
    if wants_quick_answer(tree.brief, profile):
        asked = prompt(tree, f"Their weights:\n{weights_in_full(ranking)}\n{_TASK}", 2000)
        with suppress(BranchwiseError):
            return str((await worker.ask(asked, shape("Advice", advice=words(300)))).advice)
    return ""
