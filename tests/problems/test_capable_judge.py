"""How a capable model proposes and judges, against a scripted one."""

import asyncio
import json
import threading

import pytest

from core.models.profiles import CAPABLE, SMALL
from core.models.services import Service
from core.problems.decision.capable.prompts import shared_opening
from core.search.estimate import expected_calls
from core.search.runner import run
from core.store.library import library
from core.tree.brief import Criterion
from core.tree.outcome import causes_of_incomplete
from core.tree.ranking import rank
from harness.judging import asks, judging, questions, task_of
from harness.scripted_server import Reply, ScriptedServer, default_answer, error
from harness.trees import WEIGHTS, Log, reminder_brief
from tests.support.running import run_to_end, settled, wait_until, worked_example_model, workspace

TWO = {"breadth": 0, "options": [{"name": "SMS"}, {"name": "Email"}], "criteria": [{"name": "Cost"}]}
PRICES = {
    "name": "prices.md",
    "text": "## SMS\n\nEach message costs 15 cents.\n\n## Email\n\nSending is free.",
}


def created(**changes):
    return library().create(reminder_brief(**{"depth": 1, **changes}))


def explored(model, **changes):
    exploration = created(**changes)
    assert run_to_end(exploration, model).outcome == "finished"
    return exploration


def named(model, schema):
    return [request for request in model.requests if request.schema_name == schema]


def scores(exploration, criterion="Cost"):
    return [branch.scores.get(criterion) for branch in exploration.tree.branches.values()]


def test_every_call_opens_alike_and_no_judge_is_told_a_weight(model):
    own = [{"name": "Post", "scores": {"Cost": 2}}]
    tree = explored(model, depth=2, options=own, evidence=[PRICES]).tree
    shared = shared_opening(tree).partition("# What the scores mean")[0]
    assert all(request.body["messages"][1]["content"].startswith(shared) for request in model.requests)
    assert all(part in shared for part in (tree.brief.problem, "15 cents", "Reliability", "Cost = 2"))
    assert "Reach 30%" in named(model, "Options")[0].text
    for request in named(model, "Judgements"):
        assert (
            shared_opening(tree) in request.text
            and "weight" not in request.text
            and "30%" not in request.text
        )
        assert all(tree.anchors(criterion)["3"] in request.text for criterion in tree.criteria)


def test_a_large_table_makes_no_large_prompt(model):
    options = [
        {"name": f"Option {n}", "description": "Wordy. " * 30, "scores": {"Cost": 3}} for n in range(1999)
    ]
    brief = reminder_brief(**TWO | {"options": [*options, {"name": "SMS"}], "depth": 1})
    assert len(shared_opening(Log(brief).tree)) < 30_000
    run_to_end(library().create(brief), model)
    assert [len(request.text) < 40_000 for request in named(model, "Judgements")] == [True, True]


def test_the_default_budget_survives_long_evidence(model):
    notes = {"name": "notes.md", "text": "SMS reached 96 of 100 phones in our trial.\n\n" * 1_300}
    explored(model, depth=2, evidence=[notes], samples=2)
    assert all(request.text.count("96 of 100") >= 1_300 for request in model.requests)


def test_anchors_are_written_only_where_they_are_missing_and_needed(model):
    price = {"name": "Price", "unit": "$", "worst": 99, "best": 0}
    own = {"name": "Reach", "anchors": {1: "Nobody", 5: "Everybody"}}
    exploration = explored(model, criteria=[own, {"name": "Cost"}, {"name": "Legal", "must": True}, price])
    workspace().steering.change_criterion(exploration, "Cost", Criterion(name="Cost", meaning="Cheap"))
    assert list(settled(exploration).anchored) == [("Cost", 0), ("Cost", exploration.tree.acts[0].number)]
    assert len(named(model, "Anchors")) == 2

    model.requests.clear()
    explored(model, **TWO | {"options": [{"name": "SMS", "scores": {"Cost": 3}}]})
    assert not named(model, "Anchors") and not named(model, "Judgements")


def test_judging_goes_on_without_anchors(model):
    model.script = lambda r: error(400, "No.") if r.schema_name == "Anchors" else worked_example_model(r)
    tree = explored(model).tree
    assert (rank(tree).leader.total, tree.failures, len(named(model, "Anchors"))) == (4, {}, 1)


