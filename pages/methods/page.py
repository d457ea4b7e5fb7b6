"""Run the same cases through a chain, a vote, the tree, a random control and a solver."""

import json
from collections.abc import Callable

import streamlit as st

from core.methods import experiments
from core.methods.case import MAX_CASES, Case
from core.methods.dashboard import KINDS, NEWEST
from core.methods.logic import generated_logic
from core.methods.plan import DEFAULT_COUNT, MAX_CALLS, MAX_VOTES, METHODS, VOTES, Plan
from core.methods.puzzles import generated_puzzles, supplied_puzzles
from core.methods.results import Results
from core.methods.table import as_json, footnote, rows
from core.methods.weeks import generated_weeks
from core.models.builtin import download_notice
from core.problems.puzzle.rules import MAX_NUMBERS, read_target
from core.reports.blocks import Entry, Table, column
from core.tree.errors import InputError
from core.workspace import Comparison
from core.workspace.trials import METHODS_SLOT
from pages.compare.report_view import blocks
from pages.shared.downloads import file_button
from pages.shared.progress import missing_key_notice
from pages.shared.text import plain
from pages.shared.workspace import workspace

SETS = {
    "Generated puzzles": "Make a target from numbers",
    "Your puzzles": "One a line",
    "Generated weeks": "One in ten is impossible",
    "Logic puzzles": "Free-form reasoning",
}
METHOD_NAMES = dict(
    zip(METHODS, ("Single chain", "Majority vote", "Tree", "Random control", "Solver"), strict=True)
)


def page() -> None:
    views = {"Compare": _compare, "Saved runs": _saved_runs, "Experiments": _experiments}
    with st.container(width=1000):
        st.title("Compare methods")
        view = st.segmented_control(
            "View",
            views,
            default="Compare",
            required=True,
            key="view",
            bind="query-params",
            label_visibility="collapsed",
        )
        views[view]()


def _compare() -> None:
    st.markdown(
        "Does the tree beat asking once? Each method gets the same cases, and code marks the answers."
    )
    name = st.radio(
        "Cases", SETS, captions=list(SETS.values()), horizontal=True, key="set", bind="query-params"
    )
    with st.container(horizontal=True):
        cases = _cases(name)
    with st.expander("Methods and budget"):
        chosen = st.pills(
            "Methods", METHODS, selection_mode="multi", default=METHODS, format_func=METHOD_NAMES.__getitem__
        )
        with st.container(horizontal=True):
            seed, max_calls = _seed_and_budget()
            votes = st.number_input("Chains in a vote", 2, MAX_VOTES, VOTES)
    methods = tuple(method for method in METHODS if method in chosen)
    _run(METHODS_SLOT, lambda: Plan(name, cases(seed), methods, max_calls, votes, seed))


def _cases(name: str) -> Callable[[int], tuple[Case, ...]]:
    """The set's own fields, and its cases for a seed."""
    if name == "Your puzzles":
        text = st.text_area(
            "Puzzles",
            "4 5 6 10\n3 3 8 8\n1 2 3 4 = 15",
            help="The target is 24 unless given.",
            key="puzzles",
            bind="query-params",
            persist_state="session",
        )
        return lambda seed: supplied_puzzles(text)
    count = st.number_input("How many", 1, MAX_CASES, DEFAULT_COUNT)
    if name == "Generated puzzles":
        size, target = st.number_input("Numbers in each", 2, MAX_NUMBERS, 4), st.text_input("Target", "24")
        return lambda seed: generated_puzzles(count, seed, size, read_target(target))
    return lambda seed: (generated_weeks if name == "Generated weeks" else generated_logic)(count, seed)


def _seed_and_budget() -> tuple[int, int]:
    return st.number_input("Seed", 0, 1_000_000, 0), st.number_input("Most calls a case", 1, 5_000, MAX_CALLS)


def _experiments() -> None:
    st.warning("Each experiment takes a safeguard off the rota search. Never use a rota from here.")
    by_title = {experiment.title: experiment for experiment in experiments.EXPERIMENTS}
    captions = [experiment.about for experiment in by_title.values()]
    title = st.radio("Experiment", by_title, captions=captions, key="experiment", bind="query-params")
    with st.container(horizontal=True):
        count = st.number_input("How many weeks", 1, DEFAULT_COUNT, 3)
        seed, max_calls = _seed_and_budget()
    _run(title, lambda: by_title[title].plan(count, seed, max_calls), _findings)


