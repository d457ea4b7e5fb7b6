"""Saved explorations, newest first, beside the examples."""

import math

import streamlit as st

from core.store.team_records import Role
from core.tree.errors import BranchwiseError
from core.tree.kinds import label_of
from core.workspace import Listing, Position
from pages.library.actions import actions_menu, import_file
from pages.shared.dialogs import show_notice
from pages.shared.examples import example_cards
from pages.shared.navigation import go_to, home_of
from pages.shared.text import plain
from pages.shared.workspace import member_workspace, workspace

PAGE_SIZE = 12
_COLOURS = {"open": "blue", "decided": "green", "unreadable": "red"}
# On a phone, a title has the whole width of its card, with the date and the menu under it.
_STYLE = """<style>
@media (max-width: 640px) { div:has(> [class*="st-key-about_"]) { flex-basis: 100%; } }
</style>"""


def page() -> None:
    st.title("Library", anchor=False)
    st.html(_STYLE)
    saved, side = st.columns([5, 2], gap="large")
    with saved:
        if workspace().listings():
            _shelf(_search())
        else:
            _empty()
    with side:
        import_file()
        example_cards()
    show_notice()


def _empty() -> None:
    st.info("Nothing is saved yet. Every exploration that you start is saved here as it happens.")
    if st.button("Frame a decision", type="primary"):
        go_to("frame")


def _search() -> str:
    hint = "Search titles and problems"
    return st.text_input(
        hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed"
    ).strip()


def _shelf(search: str) -> None:
    listings = workspace().listings(search)
    due = {position.id for position in workspace().decisions.due()}
    only_due = bool(due) and st.toggle(f"Only those due for review ({len(due):,})", key="only-due")
    if only_due:
        listings = [listing for listing in listings if listing.id in due]
    if not listings:
        st.info("No title or problem has all of those words.")
        return
    which = "due" if only_due else "found" if search else "saved"
    st.caption(f"{len(listings):,} {which}, newest first. Click a title to open it.")
    shelf = st.container(gap="xsmall")
    pages = math.ceil(len(listings) / PAGE_SIZE)
    first = (st.pagination(pages, key=f"page_{pages}_{search}") - 1) * PAGE_SIZE if pages > 1 else 0
    roles = member.sharing.roles() if (member := member_workspace()) else {}
    with shelf:
        shown = listings[first : first + PAGE_SIZE]
        listing_of = {listing.id: listing for listing in shown}
        for position in workspace().decisions.positions(listing_of):
            _entry(listing_of[position.id], position, roles.get(position.id, "owner"))


def _entry(listing: Listing, position: Position, role: Role) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None, key=f"about_{listing.id}"):
            if st.button(plain(listing.title), key=f"open_{listing.id}", type="tertiary", wrap=True):
                _open(listing)
            if not position.status:
                st.markdown(
                    f":gray-badge[{plain(label_of(listing.kind))}] :small[{plain(_outcome(listing))}]"
                )
            else:
                colour = "orange" if position.is_due else _COLOURS.get(position.status, "gray")
                facts = " · ".join(filter(None, [position.outcome, position.next_step]))
                st.markdown(
                    f":{colour}-badge[{position.label}] :small[{plain(facts)}]"
                    if facts
                    else f":{colour}-badge[{position.label}]"
                )
        if role != "owner":
            st.badge(f"Shared with you: {role}", color="gray")
        st.caption(f"{listing.created.astimezone():%d %b %Y, %H:%M}", width="content")
        actions_menu(listing, role)


def _outcome(listing: Listing) -> str:
    try:
        view = workspace().result_view(workspace().open(listing.id))
    except BranchwiseError as error:
        return str(error)
    return " · ".join([view.headline, *["With a warning"] * bool(view.warnings)]) if view else ""


def _open(listing: Listing) -> None:
    try:
        exploration = workspace().open(listing.id)
        go_to(home_of(exploration), exploration)
    except BranchwiseError as error:  # the rest of the shelf is still drawn
        st.error(plain(str(error)))
