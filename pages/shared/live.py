"""A part of a page that redraws itself while its exploration runs, or colleagues change it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import streamlit as st

from core.store.exploration import Exploration, NoSuchExploration
from core.team.access import Access
from core.team.member_workspace import MemberWorkspace
from core.tree.errors import BranchwiseError
from core.tree.words import shortened
from core.workspace import Status, Task, reading_once
from pages.shared.refusals import show_refusal
from pages.shared.text import plain
from pages.shared.workspace import member_workspace, workspace

SECONDS_BETWEEN_UPDATES = 0.4
SECONDS_BETWEEN_LOOKS = 1
SECONDS_BETWEEN_LOOKS_AT_COLLEAGUES = 2
SECONDS_BETWEEN_LOOKS_FOR_DELETION = 3
MOST_NEWS = 3
_DRAWN_VERSION, _FOLLOWED, _ALSO, _TOLD = "drawn-version", "followed", "also-followed", "told-up-to"
_SHOWN_ID = "shown-id"

Draw = Callable[[Exploration, Status], None]


def follow(exploration: Exploration, draw: Draw) -> None:
    live = workspace().runs.status(exploration).running
    st.fragment(_redraw, run_every=SECONDS_BETWEEN_UPDATES if live else None)(exploration, draw, live)
    if not live and exploration.tree.is_with_assistant:
        _watch_assistant(exploration, count())


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
def _watch_assistant(exploration: Exploration, looks: Iterator[int]) -> None:
    """An assistant may answer in a second or in a week, so the page is still until the log has grown."""
    # The first look is part of the whole page's draw. A rerun there would swallow a click further down.
    with suppress(BranchwiseError):  # it was deleted, which the page's own watcher reports
        if next(looks) and exploration.tree.version != st.session_state.get(_DRAWN_VERSION):
            st.rerun()


@reading_once()
def _redraw(exploration: Exploration, draw: Draw, live: bool) -> None:
    try:
        st.session_state[_DRAWN_VERSION] = exploration.tree.version
        status = workspace().runs.status(exploration)
        draw(exploration, status)
    except BranchwiseError as error:  # a fragment would show it as a traceback
        show_refusal(error)
        return
    if status.running != live:
        st.rerun()  # to start or stop the updates; before drawing, it would swallow a click


@dataclass(frozen=True)
class _Followed:
    """An exploration, and how it stood when the page was drawn."""

    exploration: Exploration
    access: Access
    is_running: bool


def follow_colleagues(exploration: Exploration) -> None:
    """Has the page drawn again when this is deleted.

    On a team server, also when someone else changes it, or the member's access.
    """
    st.session_state[_SHOWN_ID] = exploration.id
    if member := member_workspace():
        st.session_state[_DRAWN_VERSION] = exploration.tree.version
        st.session_state[_FOLLOWED] = _Followed(
            exploration, member.sharing.access(exploration), exploration.is_running
        )


def follow_also(read: Callable[[], object]) -> None:
    """Has the page drawn again when what this reads changes, even by no colleague's entry in the log."""
    st.session_state[_ALSO] = read, read()


@contextmanager
def following_colleagues() -> Iterator[None]:
    """Around a page. The watcher goes after it, where it takes no room from anything."""
    for key in (_FOLLOWED, _ALSO, _SHOWN_ID):
        st.session_state.pop(key, None)
    yield
    if (followed := st.session_state.get(_FOLLOWED)) and (member := member_workspace()):
        _watch_colleagues(member, followed, count())
    elif id := st.session_state.get(_SHOWN_ID):
        _watch_for_deletion(id, count())


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS_FOR_DELETION)
def _watch_for_deletion(id: str, looks: Iterator[int]) -> None:
    if not next(looks):  # part of the whole page's draw, which has just opened it
        return
    with suppress(BranchwiseError):  # any other trouble may pass, and the next click reports it
        try:
            workspace().open(id)
        except NoSuchExploration:
            st.rerun()


@st.fragment(run_every=SECONDS_BETWEEN_LOOKS_AT_COLLEAGUES)
@reading_once()
def _watch_colleagues(member: MemberWorkspace, followed: _Followed, looks: Iterator[int]) -> None:
    is_first = not next(looks)  # part of the whole page's draw, where a rerun would swallow a click
    try:
        if is_first or not _is_out_of_date(member, followed):
            _tell_news(member, followed.exploration)
            return
    except BranchwiseError:  # the member was removed, or the decision deleted; the page says so
        pass
    if not is_first:
        st.rerun()


def _is_out_of_date(member: MemberWorkspace, followed: _Followed) -> bool:
    exploration = followed.exploration
    if followed != _Followed(exploration, member.sharing.access(exploration), exploration.is_running):
        return True
    if also := st.session_state.get(_ALSO):
        read, drawn = also
        if read() != drawn:
            return True
    authors = {entry.actor for entry in exploration.entries_since(st.session_state[_DRAWN_VERSION])}
    # The pages that show a run follow it by themselves.
    return any(author.is_member or not followed.is_running for author in authors - {member.member.actor})


def _tell_news(member: MemberWorkspace, exploration: Exploration) -> None:
    version, (id, told) = exploration.tree.version, st.session_state.get(_TOLD, (None, 0))
    st.session_state[_TOLD] = exploration.id, version
    if id == exploration.id and (lines := member.news(exploration, told)[-MOST_NEWS:]):
        st.toast(plain("\n".join(shortened(line, 120) for line in lines)), icon=":material/group:")


def follow_task(task: Task[Any], stop_label: str) -> None:
    """Shows its progress, and draws the page again once it has ended."""
    _task_progress(task, stop_label, count())


@st.fragment(run_every=SECONDS_BETWEEN_UPDATES)
def _task_progress(task: Task[Any], stop_label: str, draws: Iterator[int]) -> None:
    # The first draw is part of the whole page's. A rerun there would swallow a click further down.
    if next(draws) and not task.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(task.share, plain(task.doing))
        st.button(stop_label, on_click=task.stop, type="tertiary")
