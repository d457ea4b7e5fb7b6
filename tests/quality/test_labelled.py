from core.quality.benchmark import decisions_to_check
from core.quality.labelled import labelled_decisions

TUNE, HELD_OUT = labelled_decisions("tune"), labelled_decisions("held-out")


def test_the_halves_share_no_problem_and_a_third_of_each_turns_on_facts():
    assert len({decision.problem for decision in TUNE + HELD_OUT}) == 36
    for part in (TUNE, HELD_OUT, decisions_to_check(quick=True)):
        assert 3 * sum(decision.facts for decision in part) == len(part)


def test_good_and_bad_marks_agree_with_the_order():
    for labels in (labels for decision in TUNE + HELD_OUT for labels in decision.labels):
        assert labels.good and labels.bad
        assert all((good, bad) in labels.pairs for good in labels.good for bad in labels.bad), labels
