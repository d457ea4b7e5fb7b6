import pytest

from core.problems.language import language_warning


@pytest.mark.parametrize("problem", ["我们应该选择哪个数据库？", "हमें कौन सा SQL डेटाबेस चुनना चाहिए?"])
def test_another_script_is_pointed_out(problem):
    assert "misread" in language_warning(problem)


@pytest.mark.parametrize("problem", ["", "Postgres vs MySQL", "Où fêter l'été ?", "Should we open in 東京?"])
def test_the_latin_alphabet_is_not(problem):
    assert language_warning(problem) == ""
