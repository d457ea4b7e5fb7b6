"""The short record of a decision that a capable model scored and argued."""

import pytest

from core.reports.export import export
from core.store.library import library
from core.workspace import local_workspace
from harness.scripted_server import default_answer, error
from harness.trees import reminder_brief
from tests.support.running import run_to_end, worked_example_model

# By Reach, Cost, Effort and Reliability: SMS 5 3 4 4, Email 2 5 5 4, WhatsApp 5 3 3 4, Push 3 5 3 3.
SHORTLIST = [{"name": name} for name in ("SMS", "WhatsApp", "Push")]


def explored(model, argument=None, advice=None, **brief):
    def script(request):
        if request.schema_name == "Advice":
            return advice
        if request.schema_name != "Recommendation":
            return worked_example_model(request)
        reply = default_answer(request)
        reply["facts"]["option_1"]["criterion_1"] = "every phone"
        return reply | (argument or {})

    model.script = script
    exploration = library().create(reminder_brief(children=1, **brief))
    assert run_to_end(exploration, model).outcome == "finished"
    return exploration


def record(exploration):
    return export(exploration, ".md").decode()


def weighted(**weights):
    return [{"name": name, "weight": weight} for name, weight in weights.items()]


def asked(model, name):
    return [request for request in model.requests if request.schema_name == name]


def test_estimates_are_rated_in_words_with_their_facts_and_the_full_report_has_the_figures(model):
    exploration = explored(model)
    rows = [line for line in record(exploration).splitlines() if line.startswith("|")]
    assert rows[2].startswith("| **SMS** | Strong: every phone | Fair: ")
    assert rows[3].startswith("| Email | Weak: ")
    assert "Total" not in rows[0]
    assert "4.00" in export(exploration, ".md", full=True).decode()


def test_figures_return_with_a_minimum_or_a_typed_score(model):
    criteria = [{"name": "Reach", "minimum": 2}, {"name": "Reliability"}]
    assert "| **SMS** | 5: every phone |" in record(explored(model, criteria=criteria))
    exploration = explored(model)
    local_workspace().steering.overrule(exploration, "SMS", "Reach", 4.5)
    assert "every phone" not in record(exploration) and "| Total |" in record(exploration)


@pytest.mark.parametrize(
    ("criteria", "said"),
    [
        (weighted(Reach=3, Cost=3, Effort=2, Reliability=2), "Email would be ahead if Cost counted double."),
        (weighted(Reach=4, Cost=2, Effort=3, Reliability=2), "Email would be ahead if Reach counted half."),
        (weighted(Reach=2, Cost=2, Effort=2, Reliability=2), "SMS and Email tie."),
    ],
)
def test_the_record_says_what_a_doubled_or_halved_weight_would_do(model, criteria, said):
    text = record(explored(model, criteria=criteria))
    assert said in text and "The choice holds" not in text


def test_a_firm_lead_is_called_firm(model):
    options = [{"name": "SMS"}, {"name": "Push"}]
    exploration = explored(model, criteria=weighted(Reach=1, Reliability=1), options=options, breadth=0)
    assert "The choice holds if any one weight is halved or doubled." in record(exploration)


@pytest.mark.parametrize("idea", [None, "Email would suit a smaller budget."])
def test_a_suggestion_behind_their_own_leader_appears_only_if_it_is_worth_knowing_of(model, idea):
    text = record(explored(model, {"other_idea": idea}, options=SHORTLIST, breadth=1))
    assert text.count("Email") == bool(idea)
    assert "The full report has every score, and 1 further option." in text


@pytest.mark.parametrize(
    ("when", "shown"),
    [
        ("Use Email if SMS costs too much.", "Use Email if"),
        ("Switch if it costs too much.", "Email. Switch if"),
    ],
)
def test_the_fallback_is_named_once(model, when, shown):
    assert f"**Fallback:** {shown}" in record(
        explored(model, {"fallback": {"option": "Email", "when": when}})
    )


def test_the_argument_is_shown_a_quick_answer_that_was_given_without_the_scores(model):
    explored(model, advice={"advice": "Ask the teachers first."})
    (quick,), (argument,) = asked(model, "Advice"), asked(model, "Recommendation")
    assert "Ask the teachers first." in argument.text
    assert "4.00" in argument.text and "4.00" not in quick.text


def test_a_failed_quick_answer_costs_nothing_else_and_a_thrifty_run_asks_for_none(model):
    explored(model, thrifty=True)
    assert not asked(model, "Advice")
    tree = explored(model, advice=error(400, "refused")).tree
    assert tree.challenges and tree.recommendations and not tree.failures
