"""A decision as the built-in model works through it, with a scripted server in its place."""

import asyncio
import re
from itertools import pairwise

import pytest

from core.models.profiles import SMALL
from core.models.services import builtin_service
from core.problems.decision.small import probability, variant_scores
from core.search.estimate import expected_calls
from core.search.live import Live
from core.search.runner import run
from core.store.library import library
from core.tree.events import Explained, Judged, Overruled, Planned, Recommended
from core.tree.outcome import recommendation
from core.tree.ranking import rank
from core.workspace.work_left import seconds_left
from harness.scripted_server import Reply
from harness.trees import reminder_brief
from tests.support.small_model import explored, forking, standing_in

server = pytest.fixture(standing_in, name="server")

DIGIT_FOR = {"SMS": "5", "Email": "4", "Push": "2", "Post": "1"}
SECTIONS = {
    "parts": [{"name": "Sender", "purpose": "Sends it."}] * 3,
    "steps": [
        "Use a tool like cron.",
        "Raise limits like 'MAX_SENDS' and 'MAX_USERS' in good time.",
        "Test it.",
    ],
    "risks": [{"risk": "It is late.", "remedy": "Send early."}] * 2,
    "questions": ["Is it allowed?"] * 2,
    "estimate": {"cost": "Low", "time_to_set_up": "Days"},
}


def small_model(*batches, second_look=DIGIT_FOR, quotes=None, ending="arrives."):
    remaining = iter(batches)

    def script(request):
        if fork := forking(request):
            return fork
        asked = request.body["messages"][-1]["content"]
        if request.body.get("logprobs"):
            has_examples = any(message["role"] == "assistant" for message in request.body["messages"])
            digits = second_look if has_examples else DIGIT_FOR
            if variant_scores.SYSTEM in request.text:
                return Reply("3", probabilities={"1" if "much worse" in asked else "3": 1.0})
            return Reply("3", probabilities={digits[re.search(r"Option: (\w+)", asked)[1]]: 1.0})
        match request.schema_name:
            case "Names":
                return {"choosing": "a reminder", "options": next(remaining)}
            case "Quote":
                return {"quote": quotes[asked.rpartition(": ")[2]]}
            case "Assumption":
                return {"assumption": "They read " + re.search(r"Option: (\w+)", asked)[1] + "."}
            case "Reason":
                lead = re.match(r"\^([\w ]+)", request.schema["properties"]["reason"]["pattern"])[1]
                return {
                    "reason": lead + ("luck." if "depends" in lead else ending),
                    "doubt": "Does it arrive?",
                }
            case "Section":
                return {field: SECTIONS[field] for field in request.schema["properties"]}
        is_definition = request.schema_name == "Definition"
        return {"description": "It is sent."} if is_definition else {"assumption": "They read it."}

    return script


def tree_once_all_scores_show(exploration):
    """The tree at the first moment when every option had every score."""
    trees = (exploration.tree_before(entry.number + 1) for entry in exploration.log())
    return next(
        tree
        for tree in trees
        if len(options := tree.children(None)) == tree.brief.breadth
        and all(len(option.scores) == len(tree.criteria) for option in options)
    )


@pytest.mark.parametrize(("breadth", "samples"), [(4, 1), (1, 2)])
def test_the_first_scores_wait_for_nothing_but_the_names(server, breadth, samples):
    server.script = small_model(list(DIGIT_FOR)[:breadth], second_look=dict.fromkeys(DIGIT_FOR, "4"))
    exploration = library().create(reminder_brief(breadth=breadth, samples=samples))
    asyncio.run(run(exploration, builtin_service()))
    early = tree_once_all_scores_show(exploration)
    assert early.usage.calls == 1 + breadth * len(early.criteria)
    assert not any(option.description for option in early.children(None))
    assert all(option.description for option in exploration.tree.children(None))


def test_a_run_takes_the_calls_that_were_expected_one_at_a_time(server):
    server.script = small_model(list(DIGIT_FOR), second_look=dict.fromkeys(DIGIT_FOR, "4"))
    brief = explored().brief
    assert (len(server.requests), server.most_at_once) == (expected_calls(brief, SMALL), 1)


def test_a_score_is_the_mean_of_two_looks_and_only_then_is_anything_developed(server):
    server.script = small_model(["SMS", "Email"], second_look={"SMS": "1", "Email": "5"})
    tree = explored(breadth=2, keep=1, margin=0)
    assert [branch.name for branch in tree.branches.values()] == [
        "SMS",
        "Email",
        "Email in bulk",
        "Email by hand",
    ]
    assert tree.branches["b1"].scores["Cost"].samples == {0: 3}


