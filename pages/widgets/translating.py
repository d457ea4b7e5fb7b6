"""For a problem that the built-in model would misread: a warning, and an offer to put it into English."""

import streamlit as st

from core.models.background import Background
from core.models.services import Service
from core.problems.language import in_english, language_warning

from .suggestions import wait_for
from .text import plain

_KEY = "frame_translating"


def offer_to_translate(problem: str, service: Service) -> None:
    if not (warning := language_warning(problem)):
        return
    st.warning(warning)
    original, translating = st.session_state.get(_KEY, ("", None))
    if original != problem or translating.error:
        if original == problem:
            st.error(plain(translating.error))
        st.button("Translate it", on_click=_begin, args=[problem, service], icon=":material/translate:")
    elif translating.running:
        wait_for(translating)
    else:
        st.markdown(plain(translating.result))
        st.button("Use this translation", on_click=_use, args=[translating.result])


def _begin(problem: str, service: Service) -> None:
    st.session_state[_KEY] = problem, Background(lambda progress: in_english(problem, service, progress))


def _use(translation: str) -> None:
    st.session_state["frame_problem"] = translation
