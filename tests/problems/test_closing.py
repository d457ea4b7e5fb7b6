"""The challenge and the closing argument, against a scripted model."""

import pytest

from core.models.profiles import CAPABLE
from core.models.services import Service
from core.problems.decision.capable.figures import GivenFigures, flag_figures
from core.problems.registry import kind_of
from core.quality.trust import analyse
from core.store.library import library
from core.tree import events as e
from core.tree.outcome import recommendation
from core.tree.ranking import rank
from core.workspace import local_workspace
from core.workspace.work_left import is_unfinished
from harness.scripted_server import default_answer, error
from harness.trees import Log, reminder_brief, worked_example
from tests.support.running import SMS_AT_ITS_BEST, run_to_end, worked_example_model

CLOSING = ("Challenge", "Plan", "Recommendation")


def answering(model, **answers):
    """By schema, the fields to replace, or a function of the request that gives them."""

    def script(request):
        if (fields := answers.get(request.schema_name)) is None:
            return worked_example_model(request)
        fields = fields(request) if callable(fields) else fields
        return default_answer(request) | fields if isinstance(fields, dict) else fields

    model.script = script


def explored(model, **changes):
    exploration = library().create(reminder_brief(**changes))
    assert run_to_end(exploration, model).outcome == "finished"
    return exploration


def asked(model, *names):
    return [request for request in model.requests if request.schema_name in names]


def lowering(criterion, value, true_of="the option in any form"):
    why = {"why": "Many numbers are stale.", "true_of": true_of}
    return {"wrong_score": {"criterion": criterion, "should_be": value, **why}}


def advice(exploration, **sliders):
    tree = exploration.tree
    return recommendation(rank(tree, tree.settings.changed(**sliders)))


def weights(exploration, **changed):
    return exploration.tree.settings.weights | changed


def test_the_leader_is_challenged_then_planned_then_argued_for_and_by_default_no_score_moves(model):
    answering(model, Challenge={"failure": "Carriers blocked it.", "to_verify": ["Send a trial batch."]})
    exploration = explored(model)
    challenge, *plans, argument, _review = closing = asked(model, *CLOSING)
    assert [request.schema_name for request in closing[:-1]] == [
        "Challenge",
        "Plan",
        "Plan",
        "Recommendation",
    ]
    assert not any(s.round for branch in exploration.tree.branches.values() for s in branch.scores.values())
    assert sorted("Carriers blocked it." in plan.text for plan in plans) == [False, True]
    assert "Send a trial batch." in argument.text
    for words in (
        "Reach: 30% of the weight",
        "Total 4.30",
        "SMS through two gateways",
        "### Push",
        "wins if",
    ):
        assert words in challenge.text and words in argument.text
    written = advice(exploration).argument
    assert set(written.rivals) == {s.option.id for s in rank(exploration.tree).options[1:]}
    assert written.why and written.against and written.fallback and written.reopen


def test_the_estimate_of_calls_counts_the_challenge_and_one_plan_for_each_finalist(model):
    typed = {"Reach": 3, "Cost": 3, "Effort": 3, "Reliability": 3}
    options = [{"name": "A", "scores": typed}, {"name": "B", "scores": typed | {"Cost": 4}}]
    brief = explored(model, breadth=0, options=options).tree.brief
    assert kind_of(brief, CAPABLE).expected_calls(brief) == len(model.requests) == 6
    assert "wrong_score" not in asked(model, "Challenge")[0].schema["properties"]


def test_a_challenge_revises_a_score_where_it_belongs_before_any_plan_is_written(model):
    answering(model, Challenge=lowering("Reach", 4.5))
    leader = rank(explored(model).tree).leader.branch
    score = leader.scores["Reach"]
    assert (leader.name, score.value, score.origin, score.round) == (SMS_AT_ITS_BEST, 4.5, "b1", 1)
    assert score.history[-1].why == "Found by the challenge: Many numbers are stale."
    assert (leader.plan.out_of_date, len(asked(model, "Plan"))) == (False, 2)


def test_a_fault_of_only_the_variant_leaves_its_options_score_alone(model):
    answering(model, Challenge=lowering("Reach", 4.5, "only this variant"))
    tree = explored(model).tree
    (variant,) = (branch for branch in tree.branches.values() if branch.name == SMS_AT_ITS_BEST)
    assert (variant.scores["Reach"].value, tree.branches["b1"].scores["Reach"].value) == (4.5, 5)
    assert "Reach 5 → 4.5" in map(str, tree.changes(variant))


