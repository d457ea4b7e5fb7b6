"""Weeks to staff, and rotas found by brute force."""

from itertools import combinations, product

from core.problems.rota.check import violations
from core.problems.rota.result import result_of
from core.problems.rota.task import rota_brief
from core.problems.rota.week import Week
from core.store.library import library
from tests.support.running import run_to_end


def week_of(nights, people, off=None, **rules):
    """Each letter is a night or a person; people in capitals are seniors."""
    team = [
        {"name": name, "senior": name.isupper(), "off": list((off or {}).get(name, ""))} for name in people
    ]
    return Week.parse({"nights": list(nights), "people": team, **rules})


def small_week(chance):
    nights = "12345"[: chance.randint(1, 4)]
    people = [chance.choice([name, name.upper()]) for name in "abcd"[: chance.randint(2, 4)]]
    return week_of(
        nights,
        people,
        {name: [night for night in nights if chance.random() < 0.15] for name in people},
        per_night=chance.choice([1, 1, 2]),
        min_seniors=chance.choice([0, 0, 1]),
        max_nights=chance.choice([None, 1, 2, 3]),
        rest_nights=chance.choice([0, 1, 1, 2]),
    )


def every_rota(week):
    crews = list(combinations([person.name for person in week.people], week.per_night))
    rotas = product(crews, repeat=len(week.nights))
    return [rota for rota in rotas if not violations(week, week.rota(rota))]


def staffed(week, server, **switches):
    exploration = library().create(rota_brief(week, **switches))
    run_to_end(exploration, server)
    return exploration, result_of(exploration.tree)
