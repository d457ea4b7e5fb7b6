"""One call attacks the leader. What it finds revises a score, or joins the things to verify."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from ....analysis.summary import Analysis
from ....models.calls import CallFailed
from ....models.profiles import Profile
from ....tree.events import Challenged
from ....tree.tree import Branch
from ...kind import Worker, all_finished
from ...reply_schemas import list_of_roughly, shape, step, words
from .figures import flag_figures
from .overview import overview
from .prompts import prompt
from .quick_answer import quick_answer
from .revisions import revisable, revision_fields, revisions_in
from .withdrawing import withdrawable, withdrawals_in, withdrawing_fields, withdrawing_task

_TASK = """## What to do
{name} is about to be recommended. Before that, attack it as its most capable sceptic would.

"failure": It is a year on, they chose it, and they regret it. Tell the likeliest way that this happened, \
from the facts of this case and what you know of the option, and what would have been the first sign. Look \
for what the scores miss: a constraint in the problem that it strains, evidence that was overlooked or \
misread, an assumption that carries the total. A risk that every option shares is no attack on this one.

"to_verify": The checks that would expose that failure, or most change the choice, before they commit; the \
most decisive first. Each says what to do or whom to ask, and what result would count against {name}. They \
are shown to people who have not read your story. Any requirement above that it may yet fail \
is shown just before them, so repeat one only to say how to settle it. If you doubt a value that the people \
deciding set, say so here.
"""
_REVISE = """
Then, which of its scores is too generous? Revise one only if a fact above, or one that you are sure of, \
shows that it does not meet what that score means, by the same standard as its rivals were held to. They get \
no such attack, so marking it down for a mere risk would skew the ranking: a risk belongs among the checks. \
But the top of a list is where lucky guesses gather: if their documents cover its rivals and not it, bring a \
score that rests on assuming the best down to what is really known. A variant inherits its option's scores, \
so check that each is still true of it. Usually no score is wrong: then give null.
"""
_CLOSE = """\
Its lead over {rival} is within the error of the scores, so this check decides between them. Put the two \
side by side on each need that they state. If {name} plainly falls short of one that {rival} meets, and the \
scores make light of that, this is the score to revise.
"""
_DISAGREES = """
An expert who weighed the whole problem, and saw no scores, chose {rival} instead:
<advice>
{advice}
</advice>
Work out which is right for these people. If {name} leads because a score makes light of a need that they \
state, or of what their documents say, that is the score to revise. Otherwise, say among the checks what \
would settle it.
"""


async def challenge(analysis: Analysis, leader: Branch, profile: Profile, worker: Worker) -> None:
    tree = analysis.ranking.tree
    names = revisable(leader)
    revising = revision_fields(tree, leader, names, "one of the leader's that is plainly too generous")
    task = overview(analysis, leader, profile) + _TASK.format(name=leader.title) + _REVISE * bool(revising)
    if revising and analysis.close_rivals:
        task += _CLOSE.format(name=leader.title, rival=analysis.close_rivals[0].title)
    candidates = withdrawable(analysis.ranking)
    task += withdrawing_task(candidates)
    schema = shape(
        "Challenge",
        failure=words(90, "how the choice failed"),
        to_verify=list_of_roughly(1, 3, step(20)),
        **revising,
        **withdrawing_fields(candidates),
    )
    attack = worker.ask(prompt(tree, task, 2000), schema)
    steps: list[Awaitable[Any]] = [attack, quick_answer(analysis.ranking, profile, worker)]
    reply, advice = await all_finished(steps)
    if advice.prefers:
        task += _DISAGREES.format(name=leader.title, rival=advice.prefers, advice=advice.text)
        with suppress(CallFailed):  # the first attack will do
            reply = await worker.ask(prompt(tree, task, 2000), schema)
    found = Challenged(
        leader=leader.id,
        basis=leader.revision,
        failure=flag_figures(tree, reply.failure),
        to_verify=tuple(dict.fromkeys(reply.to_verify)),
        quick_answer=advice.text,
        request=tree.prompting_act,
    )
    lowered = (one for one in revisions_in(reply, worker.tree, leader, names) if one.is_worse)
    revised = [event for one in lowered for event in one.events(worker.tree, "Found by the challenge")]
    worker.emit(*revised, *withdrawals_in(reply, worker.tree), found)
