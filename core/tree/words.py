"""Lists, counts, names and sentences as people write them."""

from collections.abc import Iterable


def listed(items: Iterable[str], most: int | None = 4) -> str:
    names = list(items)
    if most and len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def listed_in_full(items: Iterable[str]) -> str:
    return listed(items, most=None)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def folded(name: str) -> str:
    """The name in a form for comparing: case and spacing are ignored."""
    return " ".join(name.casefold().split())


def as_sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = capitalised(text)
    return f"{text}." if text.rstrip(")")[-1:].isalnum() else text


def capitalised(text: str) -> str:
    # "iOS app" keeps its case.
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text


def shortened(text: str, most: int) -> str:
    """Cut between words where there is a space to cut at."""
    return text if len(text) <= most else text[: most - 1].rsplit(" ", 1)[0] + "…"
