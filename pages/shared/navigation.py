"""The pages, and which exploration they are about."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Literal, NoReturn

import streamlit as st

from core.store.exploration import Exploration
from core.team.team import NotAdmitted
from core.tree.errors import BranchwiseError
from core.workspace import reading_once
from pages.account.sign_in import sign_in
from pages.shared.double_click import ignore_second_clicks
from pages.shared.live import follow_colleagues, following_colleagues
from pages.shared.reconnecting import redraw_on_reconnecting
from pages.shared.roles import access_to, is_operator
from pages.shared.scripts import run_script
from pages.shared.text import plain
from pages.shared.workspace import member_workspace, workspace

PageName = Literal[
    "frame",
    "matrix",
    "explore",
    "confidence",
    "people",
    "compare",
    "library",
    "model",
    "puzzle",
    "rota",
    "methods",
    "share",
    "account",
]

# No icons: Streamlit would fetch the open page's from Google, for the browser tab.
_PAGES: dict[PageName, str] = {
    "frame": "New decision",
    "matrix": "Import a table",
    "explore": "Explore",
    "confidence": "How sure?",
    "people": "Together",
    "compare": "Compare",
    "share": "Share",
    "library": "Library",
    "model": "Model",
    "account": "Account",
}
# Problems that code can check, in a menu of their own.
_CHECKABLE: dict[PageName, str] = {
    "puzzle": "Number puzzle",
    "rota": "On-call rota",
    "methods": "Compare methods",
}
OWN_PAGES: dict[str, PageName] = {"puzzle": "puzzle", "rota": "rota"}  # by kind of problem
_REMEMBERED = "open_exploration"
_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" width="32" height="32">
<rect width="32" height="32" rx="8" fill="#0f7a70"/><g stroke="#fff" stroke-width="2" fill="#fff">
<path fill="none" d="M8 16c8 0 5-7 13-7M8 16c8 0 5 7 12 7"/><circle cx="8" cy="16" r="2"/>
<circle cx="23" cy="9" r="2.5"/><circle cx="23" cy="23" r="2.5" fill="none"/></g></svg>"""
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.2rem min(2rem, 4vw) 1rem; }
/* Words in the accent colour are too faint on a dark page. */
button[data-variant][data-selected], [data-testid="stSliderThumbValue"] { color: inherit !important; }
/* Titles that open an exploration. A button centres its words when they wrap. */
[class*="st-key-open_"] button p { text-align: start; }
</style>"""
# On a phone the menu is a drawer, which Streamlit leaves open over the page that was picked.
_CLOSE_MENU = """export default () => {
  const close = ({ target }) => {
    if (!target.closest("[data-testid=stSidebarNavLink]")) return;
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  };
  addEventListener("click", close);
  return () => removeEventListener("click", close);
};"""


@reading_once()
def show_current_page() -> None:
    try:
        current = _menu()
    except NotAdmitted as refusal:
        # Every address leads to signing in, so that a link to a decision does not end in "Page not found".
        pages = [_page(name, partial(sign_in, str(refusal))) for name in _PAGES | _CHECKABLE]
        current = st.navigation(pages, position="hidden")
    st.set_page_config(page_title=f"{current.title} · Branchwise", page_icon=_LOGO, layout="wide")
    st.logo(_LOGO)
    st.html(_STYLE)
    redraw_on_reconnecting()
    ignore_second_clicks()
    run_script("close_menu", _CLOSE_MENU)
    try:
        with following_colleagues():
            current.run()
    except BranchwiseError as error:
        st.error(plain(str(error)))


def _menu() -> st.Page:
    pages = [_page(name) for name in _PAGES if _is_offered(name)]
    return st.navigation({"": pages, "Puzzles and rotas": list(map(_page, _CHECKABLE))}, position="top")


def _is_offered(name: PageName) -> bool:
    if name == "model":
        return is_operator()
    return name not in ("share", "account") or member_workspace() is not None


def go_to(page_name: PageName, exploration: Exploration | None = None) -> NoReturn:
    st.switch_page(_page(page_name), query_params={"id": exploration.id} if exploration else None)


def link_to(page_name: PageName, label: str, exploration: Exploration | None = None) -> None:
    if not _is_offered(page_name):
        return
    query = {"id": exploration.id} if exploration else None
    arrow = ":material/arrow_forward:"
    st.page_link(_page(page_name), label=label, icon=arrow, icon_position="right", query_params=query)


def open_exploration(*, tell_if_blind: bool = True) -> Exploration:
    """The one in the address, or the last one opened in this tab. With none, the page ends here."""
    id = st.query_params.get("id") or st.session_state.get(_REMEMBERED)
    if not id:
        _nothing_open("No decision is open yet.")
    try:
        exploration = workspace().open(id)
    except BranchwiseError as error:
        st.session_state.pop(_REMEMBERED, None)
        _nothing_open(str(error))
    st.session_state[_REMEMBERED] = id
    if "id" not in st.query_params:
        st.query_params["id"] = id
    follow_colleagues(exploration)
    if tell_if_blind and access_to(exploration).is_blind:
        _blind_notice(exploration)
    return exploration


def home_of(exploration: Exploration) -> PageName:
    """The page that shows it best."""
    return OWN_PAGES.get(exploration.tree.brief.kind, "explore")


def open_on_own_page(page_name: PageName) -> Exploration | None:
    """The one in the address. If there is no such one, the page says so and goes on with its form."""
    if "id" not in st.query_params:
        return None
    try:
        exploration = workspace().open(st.query_params["id"])
    except BranchwiseError as error:
        st.error(plain(str(error)))
        return None
    if home_of(exploration) != page_name:
        go_to(home_of(exploration), exploration)
    st.session_state[_REMEMBERED] = exploration.id
    follow_colleagues(exploration)
    return exploration


def show_page(name: PageName) -> None:
    import_module(f"pages.{name}.page").page()


def _blind_notice(exploration: Exploration) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            ":material/visibility_off: **This is a blind round.** Other people's views are left out.",
            width="content",
        )
        if access_to(exploration).can_give_view:
            link_to("people", "Give yours", exploration)


def _nothing_open(why: str) -> NoReturn:
    st.subheader("Choose a decision", anchor=False)
    st.markdown(plain(why))
    if st.button("Frame a new decision", type="primary"):
        go_to("frame")
    if recent := workspace().listings()[:5]:
        st.caption("Or pick up a recent one")
    for listing in recent:
        if st.button(plain(listing.title), key=f"open_{listing.id}", type="tertiary", wrap=True):
            st.query_params["id"] = listing.id
            st.rerun()
    st.stop()


def _page(name: PageName, instead: Callable[[], None] | None = None) -> st.Page:
    def show() -> None:
        show_page(name)

    return st.Page(instead or show, title=(_PAGES | _CHECKABLE)[name], url_path=name, default=name == "frame")
