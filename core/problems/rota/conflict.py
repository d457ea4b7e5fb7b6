"""Why a week has no rota: a minimal set of rules that conflict, and changes that are known to help."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ...tree.words import counted, listed_in_full
from .check import violations
from .solver import Demand, Undecided, demands_of, solve
from .week import MAX_PEOPLE, PERSON, SENIOR, Person, Week, nights_in_words

SECONDS_A_TRIAL = 2.0
PEOPLE_TO_TRY = 8
SUGGESTIONS_OF_A_KIND = 2


@dataclass(frozen=True)
class Relaxation:
    words: str
    week: Week


def minimal_conflict(week: Week) -> list[Demand]:
    """For a week with no rota. Without any one of these demands, the rest can be met."""
    kept = demands_of(week)
    # Dropping whole rules, then blocks, saves trials; the last pass, one by one, makes it minimal.
    for rule in dict.fromkeys(demand.rule for demand in kept):
        if _is_impossible(week, rest := [demand for demand in kept if demand.rule != rule]):
            kept = rest
    size = len(kept)
    while size > 1:
        size = (size + 3) // 4
        for block in [kept[start : start + size] for start in range(0, len(kept), size)]:
            rest = [demand for demand in kept if demand not in block]
            if _is_impossible(week, rest):
                kept = rest
    return kept


def conflict_in_words(week: Week, conflict: Sequence[Demand]) -> list[str]:
    def nights(rule: str, person: int = 0) -> str:
        places = [demand.night for demand in conflict if (demand.rule, demand.person) == (rule, person)]
        return nights_in_words(week, places) if places else ""

    seniors = [person.name for person in week.people if person.senior]
    lines = []
    if staffed := nights("per_night"):
        need = counted(week.per_night, *PERSON)
        lines.append(f"Each night needs exactly {need} ({staffed}); the team has {len(week.people)}.")
    if led := nights("min_seniors"):
        have = f"only {listed_in_full(seniors)}" if seniors else "none"
        lines.append(f"Each night needs {counted(week.min_seniors, 'senior')} ({led}); the team has {have}.")
    if Demand("max_nights") in conflict:
        lines.append(f"Nobody works more than {counted(week.most_shifts, 'night')}.")
    if Demand("rest_nights") in conflict:
        lines.append(f"Everybody rests for {counted(week.rest_nights, 'night')} between two shifts.")
    off = ((person.name, nights("off", number)) for number, person in enumerate(week.people))
    return lines + [f"{name} is off on {when}." for name, when in off if when]


def relaxations(week: Week, conflict: Sequence[Demand]) -> list[Relaxation]:
    """Each is enough alone: the solver has found a rota for it, and the separate check has passed that."""
    found = []
    for changes in (_nights_given_up(week, conflict), _promotions(week, conflict)):
        found += list(islice(filter(_works, islice(changes, PEOPLE_TO_TRY)), SUGGESTIONS_OF_A_KIND))
    for steps in _ever_looser(week):
        if steps and _works(steps[-1]):
            found.append(steps[bisect_left(steps, True, hi=len(steps) - 1, key=_works)])
    return found


def _nights_given_up(week: Week, conflict: Sequence[Demand]) -> Iterator[Relaxation]:
    for demand in conflict:
        if demand.rule == "off":
            person, night = week.people[demand.person], week.nights[demand.night]
            off = tuple(other for other in person.off if other.casefold() != night.casefold())
            yield Relaxation(f"Ask {person.name} to be available on {night}.", _with(week, person, off=off))


def _promotions(week: Week, conflict: Sequence[Demand]) -> Iterator[Relaxation]:
    if any(demand.rule == "min_seniors" for demand in conflict):
        for person in week.people:
            if not person.senior:
                yield Relaxation(f"Count {person.name} as a senior.", _with(week, person, senior=True))


def _ever_looser(week: Week) -> Iterator[list[Relaxation]]:
    """For each rule, its changes from the smallest to the largest."""
    for key, values, words in (
        ("max_nights", range(week.most_shifts + 1, len(week.nights) + 1), "Raise the most nights a person"),
        ("rest_nights", range(week.rest_nights - 1, -1, -1), "Lower the free nights between shifts"),
        ("min_seniors", range(week.min_seniors - 1, -1, -1), "Lower the seniors a night"),
        (
            "per_night",
            range(week.per_night - 1, max(0, week.min_seniors - 1), -1),
            "Lower the people a night",
        ),
    ):
        now = getattr(week, key)
        yield [Relaxation(f"{words} from {now} to {to}.", week.changed(**{key: to})) for to in values]
    taken = {person.name.casefold() for person in week.people}
    names = [name for n in range(1, 2 * MAX_PEOPLE) if (name := f"New {n}").casefold() not in taken]
    new, who = [Person(name=name, senior=True) for name in names], SENIOR if week.min_seniors else PERSON
    yield [
        Relaxation(
            f"Add {counted(n, *who)} with no night off.", week.changed(people=(*week.people, *new[:n]))
        )
        for n in range(1, MAX_PEOPLE - len(week.people) + 1)
    ]


def _with(week: Week, person: Person, **fields: object) -> Week:
    changed = person.model_copy(update=fields)
    return week.changed(people=tuple(changed if other is person else other for other in week.people))


def _works(relaxation: Relaxation) -> bool:
    try:
        rota = solve(relaxation.week, seconds=SECONDS_A_TRIAL)
    except Undecided:
        return False
    return rota is not None and not violations(relaxation.week, rota)


def _is_impossible(week: Week, demands: Sequence[Demand]) -> bool:
    try:
        return solve(week, demands, seconds=SECONDS_A_TRIAL) is None
    except Undecided:
        return False
