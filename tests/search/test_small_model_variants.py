"""Which of a small model's variants may change a score, with a scripted server in its place."""

import asyncio

import pytest

from core.models.services import builtin_service
from core.problems.decision.small.variant_trades import CONFIRMING, NO_CRITERION, SORTING
from core.search.runner import run
from core.store.library import library
from core.tree.ranking import rank
from harness.scripted_server import Reply
from harness.trees import reminder_brief
from tests.support.running import workspace
from tests.support.small_model import explored, forking, standing_in

server = pytest.fixture(standing_in, name="server")

SMS = {"breadth": 0, "options": [{"name": "SMS"}]}
HEAVY = [{"name": "Reach", "weight": 3}, {"name": "Cost", "weight": 3}]


def model(gain="Reach", loss="Cost", confirmed=1.0):
    def script(request):
        if CONFIRMING in request.text:
            return Reply("yes", probabilities={"yes": confirmed, "no": 1.001 - confirmed})
        if "same thing" in request.text:
            return Reply("no", probabilities={"no": 1.0})
        middling = Reply("3", probabilities={"3": 1.0}) if request.body.get("logprobs") else None
        return forking(request, gain, loss) or middling

    return script


def test_a_variant_is_proposed_without_the_criteria_and_changes_those_that_its_effects_are_about(server):
    server.script = model(gain="Effort", loss="Reliability")
    tree = explored(**SMS)
    (proposing,) = (request.text for request in server.requests if request.schema_name == "Variants")
    assert "Effort" not in proposing
    assert tree.branches["b2"].changes == ("Effort", "Reliability")
    assert rank(tree).complete


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (model(gain=NO_CRITERION), "Its advantage was not found"),
        (model(confirmed=0.3), "Its advantage was not found"),
        (model(loss=NO_CRITERION), "Its drawback was not found"),
        (model(loss="Reach"), "both on Reach"),
    ],
    ids=["no gain", "a doubtful gain", "no loss", "one criterion"],
)
def test_a_variant_with_no_trade_off_is_withdrawn_and_not_replaced(server, script, why):
    server.script = script
    tree = explored(**SMS)
    variants, ranking = tree.children("b1"), rank(tree)
    assert [(why in one.rejected, one.withdrawn, one.changes) for one in variants] == [(True, True, ())] * 2
    assert (ranking.leader.branch.id, ranking.complete) == ("b1", True)
    assert ranking.leader.branch.plans
    assert sum(request.schema_name == "Variants" for request in server.requests) == 1


def test_an_effect_that_might_be_about_several_criteria_changes_none(server):
    torn = Reply("A", probabilities={"A": 0.4, "B": 0.3, "C": 0.3})
    server.script = lambda request: torn if SORTING in request.text else model()(request)
    assert all("advantage was not found" in variant.rejected for variant in explored(**SMS).children("b1"))


def test_of_more_criteria_than_letters_the_heaviest_are_listed(server):
    server.script = model()
    criteria = [*({"name": f"Minor {n}", "weight": 1} for n in range(25)), *HEAVY]
    assert explored(**SMS, criteria=criteria).branches["b2"].changes == ("Reach", "Cost")


def test_the_usual_way_to_have_an_option_is_no_variant_of_it(server):
    def script(request):
        answer = model()(request)
        return answer | {"usual": "SMS in bulk"} if request.schema_name == "Variants" else answer

    server.script = script
    variants = explored(**SMS).children("b1")
    assert [one.rejected for one in variants] == ["It is only the usual way to have SMS.", None]


def test_a_drawback_on_a_typed_score_is_not_put_down_to_another(server):
    server.script = model()
    tree = explored(breadth=0, options=[{"name": "SMS", "scores": {"Cost": 2}}])
    assert all("cannot move" in variant.rejected for variant in tree.children("b1"))


def test_where_one_score_is_free_a_variant_changes_that_alone(server):
    server.script = model()
    tree = explored(
        breadth=0, options=[{"name": "SMS", "scores": {"Cost": 2, "Effort": 3, "Reliability": 3}}]
    )
    assert [variant.changes for variant in tree.children("b1")] == [("Reach",)] * 2


def test_a_restored_variant_has_its_parents_scores(server):
    server.script = model(gain=NO_CRITERION)
    exploration = library().create(reminder_brief(**SMS))
    asyncio.run(run(exploration, builtin_service()))
    workspace().steering.mark(exploration, "b2", "pinned")
    tree = exploration.tree
    assert tree.branches["b2"].is_live
    assert tree.branches["b2"].values == tree.branches["b1"].values


def test_a_revision_that_the_person_described_is_kept_but_gains_nothing_without_a_trade_off(server):
    server.script = model()
    exploration = library().create(reminder_brief(**SMS))
    asyncio.run(run(exploration, builtin_service()))
    revision = {"name": "SMS at dawn", "advantage": "It gains.", "drawback": "It loses."}
    proposed, others = {"usual": "SMS at noon", "others": [revision]}, model(gain=NO_CRITERION)
    server.script = lambda request: proposed if request.schema_name == "Variants" else others(request)
    workspace().steering.revise(exploration, "b2", "Send it early.")
    asyncio.run(run(exploration, builtin_service()))
    revised = exploration.tree.branches["b4"]
    assert (revised.name, revised.is_live, revised.changes) == ("SMS at dawn", True, ())