def test_a_run_cut_short_between_the_looks_resumes_with_the_second(server):
    server.script = small_model(["SMS"], second_look={"SMS": "1"})
    exploration = library().create(reminder_brief(breadth=1, depth=1))
    asyncio.run(run(exploration, builtin_service(), max_calls=7))
    assert sorted(score.value for score in exploration.tree.branches["b1"].scores.values()) == [3, 5, 5, 5]
    asyncio.run(run(exploration, builtin_service()))
    assert [score.value for score in exploration.tree.branches["b1"].scores.values()] == [3, 3, 3, 3]


def test_a_score_from_another_judge_gets_no_second_look(server):
    exploration = library().create(reminder_brief(breadth=0, depth=1, options=[{"name": "SMS"}]))
    basis = exploration.tree.basis(exploration.tree.branches["b1"], "Cost")
    exploration.append(Judged(branch="b1", criterion="Cost", basis=basis, value=2))
    server.script = small_model()
    asyncio.run(run(exploration, builtin_service()))
    score = exploration.tree.branches["b1"].scores["Cost"]
    assert (score.value, score.reason) == (2, "It arrives.")


def test_each_option_gets_its_assumption_in_a_call_of_its_own(server):
    server.script = small_model(list(DIGIT_FOR))
    assumed = {branch.name: branch.assumption for branch in explored().children(None)}
    assert assumed == {name: f"They read {name}." for name in DIGIT_FOR}
    assert sum(request.schema_name == "Assumption" for request in server.requests) == 4


def test_a_name_given_twice_is_replaced(server):
    server.script = small_model(["SMS", "sms"], ["Email"])
    assert [branch.name for branch in explored(breadth=2, depth=1).branches.values()] == ["SMS", "Email"]


def test_the_same_idea_in_other_words_is_replaced(server):
    script = small_model(["SMS alerts", "Text messages"], ["Email"])
    same = Reply("same", probabilities={"same": 0.9, "different": 0.1})
    server.script = lambda request: same if "same idea" in request.text else script(request)
    branches = explored(breadth=2, depth=1).branches.values()
    assert [(branch.name, branch.duplicate_of) for branch in branches] == [
        ("SMS alerts", None),
        ("Text messages", "b1"),
        ("Email", None),
    ]


def test_names_beyond_those_wanted_are_listed_and_not_scored(server):
    server.script = small_model(["SMS", "Email", "sms", "push"])
    tree = explored(breadth=2, depth=1)
    (naming,) = (request for request in server.requests if request.schema_name == "Names")
    assert naming.schema["properties"]["options"]["minItems"] == 4
    assert [branch.name for branch in tree.branches.values()] == ["SMS", "Email"]
    assert [candidate.name for candidate in tree.candidates] == ["Push"]


def test_a_variant_moves_from_its_parents_scores_for_the_reasons_that_it_came_with(server):
    server.script = small_model(["SMS"], second_look={"SMS": "1"})
    tree = explored(breadth=1)
    variant = tree.branches["b2"]
    assert variant.name == "SMS in bulk"
    assert [(str(change), change.after.reason) for change in tree.changes(variant)] == [
        ("Reach 3 → 3.62", "It gains."),
        ("Cost 3 → 2.75", "It loses."),
    ]
    assert not any(
        "in bulk" in request.text for request in server.requests if request.schema_name == "Reason"
    )


def test_a_variants_name_begins_with_its_parents_whatever_that_holds(server):
    server.script = small_model(second_look={"SMS": "1"})
    name = 'SMS (2-way) "Pro" plan \\ C++'
    assert explored(breadth=0, options=[{"name": name}]).branches["b2"].name == f"{name} in bulk"


def test_what_the_person_typed_reaches_the_proposer_the_plan_and_the_recommendation(server):
    server.script = small_model(second_look={"SMS": "1"})
    explored(breadth=0, options=[{"name": "SMS", "scores": {"Cost": 2}}])
    told = {request.schema_name for request in server.requests if "Cost is 2 out of 5" in request.text}
    assert told == {"Variants", "Section", "Recommendation"}


def test_an_option_is_described_without_the_needs_that_it_might_claim_to_meet(server):
    server.script = small_model(["Push"])
    tree = explored(breadth=1, depth=1)
    (asked,) = (request.text for request in server.requests if request.schema_name == "Definition")
    assert "a reminder" in asked
    assert tree.brief.problem not in asked
    assert tree.branches["b1"].description == "It is sent."


NAMING_TWO = "Use SMS at 40 paise a message, or Email from our own server. Parents want a copy."


