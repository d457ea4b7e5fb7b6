"""What the person types, edits and undoes, and what becomes of the scores and the text."""

import pytest

from core.tree import events as e
from core.tree.brief import Criterion, Document
from core.tree.outcome import recommendation
from core.tree.ranking import rank
from core.tree.settings import Move
from harness.trees import Log, forked_example, reminder_brief, worked_example


def leader(log):
    return rank(log.tree).leader.branch


def written_up(log, why):
    branch = leader(log)
    seen = {"basis": branch.revision, "scores": branch.values}
    log.add(
        e.Planned(branch=branch.id, sections={"Steps": (why,)}, **seen),
        e.Recommended(leader=branch.id, why=why, **seen),
    )


def reliabilities(log):
    return [log.tree.branches[id].scores["Reliability"].value for id in ("b1", "b5", "b6")]


def test_a_typed_value_holds_below_its_branch_until_another_is_typed_there():
    log = forked_example()
    log.add(e.Overruled(branch="b1", criterion="Reliability", value=1))
    assert (reliabilities(log), leader(log).name) == ([1, 1, 1], "Email")
    log.add(
        e.Judged(branch="b6", criterion="Reliability", basis=0, value=5, round=1),
        e.Overruled(branch="b5", criterion="Reliability", value=2),
        e.Overruled(branch="b1", criterion="Reliability", value=1.5),
    )
    assert reliabilities(log) == [1.5, 2, 1.5]


def test_a_price_in_the_brief_holds_for_a_variant_that_would_change_it():
    price = {"name": "Price", "unit": "$", "worst": 900, "best": 0}
    log = Log(reminder_brief(criteria=[price], options=[{"name": "Alder", "scores": {"Price": 700}}]))
    score = log.tree.branches["b1"].scores["Price"]
    id = log.branch("Alder Lite", 100, "b1")
    assert log.tree.branches[id].scores["Price"] == score
    assert (score.quantity, score.source) == (700, "typed")


def test_the_spread_of_judgements_is_rounded():
    log = worked_example()
    log.add(e.Judged(branch="b1", criterion="Reach", basis=0, value=10 / 3, judge="Second"))
    assert log.tree.branches["b1"].scores["Reach"].spread == "2 judgements, from 3.33 to 5"


def test_a_second_judge_adds_to_the_first_and_a_revision_supersedes_both():
    log, cell = worked_example(), {"branch": "b1", "criterion": "Reach", "basis": 0}
    log.add(e.Judged(**cell, value=3, judge="Second"))
    score = log.tree.branches["b1"].scores["Reach"]
    assert (score.value, score.spread, score.reason) == (4, "2 judgements, from 3 to 5", "")
    log.add(e.Judged(**cell, value=2, judge="Second", round=1, why="Half have no phone."))
    score = log.tree.branches["b1"].scores["Reach"]
    assert (score.value, [one.value for one in score.history]) == (2, [5, 3, 2])


def test_a_run_that_judged_nothing_is_no_judge():
    log = worked_example()
    judges = log.tree.judges
    log.add(e.RunStarted(model="Another"), e.Settled(request=log.add(e.Requested(action="settle"))))
    assert log.tree.judges == judges


def test_changing_a_score_outdates_the_plan_and_the_recommendation_and_undo_restores_both():
    log = forked_example()
    written_up(log, "First")
    before = recommendation(rank(log.tree))
    act = log.add(e.Overruled(branch="b1", criterion="Reach", value=4.5))
    advice = recommendation(rank(log.tree))
    assert (leader(log).id, leader(log).plan.out_of_date) == ("b5", True)
    assert (advice.why, "out of date" in advice.out_of_date) == ("", True)
    written_up(log, "Second")
    assert (recommendation(rank(log.tree)).why, leader(log).sections) == ("Second", {"Steps": ("Second",)})
    log.add(e.Undone(act=act))
    assert (recommendation(rank(log.tree)), leader(log).sections) == (before, {"Steps": ("First",)})


