"""Forking, against a scripted model."""

import asyncio

import pytest

from core.models.profiles import CAPABLE, SMALL
from core.models.services import Service
from core.search.estimate import expected_calls
from core.search.runner import run
from core.store.library import library
from core.tree import events as e
from core.tree.brief import Document
from core.tree.outcome import recommendation
from core.tree.ranking import rank
from harness.judging import asks, judging, questions
from harness.trees import WEIGHTS, reminder_brief
from tests.support.running import SMS_AT_ITS_BEST, run_to_end, settled, worked_example_model, workspace
from tests.support.small_model import forking

PRICE = {"name": "Price", "unit": "$", "worst": 1000, "best": 0}


def explored(model, **changes):
    exploration = library().create(reminder_brief(**changes))
    assert run_to_end(exploration, model).outcome == "finished"
    assert exploration.tree.failures == {}
    return exploration


def named(tree, name):
    return next(branch for branch in tree.branches.values() if branch.name == name)


def requests(model, schema, about=""):
    return [request for request in model.requests if request.schema_name == schema and about in request.text]


def trades_offered(model):
    (request,) = requests(model, "Variants")
    return request.schema["properties"]["variants"]["items"]["properties"]["trade_off"]["enum"]


def only(name="SMS", **scores):
    return {"breadth": 0, "options": [{"name": name, "scores": scores}]}


def test_only_the_changed_scores_are_judged_and_each_from_the_parents(model):
    tree = explored(model).tree
    variant = named(tree, "SMS through two gateways")
    assert list(map(str, tree.changes(variant))) == ["Reliability 4 → 5", "Cost 3 → 2"]
    assert variant.scores["Reach"] == tree.branches["b1"].scores["Reach"]
    (asked,) = requests(model, "Judgements", "Variant: SMS through two gateways")
    assert sorted(question.bounds for question in questions(asked).values()) == [
        (1, 2.75),
        (4, 5),
    ]  # a gain may be nothing
    assert '"Cost". The original has 3 out of 5' in asked.text


def test_a_judge_cannot_turn_what_a_variant_gives_up_into_a_gain(model):
    def generous(request):
        is_variant = asks(request, "SMS through two gateways")
        return judging(request, lambda question: 5) if is_variant else worked_example_model(request)

    model.script = generous
    exploration = library().create(reminder_brief())
    run_to_end(exploration, model)
    assert "Cost" not in named(exploration.tree, "SMS through two gateways").scores
    assert [failure.criterion for failure in exploration.tree.failures.values()] == ["Cost"]


@pytest.mark.parametrize(("changes", "has_plan"), [({"children": 1}, True), ({"depth": 1}, False)])
def test_one_child_gives_a_plan_but_no_fork_and_depth_one_gives_neither(model, changes, has_plan):
    tree = explored(model, **changes).tree
    assert (len(tree.branches), bool(tree.branches["b1"].plan)) == (4, has_plan)
    assert len(model.requests) == expected_calls(tree.brief, CAPABLE)


def test_what_the_person_typed_is_shown_but_cannot_be_traded(model):
    tree = explored(model, **only(Cost=2)).tree
    assert not any("Cost" in trade for trade in trades_offered(model))
    assert [branch.scores["Cost"].value for branch in tree.branches.values()] == [2, 2, 2]
    assert all("Cost = 2 out of 5" in request.text for request in model.requests)


def test_a_score_at_the_top_of_the_scale_cannot_be_gained_on(model):
    explored(model, **only(Effort=1, Reliability=1))
    assert trades_offered(model) == ["Better on Cost, worse on Reach"]


def test_with_one_open_criterion_a_variant_changes_only_that(model):
    explored(model, **only(Reach=1, Effort=1, Reliability=1))
    assert trades_offered(model) == ["Better on Cost", "Worse on Cost"]


def test_a_small_model_can_fork_an_option_with_one_open_criterion(model):
    model.script = forking
    exploration = library().create(reminder_brief(**only(Reach=1, Effort=1, Reliability=1), samples=3))
    asyncio.run(run(exploration, Service(model.url, "scripted", profile=SMALL)))
    tree = exploration.tree
    assert tree.failures == {}
    assert {variant.changes for variant in tree.children("b1")} == {("Cost",)}