@pytest.mark.parametrize(
    ("quote", "description"),
    [
        ("use SMS at 40 paise a message", "Use SMS at 40 paise a message."),
        ("SMS from our own server", "It is sent."),
        ("Parents want a copy", "It is sent."),
        ("Use SMS", "It is sent."),
    ],
    ids=["sound", "altered", "about something else", "says nothing"],
)
def test_an_option_that_the_problem_names_is_described_in_its_words(server, quote, description):
    server.script = small_model(["SMS"], quotes={"SMS": quote})
    assert explored(problem=NAMING_TWO, breadth=1, depth=1).branches["b1"].description == description


@pytest.mark.parametrize(
    ("digit", "reason"), [("1", "It arrives."), ("3", "It depends on luck."), ("5", "It arrives.")]
)
def test_a_middling_score_is_explained_by_what_it_depends_on(server, monkeypatch, digit, reason):
    monkeypatch.setattr(probability, "LENIENCY", 1)
    monkeypatch.setitem(DIGIT_FOR, "SMS", digit)
    server.script = small_model(["SMS"])
    assert explored(breadth=1, depth=1).branches["b1"].scores["Cost"].reason == reason


def test_a_reason_that_borrows_another_options_figure_is_not_kept(server):
    quotes = {"SMS": "SMS at 40 paise a message", "Email": "Email from our own server"}
    looks = {"SMS": "5", "Email": "5"}
    server.script = small_model(list(quotes), second_look=looks, quotes=quotes, ending="costs 40 paise.")
    branches = explored(problem=NAMING_TWO, breadth=2, depth=1).branches.values()
    assert [branch.scores["Cost"].reason for branch in branches] == [
        "It costs 40 paise.",
        "It depends on luck.",
    ]


def test_the_recommendation_is_rewritten_from_the_scores_as_they_now_stand(server):
    server.script = small_model(["SMS"])
    exploration = library().create(reminder_brief(breadth=1, depth=1))
    asyncio.run(run(exploration, builtin_service()))
    assert recommendation(rank(exploration.tree)).why == "It scores highest on Reach. It arrives."
    exploration.append(Overruled(branch="b1", criterion="Reach", value=1, note="half have no phone"))
    assert recommendation(rank(exploration.tree)).out_of_date
    asyncio.run(run(exploration, builtin_service()))
    assert recommendation(rank(exploration.tree)).why == (
        "It scores highest on Cost. It arrives. It scores lowest on Reach. Half have no phone."
    )


@pytest.mark.parametrize(
    "fails",
    [
        lambda request: request.schema_name == "Definition",
        lambda request: request.body.get("logprobs") and "Cost" in request.text,
    ],
    ids=["the description", "another score"],
)
def test_one_failed_call_does_not_keep_other_scores_from_their_second_look(server, fails):
    script = small_model(["SMS"], second_look={"SMS": "1"})
    server.script = lambda request: Reply("") if fails(request) else script(request)
    exploration = library().create(reminder_brief(breadth=1, depth=1))
    asyncio.run(run(exploration, builtin_service()))
    assert len(exploration.tree.failures) == 1
    assert exploration.tree.branches["b1"].scores["Reach"].value == 3


def test_a_plans_steps_are_kept_whole(server):
    server.script = small_model(["SMS"])
    assert list(explored(breadth=1, children=1).branches["b1"].sections["Steps"]) == SECTIONS["steps"]


@pytest.mark.parametrize(
    "ending", ["is cheap and an open standard, but is slow.", "uses a queue and a relay."]
)
def test_a_reason_is_kept_whole(server, ending):
    server.script = small_model(["SMS"], ending=ending)
    assert explored(breadth=1, depth=1).branches["b1"].scores["Cost"].reason == f"It {ending}"


def test_the_verdict_comes_first_then_the_open_branch_and_text_shows_as_it_arrives(server):
    exploration, live, seen = library().create(reminder_brief()), Live(), []

    def watch(request):
        seen.append(seconds_left(exploration.tree))
        if options := rank(exploration.tree).options:
            live.looking_at = options[-1].option.id

    class Shown(dict):
        def __setitem__(self, job, text):
            texts.append(text)

    server.script, live.writing, texts = watch, Shown(), []
    assert asyncio.run(run(exploration, builtin_service(), live=live)).outcome == "finished"
    ranking, events = rank(exploration.tree), [entry.event for entry in exploration.log()]
    verdict = next(place for place, event in enumerate(events) if isinstance(event, Recommended))
    before = {(one.branch, one.criterion) for one in events[:verdict] if isinstance(one, Explained)}
    assert before == {(score.origin, name) for name, score in ranking.leader.branch.scores.items()}
    assert not any(isinstance(event, Planned) for event in events[:verdict])
    following = next(event for event in events[verdict:] if isinstance(event, Explained))
    assert following.branch == ranking.options[-1].option.id
    assert any(text and later.startswith(text) and later != text for text, later in pairwise(texts))
    assert seen[0] is None and 0 < seen[-1] < max(filter(None, seen))
