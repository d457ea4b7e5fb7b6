"""The built-in model comparing, estimating quantities, reasoning and drafting, with a scripted stand-in."""

import asyncio
import re

import pytest

from core import api
from core.models.profiles import SMALL
from core.models.services import builtin_service
from core.search.estimate import expected_calls
from core.search.runner import run
from core.store.library import library
from core.tree.brief import Brief
from core.tree.ranking import rank
from harness.scripted_server import Reply, default_answer, error
from harness.trees import reminder_brief
from tests.support.small_model import explored, forking, standing_in

server = pytest.fixture(standing_in, name="server")

PRICE = {"name": "Price", "unit": "$", "worst": 100, "best": 0, "limit": 80}


def question_in(request):
    return request.body["messages"][-1]["content"]


def certain(token):
    return Reply(token, probabilities={token: 1.0})


def letters_in(request):
    """By name, the options of a comparison. Empty for any other request."""
    return {name: letter for letter, name in re.findall(r"^([A-Z])\) (\w+)", question_in(request), re.M)}


def comparing(digits, pick):
    def script(request):
        if letters := letters_in(request):
            return pick(letters)
        if request.body.get("logprobs"):
            return certain(digits[re.search(r"Option: (\w+)", question_in(request))[1]])
        return None

    return script


def preferring(name):
    return lambda letters: certain(letters[name])


def compared(*options):
    listed = [one if isinstance(one, dict) else {"name": one} for one in options]
    return reminder_brief(
        breadth=0, depth=1, criteria=[{"name": "Cost"}], options=listed, judging="comparative"
    )


def costs_after_run(exploration, **limits):
    asyncio.run(run(exploration, builtin_service(), **limits))
    return {branch.name: branch.scores["Cost"].value for branch in exploration.tree.branches.values()}


ALIKE = {"SMS": "1", "Email": "1"}


def test_a_comparison_lifts_its_winner_just_past_an_equal_score(server):
    server.script = comparing(ALIKE, preferring("Email"))
    exploration = library().create(compared("SMS", "Email"))
    assert costs_after_run(exploration) == {"SMS": 1, "Email": 1.1}
    assert len(server.requests) == expected_calls(exploration.tree.brief, SMALL)


def test_a_comparison_lifts_by_half_a_point_at_most_and_lowers_nothing(server):
    server.script = comparing({"SMS": "5", "Email": "1"}, preferring("Email"))
    assert costs_after_run(library().create(compared("SMS", "Email"))) == {"SMS": 5, "Email": 1.5}


def test_a_model_that_always_picks_the_first_in_the_list_moves_no_score(server):
    server.script = comparing(ALIKE | {"Push": "1"}, lambda letters: certain("A"))
    assert set(costs_after_run(library().create(compared("SMS", "Email", "Push"))).values()) == {1}
    assert any(map(letters_in, server.requests))


def test_a_typed_score_is_not_lifted_by_winning(server):
    server.script = comparing({"SMS": "5"}, preferring("Email"))
    brief = compared("SMS", {"name": "Email", "scores": {"Cost": 2}})
    assert costs_after_run(library().create(brief)) == {"SMS": 5, "Email": 2}


def test_a_comparison_that_is_cut_short_pays_for_no_order_twice(server):
    server.script = comparing(ALIKE, preferring("Email"))
    exploration = library().create(compared("SMS", "Email"))
    costs_after_run(exploration, max_calls=5)  # two looks at each score, and one of the two orders
    assert sum(bool(letters_in(request)) for request in server.requests) == 1
    assert costs_after_run(exploration) == {"SMS": 1, "Email": 1.1}
    assert sum(bool(letters_in(request)) for request in server.requests) == 2


def test_a_failed_comparison_leaves_the_scores_and_they_still_get_reasons(server):
    server.script = comparing(ALIKE, lambda letters: error(400, "No."))
    exploration = library().create(compared("SMS", "Email"))
    assert costs_after_run(exploration) == {"SMS": 1, "Email": 1}
    assert len(exploration.tree.failures) == 1
    assert all(branch.scores["Cost"].reason for branch in exploration.tree.branches.values())


