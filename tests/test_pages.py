"""What the pages of an exploration say, drawn without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from core.store.library import library
from core.tree import events as e
from harness.trees import Log, worked_example
from pages.shared.text import plain
from pages.shared.workspace import workspace


@pytest.fixture(autouse=True)
def without_a_browser(monkeypatch):
    """Links need the app's navigation, and components a running server."""
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)
    monkeypatch.setattr("streamlit.components.v2.component", lambda *_, **__: lambda **_: None)


def page(name, exploration):
    app = AppTest.from_string(f"from pages.{name}.page import page\npage()", default_timeout=60)
    app.query_params["id"] = exploration.id
    assert not app.run().exception
    return app


@pytest.fixture
def explore(monkeypatch):
    def drawn(log, selected=None):
        monkeypatch.setattr("pages.explore.page.board", lambda _, tree, running: tree.branches.get(selected))
        return page("explore", library().add(log.entries))

    return drawn


def test_the_cause_of_a_failed_run_is_in_the_box_that_a_phone_shows_first(explore):
    log = Log()
    log.add(e.RunStarted(model="tiny at gpu7:8000"), e.RunEnded(outcome="error", message="No key"))
    app = explore(log)
    assert [warning.value for warning in app.container(key="trouble").warning] == ["No key"]
    assert not any("Click any branch" in caption.value for caption in app.caption)  # there is none
    assert app.caption[0].value.startswith("Error · tiny · ")


@pytest.mark.parametrize("description", ["It sends fewer texts", "Skips app users, as It sends fewer texts"])
def test_a_variants_reason_is_given_once_unless_its_description_says_more(explore, description):
    log, reason, cell = worked_example(), "It sends fewer texts", {"branch": "b5", "criterion": "Cost"}
    log.add(
        e.Proposed(name="Lean", role="variant", parents=["b1"], description=description, changes=["Cost"]),
        e.Judged(**cell, basis=0, value=5),
        e.Explained(**cell, basis=0, reason=reason),
    )
    shown = " ".join(text.value for text in explore(log, "b5").markdown)
    assert shown.count(reason) == (1 if description == reason else 2)


def test_a_persons_sliders_start_at_their_weights_even_if_the_first_draw_never_arrived():
    exploration = library().add(worked_example().entries)
    workspace().people.give(exploration, "Ana", comment="Hello")
    app = page("people", exploration).run()
    assert [list(slider.proto.default) for slider in app.slider] == [[3], [3], [2], [2]]
    assert app.text_area[0].proto.default == "Hello"


def test_recording_a_decision_is_confirmed():
    app = page("compare", library().add(worked_example().entries))
    next(button for button in app.button if button.label == "Record it").click().run()
    assert [toast.value for toast in app.toast] == [plain("The decision is recorded.")]
