"""One branch on one criterion: the evidence for its score, and the reason given for it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from ...tree.brief import Criterion
from ...tree.events import Citation, Explained
from ...tree.tree import Branch, Tree
from ..evidence import Passage, passages_on, quoted, sentences, source_of
from ..guesses import numbers_in
from ..kind import Worker
from ..shapes import QUOTE, sentence, shape, words
from .context import EXAMPLE_OPTION, Example, checked, in_full, meaning, prompt, summary

VERDICTS = ("very badly", "badly", "only moderately well", "well", "very well")
NO_QUOTE = "none"


@dataclass(frozen=True)
class Cell:
    """As it stood when the job was set."""

    tree: Tree
    branch: Branch
    criterion: Criterion
    small_model: bool

    @property
    def address(self) -> dict[str, Any]:
        basis = self.tree.basis(self.branch, self.criterion.name)
        return {"branch": self.branch.id, "criterion": self.criterion.name, "basis": basis}

    def key(self, sample: int = 0) -> str:
        return "judge {branch} {basis} {criterion} ".format(**self.address) + str(sample)

    @cached_property
    def passages(self) -> list[Passage]:
        return passages_on(self.tree, self.branch, self.criterion, self.small_model)

    @property
    def is_thought(self) -> bool:
        return self.branch.role in ("step", "answer")

    @property
    def name(self) -> str:
        """For a small model, which takes "Slack plan" for a price tier."""
        return "This reasoning" if self.is_thought else self.branch.name.removesuffix(" plan")

    def subject(self, *, short: bool = False) -> str:
        text = summary(self.branch) if short and not self.is_thought else in_full(self.tree, self.branch)
        return f"{'Reasoning' if self.is_thought else 'Option'}: {text}\n{quoted(self.passages)}"

    def reason_fields(self, lead: str = "") -> dict[str, Any]:
        fields = {"reason": sentence(16, self.small_model, lead), "doubt": self._doubt}
        if not self.passages:
            return fields
        if not self.small_model:
            return {**fields, "quote": QUOTE}
        # It cannot copy reliably, so it picks a sentence, and then reasons from it.
        choices = [line for passage in self.passages for line in sentences(passage.text)]
        return {"quote": Literal[(*choices, NO_QUOTE)], **fields}

    def explained(self, reply: Any, quantity: float | None, lead: str = "") -> Explained:
        reason = reply.reason.removeprefix(lead)
        reason = reason[:1].upper() + reason[1:]
        reason, doubt = (checked(self.tree, text, self.passages) for text in (reason, reply.doubt))
        return Explained(**self.address, reason=reason, doubt=doubt, citation=self._citation(reply, quantity))

    @property
    def _doubt(self) -> Any:
        return sentence(8, True, "(Is|Are|Can|Does|Do|Will|How|What) ") if self.small_model else words(6)

    def _citation(self, reply: Any, quantity: float | None) -> Citation | None:
        """A quotation that is not in the evidence is dropped, and the score stays a guess."""
        passage = source_of(reply.quote, self.passages) if self.passages else None
        if not passage:
            return None
        gives_value = quantity is None or numbers_in(f"{quantity:f}") <= numbers_in(reply.quote)
        return Citation(source=passage.source, quote=reply.quote.strip(), gives_value=gives_value)


async def explain(cell: Cell, worker: Worker) -> None:
    """The model is told the verdict, so that its reason agrees with the score."""
    score, (low, high) = cell.branch.scores[cell.criterion.name], cell.tree.brief.scale
    verdict = VERDICTS[round((score.value - low) / (high - low) * (len(VERDICTS) - 1))]
    # Unless the reason opens with the branch's name and "it", a small model drifts to another option.
    claim = f"{cell.name} does {verdict} on {cell.criterion.name}"
    lead = " ".join(re.findall(r"\w+", f"{claim} because")) + " "
    if score.quantity is not None:
        claim = f"Its {cell.criterion.name} is about {cell.criterion.amount(score.quantity)}"
    task = _asking_why(cell.subject(short=cell.small_model), cell.criterion, claim)
    asked = prompt(cell.tree, task, 260, examples=_EXPLAINED if cell.small_model else ())
    reply = await worker.ask(asked, shape("Reason", **cell.reason_fields(f"{lead}it ")))
    worker.emit(cell.explained(reply, score.quantity, lead))


def _asking_why(subject: str, criterion: Criterion, claim: str) -> str:
    ask = f"Say briefly why, on {criterion.name} alone. Then ask one question that would test it."
    return f"{subject}Criterion: {meaning(criterion)}\n{claim}. {ask}"


# Without these, a small model repeats the option or the criterion, even to explain a low score.
_EXPLAINED: list[Example] = [
    (
        _asking_why(f"Option: {EXAMPLE_OPTION}\n", criterion, claim),
        {"reason": f"{claim} because {reason}", "doubt": doubt},
    )
    for criterion, claim, reason, doubt in (
        (
            Criterion(name="Clear gutters", meaning="Rain drains away"),
            "Roof netting does very well on Clear gutters",
            "it leaves birds nowhere to land or nest.",
            "Do leaves get through the mesh?",
        ),
        (
            Criterion(name="Looks", meaning="It is hard to notice"),
            "Roof netting does only moderately well on Looks",
            "it shows from close by, but not from the street.",
            "Is the roof overlooked by other buildings?",
        ),
        (
            Criterion(name="Upkeep", meaning="It needs little work"),
            "Roof netting does badly on Upkeep",
            "it tears in storms, and each repair means a climb.",
            "What upkeep does a net need each winter?",
        ),
    )
]
