"""The board: sliders, tree and grid in one component, so that they can follow a slider as it moves."""

import json
import secrets
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

import streamlit as st

from core.reports.graph import Json, asset, tree_script
from core.store.exploration import Exploration
from core.tree.errors import BranchwiseError
from core.tree.tree import Branch, Tree
from pages.explore import conversation
from pages.shared.refusals import toast_refusal
from pages.shared.roles import access_to
from pages.shared.workspace import workspace

# Side by side, both fill the window. In a narrow one the panel goes underneath, and what the person has
# just opened lies over the foot of the screen. After a failed run, its cause and remedy go above the board.
_LAYOUT = """<style>
.st-key-run-bar { min-height: 2.5rem; }
.st-key-bars > :has(> .st-key-run-bar) { flex: 1 1 420px; min-width: 0; }
.st-key-bars { margin-block: 0.2rem -0.4rem; }
.st-key-steering-bar button, .st-key-branch-actions button { min-height: 2rem; padding-block: 0; }
.st-key-last-change button { min-height: 0; }
.st-key-run-bar .stProgress { margin-top: -0.5rem; }
.st-key-workspace { --board-height: max(480px, 100vh - 168px); }
.st-key-workspace > :has(> .st-key-board) { flex: 3 1 720px; min-width: 0; }
.st-key-workspace > :has(> .st-key-panel) { flex: 1 1 340px; min-width: 0; }
@media (min-width: 1140px) {
  .st-key-panel { max-height: var(--board-height); overflow-y: auto; padding-right: 6px; }
  .st-key-panel > * { flex-shrink: 0; }
}
@media (max-width: 1139px) {
  .st-key-workspace:has(.st-key-trouble) :is(.st-key-panel, :has(> .st-key-panel)) { display: contents; }
  .st-key-panel > :has(> .st-key-trouble) { order: -1; }
  .st-key-details:has(.st-key-close-details), .st-key-conversation {
    position: fixed; inset: auto 0 0; z-index: 99; max-height: 50dvh; padding: 12px 16px; overflow-y: auto;
    border-radius: 12px 12px 0 0; background-color: inherit; box-shadow: 0 0 0 1px #8886, 0 -4px 24px #0005;
    > * { flex-shrink: 0; }
  }
  .st-key-conversation { max-height: 80dvh; }
  .stApp :has(.st-key-close-details, .st-key-conversation) { background-color: inherit; }
  .st-key-workspace:has(.st-key-close-details) { padding-bottom: 50dvh; }
}
</style>"""
# When a rerun moves the component, its old copy can run or leave after the new one has run.
_HEADLINE = """export default ({ parentElement }) => {
  window.headline ??= document.createElement("div");
  parentElement.dataset.headlinePlace = "";
  const settle = () => {
    const place = document.querySelector("[data-headline-place]");
    if (place && window.headline.parentNode !== place) place.append(window.headline);
  };
  settle();
  return settle;
};"""
_STYLES = ("board", "grid")
_SCRIPTS = ("elements", "ranking_list", "grid_cell", "grid_notes", "grid_keys", "grid", "edit_queue", "board")


def board_and_panel() -> tuple[AbstractContextManager[object], AbstractContextManager[object]]:
    st.html(_LAYOUT)
    workspace = st.container(key="workspace", horizontal=True)
    return workspace.container(key="board"), workspace.container(key="panel")


def board(exploration: Exploration, tree: Tree, *, running: bool) -> Branch | None:
    """Returns the branch that the person has selected."""
    key = f"board-{exploration.id}"
    remembered = _remembered(exploration)

    def select() -> None:
        remembered["selected"] = st.session_state[key]["choice"]["branch"]
        if remembered["selected"]:  # its details need the panel
            conversation.close()

    def save() -> None:
        released = st.session_state[key]["sliders"]
        try:
            workspace().sliders.move(exploration, **json.loads(released["moved"]))
        except BranchwiseError as error:  # another tab has removed the criterion, or the disk is full
            toast_refusal(error)
        remembered["saved"] = released["at"]

    def show_flip() -> None:
        flip = st.session_state[key]["flip"]
        try:
            workspace().sliders.show_flip(exploration, flip["criterion"], rises=flip["rises"])
        except BranchwiseError as error:  # another tab has changed the ranking
            toast_refusal(error)

    (css, js), access = _sources(), access_to(exploration)
    state = {
        "version": tree.version,
        "running": running,
        "editable": access.can_edit,
        "blind": access.is_blind,
    }
    st.components.v2.component("board", css=css, js=js, isolate_styles=False)(
        key=key,
        data={"id": exploration.id, **state, **remembered},
        on_choice_change=select,
        on_sliders_change=save,
        on_flip_change=show_flip,
        on_edited_change=lambda: None,  # the grid has saved it already; the rest of the page catches up
    )
    return tree.branches.get(remembered["selected"])


def select_branch(exploration: Exploration, branch: str | None) -> None:
    _remembered(exploration)["selected"] = branch


def _remembered(exploration: Exploration) -> Json:
    """Streamlit drops a component's own state when the page changes."""
    key = f"board-{exploration.id}-remembered"
    remembered: Json = st.session_state.setdefault(
        key, {"selected": None, "saved": None, "session": secrets.token_hex(4)}
    )
    return remembered


def board_headline() -> None:
    """The board fills this in, so that no rerun waits for the analysis."""
    st.components.v2.component("headline", js=_HEADLINE, isolate_styles=False)(key="headline")


@cache
def _sources() -> tuple[str, str]:
    def joined(names: tuple[str, ...], suffix: str) -> str:
        return "".join(Path(__file__).with_name(name + suffix).read_text(encoding="utf-8") for name in names)

    return asset("tree.css") + joined(_STYLES, ".css"), tree_script() + asset("track.js") + joined(
        _SCRIPTS, ".js"
    )
