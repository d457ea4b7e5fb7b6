"""Writes a named branch up: what it is and, for a plan, its sections side by side."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ...tree.events import Written
from ...tree.tree import Branch, Tree
from ..evidence import passages_on, quoted
from ..kind import Job, Stage, Worker
from ..shapes import exactly, sentence, shape, words
from .context import TO_VERIFY, checked, prompt, summary


@dataclass(frozen=True)
class Section:
    title: str
    field: str
    items: int
    words: int
    task: str


PARTS = Section("Parts", "parts", 3, 11, "List the 3 main components of this option, each with its purpose.")
STEPS = Section("Steps", "steps", 4, 14, "List the 4 steps to put it in place, in order, one sentence each.")
RISKS = Section(
    "Risks", "risks", 2, 14, "Give the 2 most likely technical or practical failures, each with a remedy."
)
VERIFY = Section(TO_VERIFY, "questions", 2, 16, "List 2 questions to answer before committing to it.")
SECTIONS = (PARTS, STEPS, RISKS, VERIFY)

_DESCRIBE = "Say how it would solve the problem, and what it assumes."
_DESCRIBED = [
    (
        f"Option: Roof netting\n{_DESCRIBE}",
        {
            "description": "A contractor stretches a nylon net between the parapets, so birds cannot land.",
            "assumption": "The roof has fixing points strong enough to hold a net in high wind.",
        },
    )
]


def writing_jobs(tree: Tree, branch: Branch, small_model: bool) -> Iterator[Job]:
    if branch.by_person or branch.edited:
        return
    if not branch.description and not _inherits_text(tree, branch):
        label = f"Describing {branch.name}"
        yield Job(
            f"describe {branch.id}", Stage.WRITE, label, branch, partial(_describe, branch, small_model)
        )
    elif branch.role != "approach":
        for section in SECTIONS:
            if section.title not in branch.sections:
                label = f"Writing {branch.name}: {section.title.lower()}"
                work = partial(_write_section, branch, section, small_model)
                yield Job(f"write {branch.id} {section.title}", Stage.WRITE, label, branch, work)


def _inherits_text(tree: Tree, branch: Branch) -> bool:
    """The one plan of an option that the person left undescribed."""
    return branch.parent is not None and branch.name == f"{tree.branches[branch.parent].name} plan"


def _subject(tree: Tree, branch: Branch) -> str:
    if not branch.parent:
        return f"Option: {summary(branch)}"
    parent = tree.branches[branch.parent]
    if branch.description == parent.description and _inherits_text(tree, branch):
        return f"Option: {summary(parent)}"
    how = "Carried out as" if branch.role == "plan" else "With this change"
    return f"{_subject(tree, parent)}\n{how}: {summary(branch)}"


async def _describe(branch: Branch, small_model: bool, worker: Worker) -> None:
    tree = worker.tree
    passages = passages_on(tree, branch, None, small_model)
    task = f"{quoted(passages)}{_subject(tree, branch)}\n{_DESCRIBE}"
    reply = await worker.ask(
        prompt(tree, task, 160, examples=_DESCRIBED if small_model else ()),
        shape("Idea", description=sentence(16, small_model), assumption=sentence(16, small_model)),
    )
    description, assumption = (
        checked(tree, text, passages) for text in (reply.description, reply.assumption)
    )
    worker.emit(
        Written(branch=branch.id, basis=branch.revision, description=description, assumption=assumption)
    )


async def _write_section(branch: Branch, section: Section, small_model: bool, worker: Worker) -> None:
    tree = worker.tree
    item = sentence(section.words, small_model)
    if section is PARTS:
        item = shape("Part", name=words(3), purpose=item)
    elif section is RISKS:
        item = shape("Risk", risk=item, remedy=item)
    passages = passages_on(tree, branch, None, small_model)
    task = f"{quoted(passages)}{_subject(tree, branch)}\n{section.task}"
    schema = shape("Section", **{section.field: exactly(section.items, item)})
    items = getattr(await worker.ask(prompt(tree, task, 300), schema), section.field)
    if section is PARTS:
        items = [f"{item.name}: {item.purpose}" for item in items]
    elif section is RISKS:
        items = [f"{_as_sentence(item.risk)} Remedy: {item.remedy}" for item in items]
    lines = tuple(dict.fromkeys(checked(tree, _as_sentence(item), passages) for item in items))
    outline = tuple(section.title for section in SECTIONS)
    worker.emit(
        Written(branch=branch.id, basis=branch.revision, sections={section.title: lines}, outline=outline)
    )


def _as_sentence(text: str) -> str:
    text = re.sub(r"^(?:step )?\d+[.):]\s+", "", text, flags=re.IGNORECASE)
    return f"{text}." if text[-1].isalnum() else text