def estimating(prices):
    """Gives each option's price, and calls every variant's change huge."""

    def script(request):
        if fork := forking(request, gain="Price", loss="Reach"):
            return fork
        if request.schema_name == "Score":
            return {"value": prices[re.search(r"Option: (\w+)", question_in(request))[1]]}
        if request.schema_name is None:
            return certain("5" if "Option:" in request.text else "no")  # no variant repeats another
        return None

    return script


def test_a_quantity_is_estimated_in_its_unit_scored_by_code_and_held_to_its_limit(server):
    server.script = estimating({"SMS": 25, "Post": 90})
    tree = explored(breadth=0, depth=1, criteria=[PRICE], options=[{"name": "SMS"}, {"name": "Post"}])
    standings = [(one.branch.scores["Price"].quantity, one.total, one.state) for one in rank(tree).options]
    assert standings == [(25, 4, "surviving"), (90, pytest.approx(1.4), "pruned")]
    assert not tree.branches["b1"].scores["Price"].is_exact
    assert len(server.requests) == expected_calls(tree.brief, SMALL)


@pytest.mark.parametrize(("price", "cheaper"), [(60, 35), (20, 10)])
def test_a_variant_moves_a_quantity_by_a_quarter_of_its_range_or_half_of_itself_at_most(
    server, price, cheaper
):
    server.script = estimating({"SMS": price})
    tree = explored(breadth=0, criteria=[PRICE, {"name": "Reach"}], options=[{"name": "SMS"}])
    assert {variant.scores["Price"].quantity for variant in tree.children("b1")} == {cheaper}


def test_reasoning_drops_a_weak_step_and_answers_only_at_the_last_depth(server):
    def script(request):
        asked = question_in(request)
        if request.schema_name == "Thoughts":
            if "answer" not in request.schema["properties"]["thoughts"]["items"]["properties"]:
                return {"thoughts": [{"thought": "Guess wildly."}, {"thought": "Subtract the dollar."}]}
            endings = {"Halve the rest.": "$0.05", "Guess again.": "$0.10"}
            return {"thoughts": [{"thought": one, "answer": answer} for one, answer in endings.items()]}
        return certain("1" if "Guess" in asked else "5") if request.body.get("logprobs") else None

    server.script = script
    brief = {"kind": "reasoning", "problem": "What does the ball cost?", "breadth": 2, "children": 2}
    tree = api.explore(Brief.parse(brief | {"depth": 2}), builtin_service()).tree
    ranking = rank(tree)
    assert [step.description for step in tree.path(ranking.leader.branch)] == [
        "Subtract the dollar.",
        "Halve the rest.",
    ]
    assert [(one.branch.name, one.total) for one in ranking.answers] == [
        ("Answer: $0.05", 10),
        ("Answer: $0.10", 1),
    ]
    assert ranking.standings["b1"].state == "pruned" and not tree.children("b1")
    assert all(branch.scores["Promise"].reason for branch in tree.branches.values())


def suggesting(*attempts, candidates=()):
    remaining = iter(attempts)

    def script(request):
        if request.schema_name == "Criteria":
            return {"criteria": [{"name": name, "meaning": "It does well."} for name in next(remaining)]}
        return default_answer(request) | {"title": "A helpdesk", "candidates": list(candidates)}

    return script


NOTES = "We need a helpdesk. Alder has sent a quote, or we could keep email."
FOUR = ["Cost", "Search", "Support", "Speed"]


def test_a_draft_has_equal_weights_and_only_the_options_that_the_text_names(server):
    server.script = suggesting(FOUR, candidates=["Alder", "keep email", "Zendesk"])
    draft = api.frame(NOTES, builtin_service())
    assert [criterion.name for criterion in draft.brief.criteria] == FOUR
    assert len({criterion.weight for criterion in draft.brief.criteria}) == 1
    assert [option.name for option in draft.brief.options] == ["Alder", "Keep email"]
    assert (draft.brief.title, len(draft.questions)) == ("A helpdesk", 2)
    assert "Zendesk" in " ".join(draft.left_out)


def test_suggested_criteria_that_repeat_each_other_are_asked_for_again(server):
    server.script = suggesting(["Cost", "cost", "Speed", "speed"], FOUR)
    assert [criterion.name for criterion in api.frame(NOTES, builtin_service()).brief.criteria] == FOUR