def test_a_challenge_cannot_raise_a_score(model):
    answering(model, Challenge=lowering("Effort", 5))
    assert not rank(explored(model).tree).leader.branch.scores["Effort"].round


def test_a_new_leader_is_challenged_too_but_not_a_fourth(model):
    answering(model, Challenge=lowering("Cost", 1))
    exploration = explored(model, children=1)
    challenged = [challenge.leader for challenge in exploration.tree.challenges]
    assert len(challenged) == 3
    assert len({*challenged, advice(exploration).argument.leader}) == 4
    before = len(model.requests)
    run_to_end(exploration, model)
    assert len(model.requests) == before


def test_a_challenge_can_doubt_a_must_have_and_keeps_a_range_open(model):
    criteria = [{"name": "Reach"}, {"name": "Consent", "must": True}]
    exploration = library().create(
        reminder_brief(breadth=0, depth=1, options=[{"name": "A"}], criteria=criteria)
    )
    exploration.append(
        e.Judged(branch="b1", criterion="Reach", basis=0, value=4, low=3.5, high=5),
        e.Judged(branch="b1", criterion="Consent", basis=0, value=5),
        *(e.Explained(branch="b1", criterion=name, basis=0, reason="So.") for name in ("Reach", "Consent")),
    )
    doubt = {"criterion": "Consent", "why": "Nobody has asked.", "should_be": "unknown"}
    answering(model, Challenge=lowering("Reach", 3) | {"wrong_must_have": doubt})
    run_to_end(exploration, model)
    tree = exploration.tree
    assert [tree.branches["b1"].scores[c.name].shown(c) for c in tree.criteria] == ["3 (3 to 5)", "Unknown"]


def test_a_failed_challenge_does_not_block_the_conclusion(model):
    answering(model, Challenge=error(400, "Refused."))
    exploration = explored(model)
    assert list(exploration.tree.failures) == [f"challenge {advice(exploration).argument.leader}"]


@pytest.mark.parametrize("reviser", ["Challenge", "Plan"])
def test_undoing_a_change_takes_back_the_revision_that_followed_it(model, reviser):
    exploration = explored(model, children=1)
    before, workspace = advice(exploration), local_workspace(Service(model.url, "scripted"))
    answering(
        model, **{reviser: lambda request: lowering("Cost", 4.5) if "Reach = 5" in request.text else {}}
    )
    workspace.steering.overrule(exploration, "b2", "Reach", 5)
    workspace.runs.wait_for_act(exploration)
    workspace.steering.rewrite(exploration)
    workspace.runs.wait_for_act(exploration)
    assert exploration.tree.branches["b2"].scores["Cost"].round == 1
    workspace.steering.undo(exploration)
    assert exploration.tree.branches["b2"].scores["Cost"].round == 0
    assert (advice(exploration), len(exploration.tree.challenges)) == (before, 1)


def test_the_fallback_is_a_closed_choice_of_options_that_pass_and_rivals_are_bounded(model):
    def option(name, score):
        return {"name": name, "scores": {"Reach": score, "Consent": not name.startswith("Barred")}}

    options = [option(f"Barred {n}", 5) for n in range(20)] + [
        option(f"Fine {n}", 4 - n / 10) for n in range(20)
    ]
    explored(
        model,
        breadth=0,
        depth=1,
        options=options,
        criteria=[{"name": "Reach"}, {"name": "Consent", "must": True}],
    )
    fields = asked(model, "Recommendation")[0].schema["properties"]
    assert len(fields["why_not"]["properties"]) == 9
    assert fields["fallback"]["properties"]["option"]["anyOf"][0]["enum"] == [
        f"Fine {n}" for n in range(1, 7)
    ]


def test_the_argument_arrives_in_a_few_drafts_that_never_pass_for_the_final_one(model):
    exploration = explored(model)
    log = [entry for entry in exploration.log() if isinstance(entry.event, e.Recommended)]
    assert [entry.event.is_draft for entry in log] == [True, True, True, True, False]
    midway = exploration.tree_before(log[-1].number)
    assert midway.draft.why == log[0].event.why and not recommendation(rank(midway)).why
    assert exploration.tree.draft is None


