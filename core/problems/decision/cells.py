"""One branch on one criterion: the evidence for its score, and the shape of a reason."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from ...tree.brief import Criterion
from ...tree.events import Citation, Explained
from ...tree.tree import Branch, Tree
from ...tree.words import capitalised
from ..evidence import Passage, passages_on, quoted, sentences, source_of
from ..guesses import numbers_in
from ..shapes import QUOTE, sentence, words
from .context import QUESTION_OPENING, checked, in_full, summary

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
        return "This reasoning" if self.is_thought else self.branch.option_name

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
        reason = capitalised(reply.reason.removeprefix(lead))
        reason, doubt = (checked(self.tree, text, self.passages) for text in (reason, reply.doubt))
        return Explained(**self.address, reason=reason, doubt=doubt, citation=self._citation(reply, quantity))

    @property
    def _doubt(self) -> Any:
        return sentence(8, True, QUESTION_OPENING) if self.small_model else words(6)

    def _citation(self, reply: Any, quantity: float | None) -> Citation | None:
        """A quotation that is not in the evidence is dropped, and the score stays a guess."""
        passage = source_of(reply.quote, self.passages) if self.passages else None
        if not passage:
            return None
        gives_value = quantity is None or numbers_in(f"{quantity:f}") <= numbers_in(reply.quote)
        return Citation(source=passage.source, quote=reply.quote.strip(), gives_value=gives_value)
