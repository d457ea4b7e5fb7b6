"""Building blocks for the schemas of replies. A schema states every count, range and length that it wants."""

import re
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, create_model


def _tidy(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("it is empty")
    if re.fullmatch(r"(.*, )?about \d+ words\W*", text.strip(), re.IGNORECASE):
        raise ValueError("it copies the schema's description instead of answering")
    return " ".join(text.split())


# A full stop inside a number or a name (0.20, Node.js, e.g.) does not end the sentence.
# With no backtick, the model makes up less code.
_SENTENCE = r'([^"`.?\\\n]|[0-9][.][0-9]|[.](js|io|NET)|e[.]g[.]){3,240}[.?]'
_NO_NUMBERING = r'[^".?\\\n0-9]'

Words = Annotated[str, AfterValidator(_tidy)]


@cache
def words(about: int, what: str = "") -> Any:
    return Annotated[
        Words, Field(description=f"{what}, about {about} words" if what else f"about {about} words")
    ]


@cache
def optional_words(about: int, what: str) -> Any:
    return Annotated[str, Field(description=f"{what}; about {about} words")]


QUOTE = optional_words(12, "the exact words of the evidence that the reason rests on, or empty")
QUANTITY = Annotated[float, Field(allow_inf_nan=False)]


@cache
def sentence(about: int, strict: bool, lead: str = "") -> Any:
    """A small model runs on and wanders, so a grammar fixes the opening words and the one full stop."""
    if not strict:
        return words(about)
    return Annotated[
        str, Field(description=f"about {about} words", pattern=f"^{lead or _NO_NUMBERING}{_SENTENCE}$")
    ]


@cache
def exactly(count: int, item: Any) -> Any:
    return Annotated[list[item], Field(min_length=count, max_length=count)]


@cache
def between(low: float, high: float) -> Any:
    """Whole numbers where the scale has enough of them."""
    is_whole = float(low).is_integer() and float(high).is_integer() and high - low >= 2
    if is_whole:
        return Annotated[int, Field(ge=int(low), le=int(high))]
    return Annotated[float, Field(ge=low, le=high, allow_inf_nan=False)]


def shape(title: str, /, **fields: Any) -> Any:
    """A reply with these fields, in this order."""
    return _shape(title, tuple(fields.items()))


@cache
def _shape(title: str, fields: tuple[tuple[str, Any], ...]) -> type[BaseModel]:
    definitions: dict[str, Any] = {name: (kind, ...) for name, kind in fields}
    return create_model(title, **definitions)
