"""Decisions: approaches that differ, each judged on every criterion, the best developed into plans."""

from collections.abc import Iterable

from ...tree.brief import Brief
from ...tree.ranking import Ranking
from ...tree.tree import Branch, Tree
from ..kind import Expansion, Job, Worker, branches_by_depth
from .duplicates import awaits_screening, screening_calls, screening_job
from .judging import JudgedByModel, calls_per_score, is_judged_together, judging_jobs
from .plans import written_together
from .proposing import propose
from .recommending import recommending_job
from .writing import writing_jobs


class Decision(JudgedByModel):
    async def propose(self, expansion: Expansion, worker: Worker) -> None:
        await propose(expansion, worker, self.small_model)

    def jobs_for(self, tree: Tree, branch: Branch) -> Iterable[Job]:
        if awaits_screening(tree, branch):
            # A hosted model writes meanwhile, so that nothing waits. The built-in one has no time to waste.
            writing = () if self.small_model else writing_jobs(tree, branch, self.small_model)
            return [screening_job(tree, branch, self.small_model), *writing]
        return list(writing_jobs(tree, branch, self.small_model)) or judging_jobs(
            tree, branch, self.small_model
        )

    def conclusion(self, ranking: Ranking) -> Job | None:
        return recommending_job(ranking)

    def expected_calls(self, brief: Brief) -> int:
        per_score = calls_per_score(brief, self.small_model)
        together = is_judged_together(brief, self.small_model)
        judging, writing = (
            1 if together else per_score * len(brief.criteria),
            len(written_together(brief.thrifty)),
        )
        approaches, *deeper = branches_by_depth(brief)
        typed = sum(len(option.scores) for option in brief.options)
        calls = (
            bool(brief.breadth)
            + brief.breadth
            + approaches * judging
            - (0 if together else typed * per_score)
        )
        calls += screening_calls(len(brief.options), brief.breadth, self.small_model)
        for depth, branches in enumerate(deeper, 2):
            naming = 0 if depth == 2 and brief.children == 1 else branches // brief.children + branches
            calls += branches // brief.children * screening_calls(0, brief.children, self.small_model)
            calls += naming + branches * (writing + judging)
        hybrid = 1 + judging + writing * (brief.depth > 1)
        return calls + brief.combine * hybrid + 1
