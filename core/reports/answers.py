"""The answers that the person kept for the report."""

from dataclasses import dataclass

from ..models.labels import model_name
from ..tree.conversation import Turn, offer_lines
from ..tree.events import WhatIf
from ..tree.tree import Tree
from ..tree.what_if import ranking_digest
from .blocks import Block, items, paragraphs
from .findings import day

TITLE = "Questions and answers"


@dataclass(frozen=True)
class KeptAnswer:
    question: str
    paragraphs: tuple[str, ...]
    figures: tuple[str, ...]  # worked out by code
    note: str  # who answered, and whether it still holds

    @property
    def text(self) -> str:
        return "\n".join([*self.paragraphs, *self.figures, self.note])


def kept_answers(tree: Tree, *, in_brief: bool = False) -> list[KeptAnswer]:
    return [_kept(tree, turn, in_brief) for turn in tree.turns.values() if turn.kept and turn.is_answered]


def answer_blocks(tree: Tree, *, in_brief: bool = False) -> list[Block]:
    """In brief, the findings that a model has put into words are not given again."""
    return [
        block
        for kept in kept_answers(tree, in_brief=in_brief)
        for block in (
            *paragraphs(kept.question, label="Question"),
            *paragraphs(*kept.paragraphs),
            *items(kept.figures),
            *paragraphs(kept.note, quiet=True),
        )
    ]


def _kept(tree: Tree, turn: Turn, in_brief: bool) -> KeptAnswer:
    answer = turn.answer
    assert answer
    figures = [] if in_brief and answer.paragraphs else list(answer.findings)
    for place, offer in enumerate(answer.offers):
        if isinstance(offer, WhatIf):
            applied = " This was then applied." * ((turn.number, place) in tree.offers_taken)
            figures.append(" ".join(offer_lines(offer, totals=False)) + applied)
    who = f"Answered by {model_name(turn.model)}" if turn.model else "Worked out by code"
    changed = " The decision has changed since, and the figures are as they stood then."
    if tree.decision and turn.number > tree.decision.frozen_at:
        changed = " It was asked after changes that this record leaves out."
    note = f"{who} on {day(turn.at)}.{changed * (answer.grounds != ranking_digest(tree))}"
    return KeptAnswer(answer.taken_as or turn.question, answer.paragraphs, tuple(figures), note)
