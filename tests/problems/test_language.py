import pytest

from core.problems.language import language_warning
from core.quality.labelled import labelled_decisions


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
