"""Scores by the probability of "yes". Asked for a number, a small model gives nearly everything 4 or 5."""

from ...models.calls import Prompt
from ...tree.brief import Criterion
from ..kind import Worker

CALLS = 1


async def merit(
    worker: Worker, problem: str, option: str, criterion: Criterion, sample: int = 0, evidence: str = ""
) -> float:
    """How well the option meets the criterion, from 0 to 1."""
    goal = criterion.meaning or criterion.name
    question = f'Notes: """{evidence}"""\n' if evidence else ""
    question += f"Option: {option}\nCriterion: {criterion.name}: {goal}\n"
    question += "Does this option meet this criterion? Answer yes or no."
    prompt = Prompt(f"You are a strict judge of options.\nProblem: {problem}", question, max_tokens=1)
    return (await worker.probabilities(prompt, ("yes", "no")))["yes"]