def test_a_draft_left_by_a_stopped_run_is_dropped_and_rewritten(model):
    exploration = library().create(explored(model).tree.brief)
    run_to_end(exploration, model, max_calls=len(model.requests) - 2)
    leader = rank(exploration.tree).leader.branch
    draft = e.Recommended(leader=leader.id, basis=0, why="Half a thought", is_draft=True)
    exploration.append(e.RunStarted(model="scripted"), draft, e.RunEnded(outcome="stopped"))
    tree = exploration.tree
    assert (tree.draft, advice(exploration).why, is_unfinished(tree, tree.runs)) == (None, "", True)
    run_to_end(exploration, model)
    assert advice(exploration).argument.against


@pytest.mark.parametrize(
    ("second", "shown"),
    [
        ({"why": "It totals 4.30 out of 5."}, "It totals 4.30 out of 5."),
        ({"why": "It totals 4.75 out of 5."}, "It totals 4.75 out of 5 [unverified]."),
        (error(400, "Refused."), "It totals 4.85 out of 5 [unverified]."),
    ],
)
def test_a_wrong_figure_is_asked_for_once_more_and_then_marked(model, second, shown):
    replies = [second, {"why": "It totals 4.85 out of 5."}]
    answering(model, Recommendation=lambda request: replies.pop() if len(replies) > 1 else second)
    assert advice(explored(model)).why == shown
    assert "4.85 out of 5" in asked(model, "Recommendation")[1].text


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ("SMS leads with 4.00 against 3.90, a gap of 0.10.", True),
        ("SMS leads with 4.00 against 3.15.", False),
        ("It scores 5 on Reach, and 3/5 for cost.", True),
        ("It scores 1 on Cost.", False),
        ("Its chance of being best is 83%.", False),
        ("Reach has 30% of the weight.", True),
        (
            "It scores well with Python 3.12, takes 2.75 days and costs $1.25. Reopen if 17% miss a class.",
            True,
        ),
    ],
)
def test_only_totals_scores_and_chances_that_code_gave_pass(text, is_right):
    assert (not GivenFigures(analyse(rank(worked_example().tree))).wrong_in(text)) == is_right


@pytest.mark.parametrize(
    ("text", "is_marked"),
    [
        ("At $0.04 each, 5,000 messages cost $200, or $2,400 a year.", False),
        ("It costs $0.04 a message.", False),
        ("That is $19k.", False),
        ("At $0.04 each, 5,000 messages cost $730.", True),
        ("The gateway charges $0.07 a message.", True),
    ],
)
def test_sums_on_known_figures_are_not_marked_but_guesses_are(text, is_marked):
    evidence = [{"name": "Tariff", "text": "A message costs $0.04. Setting up costs $19,000."}]
    assert ("[unverified]" in flag_figures(Log(reminder_brief(evidence=evidence)).tree, text)) == is_marked


def test_the_argument_outlasts_a_small_slider_move_but_not_a_new_order_or_a_rivals_score(model):
    exploration = explored(model)
    written = advice(exploration).argument
    assert advice(exploration, weights=weights(exploration, Reach=3.1)).argument == written
    assert "no longer stand" in advice(exploration, threshold=4).out_of_date
    exploration.append(e.Overruled(branch="b3", criterion="Effort", value=1))
    assert not advice(exploration).why and "scores" in advice(exploration).out_of_date
    exploration.append(e.Undone(act=exploration.tree.acts[-1].number))
    assert advice(exploration).argument == written


@pytest.mark.parametrize("why", ["It leads with 4.30.", "Reach has 30% of the weight."])
def test_an_argument_that_states_a_figure_goes_out_of_date_with_it(model, why):
    answering(model, Recommendation={"why": why})
    exploration = explored(model)
    assert advice(exploration).why == why
    assert "figures" in advice(exploration, weights=weights(exploration, Reach=3.3)).out_of_date


def test_a_plan_is_as_long_as_its_writer_needs_and_only_its_claims_are_marked(model):
    steps = ["Try it on 10% of students.", "Pay the $85 fee.", *(f"Do thing {n}." for n in range(5))]
    answering(model, Plan={"steps": steps})
    written = rank(explored(model, children=1).tree).leader.branch.sections["Steps"]
    assert list(written) == [steps[0], "Pay the $85 [unverified] fee.", *steps[2:]]
    listed = asked(model, "Plan")[0].schema["properties"]["steps"]
    assert listed["minItems"] < listed["maxItems"]


def test_further_samples_do_not_wash_out_a_revision(model):
    answering(model, Challenge=lowering("Reach", 4.5))
    leader = rank(explored(model, samples=3).tree).leader.branch
    assert (leader.scores["Reach"].value, leader.plan.out_of_date) == (4.5, False)
