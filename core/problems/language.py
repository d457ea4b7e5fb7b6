"""The built-in model misreads other languages, so the person is told before spending minutes on one."""

import re

# Common in English prose, and not words of its neighbours.
_ENGLISH = re.compile(
    r"\b(the|and|to|of|for|with|from|our|my|its?|that|which|what|how|where|should|must|choose)\b", re.I
)
ENOUGH_TO_TELL = 60  # characters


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
