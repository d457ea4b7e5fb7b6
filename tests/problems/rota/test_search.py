import random
import re

import pytest

from core.importers.weeks import EXAMPLE, read_week
from core.problems.rota.check import violations
from core.problems.rota.generator import weeks
from core.problems.rota.result import result_of
from core.problems.rota.task import rota_brief
from core.reports.export import export
from core.tree.events import Proposed, RunStarted
from harness.scripted_server import ScriptedServer
from tests.reports.readers import html_text, markdown_text, pdf_text, squeezed, xlsx_text
from tests.support.running import workspace
from tests.support.weeks import every_rota, small_week, staffed, week_of

CONTRADICTORY = week_of("1234567", "ABcdef", per_night=2, min_seniors=1, max_nights=3, rest_nights=1)


@pytest.fixture
def server():
    """It answers at random."""
    with ScriptedServer() as server:
        yield server


def test_a_model_that_answers_at_random_agrees_with_brute_force(server):
    chance, statuses = random.Random(3), set()
    for week in (small_week(chance) for _ in range(20)):
        _, result = staffed(week, server, solver=False)
        rotas = [week.rota(rota) for rota in every_rota(week)]
        assert result.rota in (rotas or [None])
        assert result.status == ("solved" if rotas else "infeasible")
        statuses.add(result.status)
    assert len(statuses) == 2


def test_the_tree_alone_finds_18_weeks_and_2_are_explained_without_a_call(server):
    runs = [(week, *staffed(week, server, solver=False, chooser="random")) for week in weeks()]
    solved = [not violations(week, result.rota) for week, _, result in runs if result.solved_by == "tree"]
    assert solved == [True] * 18
    assert sum(bool(result.conflict and result.relax) for *_, result in runs) == 2
    assert max(len(exploration.tree.branches) for _, exploration, _ in runs) < 80
    assert not server.requests


def test_the_model_reads_the_wishes_and_its_pick_is_followed(server):
    server.script = lambda request: {"best": request.schema["properties"]["best"]["enum"][-1]}
    _, result = staffed(week_of("1", "abc", wishes="c likes Mondays"), server)
    assert result.rota == {"1": ["c"]}
    assert "c likes Mondays" in server.requests[0].text


def test_no_call_is_made_without_a_real_choice(server):
    for week in (week_of("123", "ab", {"b": "1"}, rest_nights=1), week_of("1", "abc"), CONTRADICTORY):
        assert staffed(week, server)[1].status != "gave_up"
    assert not server.requests


def test_a_pruned_branch_names_the_rule_or_the_later_night(server):
    exploration, _ = staffed(week_of("123", "ab", {"b": "3"}, rest_nights=1), server)
    reasons = " ".join(branch.rejected or "" for branch in exploration.tree.branches.values())
    assert "2 and 3 need 1 person a night" in reasons
    assert "a needs 1 free night between 1 and 2." in reasons


def test_a_model_that_writes_nonsense_does_not_stop_the_tree_and_is_no_plain_success(server):
    server.script = lambda request: {"best": "Nobody"}
    exploration, result = staffed(read_week(EXAMPLE), server)
    assert result.solved_by == "tree"
    (warning,) = workspace().result_view(exploration).warnings
    assert "no usable reply for any choice" in warning and "wishes played no part" in warning
    assert b"no usable reply" in export(exploration, ".md")


@pytest.mark.parametrize(("solver", "solved_by"), [(True, "solver"), (False, None)])
def test_the_solver_takes_over_when_the_budget_is_spent(server, solver, solved_by):
    assert staffed(read_week(EXAMPLE), server, max_calls=1, solver=solver)[1].solved_by == solved_by
    assert len(server.requests) == 1


def test_a_rota_that_only_the_model_approved_is_caught(server):
    server.script = lambda request: {"valid": True}
    _, result = staffed(CONTRADICTORY, server, judge="model", solver=False)
    assert (result.status, result.rota) == ("gave_up", None)
    assert result.caught


def test_without_a_depth_limit_only_the_budget_ends_contradictory_rules(server):
    exploration, result = staffed(CONTRADICTORY, server, unlimited=True, solver=False, max_calls=15)
    assert (result.status, len(server.requests)) == ("gave_up", 15)
    assert max(branch.depth for branch in exploration.tree.branches.values()) > 7


def test_a_killed_run_claims_nothing_about_the_week():
    exploration = workspace().create(rota_brief(CONTRADICTORY))
    exploration.append(RunStarted(model="scripted"))
    assert workspace().runs.status(exploration).outcome == "Interrupted"
    assert workspace().result_view(exploration).headline.startswith("There is no rota yet")


def test_an_invalid_answer_in_the_log_is_not_a_result(server):
    exploration, _ = staffed(week_of("12", "ab", rest_nights=1), server, max_calls=0, solver=False)
    exploration.append(Proposed(name="Wrong", role="answer", data={"crews": [["a"], ["a"]]}))
    assert result_of(exploration.tree).rota is None


def test_a_week_with_two_conflicts_names_both_and_changes_that_work_together(server):
    week = week_of("123", "ab", {"a": "13", "b": "13"}, max_nights=0)
    _, result = staffed(week.changed(max_nights=None), server)
    assert [rules[1:] for rules in result.conflicts] == [
        ("a is off on 1.", "b is off on 1."),
        ("a is off on 3.", "b is off on 3."),
    ]
    assert result.together == ("Ask a to be available on 1.", "Ask a to be available on 3.")
    _, result = staffed(week, server)
    assert not result.relax and any("Raise the most nights" in change for change in result.together)


def test_a_reports_rota_stays_a_grid_on_a_phone(server):
    exploration, _ = staffed(read_week(EXAMPLE), server)
    assert b'<table class="stacks">' not in workspace().export(exploration, ".html")


@pytest.mark.parametrize("week", [read_week(EXAMPLE), CONTRADICTORY], ids=["solved", "impossible"])
def test_each_report_has_the_grid_or_the_conflict_and_the_rules(server, week, tmp_path):
    exploration, result = staffed(week, server)
    wanted = [*(result.conflict or ["On call 2", *result.rota["Sun"]]), "Nobody works more than 3 nights."]
    for read in (html_text, markdown_text, pdf_text, xlsx_text):
        text = squeezed(read(workspace().report(exploration)))
        assert [line for line in wanted if squeezed(line) not in text] == []
        assert not re.search("Decision|Promise|Leader|criteri", text)
    for _ in range(2):  # the second replaces the first, which it must know for a report
        workspace().save_report(exploration, tmp_path / "rota.xlsx")
