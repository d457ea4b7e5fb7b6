import pytest
from streamlit.testing.v1 import AppTest

from core.problems.language import language_warning
from core.quality.labelled import labelled_decisions
from tests.support.scripted_server import error


@pytest.mark.parametrize(
    "problem",
    [
        "Nuestra panadería quiere empezar a repartir a domicilio. Somos tres personas.",
        "Wir müssen ein Chat-Werkzeug für unser Team wählen, das wenig kostet und sicher ist.",
        "我们应该选择哪个数据库？",
    ],
)
def test_another_language_is_pointed_out(problem):
    assert "English" in language_warning(problem)


def test_english_and_a_few_words_are_not():
    problems = [decision.problem for decision in labelled_decisions("held-out")]
    assert not any(map(language_warning, ["", "Postgres vs MySQL", *problems]))


FORM = """
import streamlit as st
from core.models.services import current_service
from pages.widgets.translating import offer_to_translate
offer_to_translate(st.text_area("Problem", key="frame_problem"), current_service())
"""


def test_a_translation_replaces_the_problem_only_once_it_is_accepted(model):
    def translate(reply):
        model.script = lambda request: reply
        app.button[0].click().run()
        assert app.session_state["frame_translating"][1].wait(30)
        app.run()

    app, original = AppTest.from_string(FORM, default_timeout=60).run(), "我们应该选择哪个数据库？"
    app.text_area[0].set_value(original).run()
    translate(error(401, "Incorrect API key"))
    assert "key" in app.error[0].value
    translate({"english": "Which database"})
    assert (app.text_area[0].value, app.markdown[0].value) == (original, "Which database")
    app.button[0].click().run()
    assert (app.text_area[0].value, len(app.warning)) == ("Which database", 0)
