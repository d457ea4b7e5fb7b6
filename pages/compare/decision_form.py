"""Records the decision actually taken, which need not be the leader."""

from collections import Counter
from datetime import date

import streamlit as st

from core.reports.together import whose_ranking
from core.store.exploration import Exploration
from core.tree.outcome import causes_of_incomplete, incomplete
from core.tree.ranking import Ranking, rank
from core.tree.tree import Decision
from core.workspace.decisions import Details
from pages.shared.dialogs import acting, announce
from pages.shared.kept_typing import forget_typing, keep_typing
from pages.shared.roles import access_to
from pages.shared.text import plain
from pages.shared.workspace import workspace

_EARLIEST, _LATEST = date(1900, 1, 1), date(2999, 1, 1)


def shows_frozen(exploration: Exploration) -> bool:
    """Asks which to show only once the exploration has moved on from its decision."""
    if not _has_moved(exploration):
        return True
    views = ["As decided", "As it stands now"]
    view = st.segmented_control(
        "Show",
        views,
        default=views[0],
        required=True,
        key=f"view-{exploration.id}",
        label_visibility="collapsed",
    )
    if view != views[0]:
        st.caption("The downloads still give the record as it was decided.")
    return view == views[0]


def decision_form(exploration: Exploration) -> None:
    ranking, decisions = rank(exploration.tree), workspace().decisions
    decision, labels = ranking.tree.decision, _labels(ranking)
    key = f"decision-{exploration.id}-{decision.act if decision else 0}"
    title = "Change the decision" if decision else "Record the decision you took"
    keep_typing(key, container="decision-form")
    with (
        st.container(key="decision-form"),
        st.expander(title, icon=":material/gavel:"),
        st.form(key, border=False),
    ):
        if warning := incomplete(ranking):
            warning = " ".join([warning, *causes_of_incomplete(ranking)[:1]])
            st.warning(plain(warning), icon=":material/warning:")
        if not decision and (whose := whose_ranking(ranking.tree)):
            st.info(plain(f"{whose} The record keeps everyone's view, and says who dissents."))
        first = decision.branch if decision else ranking.leader and ranking.leader.branch.id
        chosen = st.selectbox(
            "Option chosen",
            labels,
            index=list(labels).index(first) if first in labels else 0,
            format_func=labels.__getitem__,
            key=f"{key}-option",
        )
        details = _details(exploration, decision, key)
        st.caption(
            "Saving keeps the record frozen as it was, unless you choose another option."
            if decision
            else "This freezes the ranking, weights and evidence for every report. You can still explore."
        )
        with st.container(horizontal=True):
            saved = st.form_submit_button("Save" if decision else "Record it", type="primary")
            anew = _has_moved(exploration) and st.form_submit_button("Decide again, as it stands now")
            withdrawn = _can_withdraw(exploration) and st.form_submit_button("Withdraw it")
        if saved or anew or withdrawn:
            with acting():
                if withdrawn:
                    decisions.withdraw(exploration)
                elif saved and decision and chosen == decision.branch:
                    decisions.amend(exploration, **details)
                else:
                    decisions.record(exploration, chosen, **details)
                forget_typing(key)
                # It shows at the top of the page, out of sight from here.
                announce("The decision is withdrawn." if withdrawn else "The decision is recorded.")


def _can_withdraw(exploration: Exploration) -> bool:
    acts = [act for act in exploration.tree.acts if act.is_decision]
    return bool(acts) and (
        access_to(exploration).role == "owner" or all(map(workspace().steering.can_undo, acts))
    )


def _has_moved(exploration: Exploration) -> bool:
    decision = workspace().decisions.as_decided(exploration).decision
    return bool(decision and decision.moved_since)


def _details(exploration: Exploration, decision: Decision | None, key: str) -> Details:
    why = st.text_area(
        "Why",
        decision.why if decision else "",
        placeholder="It need not be the leader. Every report shows your choice and your reason first.",
        key=f"{key}-why",
    )
    for_who, for_fallback, for_review = st.columns([2, 3, 1.3])
    by = for_who.text_input("Decided by", decision.by if decision else "", key=f"{key}-by")
    fallback = for_fallback.text_input(
        "Fallback",
        decision.fallback if decision else "",
        placeholder="What you will do if it fails",
        key=f"{key}-fallback",
    )
    day = decision.review if decision else None
    # A date field that starts with a value cannot be cleared, so the value is put in as if typed.
    st.session_state.setdefault(f"{key}-review", day)
    review = for_review.date_input(
        "Review on",
        None,
        min(_EARLIEST, day or _EARLIEST),
        max(_LATEST, day or _LATEST),
        key=f"{key}-review",
        format="YYYY-MM-DD",
    )
    supersedes = _supersedes(exploration, decision, key)
    return Details(why=why, by=by, fallback=fallback, review=review, supersedes=supersedes)


def _supersedes(exploration: Exploration, decision: Decision | None, key: str) -> str | None:
    titles = {one.id: one.summary.title for one in workspace().decisions.can_supersede(exploration)}
    if held := decision and decision.supersedes:
        titles = {held.id: held.title, **titles}
    if not titles:
        return None
    labels = {"": "No earlier decision", **_distinct(titles)}
    chosen = st.selectbox(
        "Supersedes", labels, index=int(bool(held)), format_func=labels.__getitem__, key=f"{key}-supersedes"
    )
    return chosen or None


def _labels(ranking: Ranking) -> dict[str, str]:
    branches = [standing.branch for standing in ranking.options]
    if decision := ranking.tree.decision:  # it may no longer stand for its option
        branches.append(ranking.tree.branches[decision.branch])
    return _distinct({branch.id: branch.title for branch in branches})


def _distinct(titles: dict[str, str]) -> dict[str, str]:
    """A select box knows its choice by the label, so each is distinct and holds no total that may change."""
    uses = Counter(titles.values())
    return {id: title if uses[title] == 1 else f"{title} ({id})" for id, title in titles.items()}
