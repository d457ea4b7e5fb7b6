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


def explored(model, argument=None, advice=None, review=None, **brief):
    def script(request):
        if request.schema_name == "Advice" and advice:
            return advice
        if request.schema_name != "Recommendation":
            return worked_example_model(request)
        reply = default_answer(request)
        reply["facts"]["option_1"] |= {"criterion_1": "every phone", "criterion_2": None}
        if "faults" in reply:
            return reply | (argument or {}) if review is None else review(reply)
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


def test_estimates_are_told_by_their_facts_and_the_full_report_has_the_figures(model):
    exploration = explored(model)
    rows = [line for line in record(exploration).splitlines() if line.startswith("|")]
    assert rows[2].startswith("| **SMS** | every phone | Unconfirmed | ")
    assert "Total" not in rows[0]
    assert "4.00" in export(exploration, ".md", full=True).decode()


def test_with_evidence_a_fact_whose_score_cites_none_of_it_is_marked(model):
    notes = [{"name": "Notes", "text": "## SMS\n\nEvery student has a phone."}]
    text = record(explored(model, evidence=notes))
    assert "| every phone* | Unconfirmed |" in text.replace("\\", "")
    assert "Entries with an asterisk" in text
    assert "asterisk" not in record(explored(model))


def test_figures_return_with_a_minimum_or_a_typed_score(model):
    criteria = [{"name": "Reach", "minimum": 2}, {"name": "Reliability"}]
    assert "| **SMS** | 5: every phone |" in record(explored(model, criteria=criteria))
    exploration = explored(model)
    local_workspace().steering.overrule(exploration, "SMS", "Reach", 4.5)
    assert "every phone" not in record(exploration) and "| Total |" in record(exploration)


def test_a_tie_and_a_close_call_are_said_in_words(model):
    assert "The call is close." in record(explored(model))
    assert "SMS and Email tie." in record(explored(model, criteria=weighted(Reach=1, Cost=1, Effort=1)))


@pytest.mark.parametrize("idea", [None, "Email would suit a smaller budget."])
def test_a_suggestion_behind_their_own_leader_appears_only_if_it_is_worth_knowing_of(model, idea):
    text = record(explored(model, {"other_idea": idea}, options=SHORTLIST, breadth=1))
    assert text.count("Email") == bool(idea)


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
    explored(model, advice={"advice": "Ask the teachers first.", "choice": "SMS"})
    (quick,), (argument, _) = asked(model, "Advice"), asked(model, "Recommendation")
    assert "Ask the teachers first." in argument.text
    assert "4.00" in argument.text and "4.00" not in quick.text
    assert len(asked(model, "Challenge")) == 1


def test_when_the_quick_answer_disagrees_the_leader_is_challenged_with_it(model):
    tree = explored(model, advice={"advice": "Nobody reads texts.", "choice": "Email"}).tree
    assert ["Nobody reads texts." in request.text for request in asked(model, "Challenge")] == [False, True]
    assert len(tree.challenges) == 1


def test_the_review_replaces_the_draft_and_its_faults_are_not_shown(model):
    mended = {"why": "Mended words.", "faults": "It rambles."}
    text = record(explored(model, {"why": "First words."}, review=lambda reply: reply | mended))
    assert "First words." in asked(model, "Recommendation")[1].text
    assert "Mended words." in text and "First words." not in text and "It rambles." not in text


def test_the_draft_stands_if_its_review_fails(model):
    exploration = explored(model, {"why": "First words."}, review=lambda _: error(400, "refused"))
    assert "First words." in record(exploration) and not exploration.tree.failures


def test_a_failed_quick_answer_costs_nothing_else_and_a_thrifty_run_asks_for_none(model):
    explored(model, thrifty=True)
    assert not asked(model, "Advice") and len(asked(model, "Recommendation")) == 1
    tree = explored(model, advice=error(400, "refused")).tree
    assert tree.challenges and tree.recommendations and not tree.failures
