"""One plain answer to the whole problem, given without the scores, as a check on them.

Work that is done one criterion at a time tends to miss what an expert would say first."""

from contextlib import suppress
from dataclasses import dataclass

from ....models.profiles import Profile
from ....tree.brief import Brief
from ....tree.errors import BranchwiseError
from ....tree.grounds import branches_to_argue_from, passes
from ....tree.ranking import Ranking
from ...kind import Worker
from ...reply_schemas import one_of, shape, words
from .overview import weights_in_full
from .prompts import prompt

_TASK = """\
Their weights:
{weights}
On the table: {names}.

Help them decide. What should they choose, and why? What is the catch, and what must they get right?"""


@dataclass(frozen=True)
class QuickAnswer:
    text: str = ""
    prefers: str = ""  # the name of its choice, if that is not the leader


def wants_second_view(brief: Brief, profile: Profile) -> bool:
    """Whether to ask for the quick answer and the argument's review. In one conversation the model has seen
    the scores and its draft, so neither would be a second view."""
    return not (brief.thrifty or profile.one_conversation)


async def quick_answer(ranking: Ranking, profile: Profile, worker: Worker) -> QuickAnswer:
    """Asked once for a search, and once for each later change. The rest can do without it."""
    tree, leader = ranking.tree, ranking.finalists[0].option
    if earlier := [one for one in tree.challenges if one.request == tree.prompting_act]:
        return QuickAnswer(earlier[-1].quick_answer)
    if wants_second_view(tree.brief, profile):
        passing = {one.option.title for one in branches_to_argue_from(ranking) if passes(one)}
        names = sorted(passing | {leader.title})  # so that their order gives nothing away
        task = _TASK.format(weights=weights_in_full(ranking), names="; ".join(names))
        schema = shape("Advice", advice=words(300), choice=one_of(names))
        with suppress(BranchwiseError):
            reply = await worker.ask(prompt(tree, task, 2000), schema)
            return QuickAnswer(reply.advice, "" if reply.choice == leader.title else reply.choice)
    return QuickAnswer()
