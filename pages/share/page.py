"""Who has access to a decision, and its blind round."""

from functools import partial

import streamlit as st

from core.store.exploration import Exploration
from core.team.access import ROLES, Access
from core.team.sharing import Share, Sharing
from pages.shared.dialogs import acting, announce, show_notice
from pages.shared.live import follow_also
from pages.shared.navigation import open_exploration
from pages.shared.refusals import or_say_why
from pages.shared.text import plain
from pages.shared.workspace import member_workspace


def page() -> None:
    exploration, theirs = open_exploration(), member_workspace()
    assert theirs
    sharing = theirs.sharing
    follow_also(partial(sharing.shares, exploration))  # handing in is not in the log
    access, shares = sharing.access(exploration), sharing.shares(exploration)
    with st.container(gap=None):
        st.title("Share", anchor=False)
        st.caption(plain(exploration.tree.title))
    left, right = st.columns([3, 2], gap="large")
    with left:
        if access.role == "owner":
            _invitation(sharing, exploration, len(shares))
        st.subheader("Who has access", anchor=False)
        if not any(share.role == "owner" for share in shares):
            st.caption("It was not made on this server, so it belongs to the operators.")
        for share in shares:
            _member(sharing, exploration, share, access)
    with right:
        st.subheader("The link", anchor=False)
        st.caption("Send it yourself: Branchwise sends no mail. It opens only for those with access.")
        st.code(sharing.link(exploration), language=None, wrap_lines=True)
        if exploration.tree.brief.criteria:
            _blind_round(sharing, exploration, access, shares)
    show_notice()


def _invitation(sharing: Sharing, exploration: Exploration, count: int) -> None:
    with st.form("invitation"):
        # The key changes once they are added, which empties the field. A refusal leaves it as typed.
        addresses = st.text_input(
            "E-mail addresses", placeholder="With commas between", key=f"invited-{count}"
        )
        role = st.radio(
            "Role", list(ROLES), index=1, format_func=str.capitalize, captions=list(ROLES.values())
        )
        if st.form_submit_button("Share", type="primary"):
            with acting():
                sharing.share(exploration, addresses, role)
                announce("Shared. It is in their Library now.")


def _member(sharing: Sharing, exploration: Exploration, share: Share, access: Access) -> None:
    key = f"role-{exploration.id}-{share.address}-{share.role}"
    with st.container(
        horizontal=True, vertical_alignment="center", border=True, key=f"member-{share.address}"
    ):
        notes = [share.address if share.name else "has not signed in yet"]
        notes += ["has given a view"] * share.has_given_view
        name = plain(share.name or share.address)
        st.markdown(f"**{name}**  \n:small[:gray[{plain(' · '.join(notes))}]]", width="stretch")
        if access.role != "owner" or share.role == "owner":
            st.markdown(share.role.capitalize(), width="content")
            return
        controls = st.container(horizontal=True, vertical_alignment="center", width="content")  # wrap as one
        controls.selectbox(
            f"Role of {share.address}",
            list(ROLES),
            index=list(ROLES).index(share.role),
            format_func=str.capitalize,
            label_visibility="collapsed",
            width=150,
            key=key,
            on_change=or_say_why(lambda: sharing.share(exploration, share.address, st.session_state[key])),
        )
        remove = or_say_why(partial(sharing.remove, exploration, share.address))
        controls.button("Remove", key=f"remove-{share.address}", type="tertiary", on_click=remove)


def _blind_round(sharing: Sharing, exploration: Exploration, access: Access, shares: list[Share]) -> None:
    st.subheader("Blind round", anchor=False)
    st.markdown(
        "Nobody sees anyone else's weights, scores or comment until they have handed in their own. "
        "Readers see them when the round ends, or a decision is recorded."
    )
    if access.in_blind_round:
        given = [share.has_given_view for share in shares if Access(share.role).can_give_view]
        st.info(f"A round is under way: {sum(given)} of {len(given)} have handed in a view.")
    if access.role != "owner" or exploration.tree.decision:
        return
    if access.in_blind_round:
        st.button("End the round", on_click=or_say_why(sharing.end_blind_round), args=[exploration])
    else:
        st.button("Start a blind round", on_click=or_say_why(sharing.start_blind_round), args=[exploration])
