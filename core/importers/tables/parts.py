"""Sorts a table's lines into options, criteria, what describes the criteria, and what is left out."""

from dataclasses import dataclass, field, replace

from ...tree.errors import InputError
from .cells import folded, is_missing, is_value, is_word
from .choices import EQUAL_WEIGHTS, Axis, Choices, ask
from .labels import SETTINGS, Role, heading
from .layout import Layout, Line, counts_up

_RATINGS = {"yes", "no", "y", "n", "true", "false", "high", "medium", "low", "good", "fair", "poor", "✓", "✗"}


@dataclass(frozen=True)
class Parts:
    options: list[Line] = field(default_factory=list)
    criteria: list[Line] = field(default_factory=list)
    weights: list[Line] = field(default_factory=list)
    settings: dict[Role, Line] = field(default_factory=dict)
    descriptions: list[Line] = field(default_factory=list)
    left_out: list[Line] = field(default_factory=list)

    def setting(self, role: Role, criterion: Line) -> str:
        return self.settings[role].cells[criterion.place] if role in self.settings else ""


def sort_lines(layout: Layout, axis: Axis, choices: Choices) -> Parts:
    along, crossing = (layout.rows, layout.columns) if axis == "rows" else (layout.columns, layout.rows)
    _require_known(choices, along, crossing)
    parts = Parts()
    for line in along:
        if any(map(line.is_called, choices.ignore)):
            parts.left_out.append(line)
        else:
            _sort_option(line, parts, choices, is_column=axis == "columns")
    for line in crossing:
        scores = line.across(parts.options)
        if any(map(line.is_called, choices.ignore)):
            parts.left_out.append(line)
        elif layout.is_export:
            (parts.left_out if line.role else parts.criteria).append(scores)
        else:
            _sort_criterion(scores, parts, is_row=axis == "columns")
    options = [line.across(parts.criteria) for line in parts.options]
    for line in options:
        if not line.label and line.values:
            raise ask(
                f"What is {line.place}? It holds numbers but has no name.",
                {"The weights": Choices(weights_from=line.place), **_leaving_out(line)},
            )
    options = [line for line in options if line.label]
    if not options or not parts.criteria:
        raise InputError(f"The table has no {'criteria with scores' if options else 'options'}.")
    return replace(parts, options=options, criteria=[line.across(options) for line in parts.criteria])


def _sort_option(line: Line, parts: Parts, choices: Choices, is_column: bool) -> None:
    is_text = not line.values and any(map(is_word, line.cells.values()))
    is_aside = line.role and not line.values
    if choices.weights_from and line.is_called(choices.weights_from):
        parts.weights.insert(0, line)
    elif line.role is Role.WEIGHT:
        parts.weights.append(line)
    elif line.role in SETTINGS and line.role not in parts.settings:
        parts.settings[line.role] = line
    elif line.role is Role.NOTES and is_text and Role.MEANING not in parts.settings:
        parts.settings[Role.MEANING] = line
    elif not line.label and _holds_units(line) and Role.UNIT not in parts.settings:
        parts.settings[Role.UNIT] = line
    elif line.role in (Role.RESULT, Role.INDEX) or is_aside or (is_text and (is_column or not line.label)):
        _require_no_ratings(line)
        parts.left_out.append(line)
    elif is_column and not line.label and counts_up(list(line.cells.values())):
        parts.left_out.append(line)
    else:
        parts.options.append(line)


def _sort_criterion(line: Line, parts: Parts, is_row: bool) -> None:
    cells = list(line.cells.values())
    is_weighted = any(is_value(weights.cells[line.place]) for weights in parts.weights)
    words = sum(map(is_word, cells))
    is_text = words > len(line.values) if line.role else words and not line.values
    is_section = all(map(is_missing, cells)) and (line.role or not line.label or (is_row and parts.weights))
    if line.role is Role.RESULT and (folded(line.label) != "score" or not is_weighted):
        parts.left_out.append(line)
    elif is_weighted and line.label:
        parts.criteria.append(line)
    elif line.role is Role.INDEX or is_section or (not line.label and counts_up(list(filter(None, cells)))):
        parts.left_out.append(line)
    elif is_text:
        _require_no_ratings(line)
        (parts.left_out if line.role is Role.ASIDE else parts.descriptions).append(line)
    elif not line.label:
        raise ask(f"What is {line.place}? It holds numbers but has no name.", _leaving_out(line))
    else:
        parts.criteria.append(line)


def _holds_units(line: Line) -> bool:
    words = list(filter(is_word, line.cells.values()))
    return bool(words) and not line.values and all(heading(f"x ({word})").unit for word in words)


def _require_no_ratings(line: Line) -> None:
    words = [folded(text) for text in line.cells.values() if is_word(text)]
    if not line.role and words and 2 * sum(word in _RATINGS for word in words) > len(words):
        raise ask(
            f'{line.name} is rated in words, such as "{words[0]}". Use numbers, or leave it out.',
            _leaving_out(line),
        )


def _leaving_out(line: Line) -> dict[str, Choices]:
    return {"Leave it out": Choices(ignore=(line.name,))}


def _require_known(choices: Choices, along: list[Line], crossing: list[Line]) -> None:
    weights = [choices.weights_from] if choices.weights_from not in (None, EQUAL_WEIGHTS) else []
    for names, lines in ((choices.ignore, along + crossing), (weights, along), (choices.senses, crossing)):
        for name in filter(None, names):
            if not any(line.is_called(name) for line in lines):
                raise InputError(f'"{name}" is not one of: {", ".join(line.name for line in lines[:60])}.')