def test_editing_an_option_outdates_its_variants_even_those_still_on_their_way():
    log = forked_example()
    written_up(log, "Texts arrive.")
    log.add(e.Marked(branch="b5", mark="pinned"))
    act = log.add(e.Edited(branch="b1", name="Letters", description="By post."))
    late = log.branch("Late", 5, "b1")
    log.add(*(e.Judged(branch="b1", criterion=c.name, basis=act, value=2) for c in log.tree.criteria))
    ranking = rank(log.tree)
    assert (ranking.leader.branch.name, ranking.best_of(log.tree.branches["b1"]).total) == (
        "Email",
        pytest.approx(2),
    )
    assert all("out of date" in ranking.standings[id].why for id in ("b5", "b6", late))


def test_undo_removes_what_grew_and_failed_because_of_the_change():
    log = worked_example()
    act = log.add(e.Edited(branch="b1", name="Letters", description="By post."))
    log.add(
        e.Proposed(name="Couriers", role="variant", parents=("b1",), basis=act),
        e.Proposed(name="WhatsApp groups", role="variant", parents=("b3",), request=act),
        e.Expanded(origin="b3", request=act),
        e.Failed(job="score", branch="b1", message="HTTP 503.", request=act),
        e.Undone(act=act),
    )
    assert (len(log.tree.branches), log.tree.expanded, log.tree.failures) == (4, {"root"}, {})


def test_editing_only_the_plan_keeps_the_scores_and_no_model_replaces_it():
    log = worked_example()
    text = {"name": "SMS", "description": "About SMS."}
    log.add(e.Edited(branch="b1", **text, sections={"Steps": ("Mine",)}, rescores=False))
    written_up(log, "The model's")
    assert (leader(log).id, leader(log).sections) == ("b1", {"Steps": ("Mine",)})


def test_new_evidence_on_a_score_empties_it_in_the_variants_that_inherit_it():
    log = forked_example()
    log.add(e.EvidenceAdded(document=Document(name="Note", text="x"), affects={"b1": ("Effort",)}))
    assert ["Effort" in log.tree.branches[id].scores for id in ("b1", "b5", "b6")] == [False, True, False]


def test_a_new_criterion_is_inherited_and_a_renamed_one_stays_changed():
    log = forked_example()
    log.add(
        e.CriterionChanged(name=None, criterion=Criterion(name="Privacy")),
        e.CriterionChanged(name="Cost", criterion=Criterion(name="Price")),
    )
    assert [log.tree.branches["b6"].is_own(name) for name in ("Privacy", "Price")] == [False, True]


@pytest.mark.parametrize(
    "change",
    [
        e.CriterionChanged(name="Cost", criterion=Criterion(name="Cost", weight=9)),
        e.CriterionChanged(name="Cost", criterion=None),
        e.WeightsApplied(weights={"Cost": 9, "Reach": 0}, source="Finance"),
    ],
)
def test_a_slider_that_moves_after_a_change_does_not_stop_its_undo(change):
    log = worked_example()
    log.add(e.SlidersMoved(moves=[Move(slider="minimum", criterion="Cost", value=2)]))
    before = log.tree.settings
    act = log.add(change)
    log.add(e.SlidersMoved(moves=[Move(slider="margin", value=0.3)]))
    assert log.tree.settings != before.changed(margin=0.3)
    log.add(e.Undone(act=act))
    assert log.tree.settings == before.changed(margin=0.3)


def test_editing_an_option_outdates_a_hybrid_of_it():
    log = forked_example()
    hybrid = log.branch("SMS + Email", 5, "b5", "b2")
    act = log.add(e.Edited(branch="b1", name="Pigeons", description="Birds."))
    assert "out of date" in rank(log.tree).standings[hybrid].why
    assert "SMS" not in recommendation(rank(log.tree)).verdict
    log.add(e.Undone(act=act))
    assert leader(log).id == hybrid


def test_pinning_an_option_does_not_swap_its_passing_variant_for_a_branch_that_fails():
    log = forked_example()
    log.add(e.SlidersMoved(moves=[Move(slider="minimum", criterion="Reliability", value=4.5)]))
    log.add(e.Marked(branch="b1", mark="pinned"))
    assert (leader(log).id, rank(log.tree).leader.why) == ("b6", "")