def test_options_appear_as_they_stream_and_are_judged_only_with_all_in_view(model):
    model.script = lambda r: Reply(worked_example_model(r), token_delay=0.002 * (r.schema_name == "Options"))
    exploration = explored(model, options=[{"name": "Post"}])
    assert len({e.at for e in exploration.log() if e.event.type == "proposed"}) == 4
    assert [len(questions(request)) for request in named(model, "Judgements")] == [5] * 2 * len(WEIGHTS)
    assert len(exploration.tree.candidates) == 2


def test_a_lean_towards_the_top_of_the_list_cancels(model):
    def leaning(request):
        order = [question.option for question in questions(request).values()]
        return judging(request, lambda question: 5 - order.index(question.option))

    model.script = leaning
    assert [score.value for score in scores(explored(model))] == [3.5] * 4
    assert [score.value for score in scores(explored(model, thrifty=True))] == [5, 4, 3, 2]


def test_ten_options_are_judged_as_two_fives(model):
    brief = explored(model, **TWO | {"options": [{"name": f"Way {n}"} for n in range(10)]}).tree.brief
    assert [len(questions(request)) for request in named(model, "Judgements")] == [5] * 4
    repeated = len(named(model, "Challenge")) - 1  # when the quick answer prefers another option
    assert len(model.requests) - repeated == expected_calls(brief, CAPABLE)


def test_the_reason_shown_is_that_of_the_judgement_nearest_the_mean(model):
    def scattered(request):
        score = (1, 3.5, 5, 5)[request.body.get("seed") or 0]
        return judging(request, lambda question: {"score": score, "reason": f"Worth {score}."})

    model.script = scattered
    score, _ = scores(explored(model, **TWO, samples=2))
    assert (score.value, score.reason) == (3.625, "Worth 3.5.")


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ({"score": 3.5, "low": 4, "high": 2}, "3.5 (2 to 4)"),
        ({"score": 5, "low": 2, "high": None}, "5 (2 to 5)"),
        ({"score": None, "low": 2, "high": 3}, "2.5 (2 to 3)"),
        ({"score": None}, "Unknown"),
    ],
)
def test_any_answer_that_fits_the_schema_is_used(model, answer, shown):
    model.script = lambda request: judging(request, lambda question: answer)
    score, _ = scores(explored(model, **TWO))
    assert (score.shown(Criterion(name="Cost")), bool(score.reason)) == (shown, True)
    assert len(named(model, "Judgements")) == 2


def test_a_must_have_prunes_only_on_a_no_and_is_never_traded(model):
    def script(request):
        if not asks(request, criterion="Legal"):
            return worked_example_model(request)
        answers = {"SMS": "yes", "Email": "no", "Push": ("yes", "no")[request.body["seed"]]}
        return judging(request, lambda question: {"answer": answers.get(question.option, "unknown")})

    model.script = script
    criteria = [*({"name": name} for name in WEIGHTS), {"name": "Legal", "must": True}]
    exploration = explored(model, criteria=criteria, keep="all", depth=2)
    assert [score.answer for score in scores(exploration, "Legal")[:4]] == [True, False, None, None]
    assert {s.option.name for s in rank(exploration.tree).finalists} == {"SMS", "WhatsApp", "Push"}
    assert not any("Legal" in json.dumps(request.schema) for request in named(model, "Variants"))


def test_a_quotation_from_a_rivals_section_is_no_citation(model):
    model.script = lambda request: judging(request, lambda question: {"quote": "Sending is free"})
    assert [s.source for s in scores(explored(model, **TWO, evidence=[PRICES]))] == ["guessed", "cited"]


def test_a_late_option_sees_the_standing_scores_and_moves_none(model):
    exploration = explored(model)
    before = exploration.tree.branches
    model.requests.clear()
    workspace().steering.add_option(exploration, "Phone calls", "A volunteer rings.")
    assert before.items() <= settled(exploration).branches.items()
    asked = [task_of(request) for request in model.requests if asks(request, "Phone calls", "Reach")]
    assert len(set(asked)) == 2 and all(
        "Reach: 2 out of 5" in task and "here stands" in task for task in asked
    )


def test_a_judge_is_told_to_fit_its_rivals_scores_only_if_they_have_any(model):
    explored(model, options=[{"name": f"Option {number}"} for number in range(14)], breadth=0, depth=1)
    beside_rivals = [task for task in map(task_of, model.requests) if "for comparison only" in task]
    unscored = [task for task in beside_rivals if " out of 5" not in task.split("for comparison only")[1]]
    assert unscored and not any("here stands" in task for task in unscored)


