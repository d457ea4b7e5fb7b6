"""A double click reaches a page as two presses, which must not act twice or pay for two explorations."""

import secrets

import streamlit as st

from pages.shared.scripts import run_script

_KEY = "press-token"
_SCRIPT = """export default () => {
  const buttons = ".stButton, .stFormSubmitButton, .stDownloadButton, .stMenuButton, .stPageLink";
  let beganOnButton = false;
  const ignore = (event) => {
    if (event.detail < 2) beganOnButton = Boolean(event.target.closest(`${buttons}, [role=menuitem]`));
    if (event.detail < 2 || !beganOnButton) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", ignore, true);
  return () => removeEventListener("click", ignore, true);
};"""


def ignore_second_clicks() -> None:
    """By then something else is under the pointer: Unpin, the Undo of an earlier change, or a dialog."""
    run_script("second_clicks", _SCRIPT)


def press_token(pressed: bool) -> str:
    """For `Workspace.create(once=…)`. It stays the same until the form is drawn without a press."""
    if not pressed or _KEY not in st.session_state:
        st.session_state[_KEY] = secrets.token_hex(8)
    return str(st.session_state[_KEY])
