"""A brief as a TOML file."""

import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from ..tree.brief import Brief
from ..tree.errors import InputError

MAX_BYTES = 2_000_000
EXAMPLES = Path(__file__).parents[2] / "examples"

# Written even at their defaults, so that the file shows what there is to change.
_ALWAYS_WRITTEN = {"kind", "problem", "criteria", "breadth", "keep", "margin", "depth"}


def read_brief(path: Path) -> Brief:
    data = read_toml(path)
    try:
        return Brief.parse(data)
    except InputError as error:
        raise InputError("\n".join(f"{path}: {line}" for line in str(error).splitlines())) from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a brief.") from None


def brief_to_toml(brief: Brief) -> str:
    fields = brief.model_dump()
    # Defaults depend on the kind, so they are taken from the barest brief of this kind.
    criteria = {"criteria": [{"name": criterion.name} for criterion in brief.criteria]}
    barest = Brief.parse({key: fields[key] for key in ("kind", "problem")} | criteria).model_dump()
    written = {key: value for key, value in fields.items() if key in _ALWAYS_WRITTEN or value != barest[key]}
    written["keep"] = brief.keep or "all"
    if "threshold" in written and brief.threshold is None:
        written["threshold"] = brief.scale[0]  # TOML has no null, and no total is under the lowest score
    for key in written.keys() & {"criteria", "options"}:
        written[key] = [_without_blanks(entry) for entry in written[key]]
    return tomli_w.dumps({key: value for key, value in written.items() if value != []})


def _without_blanks(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if value not in (None, "", {})}
