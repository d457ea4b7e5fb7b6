"""The outcome under the current sliders: the recommendation, the ranking, the charts and the report."""

from functools import partial

import streamlit as st

from core.reports import charts
from core.reports.export import export, report_of
from core.reports.report import Report
from core.reports.table import ranking_table
from core.search import runs
from core.store.exploration import Exploration
from pages.widgets.navigation import go_to, open_exploration
from pages.widgets.text import plain

MOST_TABLE_ROWS = 60


def page() -> None:
    exploration = open_exploration()
    running = runs.status(exploration).running
    report = report_of(exploration)
    _heading(exploration, report)
    if running:
        _follow_run(exploration, report.ranking.tree.version)
    if not report.has_scores:
        _no_scores(exploration, running)
        return
    _recommendation(exploration, report)
    _ranking(report)
    _changes(report)
    _charts(report)


def _heading(exploration: Exploration, report: Report) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Compare")
        st.download_button(
            "Download the report",
            partial(export, exploration, ".html"),
            file_name=f"branchwise-{exploration.id}.html",
            mime="text/html",
            help="One HTML file that works offline, under the current sliders.",
            icon=":material/download:",
            type="primary",
            on_click="ignore",
            disabled=not report.has_scores,
        )
    st.caption(plain(report.title))


@st.fragment(run_every=2)
def _follow_run(exploration: Exploration, version: int) -> None:
    if exploration.tree.version != version or not runs.status(exploration).running:
        st.rerun()
    st.info("The exploration is still running. This page follows it.", icon=":material/hourglass_top:")


def _no_scores(exploration: Exploration, running: bool) -> None:
    st.write(
        "There are no scores to compare yet."
        if running
        else "Nothing was scored, so there is nothing to compare."
    )
    if st.button("Watch it grow" if running else "Continue it on the Explore page"):
        go_to("explore", exploration)


def _recommendation(exploration: Exploration, report: Report) -> None:
    with st.container(border=True):
        if advice := report.recommendation:
            st.subheader(plain(advice.verdict), anchor=False)
            st.markdown(plain(report.case_for_leader))
            if advice.assumption:
                st.markdown(f"**It depends most on this:** {plain(advice.assumption)}")
            if advice.out_of_date:
                st.warning(plain(advice.out_of_date), icon=":material/history:")
        else:
            st.subheader("No option leads", anchor=False)
            st.markdown("\n".join(f"- {plain(line)}" for line in report.no_leader))
            if st.button("Go to the tree and its sliders"):
                go_to("explore", exploration)
        if report.cautions:
            st.caption(plain(" ".join(report.cautions)))


def _ranking(report: Report) -> None:
    st.subheader("Ranking", anchor=False)
    table = ranking_table(report).head(MOST_TABLE_ROWS)
    st.table(table.map(plain).rename(columns=plain), border="horizontal", hide_index=True)
    if len(report.rows) > len(table):
        st.caption(f"The first {len(table)} of {len(report.rows):,}. The report lists them all.")
    st.caption(report.method.rule)


def _changes(report: Report) -> None:
    if changes := report.method.changes:
        with st.expander(f"Your changes ({len(changes)})"):
            st.markdown("\n".join(f"1. {plain(change)}" for change in changes))


def _charts(report: Report) -> None:
    if not report.has_charts:
        return
    for chart in charts.CHARTS:
        st.subheader(chart.title, anchor=False)
        st.caption(f"{chart.explanation} {charts.omission(report)}")
        st.plotly_chart(chart.draw(report), config=charts.CONFIG, key=chart.title, alt=chart.explanation)
