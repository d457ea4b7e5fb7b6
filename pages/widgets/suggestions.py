"""Criteria suggested from the problem. They enter the table only when the person accepts them."""

from concurrent.futures import Future
from threading import Thread

import streamlit as st

from core.models.services import current_service
from core.problems.decision.suggesting import suggest_criteria
from core.tree.brief import Criterion
from core.tree.errors import BranchwiseError

from .brief_tables import add_criteria, not_yet_listed
from .refusals import show_refusal
from .text import plain

_KEY = "frame_suggesting"


class _Suggesting:
    """In a thread, or each thing typed while waiting would rerun the page and cancel it."""

    def __init__(self, problem: str) -> None:
        self.progress: tuple[str, float | None] = ("Reading the problem", None)
        self.answer: Future[list[Criterion]] = Future()
        Thread(target=self._ask, args=[problem], name="suggest criteria", daemon=True).start()

    def _ask(self, problem: str) -> None:
        try:
            self.answer.set_result(suggest_criteria(problem, current_service(), self._note))
        except Exception as error:
            self.answer.set_exception(error)

    def _note(self, message: str, share: float | None) -> None:
        self.progress = (message, share)


def suggest_button() -> None:
    def begin() -> None:
        st.session_state[_KEY] = _Suggesting(st.session_state["frame_problem"])

    suggesting = st.session_state.get(_KEY)
    is_waiting = bool(suggesting and not suggesting.answer.done())
    st.button("Suggest criteria", on_click=begin, icon=":material/auto_awesome:", disabled=is_waiting)


def suggestions() -> None:
    suggesting = st.session_state.get(_KEY)
    if not suggesting:
        return
    if not suggesting.answer.done():
        _waiting(suggesting)
        return
    try:
        criteria = not_yet_listed(suggesting.answer.result())
    except BranchwiseError as error:
        show_refusal(error)
        forget_suggestions()
        return
    if criteria:
        _offer(criteria)
    else:
        st.info("Everything that the model suggested is in your table already.")
        forget_suggestions()


def forget_suggestions() -> None:
    st.session_state.pop(_KEY, None)


@st.fragment(run_every=0.5)
def _waiting(suggesting: _Suggesting) -> None:
    if suggesting.answer.done():
        st.rerun()
    message, share = suggesting.progress
    st.progress(share or 0.0, plain(message))


def _offer(criteria: list[Criterion]) -> None:
    keys = {f"frame_suggested_{criterion.name}": criterion for criterion in criteria}

    def accept() -> None:
        add_criteria([criterion for key, criterion in keys.items() if st.session_state[key]])
        forget_suggestions()

    with st.container(border=True, gap="xsmall"):
        st.caption(
            "Suggested by the model. Untick what does not matter; reword and weigh the rest in the table."
        )
        for key, criterion in keys.items():
            st.checkbox(f"**{plain(criterion.name)}** · {plain(criterion.meaning)}", True, key=key)
        with st.container(horizontal=True):
            st.button("Use these", type="primary", on_click=accept)
            st.button("Discard", on_click=forget_suggestions)
