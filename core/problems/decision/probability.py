"""The built-in judge. Asked for a number, a small model gives nearly everything 4 or 5, so it is asked
whether the criterion is true of the option. It still mostly says whether it likes the option; an entailment
model reads the criterion closely but knows less of the world. Together they beat either alone."""

import asyncio
import math

from ...models.builtin import entailment
from ...models.calls import Prompt
from ...tree.brief import PROMISE, Criterion
from ..kind import Worker

CALLS = 1

# Fitted on the tuning half of the labelled decisions: see docs/judging.md.
YES_WEIGHT, SUPPORT_WEIGHT = 0.88, 0.44

SYSTEM = "Say whether the claim is true of the option. Answer Yes or No."
# Samples change only a prompt's last line, so all the rest stays cached. 5 and 4 forms make 20 pairs.
QUESTIONS = (
    "Claim: {goal}. True?",
    "Is it fair to say this of it: {goal}?",
    "We want: {goal}. Does it give us that?",
    "Claim about {name}: {goal}. Would an expert agree?",
    "Test: {goal}. Does it pass?",
)
CLAIMS = ("{goal}.", "With this option: {goal}.", "{name}: {goal}.", "One of its advantages: {goal}.")


async def merit(
    worker: Worker, problem: str, option: str, criterion: Criterion, sample: int = 0, evidence: str = ""
) -> float:
    """How well the option meets the criterion, from 0 to 1."""
    yes = await yes_odds(worker, problem, option, criterion, sample, evidence)
    # No line of reasoning entails that it is correct.
    support = None if criterion == PROMISE else await support_odds(option, criterion, sample, evidence)
    return chance(yes if support is None else YES_WEIGHT * yes + SUPPORT_WEIGHT * support)


async def yes_odds(
    worker: Worker, problem: str, option: str, criterion: Criterion, sample: int = 0, evidence: str = ""
) -> float:
    if evidence:
        option += f'\nQuoted from the notes: "{" ".join(evidence.split())}"'
    asked = _question(problem, option, _worded(QUESTIONS, criterion, sample))
    shares = await worker.probabilities(Prompt(SYSTEM, asked, _EXAMPLES, max_tokens=1), ("Yes", "No"))
    return log_odds(shares["Yes"])


async def support_odds(
    option: str, criterion: Criterion, sample: int = 0, evidence: str = ""
) -> float | None:
    # A long text loses its end, so the evidence goes before a plan's details.
    summary, _, details = option.partition("\n")
    text = " ".join(filter(None, (summary, evidence, details)))
    return await asyncio.to_thread(entailment.support, text, _worded(CLAIMS, criterion, sample))


def log_odds(share: float) -> float:
    share = min(max(share, 1e-4), 1 - 1e-4)
    return math.log(share / (1 - share))


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def _worded(forms: tuple[str, ...], criterion: Criterion, sample: int) -> str:
    goal = criterion.meaning.rstrip(".") or f"It does well on {criterion.name}"
    return forms[sample % len(forms)].format(name=criterion.name, goal=goal)


def _question(problem: str, option: str, last_line: str) -> str:
    return f"{problem}\nOption: {option}\n{last_line}"


# Each option earns one yes and one no, to show that the answer turns on the claim.
_FALCONER = ("Keep pigeons off a roof.", "Falconer: Hire a falconer to fly a hawk there every day.")
_KETTLE = ("Choose a kettle.", "Kettle B: Costs $6 and boils in 15 minutes.")
_LINE = ("Choose a way to dry laundry.", "Clothes line: Hang it in the garden.")
_EXAMPLES = tuple(
    (_question(*case, QUESTIONS[0].format(goal=goal)), answer)
    for case, goal, answer in (
        (_FALCONER, "Cheap to run", "No"),
        (_FALCONER, "Pigeons stay away", "Yes"),
        (_KETTLE, "A low price", "Yes"),
        (_KETTLE, "Boils quickly", "No"),
        (_LINE, "Works in any weather", "No"),
        (_LINE, "Uses little electricity", "Yes"),
    )
)
