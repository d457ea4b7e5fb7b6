"""Watch the tree grow, move the sliders, read and steer any branch."""

import streamlit as st

from core.store.exploration import Exploration
from core.tree.ranking import rank
from core.workspace import Status
from pages.explore import conversation
from pages.explore.board import board, board_and_panel
from pages.explore.details import branch_details
from pages.explore.last_change import last_change
from pages.explore.result_view import result_view
from pages.explore.tree_steering import also_considered, set_aside, steering_bar
from pages.explore.verdict import offer_to_develop, verdict
from pages.shared.dialogs import show_dialog
from pages.shared.live import follow
from pages.shared.navigation import home_of, open_exploration, show_page
from pages.shared.progress import run_bar, run_problems, small_model_notice, text_in_progress
from pages.shared.text import plain
from pages.shared.whose_ranking import whose_ranking_notice
from pages.shared.workspace import workspace


def page() -> None:
    exploration = open_exploration()
    if (home := home_of(exploration)) != "explore":
        show_page(home)  # in place, since Back could not leave a page that forwards
        return
    show_dialog(exploration)
    follow(exploration, _explorer)


def _explorer(exploration: Exploration, status: Status) -> None:
    tree = exploration.tree
    ranking = rank(tree)

    with st.container(gap=None):
        st.subheader(plain(tree.title), anchor=False, help=plain(tree.brief.problem))
        with st.container(horizontal=True, vertical_alignment="center", key="bars"):
            steering_bar(exploration, tree)
            run_bar(exploration, tree, status)
    left, panel = board_and_panel()
    with left:
        selected = board(exploration, tree, running=status.running)
    workspace().runs.look_at(exploration, selected.id if selected else None)
    if conversation.is_open(tree):
        with panel:
            whose_ranking_notice(exploration, tree)
            conversation.conversation(exploration)
        return
    # Notices come and go during a run; in a container of their own they do not unsettle the details.
    went_wrong = status.problem or (tree.runs and status.why_incomplete)
    with panel, st.container(key="trouble" if went_wrong else None):
        has_own_view = result_view(exploration)
        whose_ranking_notice(exploration, tree)
        last_change(exploration, tree, running=status.running)
        if has_own_view and tree.brief.is_checked:  # its scores only order the search
            run_problems(exploration, tree, status)
        else:
            verdict(exploration, ranking, status, brief=selected is not None)
        text_in_progress(tree, status)
        small_model_notice(tree)
        offer_to_develop(exploration, ranking)
    with panel:
        branch_details(exploration, ranking, selected, running=status.running)
        also_considered(exploration, tree)
        set_aside(exploration, tree)
