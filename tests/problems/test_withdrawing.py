"""The challenge takes back the model's own suggestions, and the person can restore them."""

import pytest

from core.reports.case import named
from core.reports.export import export
from core.store.library import library
from core.tree.ranking import rank
from harness.scripted_server import default_answer
from harness.trees import reminder_brief
from tests.support.running import (
    SMS_AT_ITS_BEST,
    run_to_end,
    settled,
    use_server,
    worked_example_model,
    workspace,
)

WHY = "It is ahead only on a guess."
SHORTLIST = [{"name": name} for name in ("Email", "WhatsApp", "Push")]


def offered(request):
    if not (field := request.schema["properties"].get("withdraw")):
        return []
    name = field["anyOf"][1]["items"]["properties"]["name"]
    return name.get("enum") or [name["const"]]


def explored(model, *unwanted, **brief):
    def script(request):
        if request.schema_name != "Challenge":
            return worked_example_model(request)
        names = [name for name in offered(request) if name in unwanted]
        return default_answer(request) | {"withdraw": [{"why": WHY, "name": name} for name in names]}

    model.script = script
    exploration = library().create(reminder_brief(**brief))
    assert run_to_end(exploration, model).outcome == "finished"
    return exploration


def challenges(model):
    return [request for request in model.requests if request.schema_name == "Challenge"]


def leader(exploration):
    return rank(exploration.tree).leader.branch.name


def test_a_withdrawn_suggestion_is_pruned_with_its_reason_and_only_the_full_report_shows_it(model):
    exploration = explored(model, "SMS", options=SHORTLIST, breadth=1, children=1)
    assert [offered(request) for request in challenges(model)] == [["SMS"], []]
    assert leader(exploration) == "Email"
    assert WHY in rank(exploration.tree).standings["b4"].why
    short, full = (export(exploration, ".md", full=full).decode() for full in (False, True))
    assert "SMS" not in short
    assert WHY in full
    assert "ruled out" not in short + full
    assert named(rank(exploration.tree).standings["b4"], "Untried.") == "SMS (withdrawn): Untried."


def test_without_options_of_the_persons_only_variants_can_be_withdrawn(model):
    exploration = explored(model, SMS_AT_ITS_BEST, "SMS")
    variants = {branch.title for branch in exploration.tree.branches.values() if branch.variant_of}
    assert SMS_AT_ITS_BEST in offered(challenges(model)[0])
    assert {name for request in challenges(model) for name in offered(request)} <= variants
    assert rank(exploration.tree).best_of(exploration.tree.branches["b1"]).branch.name != SMS_AT_ITS_BEST


@pytest.mark.parametrize("act", ["pin", "overrule"])
def test_the_person_restores_it_for_good_and_can_undo_that(model, monkeypatch, act):
    use_server(monkeypatch, model)
    exploration = explored(model, "SMS", options=SHORTLIST, breadth=1, children=1)
    steering = workspace().steering
    if act == "pin":
        steering.mark(exploration, "SMS", "pinned")
    else:
        steering.overrule(exploration, "SMS", "Cost", 4)
    settled(exploration)
    run_to_end(exploration, model)
    assert leader(exploration) == "SMS"
    steering.undo(exploration, exploration.tree.acts[-1].number)
    assert leader(exploration) == "Email"


def test_a_suggestion_that_comes_second_keeps_its_row_when_no_other_option_of_theirs_passes(model):
    shortlist = [{"name": "SMS"}, *({"name": name, "scores": {"Reach": 1}} for name in ("WhatsApp", "Push"))]
    criteria = [{"name": "Reach", "minimum": 2}, {"name": "Reliability"}]
    exploration = explored(model, criteria=criteria, options=shortlist, breadth=1, children=1)
    assert "| Email (suggested) |" in export(exploration, ".md").decode()
    asked = next(request for request in model.requests if request.schema_name == "Recommendation")
    assert "Email" in asked.schema["properties"]["fallback"]["properties"]["option"]["anyOf"][0]["enum"]