def _run(slot: str, planned: Callable[[], Plan], more: Callable[[Results], None] | None = None) -> None:
    comparison = workspace().trials.latest_comparison(slot)
    live = bool(comparison and comparison.running)
    with st.container():
        try:
            if not live:
                _start_button(slot, planned)
        except InputError as error:
            st.error(plain(str(error)))
    if comparison:
        st.fragment(_results, run_every=1 if live else None)(comparison, live, more)


def _start_button(slot: str, planned: Callable[[], Plan]) -> None:
    service = workspace().models()
    with st.spinner("Drawing the cases"):
        plan = planned()
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Start", type="primary")
        st.markdown(plain(f"{plan.cost(service.profile)} Model: {service.label}."))
    if plan.calling and service.is_builtin and (notice := download_notice(service.model)):
        st.caption(plain(notice))
    if plan.calling:
        missing_key_notice()
    if pressed:
        workspace().trials.compare_methods(plan, slot)
        st.rerun()


def _results(comparison: Comparison, live: bool, more: Callable[[Results], None] | None) -> None:
    if comparison.running != live:
        st.rerun()  # to end the updates
    task, results = comparison.task, comparison.results
    if task and live:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Stop", on_click=task.stop)
            st.progress(task.share, plain(task.doing))
    elif task and task.error:
        st.error(plain(str(task.error)))
    if shortfall := comparison.shortfall:
        st.info(shortfall)
    if comparison.not_saved:
        st.warning(plain(comparison.not_saved))
    if table := rows(results):
        st.subheader("Results", anchor=False)
        model = f" Model: {results.model}." if results.model else ""
        st.caption(plain(f"{results.about}{model} Started {results.started.astimezone():%d %b %Y, %H:%M}."))
        _table([row.cells for row in table], widths={"Method": 1})
        st.caption(footnote(table))
        if more:
            more(results)
        if not live:
            _every_answer(results)


def _table(lines: list[dict[str, str]], widths: dict[str, int]) -> None:
    """As in a report, so that it stacks on a phone. Columns with no width hold figures."""
    columns = [column(heading, widths.get(heading, 0)) for heading in lines[0]]
    blocks([Table(columns, [[Entry(text) for text in line.values()] for line in lines])])


def _findings(results: Results) -> None:
    if depth := experiments.depth_reached(results.attempts):
        st.markdown(depth)
    by_night = experiments.violations_by_night(results.attempts)
    if any(by_night.values()):
        st.subheader("Violations by night", anchor=False)
        _night_chart(by_night)


def _night_chart(by_night: dict[str, int]) -> None:
    import plotly.graph_objects as go

    from core.reports.charts import CONFIG

    counts = list(by_night.values())
    figure = go.Figure(go.Bar(x=list(by_night), y=counts, text=counts, marker_color="#0f7a70"))
    figure.update_layout(height=240, margin={"t": 10, "b": 10}, yaxis_visible=False)
    st.plotly_chart(figure, config=CONFIG, alt=", ".join(f"{night}: {n}" for night, n in by_night.items()))


def _every_answer(results: Results) -> None:
    with st.expander("Every answer"):
        number = st.number_input("Case", 1, results.cases_done, key=f"case-{results.started}", width=160)
        st.markdown(plain(results.questions[number - 1]))
        answers = [
            {
                "Method": results.labels[attempt.method],
                "Outcome": attempt.outcome.capitalize(),
                "Answer": attempt.answer.text if attempt.answer else "",
                "Why": attempt.why,
            }
            for attempt in results.attempts
            if attempt.case == number
        ]
        _table(answers, widths={"Method": 1, "Answer": 2, "Why": 2})
    report = json.dumps(as_json(results), indent=2)
    file_button("Download as JSON", report, "methods.json", "application/json")


def _saved_runs() -> None:
    for kind, heading in KINDS.items():
        figures = workspace().trials.dashboard(kind)
        st.subheader(f"{heading} ({figures.saved} saved)", anchor=False)
        if not figures.saved:
            st.caption("Solve one, and its figures appear here.")
            continue
        first, calls, violations = st.columns(3)
        first.metric("Valid on the first search", f"{figures.valid_at_first} of {figures.searches}")
        mean = figures.calls_per_search
        calls.metric("Calls per search", None if mean is None else f"{mean:.1f}")
        violations.metric("Violations that reached a person", len(figures.violations))
        for violation in figures.violations:
            st.error(plain(violation))
    st.caption(
        f"The newest {NEWEST} of each kind. The first two figures leave out impossible cases, stopped "
        "searches and runs with no model, and a rota from the solver counts as a miss. For the third, every "
        "result on show was checked again just now."
    )
