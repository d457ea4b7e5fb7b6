"""A finalist's plan, against a scripted model."""

import pytest

from core.store.library import library
from core.tree import events as e
from core.tree.outcome import recommendation
from core.tree.ranking import rank
from harness.scripted_server import default_answer
from harness.trees import reminder_brief
from tests.support.running import SMS_AT_ITS_BEST, run_to_end, worked_example_model


def explored(model, **changes):
    exploration = library().create(reminder_brief(**changes))
    assert run_to_end(exploration, model).outcome == "finished"
    return exploration


def planning(model):
    return [request for request in model.requests if request.schema_name == "Plan"]


def correcting(criterion, value):
    def script(request):
        if (
            request.schema_name == "Plan"
            and "wrong_score" in request.schema["properties"]
            and "Option: SMS" in request.text
        ):
            correction = {"criterion": criterion, "why": "Many numbers are stale.", "should_be": value}
            correction["true_of"] = "the option in any form"
            return default_answer(request) | {"wrong_score": correction}
        return worked_example_model(request)

    return script


def test_each_finalist_gets_one_plan_for_itself_at_its_best(model):
    branches = explored(model).tree.branches.values()
    assert {branch.name for branch in branches if branch.plan} == {SMS_AT_ITS_BEST, "Email"}


def test_a_plan_and_the_recommendation_are_rewritten_once_a_score_changes(model):
    exploration = explored(model, children=1)
    exploration.append(e.Overruled(branch="b1", criterion="Cost", value=4, note="We have a bulk rate"))
    assert exploration.tree.branches["b1"].plan.out_of_date
    before = len(model.requests)
    run_to_end(exploration, model)
    assert not exploration.tree.branches["b1"].plan.out_of_date
    assert recommendation(rank(exploration.tree)).why
    assert ["We have a bulk rate" in request.text for request in model.requests[before:]] == [True] * 3


def test_the_persons_own_plan_is_never_rewritten_unasked(model):
    exploration = explored(model, children=1)
    mine = {"Steps": ("Ring Asha.",)}
    exploration.append(e.Edited(branch="b1", name="SMS", description="", sections=mine, rescores=False))
    exploration.append(e.Edited(branch="b1", name="SMS", description="By our own gateway."))
    run_to_end(exploration, model)
    assert exploration.tree.branches["b1"].sections == mine
    exploration.append(e.Requested(action="plan", branches=("b1",)))
    run_to_end(exploration, model)
    assert len(exploration.tree.branches["b1"].sections) == 5


def test_a_plan_may_revise_a_score_where_it_belongs_and_stays_current(model):
    model.script = correcting("Reach", 4.5)
    tree = explored(model).tree
    leader = rank(tree).leader.branch
    score = leader.scores["Reach"]
    assert (leader.name, score.value, score.origin, score.round) == (SMS_AT_ITS_BEST, 4.5, "b1", 1)
    assert (score.reason, score.history[-1].why) == (
        "Many numbers are stale.",
        "Found while planning: Many numbers are stale.",
    )
    assert (len(leader.sections), leader.plan.out_of_date, len(planning(model))) == (5, False, 2)
    assert recommendation(rank(tree)).argument


def test_an_option_is_revised_once_even_if_another_of_its_branches_then_leads(model):
    model.script = correcting("Cost", 3.5)
    tree = explored(model).tree
    leader = rank(tree).leader.branch
    assert (leader.name, leader.scores["Cost"].value, len(leader.sections)) == ("SMS", 3, 5)


@pytest.mark.parametrize("thrifty", [False, True])
def test_a_plan_cannot_revise_what_the_person_typed(model, thrifty):
    explored(model, breadth=0, children=1, thrifty=thrifty, options=[{"name": "SMS", "scores": {"Cost": 2}}])
    nothing, correction = planning(model)[-1].schema["properties"]["wrong_score"]["anyOf"]
    assert nothing == {"type": "null"}
    assert correction["properties"]["criterion"]["enum"] == ["Reach", "Effort", "Reliability"]


def test_a_reply_may_leave_the_correction_out(model):
    def script(request):
        answer = worked_example_model(request) or default_answer(request)
        return {field: value for field, value in answer.items() if field != "wrong_score"}

    model.script = script
    assert explored(model, children=1).tree.failures == {}


def test_numbered_steps_are_asked_for_again(model):
    numbered = [{"steps": [f"{number}. Do it." for number in range(1, 5)]}]
    model.script = lambda request: (
        default_answer(request) | numbered.pop() if numbered and request.schema_name == "Plan" else None
    )
    tree = explored(model, breadth=1, children=1).tree
    assert "Do it" not in str(tree.branches["b1"].sections["Steps"])
    assert any("leave the numbering out" in request.text for request in model.requests)
