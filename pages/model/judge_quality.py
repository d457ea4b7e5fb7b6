"""How well each model that judges does it, and the buttons that measure it."""

import streamlit as st

from core.models.builtin import download_notice
from core.models.services import Service
from core.quality.benchmark import decisions_to_check, score_count
from core.quality.results import Accuracy, accuracy_of
from pages.shared.live import follow_task
from pages.shared.text import plain
from pages.shared.workspace import workspace


def judge_quality(judges: tuple[Service, ...]) -> None:
    st.subheader("How well it judges")
    by_label = {judge.label: judge for judge in judges}
    service = by_label[st.selectbox("Judge to check", by_label)] if len(judges) > 1 else judges[0]
    check = workspace().trials.latest_check(service)
    running = check and check.running  # first, or one that ends just now would show neither result nor bar
    accuracy = accuracy_of(check.result.model if check and check.result else service.label)
    if accuracy:
        _figures(accuracy)
    else:
        st.markdown(f"{plain(service.label)} has not been measured on decisions whose answers are plain.")
    if check and running:
        follow_task(check, "Stop the check")
        return
    if check and check.error:
        st.error(plain(str(check.error)))
    elif check and check.result and check.result != accuracy:
        st.info(f"Quick check: {check.result.summary} The full check's result stays in use.")
    _buttons(service)


def _figures(accuracy: Accuracy) -> None:
    order, side, error = st.columns(3)
    order.metric(
        "Pairs in order",
        f"{accuracy.in_order:.0%}",
        help=f"Of {accuracy.pairs} pairs in which one option is plainly better. Chance gives 50%.",
    )
    side.metric(
        "Good and bad told apart",
        f"{accuracy.right_side:.0%}",
        help=f"Of {accuracy.cells} scores that plainly belong over or under 3, on a scale of 1 to 5.",
    )
    error.metric(
        "Typical error of a score",
        f"±{4 * accuracy.score_error:.1f}",
        help="One standard deviation, on a scale of 1 to 5.",
    )
    st.caption(
        f"{'Quick' if accuracy.quick else 'Full'} check of {plain(accuracy.model)} on {accuracy.measured}, "
        "against model-labelled decisions whose answers are plain. Expect less on close calls."
    )


def _buttons(service: Service) -> None:
    with st.container(horizontal=True):
        for label, quick in (("Full check", False), ("Quick check", True)):
            scores = score_count(decisions_to_check(quick))
            if st.button(f"{label} ({scores} scores)"):
                workspace().trials.check_judge(service, quick)
                st.rerun()
    if not service.is_builtin:
        st.caption("Each score is a request to this service. None of your own text is sent.")
    elif notice := download_notice(service.model):
        st.caption(plain(notice))
