"""A week to staff as a TOML file."""

from pathlib import Path

import tomli_w

from ..problems.rota.week import Week
from ..tree.errors import InputError
from .briefs import EXAMPLES, MAX_BYTES, parse_toml
from .files import read_bytes, require_size

EXAMPLE = EXAMPLES / "week.toml"


def read_week(path: Path) -> Week:
    return parse_week(str(path), read_bytes(path, MAX_BYTES))


def parse_week(name: str, data: bytes) -> Week:
    require_size(name, data, MAX_BYTES)
    fields = parse_toml(name, data)
    try:
        _require_rules_first(fields.get("people"))
        return Week.parse(fields)
    except InputError as error:
        raise InputError("\n".join(f"{name}: {line}" for line in str(error).splitlines())) from None


def week_to_toml(week: Week) -> str:
    return tomli_w.dumps(week.model_dump(exclude_none=True))


def _require_rules_first(people: object) -> None:
    """TOML gives a rule that is typed at the end of the file to the last person."""
    if isinstance(people, dict):
        raise InputError("people: write each person under [[people]], with two brackets.")
    for person in people if isinstance(people, list) else ():
        for key in person if isinstance(person, dict) else ():
            if key in Week.model_fields:
                raise InputError(f"{key}: move it above the first [[people]]; it holds for the whole team.")
