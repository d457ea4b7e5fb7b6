"""The built-in model reads the main languages of western Europe. Other scripts are easy to tell."""

import unicodedata


def language_warning(problem: str) -> str:
    """Empty if the problem is mostly in the Latin alphabet."""
    is_latin = [unicodedata.name(letter, "").startswith("LATIN") for letter in problem if letter.isalpha()]
    if sum(is_latin) >= len(is_latin) / 2:
        return ""
    return (
        "The built-in model may misread this language. It knows English, French, German, Italian, Portuguese "
        "and Spanish best. Use one of those, or connect a stronger model."
    )
