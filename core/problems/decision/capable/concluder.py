"""With a capable model, the leader is first attacked and then argued for."""

from functools import partial

from ....analysis.summary import Analysis
from ....tree.brief import Brief
from ....tree.tree import Branch, Tree
from ...kind import Job, Stage, Worker
from ..concluding import Concluder, leader_to_argue_for
from .argument import argue
from .challenge import challenge
from .quick_answer import wants_second_view

MOST_CHALLENGES = 3  # for a search, and for each later change by the person


class CapableConcluder(Concluder):
    def expected_calls(self, brief: Brief) -> int:
        return 4 if wants_second_view(brief, self.profile) else 2

    def challenging_job(self, analysis: Analysis) -> Job | None:
        tree, leader = analysis.ranking.tree, leader_to_argue_for(analysis)
        made = sum(one.request == tree.prompting_act for one in tree.challenges)
        # An assistant's decision keeps within ten rounds, and judging variants again takes one of them.
        most = MOST_CHALLENGES - (self.profile.one_conversation and _variant_was_judged_again(tree))
        if not leader or tree.challenge_of(leader) or made >= most:
            return None
        work = partial(challenge, analysis, leader, self.profile)
        return Job(f"challenge {leader.id}", Stage.PLAN, f"Challenging {leader.title}", None, work)

    async def recommend(self, analysis: Analysis, leader: Branch, worker: Worker) -> None:
        await argue(analysis, leader, self.profile, worker)


def _variant_was_judged_again(tree: Tree) -> bool:
    """As it is when a challenge moves the parent's score from which it was measured."""
    variants = ((b, tree.branches[b.parent]) for b in tree.branches.values() if b.parent)
    return any(
        score.round and variant.is_own(name) and name in parent.scores and parent.scores[name].round
        for variant, parent in variants
        for name, score in variant.scores.items()
    )
