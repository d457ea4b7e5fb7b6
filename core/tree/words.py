"""Lists, counts and names as people write them."""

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
    """Names that differ only in case or spacing are one name."""
    return " ".join(name.casefold().split())
