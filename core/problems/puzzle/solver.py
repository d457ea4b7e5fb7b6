"""The exhaustive solver: when it finds no equation, there is none."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations

from .arithmetic import Term, combined, ways
from .rules import Puzzle

Group = tuple[Term, ...]

# Larger groups make too many values to list, so they are worked backwards from the value wanted.
LISTED_UP_TO = 3


def solve(puzzle: Puzzle) -> str | None:
    """An equation's left side, or None if the puzzle is impossible."""
    found = reach([Term.of(number) for number in puzzle.numbers], puzzle.target)
    return found.text if found else None


def reach(terms: Sequence[Term], target: int) -> Term | None:
    @cache
    def all_made(group: Group) -> dict[Fraction, Term]:
        if len(group) == 1:
            return {group[0].value: group[0]}
        made = (
            combined(*way)
            for few, rest in _splits(group)
            for a in all_made(few).values()
            for b in all_made(rest).values()
            for way in ways(a, b)
        )
        return {term.value: term for term in made}

    def make(group: Group, wanted: Fraction) -> Term | None:
        if len(group) <= LISTED_UP_TO:
            return all_made(group).get(wanted)
        for few, rest in _splits(group):
            for a in all_made(few).values():
                for value in _partners(a.value, wanted, rest):
                    if b := make(rest, value):
                        return next(t for way in ways(a, b) if (t := combined(*way)).value == wanted)
        return None

    return make(tuple(terms), Fraction(target))


def _splits(group: Group) -> Iterator[tuple[Group, Group]]:
    """Each way to cut the group in two, the smaller part first."""
    for size in range(1, len(group) // 2 + 1):
        for few in combinations(range(len(group)), size):
            if 2 * size < len(group) or 0 in few:
                yield tuple(group[i] for i in few), tuple(t for i, t in enumerate(group) if i not in few)


def _partners(a: Fraction, wanted: Fraction, rest: Group) -> Iterator[Fraction]:
    """The values that one operation with `a` turns into the wanted one."""
    if not a and not wanted:
        yield sum((term.value for term in rest), Fraction())  # zero times anything will do
    yield from (wanted - a, wanted + a, a - wanted)
    if a:
        yield from (wanted / a, wanted * a)
    if a and wanted:
        yield a / wanted
