"""The pieces that every prompt about a decision shares. The problem comes first, so servers can cache it."""

import json
from collections.abc import Sequence
from dataclasses import replace

from ...models.calls import Prompt
from ...tree.brief import Criterion
from ...tree.tree import Branch, Tree
from ..evidence import Passage
from ..guesses import MARK, flag_guesses

SYSTEM = "You are a practical expert who helps people choose between options."
# A small model mixes languages and makes up suppliers unless it is told not to.
SMALL_SYSTEM = f"{SYSTEM} Write in English. Never make up a figure, or the name of a company or place."
# The judge reads neither section: one is only questions, and the other would feed it the model's own guesses.
TO_VERIFY, ESTIMATE = "Verify first", "Estimate"

# A small model keeps to the length and the subject only when it is shown how, on some other problem.
Example = tuple[str, dict[str, object]]
EXAMPLE_PROBLEM = "Pigeons nest on a church roof and block the gutters. We could net it or hire a falconer."
EXAMPLE_NAME = "Roof netting"
EXAMPLE_OPTION = f"{EXAMPLE_NAME}: It covers the roof with a nylon net."
ASSUME = "Say in one short sentence what must be true for it to succeed."
# Opening words that only an English question can follow.
QUESTION_OPENING = "(Is|Are|Can|Does|Do|Will|How|What) "


def prompt(tree: Tree, task: str, max_tokens: int, temperature: float = 0, seed: int | None = None) -> Prompt:
    return Prompt(SYSTEM, about(tree.brief.problem, task), (), max_tokens, temperature, seed)


def about(problem: str, task: str) -> str:
    return f"Problem: {problem}\n{task}"


def fitted(asked: Prompt, small_model: bool, examples: Sequence[Example] = ()) -> Prompt:
    """A prompt for writing, with the help that a small model needs."""
    if not small_model:
        return asked
    shown = tuple((question, json.dumps(answer)) for question, answer in examples)
    return replace(asked, system=SMALL_SYSTEM, examples=shown)


def example(task: str, **answer: object) -> Example:
    return about(EXAMPLE_PROBLEM, task), answer


def summary(branch: Branch) -> str:
    text = f"{branch.name}: {branch.description}" if branch.description else branch.name
    return text.replace(f" {MARK}", "")


def in_full(tree: Tree, branch: Branch, leaving_out: tuple[str, ...] = ()) -> str:
    """All that a judge should read: a plan with its sections, or a thought with the path that led to it."""
    if branch.role in ("step", "answer"):
        steps = " ".join(step.description or step.name for step in tree.path(branch))
        return f"{steps} {branch.name}" if branch.role == "answer" else steps
    sections = (
        f"{title}: {' '.join(lines)}"
        for title, lines in branch.sections.items()
        if title not in (TO_VERIFY, ESTIMATE, *leaving_out)
    )
    return "\n".join([summary(branch), *sections]).replace(f" {MARK}", "")


def meaning(criterion: Criterion) -> str:
    return f"{criterion.name} ({criterion.meaning})" if criterion.meaning else criterion.name


def checked(tree: Tree, text: str, passages: Sequence[Passage] = ()) -> str:
    """The model's text, with each figure marked as a guess unless the person or these passages gave it."""
    if not any(map(str.isdigit, text)):
        return text  # most text, and the rest reads every option
    known = [
        tree.brief.problem,
        *(f"{c.meaning} {c.amount(c.limit) if c.limit is not None else ''}" for c in tree.criteria),
        *(summary(branch) for branch in tree.branches.values() if branch.by_person or branch.edited),
        *(passage.text for passage in passages),
    ]
    return flag_guesses(text, " ".join(known))
