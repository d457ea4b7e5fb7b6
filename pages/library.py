"""Saved explorations, newest first."""

import math

import streamlit as st

from core.store.library import Listing, library
from pages.widgets.navigation import go_to
from pages.widgets.text import plain

PAGE_SIZE = 12


def page() -> None:
    st.title("Library")
    listings = library().listings()
    if not listings:
        _empty()
        return
    st.caption(f"{len(listings):,} saved, newest first. Click a title to open it.")
    shelf = st.container(gap="xsmall")
    pages = math.ceil(len(listings) / PAGE_SIZE)
    first = (st.pagination(pages) - 1) * PAGE_SIZE if pages > 1 else 0
    with shelf:
        for listing in listings[first : first + PAGE_SIZE]:
            _entry(listing)


def _empty() -> None:
    st.info("Nothing is saved yet. Every exploration that you start is saved here as it happens.")
    if st.button("Frame a decision", type="primary"):
        go_to("frame")


def _entry(listing: Listing) -> None:
    with st.container(
        border=True, horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        if st.button(
            plain(listing.title), key=f"open_{listing.id}", icon=":material/account_tree:", type="tertiary"
        ):
            go_to("explore", library().open(listing.id))
        st.caption(f"{listing.created.astimezone():%d %b %Y, %H:%M}", width="content")
