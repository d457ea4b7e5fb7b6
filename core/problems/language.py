"""The built-in model reasons badly in other languages, but can translate the commoner ones into English."""

import re

from ..models.calls import Prompt
from ..models.connect import Progress, Unmetered, open_model
from ..models.services import Service
from .shapes import Words, shape

# Common in English prose, and not words of its neighbours.
_ENGLISH = re.compile(
    r"\b(the|and|to|of|for|with|from|our|my|its?|that|which|what|how|where|should|must|choose)\b", re.I
)
ENOUGH_TO_TELL = 60  # characters
_EXAMPLE = (
    "Translate into English: Dove dovremmo tenere la festa? Siamo in venti.",
    '{"english": "Where should we hold the party? There are twenty of us."}',
)


def language_warning(problem: str) -> str:
    """Empty if the problem may be in English."""
    letters = list(filter(str.isalpha, problem))
    other_script = sum(letter.isascii() for letter in letters) < len(letters) / 2
    if not other_script and (len(problem) < ENOUGH_TO_TELL or _ENGLISH.search(problem)):
        return ""
    return (
        "This does not look like English, and the built-in model misreads other languages. "
        "Write the problem in English, or connect a stronger model."
    )


async def in_english(problem: str, service: Service, on_progress: Progress) -> str:
    asked = Prompt(
        "You are a translator.", f"Translate into English: {problem}", (_EXAMPLE,), 100 + len(problem)
    )
    async with open_model(service, on_progress) as model:
        on_progress("Translating", None)
        reply = await model.ask(asked, shape("Translation", english=Words), Unmetered())
    return str(reply.english)
