"""What the run is doing, what it has used, and what went wrong."""

import streamlit as st

from core.models.labels import model_name
from core.models.profiles import last_profile
from core.store.exploration import Exploration
from core.tree.errors import BranchwiseError
from core.tree.outcome import unread_evidence
from core.tree.tree import Tree
from core.workspace import Status
from pages.shared.navigation import link_to
from pages.shared.refusals import or_say_why
from pages.shared.roles import access_to, can_edit, is_operator
from pages.shared.text import plain
from pages.shared.workspace import workspace


def run_bar(exploration: Exploration, tree: Tree, status: Status) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="run-bar"):
        st.caption(plain(_summary(tree, status)), width="content", help=plain(status.why_incomplete) or None)
        _controls(exploration, tree, status)
        if status.failure and status.failure != status.why_incomplete:  # which is in full view already
            failure = plain(status.failure)
            st.caption(f":orange[:material/warning:] {failure}", wrap=False, help=failure)


def _controls(exploration: Exploration, tree: Tree, status: Status) -> None:
    if status.running:
        stopping = bool(tree.last_run and tree.last_run.stop_requested and not tree.last_run.outcome)
        st.progress(min(1.0, status.fraction or 0.0), width=140)
        doing = " · ".join(filter(None, [status.time_left.capitalize(), status.doing]))
        st.caption("Stopping…" if stopping else plain(doing), wrap=False)
        if can_edit(exploration):
            st.button(
                "Stop", icon=":material/stop:", on_click=or_say_why(workspace().runs.stop), args=[exploration]
            )
        return
    st.space("stretch")
    if not can_edit(exploration):
        _role(exploration, tree)
    elif status.awaits_assistant:
        _hand_over(exploration, status)
    elif status.unfinished:
        label = "Resume" if tree.runs else "Start"
        st.button(
            label,
            icon=":material/play_arrow:",
            type="primary",
            on_click=or_say_why(workspace().runs.start),
            args=[exploration],
        )
    link_to("compare", "Export a report" if tree.brief.is_checked else "Compare and export", exploration)


def _role(exploration: Exploration, tree: Tree) -> None:
    access = access_to(exploration)
    st.badge(access.role.capitalize(), color="gray")
    if access.can_give_view and tree.brief.criteria and not access.is_blind:
        link_to("people", "Your view", exploration)


def _hand_over(exploration: Exploration, status: Status) -> None:
    """Two clicks, and the model is named, because the built-in one may start with a download."""
    with st.popover("Waiting for the assistant", icon=":material/hourglass_top:"):
        st.markdown(f"Its next task: {plain(status.doing)}.")
        st.caption("Your changes reach it with its next tasks. If it has stopped, ask it to carry on with:")
        st.code(f"Branchwise decision {exploration.id}", language=None)
        try:
            label = plain(f"Or finish with {workspace().models().label}")
        except BranchwiseError:
            link_to("model", "Or set up a model to finish it")
        else:
            st.button(label, key="hand-over", on_click=or_say_why(workspace().runs.start), args=[exploration])


def run_problems(exploration: Exploration, tree: Tree, status: Status) -> None:
    if status.problem:
        st.warning(plain(status.problem), icon=":material/warning:")
        if tree.last_run is None or tree.last_run.outcome == "error":
            link_to("model", "Check the model")
            if not is_operator():
                st.caption("Only the server's operator can change its models, keys and limits.")
    elif not status.running and (tree.runs or status.unfinished) and missing_key_notice():
        link_to("model", "Enter the key")
    if tree.branches and status.why_incomplete not in ("", status.problem):
        st.warning(plain(f"The result is incomplete. {status.why_incomplete}"), icon=":material/warning:")
    if not tree.failures:
        return
    for message in tree.failures_of(None):
        if message != status.problem:
            st.error(plain(message))
    if not can_edit(exploration):
        return
    count = len(tree.failures)
    label = "Retry the failed call" if count == 1 else f"Retry {count} failed calls"
    st.button(
        label,
        key="retry-all",
        icon=":material/refresh:",
        on_click=or_say_why(workspace().steering.retry),
        args=[exploration, None],
    )


def missing_key_notice() -> bool:
    """Whether there was one to show."""
    if missing := workspace().missing_key():
        st.warning(plain(missing), icon=":material/key:")
    return bool(missing)


def text_in_progress(tree: Tree, status: Status) -> None:
    """In a box of one height, so that nothing below it moves as the words arrive."""
    if status.running and last_profile(tree).is_slow:
        with st.container(height=72, border=False, autoscroll=True, key="writing"):
            st.caption(f":material/edit: {plain(status.writing)}…")


def small_model_notice(tree: Tree) -> None:
    if unread := unread_evidence(tree, most=10):
        st.warning(plain(unread), icon=":material/visibility_off:")
    if tree.last_run and tree.last_run.profile == "small":
        with st.container(gap=None):
            st.caption("Scored by a small model, which often misjudges.")
            link_to("model", "Connect a stronger model")


def _summary(tree: Tree, status: Status) -> str:
    usage, run = tree.usage, tree.last_run
    if not run:
        return str(usage) if usage.calls else "No model calls"
    return " · ".join(
        filter(None, ["" if status.awaits_assistant else status.outcome, model_name(run.model), str(usage)])
    )
