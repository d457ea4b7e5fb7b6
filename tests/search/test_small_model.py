"""A decision as the built-in model works through it, with a scripted server in its place."""

import asyncio
import json
import re

import pytest

from core.models import builtin
from core.models.services import builtin_service
from core.search.estimate import expected_calls
from core.search.runner import run
from core.store.library import library
from core.tree.events import Judged
from tests.support.scripted_server import Reply, ScriptedServer
from tests.support.trees import reminder_brief

DIGIT_FOR = {"SMS": "5", "Email": "4", "Push": "2", "Post": "1"}
SECTIONS = {
    "parts": [{"name": "Sender", "purpose": "Sends it."}] * 3,
    "steps": ["Set it up."] * 4,
    "risks": [{"risk": "It is late.", "remedy": "Send early."}] * 2,
    "questions": ["Is it allowed?"] * 2,
    "estimate": {"cost": "Low", "time_to_set_up": "Days"},
}


def small_model(*batches, second_look=DIGIT_FOR):
    remaining = iter(batches)

    def script(request):
        asked = request.body["messages"][-1]["content"]
        if request.body.get("logprobs"):
            digits = second_look if "Tap water" in request.text else DIGIT_FOR
            return Reply("3", probabilities={digits[re.search(r"Option: (\w+)", asked)[1]]: 1.0})
        match request.schema_name:
            case "Ideas":
                return {
                    "approaches": [{"name": name, "description": "It is sent."} for name in next(remaining)]
                }
            case "Assumption":
                return {"assumption": "They read " + re.search(r"Option: (\w+)", asked)[1] + "."}
            case "Reason":
                claim = re.search(r"[\w ]+ does [\w ]+", asked.rpartition("\n")[2])[0]
                return {"reason": f"{claim} because it arrives.", "doubt": "Does it arrive?"}
            case "Section":
                return {field: SECTIONS[field] for field in request.schema["properties"]}
        return {"why": "It arrives.", "assumption": "They read it."}

    return script


@pytest.fixture
def server(monkeypatch):
    with ScriptedServer() as server:
        monkeypatch.setattr(builtin, "start", lambda *_: builtin.Endpoint(server.url, "key", "scripted"))
        yield server


def explored(**changes):
    exploration = library().create(reminder_brief(**changes))
    assert asyncio.run(run(exploration, builtin_service())).outcome == "finished"
    assert exploration.tree.failures == {}
    return exploration.tree


def test_one_call_names_the_options_and_nothing_else_delays_their_scores(server):
    server.script = small_model(list(DIGIT_FOR))
    tree = explored()
    kinds = ["score" if request.body.get("logprobs") else request.schema_name for request in server.requests]
    assert kinds[:17] == ["Ideas", *["score"] * 16]
    assert ["Tap water" in request.text for request in server.requests[1:33]] == [False] * 16 + [True] * 16
    assert (len(kinds), server.most_at_once) == (expected_calls(tree.brief, True), 1)


def test_a_score_is_the_mean_of_two_looks_and_only_then_is_anything_developed(server):
    server.script = small_model(["SMS", "Email"], second_look={"SMS": "1", "Email": "5"})
    tree = explored(breadth=2, keep=1, margin=0)
    assert [branch.name for branch in tree.branches.values()] == ["SMS", "Email", "Email plan"]
    assert tree.branches["b1"].scores["Cost"].samples == {0: 3}


def test_a_run_cut_short_between_the_looks_resumes_with_the_second(server):
    server.script = small_model(["SMS"], second_look={"SMS": "1"})
    exploration = library().create(reminder_brief(breadth=1, depth=1))
    asyncio.run(run(exploration, builtin_service(), max_calls=6))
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


def test_a_plan_gets_the_assumption_of_its_approach_without_a_call_of_its_own(server):
    server.script = small_model(list(DIGIT_FOR))
    assumed = {branch.name: branch.assumption for branch in explored().branches.values()}
    assert assumed == {
        name: f"They read {name.split()[0]}." for name in [*DIGIT_FOR, "SMS plan", "Email plan"]
    }
    assert sum(request.schema_name == "Assumption" for request in server.requests) == 4


def test_an_option_borrowed_from_the_worked_example_is_replaced(server):
    server.script = small_model(["SMS", "Falconer"], ["Email"])
    assert [branch.name for branch in explored(breadth=2, depth=1).branches.values()] == ["SMS", "Email"]
    assert "Falconer" in json.dumps(server.requests[0].body["messages"])
