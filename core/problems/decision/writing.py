"""Writes a named branch up: what it is and, for a plan, its sections side by side."""

import re
from collections.abc import Iterator
from functools import partial

from ...tree.events import Written
from ...tree.tree import Branch, Tree
from ..evidence import passages_on, quoted
from ..kind import Job, Stage, Worker
from ..shapes import sentence, shape
from .context import ASSUME, EXAMPLE_NAME, EXAMPLE_OPTION, checked, example, fitted, prompt, summary
from .defining import lacks_definition
from .duplicates import NAMED_BY
from .plans import OUTLINE, PARTS, Section, written_together

_DESCRIBE = "Say how it works. Separately, say what must be true for it to succeed."
_ASSUMED = example(
    f"Option: {EXAMPLE_OPTION}\n{ASSUME}", assumption="The roof is strong enough to hold a net."
)


def writing_jobs(tree: Tree, branch: Branch, small_model: bool) -> Iterator[Job]:
    if branch.by_person or branch.edited or lacks_definition(branch, small_model):
        return
    if not branch.description and not _inherits_text(tree, branch):
        label = f"Describing {branch.name}"
        yield Job(
            f"describe {branch.id}", Stage.WRITE, label, branch, partial(_describe, branch, small_model)
        )
    elif branch.role != "approach":
        for sections in written_together(tree.brief.thrifty, small_model):
            if sections[0].title not in branch.sections:
                label = f"Writing {branch.name}: {', '.join(section.title.lower() for section in sections)}"
                work = partial(_write_sections, branch, sections, small_model)
                yield Job(f"write {branch.id} {sections[0].title}", Stage.WRITE, label, branch, work)


def assuming_jobs(branch: Branch, small_model: bool) -> Iterator[Job]:
    """A small model leaves an option's assumption until the scores, which do not need it, are in."""
    if NAMED_BY in branch.data and not branch.edited and not branch.assumption:
        label, work = f"Finding what {branch.name} assumes", partial(_assume, branch, small_model)
        yield Job(f"assume {branch.id}", Stage.EXPLAIN, label, branch, work)


def _inherits_text(tree: Tree, branch: Branch) -> bool:
    """An approach's only plan has the approach's description and assumption, even if they are empty."""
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
        fitted(prompt(tree, task, 160), small_model),
        shape("Idea", description=sentence(16, small_model), assumption=sentence(16, small_model)),
    )
    description, assumption = (
        checked(tree, text, passages) for text in (reply.description, reply.assumption)
    )
    worker.emit(
        Written(branch=branch.id, basis=branch.revision, description=description, assumption=assumption)
    )


async def _assume(branch: Branch, small_model: bool, worker: Worker) -> None:
    task = f"{_subject(worker.tree, branch)}\n{ASSUME}"
    asked = fitted(prompt(worker.tree, task, 100), small_model, [_ASSUMED])
    reply = await worker.ask(asked, shape("Assumption", assumption=sentence(16, small_model)))
    tree = worker.tree
    heirs = (plan for plan in tree.children(branch.id) if _inherits_text(tree, plan) and not plan.edited)
    assumption = checked(tree, reply.assumption)
    worker.emit(
        *(Written(branch=one.id, basis=one.revision, assumption=assumption) for one in (branch, *heirs))
    )


async def _write_sections(
    branch: Branch, sections: tuple[Section, ...], small_model: bool, worker: Worker
) -> None:
    tree = worker.tree
    passages = passages_on(tree, branch, None, small_model)
    schema = shape("Section", **{section.field: section.kind(small_model) for section in sections})
    subject = _subject(tree, branch)
    task, shown = f"{subject}\n{' '.join(section.task for section in sections)}", []
    if small_model:
        wants = [criterion.meaning or criterion.name for criterion in tree.criteria]
        task = _spelt_out(sections, wants, subject, branch.option_name)
        alike = _spelt_out(sections, ["Rain drains away"], f"Option: {EXAMPLE_OPTION}", EXAMPLE_NAME)
        shown = [example(alike, **{section.field: section.example for section in sections})]
    asked = fitted(prompt(tree, quoted(passages) + task, 250 * len(sections)), small_model, shown)
    reply = await worker.ask(asked, schema)
    written = {
        section.title: tuple(
            dict.fromkeys(
                checked(tree, _without_settings(line) if small_model else line, passages) for line in lines
            )
        )
        for section in sections
        for lines in [section.lines(getattr(reply, section.field))]
    }
    outline = tuple(section.title for section in OUTLINE)
    worker.emit(Written(branch=branch.id, basis=branch.revision, sections=written, outline=outline))


def _spelt_out(sections: tuple[Section, ...], wants: list[str], subject: str, name: str) -> str:
    """Or a small model goes on weighing the options, plans for the wrong one, or misreads what is wanted."""
    tasks = " ".join(section.small_task.format(name) for section in sections)
    chosen = "We have chosen this option, and dropped the others."
    # Asked for parts, it would list the wants, and the judge would believe them met.
    wanted = "" if PARTS in sections else f"We want: {'; '.join(wants)}.\n"
    return f"{wanted}{subject}\n{chosen} {tasks}"


def _without_settings(line: str) -> str:
    """When a small model gives settings as examples, it has made them up."""
    return re.sub(r",? (?:like|such as)(?:,? (?:and |or )?'?\w+_\w+'?)+", "", line)