def test_a_bad_entry_is_asked_for_again_alone(model):
    def spoiling(request):
        is_joint = len(questions(request)) > 1
        return judging(request, lambda question: 9 if is_joint and question.option == "Email" else 4)

    model.script = spoiling
    assert [score.value for score in scores(explored(model, **TWO, thrifty=True))] == [4, 4]
    assert [len(questions(request)) for request in named(model, "Judgements")] == [2, 1]


def test_a_failed_call_fails_each_of_its_scores_and_one_can_be_retried(model):
    model.script = lambda request: error(400, "Down") if asks(request) else None
    exploration = explored(model, **TWO)
    ranking = rank(exploration.tree)
    assert [standing.state for standing in ranking.standings.values()] == ["failed"] * 2
    assert "Down" in causes_of_incomplete(ranking)[0] and len(named(model, "Judgements")) == 2
    model.script = worked_example_model
    workspace().steering.retry(exploration, "Email")
    settled(exploration)
    assert [score and score.value for score in scores(exploration)] == [None, 5]


def test_a_score_shows_before_the_other_order_is_in(model):
    gate = threading.Event()
    model.script = lambda r: (asks(r) and r.body["seed"] and gate.wait(30), worked_example_model(r))[1]
    exploration = created(**TWO)
    workspace().runs.start(exploration)
    wait_until(lambda: all(score and score.reason for score in scores(exploration)))
    gate.set()
    assert len(settled(exploration).branches["b1"].scores["Cost"].judgements) == 2


@pytest.mark.parametrize("max_calls", [2, None])
def test_a_streamed_score_is_taken_back_if_its_reply_is_unusable(model, max_calls):
    def cut_short(request):
        text = json.dumps(default_answer(request))
        return Reply(text[: text.index('"option_2"')], finish_reason="length") if asks(request) else None

    model.script = cut_short
    exploration = created(**TWO, thrifty=True)
    run_to_end(exploration, model, max_calls=max_calls)
    assert any(entry.event.type == "judged" for entry in exploration.log())
    assert scores(exploration) == [None, None]


def test_a_run_resumed_call_by_call_pays_for_no_order_twice(model):
    exploration = created(**TWO, samples=2)
    while run_to_end(exploration, model, max_calls=1).outcome != "finished":
        pass
    assert sorted(request.body["seed"] for request in named(model, "Judgements")) == [0, 1, 2, 3]


def test_every_judge_of_a_panel_judges_and_a_later_panel_redoes_nothing(model):
    earlier = explored(model, **TWO)
    with (
        ScriptedServer(lambda request: judging(request, lambda question: 2)) as harsh,
        ScriptedServer(lambda request: judging(request, lambda question: 5)) as kind,
    ):
        judges = (Service(harsh.url, "harsh"), Service(kind.url, "kind"))
        service = Service(model.url, "scripted", judges=judges)
        asyncio.run(run(earlier, service))
        assert harsh.requests == kind.requests == []
        asyncio.run(run(exploration := created(**TWO), service))
    score, _ = scores(exploration)
    assert (sorted(one.value for one in score.by_judge.values()), len(score.judgements)) == ([2, 5], 4)


@pytest.mark.parametrize("profile", [CAPABLE, SMALL], ids=lambda profile: profile.name)
def test_comparing_fails_no_good_option_on_a_minimum(model, profile):
    def prefers_sms(request):
        if "Which is best" in request.text:
            return Reply("A", probabilities={"A" if "A) SMS" in request.text else "B": 1})
        if request.body.get("logprobs"):
            return Reply("4", probabilities={"4": 0.9, "5": 0.1})
        return judging(request, lambda question: 4)

    model.script = prefers_sms
    exploration = created(**TWO | {"criteria": [{"name": "Cost", "minimum": 3}]}, judging="comparative")
    assert (
        asyncio.run(run(exploration, Service(model.url, "scripted", profile=profile))).outcome == "finished"
    )
    sms, email = scores(exploration)
    assert len(rank(exploration.tree).finalists) == 2 and sms.reason and email.reason
    assert sms.value - email.value == pytest.approx(0.1 if profile is SMALL else 0)
