"""Decide together: each person's own view, and what they add up to."""

import streamlit as st

from core.importers.files import MEGABYTE
from core.importers.view_file import MAX_BYTES
from core.store.exploration import Exploration
from core.tree.errors import BranchwiseError
from core.tree.people import view_of
from core.tree.tree import Tree
from pages.explore.last_change import undoable
from pages.people.blind_round import blind_round
from pages.people.group_results import group_results
from pages.people.own_view import colleagues_view, own_view
from pages.shared.dialogs import acting, open_dialog, show_dialog
from pages.shared.downloads import report_button
from pages.shared.live import follow_also
from pages.shared.navigation import link_to, open_exploration
from pages.shared.roles import access_to, can_change_view, can_edit, can_remove_view
from pages.shared.text import plain
from pages.shared.whose_ranking import choose_ranking
from pages.shared.workspace import member_workspace, workspace

_GROUP = " "  # which is nobody's name
_SHOWN, _TO_SHOW, _IMPORTED, _UPLOADS = "people-shown", "people-to-show", "people-imported", "people-uploads"


def page() -> None:
    exploration = open_exploration(tell_if_blind=False)
    follow_also(lambda: exploration.tree.people)  # or a second tab could hand in a view that it does not show
    tree = exploration.tree
    _heading(exploration, tree)
    if not tree.brief.criteria:
        st.markdown("This problem has no criteria for people to weigh. This page is for decisions.")
        link_to("explore", "Back to the tree", exploration)
        return
    member, access = member_workspace(), access_to(exploration)
    if member and access.is_blind:
        blind_round(member, exploration)
        return
    # A member's own view is there to open before they have given it.
    own = member.member.name if member and access.can_give_view else None
    people = [*tree.people, *([own] if own and not view_of(tree, own) else [])]
    show_dialog(exploration)
    with st.container():  # always there, so that what follows keeps its place
        _say_what_was_imported(st.session_state.pop(_IMPORTED, []))
    if people:
        _views(exploration, tree, people, own)
    elif access.can_edit:
        _nobody_yet(exploration)
    else:
        st.markdown("Nobody has given a view yet.")


def _heading(exploration: Exploration, tree: Tree) -> None:
    title, last_change = st.columns([2, 1], vertical_alignment="bottom")
    with title, st.container(gap=None):
        st.title("Together", anchor=False)
        st.caption(plain(tree.title))
    if tree.acts and tree.acts[-1].is_view:
        with last_change:
            undoable(exploration, tree.acts[-1], wrap=True)


def _views(exploration: Exploration, tree: Tree, people: list[str], own: str | None) -> None:
    with st.container(gap="xsmall"):
        person = _toolbar(exploration, tree, people, own)
        if tree.people:
            choose_ranking(exploration, tree)
    if not person:
        group_results(exploration)
        return
    if can_change_view(exploration, person):
        own_view(exploration, person)
    else:
        colleagues_view(tree, tree.people[person])
    if person in tree.people:
        _about_person(exploration, tree, person)


def _nobody_yet(exploration: Exploration) -> None:
    st.markdown(
        "Give each person their own weights and, if they wish, their own scores. "
        "You then see who wins for whom, and which disagreements are worth a meeting."
    )
    here, away = st.columns(2, gap="large")
    with here, st.container(border=True):
        st.subheader("Start with yourself", anchor=False)
        _add_form(exploration)
    with away, st.container(border=True):
        st.subheader("Ask colleagues", anchor=False)
        _ask_form(exploration)


def _toolbar(exploration: Exploration, tree: Tree, people: list[str], own: str | None) -> str | None:
    """Returns the person whose view is open, or None for the group's."""
    state, key = st.session_state, f"{_SHOWN}-{exploration.id}"
    choices = [_GROUP, *people] if len(tree.people) > 1 else people
    first = own if own in people and own not in tree.people else choices[0]
    wanted = state.pop(_TO_SHOW, None) or state.get(key) or st.query_params.get("person")
    shown = wanted if wanted in choices else first
    if was_set := state.get(key, shown) != shown:
        state[key] = shown
    editable = can_edit(exploration)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.pills(
            "Whose view",
            choices,
            format_func=lambda name: ":material/groups: The group" if name == _GROUP else plain(name),
            default=None if was_set else shown,  # for a draw that is cut short, as in `own_view`
            required=True,
            key=key,
            label_visibility="collapsed",
        )
        if editable and st.button(
            "Add a person", icon=":material/add:", type="secondary" if choices[1:] else "primary"
        ):
            open_dialog("Add a person", _add_form, exploration)
        if editable and st.button("Ask colleagues", icon=":material/send:"):
            open_dialog("Ask colleagues", _ask_form, exploration)
    if shown == _GROUP:
        st.query_params.pop("person", None)
        return None
    if st.query_params.get("person") != shown:
        st.query_params["person"] = shown
    return str(shown)


def _add_form(exploration: Exploration) -> None:
    with st.form("add-person", border=False):
        name = st.text_input("Name", placeholder="A person, or a side such as Finance")
        st.caption(
            "Each person starts from the shared weights. From two people on, the ranking is the group's. "
            "Your own weights count in it only if you add yourself."
        )
        if st.form_submit_button("Add", type="primary"):
            with acting():
                st.session_state[_TO_SHOW] = workspace().people.add(exploration, name)


def _ask_form(exploration: Exploration) -> None:
    st.markdown("Send them the report. In it, they give their view and save a small file to send back.")
    report_button("Download the HTML report", exploration, ".html", icon=":material/download:")
    uploads = st.session_state.setdefault(_UPLOADS, 0)
    files = st.file_uploader(
        "Import the files that they sent back",
        accept_multiple_files=True,
        max_upload_size=MAX_BYTES // MEGABYTE,
        key=f"{_UPLOADS}-{uploads}",
    )
    if files:
        with acting():
            st.session_state[_IMPORTED] = [_imported(exploration, one.name, one.getvalue()) for one in files]
            st.session_state[_UPLOADS], st.session_state[_TO_SHOW] = uploads + 1, _GROUP


def _imported(exploration: Exploration, name: str, data: bytes) -> tuple[bool, str]:
    try:
        return True, str(workspace().people.import_view(exploration, name, data))
    except BranchwiseError as error:  # the other files are still read
        return False, str(error)


def _say_what_was_imported(outcomes: list[tuple[bool, str]]) -> None:
    if imported := [message for was_imported, message in outcomes if was_imported]:
        st.success(plain(" ".join(imported)))
    if refused := [message for was_imported, message in outcomes if not was_imported]:
        st.error(plain("\n".join(refused)))


def _about_person(exploration: Exploration, tree: Tree, person: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if can_change_view(exploration, person):
            st.caption("Each change is saved at once.", width="content")
        applied = can_edit(exploration) and st.button(
            "Put these weights on Explore", type="tertiary", icon=":material/tune:"
        )
        removed = can_remove_view(exploration, person) and st.button(
            plain(f"Remove {person}"), type="tertiary", icon=":material/delete:"
        )
    if applied:
        with acting():
            workspace().sliders.apply_weights(exploration, tree.people[person].weights, person)
    if removed:
        with acting():
            workspace().people.remove(exploration, person)