def test_an_option_whose_scores_are_all_typed_gets_a_plan_and_does_not_fork(model):
    tree = explored(model, **only(**dict.fromkeys(WEIGHTS, 3))).tree
    assert (list(tree.branches), bool(tree.branches["b1"].plan)) == (["b1"], True)
    assert len(model.requests) == expected_calls(tree.brief, CAPABLE)


@pytest.mark.parametrize("logprobs", [True, False])
@pytest.mark.parametrize("profile", [CAPABLE, SMALL], ids=lambda profile: profile.name)
@pytest.mark.parametrize(
    "changes",
    [
        {"depth": 3, "combine": True},
        {"thrifty": True, "children": 3},
        {"samples": 2},
        {"judging": "comparative", "search": "depth-first"},
        {"evidence": [{"name": "Notes", "text": "The price is $400. Reach is what matters most."}]},
    ],
    ids=lambda changes: " ".join(changes),
)
def test_from_schemas_alone_every_variant_gains_and_gives_up(model, changes, profile, logprobs):
    # A small model's variants would be withdrawn if their effects were matched to criteria at random.
    model.script = (lambda request: forking(request, "Reach", "Price")) if profile is SMALL else None
    model.logprobs = logprobs
    criteria = [{"name": "Reach"}, {"name": "Effort"}, PRICE]
    exploration = library().create(reminder_brief(breadth=2, criteria=criteria, **changes))
    assert (
        asyncio.run(run(exploration, Service(model.url, "scripted", profile=profile))).outcome == "finished"
    )
    tree = exploration.tree
    variants = [
        branch for branch in tree.branches.values() if branch.role == "variant" and not branch.rejected
    ]
    assert variants and tree.failures == {}
    for variant in variants:
        gain, loss = tree.changes(variant)
        assert gain.gain > 0 > loss.gain
        assert gain.after.reason and loss.after.reason
    leader = rank(tree).leader.branch
    assert len(leader.sections) == 5 and recommendation(rank(tree)).why


def test_a_revised_variant_is_a_sibling_and_an_edited_one_is_judged_whole(model):
    exploration = explored(model)
    original = named(exploration.tree, SMS_AT_ITS_BEST)
    workspace().steering.revise(exploration, original.id, "Send it twice.")
    (revised,) = (branch for branch in settled(exploration).branches.values() if branch.revises)
    assert (revised.role, revised.parent, len(revised.scores)) == ("variant", "b1", 4)
    assert SMS_AT_ITS_BEST in requests(model, "Variants", "Send it twice.")[0].text

    workspace().steering.edit(exploration, original.id, "Push to the app, SMS to the rest", "Both.")
    edited = settled(exploration).branches[original.id]
    assert {score.origin for score in edited.scores.values()} == {original.id}
    assert len(requests(model, "Judgements", "It is a variant of SMS")) == 2 * 4


def test_a_hybrid_is_an_option_named_after_the_best_of_each(model):
    tree = explored(model, combine=True).tree
    (hybrid,) = (branch for branch in tree.branches.values() if branch.is_hybrid)
    assert (hybrid.role, hybrid.name, len(hybrid.scores)) == ("approach", f"{SMS_AT_ITS_BEST} + Email", 4)


def test_evidence_has_a_score_judged_again_only_where_it_belongs(model):
    exploration = explored(model, **only())
    before = len(model.requests)
    note = Document(name="Notes", text="SMS gets through to every phone.")
    workspace().steering.add_evidence(exploration, [note])
    settled(exploration)
    assert sum(len(questions(request)) for request in model.requests[before:]) == 4 + 3 + 2


def test_a_variant_is_judged_again_when_its_parents_score_moves_past_it(model):
    exploration = explored(model, **only())
    exploration.append(e.Judged(branch="b1", criterion="Cost", basis=0, value=2, round=1, why="Dearer."))
    run_to_end(exploration, model)
    score = named(exploration.tree, "SMS through two gateways").scores["Cost"]
    assert (score.value, score.round, bool(score.reason)) == (1.75, 1, True)
    assert "has moved" in score.judgements[0].why
