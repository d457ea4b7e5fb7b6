"""The parts of the Frame page's form. What is typed in them outlasts a visit to another page."""

from typing import Any

import pandas as pd
import streamlit as st

from core.tree.brief import Brief, Option

Rows = list[dict[str, Any]]

STATUS_QUO = Option(name="Keep things as they are", description="Change nothing, and carry on as today.")
_SEARCH_FIELDS = ("breadth", "keep", "margin", "depth", "threshold")
_CRITERION_COLUMNS = {"name": "string", "meaning": "string", "weight": "Float64", "minimum": "Float64"}
_OPTION_COLUMNS = {"name": "string", "description": "string"}
_NEW_WEIGHT = 1


def fill_form(brief: Brief) -> None:
    """For a button's callback: replaces everything in the form."""
    st.session_state["frame_problem"] = brief.problem
    st.session_state["frame_status_quo"] = STATUS_QUO in brief.options
    for field in _SEARCH_FIELDS:
        st.session_state[f"frame_{field}"] = getattr(brief, field)
    _fill_table("criteria", [criterion.model_dump() for criterion in brief.criteria])
    _fill_table("options", [option.model_dump() for option in brief.options if option != STATUS_QUO])


def problem_field() -> str:
    return st.text_area(
        "**What do you need to decide?**",
        key="frame_problem",
        persist_state="session",
        height=80,
        placeholder="Describe the problem, with what limits you: people, money, time, what you already have.",
    )


def criteria_table() -> Rows:
    st.markdown(
        "**What matters?** :gray[Set criteria before options, so that no favourite shapes them. "
        "Click a cell and type; the last row adds another.]"
    )
    columns = {
        "name": st.column_config.TextColumn("Criterion", width=130),
        "meaning": st.column_config.TextColumn(
            "Meaning: what good looks like",
            width=380,
            help="The model scores each option against these words.",
        ),
        "weight": st.column_config.NumberColumn(
            "Weight",
            width=70,
            default=_NEW_WEIGHT,
            help="A weight of 2 counts twice as much as a weight of 1.",
        ),
        "minimum": st.column_config.NumberColumn(
            "Minimum (1–5)",
            width=110,
            help="Optional. An option that scores lower is pruned, whatever its total.",
        ),
    }
    return _table("criteria", _CRITERION_COLUMNS, columns, blank=[{"weight": _NEW_WEIGHT}] * 3)


def options_table() -> Rows:
    beat_status_quo = st.checkbox(
        "Include “keep things as they are” as an option to beat",
        key="frame_status_quo",
        persist_state="session",
    )
    with st.expander("Add options of your own"):
        st.caption("They are scored like the approaches that the model proposes.")
        columns = {
            "name": st.column_config.TextColumn("Option", width=180),
            "description": st.column_config.TextColumn("Description", width=480),
        }
        options = _table("options", _OPTION_COLUMNS, columns, blank=[{}] * 2)
    return [*options, STATUS_QUO.model_dump()] if beat_status_quo else options


def search_settings() -> dict[str, Any]:
    with st.expander("How widely to search"):
        return {
            "breadth": _number(
                "breadth", 1, "How many approaches the model proposes. 0 compares only your own."
            ),
            "depth": _number(
                "depth", 1, "1 stops at approaches, 2 adds a plan for each survivor, more refines the plans."
            ),
            "keep": _number(
                "keep", 1, "How many of the best survive at each depth. Leave it empty to keep all."
            ),
            "margin": _number(
                "margin", 0.05, "Totals this close to the best survive too: they are too close to call."
            ),
            "threshold": _number("threshold", 0.1, "Optional. A total under this, from 1 to 5, is pruned."),
        }


def _number(field: str, step: float, explanation: str) -> float | None:
    key = f"frame_{field}"
    st.session_state.setdefault(key, Brief.model_fields[field].default)
    box, words = st.columns([1, 3], vertical_alignment="bottom")
    words.caption(explanation)
    return box.number_input(field.capitalize(), value=None, step=step, key=key, persist_state="session")


def _table(name: str, types: dict[str, str], columns: dict[str, Any], blank: Rows) -> Rows:
    """The rows that hold anything.

    An editor keeps only its changes to the rows it was given, and forgets them when it leaves the screen.
    So its rows stay fixed while it is shown, and it comes back with the rows as last edited.
    """
    state = st.session_state
    key = f"frame_{name}_editor_{state.get(f'frame_{name}_fills', 0)}"
    if key not in state:
        state[f"frame_{name}_given"] = state.get(f"frame_{name}") or blank
    given = pd.DataFrame(state[f"frame_{name}_given"], columns=list(types)).astype(types)
    edited = st.data_editor(
        given, key=key, column_config=columns, num_rows="dynamic", hide_index=True, placeholder=""
    )
    rows = [{str(column): value for column, value in row.items()} for row in edited.to_dict("records")]
    state[f"frame_{name}"] = rows
    cleaned = [{column: _cell(value, types[column]) for column, value in row.items()} for row in rows]
    return [row for row in cleaned if any(v not in ("", None) for c, v in row.items() if c != "weight")]


def _cell(value: Any, type: str) -> Any:
    return (value or "").strip() if type == "string" else value


def _fill_table(name: str, rows: Rows) -> None:
    st.session_state[f"frame_{name}"] = rows
    st.session_state[f"frame_{name}_fills"] = st.session_state.get(f"frame_{name}_fills", 0) + 1
