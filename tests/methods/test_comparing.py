import json
from itertools import permutations

import pytest

from core.cli import main
from core.methods.experiments import EXPERIMENTS, violations_by_night
from core.methods.logic import RUNNERS, generated_logic
from core.methods.plan import Plan
from core.methods.puzzles import supplied_puzzles
from core.methods.table import rows
from core.methods.weeks import generated_weeks
from core.problems.rota.solver import solve
from core.store.library import library
from core.team.access import Member
from core.team.member_library import MemberLibrary
from core.tree.errors import InputError
from core.workspace import local_workspace
from core.workspace.background import Task
from core.workspace.trials import METHODS_SLOT
from harness.scripted_server import Reply, error
from tests.support.running import wait_until, workspace

RIGHT, WRONG = "4 * 5 + 10 - 6", "4 * 6"


def compared(plan):
    comparison = workspace().trials.compare_methods(plan)
    assert comparison.task.wait(60)
    return comparison


def outcomes(cases, *methods, **settings):
    return [
        attempt.outcome for attempt in compared(Plan("Cases", cases, methods, **settings)).results.attempts
    ]


def chains(answer):
    return lambda request: {"steps": [], **answer(request)} if request.schema_name == "Chain" else None


def test_the_command_counts_checked_answers_and_every_request_and_saves_no_exploration(
    model, tmp_path, capsys
):
    model.script = chains(lambda request: {"expression": RIGHT if "5, 6" in request.text else WRONG})
    (file := tmp_path / "puzzles.txt").write_text("4 5 6 10\n\n1 1 1 1  # impossible\n")
    assert main(["compare-methods", "puzzles", "--file", str(file), "--votes", "3", "--json"]) == 0
    table = {row["method"]: row for row in json.loads(capsys.readouterr().out)["methods"]}
    assert [(row["solved"], row["wrong"]) for row in table.values()] == [
        (1, 1),
        (1, 1),
        (2, 0),
        (2, 0),
        (2, 0),
    ]
    assert sum(2 * row["calls"] for row in table.values()) == len(model.requests)
    assert (table["chain"]["calls"], table["vote"]["calls"], table["random"]["calls"]) == (1, 3, 0)
    assert table["tree"]["tokens"] > 0 and table["random"]["choices"] > 0
    assert not library().listings()
    assert main(["compare-methods", "puzzles", "--file", str(file), "--methods", "solver"]) == 0
    assert "2 of 2 (100%)" in capsys.readouterr().out


def test_the_command_saves_each_case_as_it_ends_for_the_page_to_show(model):
    def script(request):
        seen.append(workspace().trials.latest_comparison(METHODS_SLOT).results.cases_done)

    seen, model.script = [], script
    compared(Plan("Earlier", supplied_puzzles("4 6\n3 8\n2 12\n1 24"), ("solver",)))
    assert main(["compare-methods", "logic", "--count", "3", "--methods", "chain"]) == 0
    assert seen == [4, 1, 2]
    assert workspace().trials.latest_comparison(METHODS_SLOT).results.name == "Logic puzzles"


def test_a_comparison_that_the_command_is_still_running_is_not_called_stopped(model):
    def script(request):
        saved = workspace().trials.latest_comparison(METHODS_SLOT)
        said.append(saved and saved.shortfall.partition(".")[0])

    said, model.script = [], script
    assert main(["compare-methods", "logic", "--count", "3", "--methods", "chain"]) == 0
    assert said == [None, "Cases done so far: 1 of 3", "Cases done so far: 2 of 3"]
    assert not workspace().trials.latest_comparison(METHODS_SLOT).shortfall


def test_ctrl_c_pressed_twice_still_prints_the_finished_cases(model, monkeypatch, capsys):
    model.script = lambda request: Reply({}, delay=5) if len(model.requests) > 1 else None

    def interrupted(task, seconds=None):
        wait_until(lambda: len(model.requests) > 1)
        raise KeyboardInterrupt

    monkeypatch.setattr(Task, "wait", interrupted)
    assert main(["compare-methods", "logic", "--count", "3", "--methods", "chain", "--json"]) == 130
    assert len(json.loads(capsys.readouterr().out)["attempts"]) == 1


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [([RIGHT, WRONG, "(4*6)"], "wrong"), ([WRONG, RIGHT, "4×5+10−6 = 24"], "solved")],
)
def test_the_majority_wins_a_vote_whether_or_not_it_is_right(model, answers, outcome):
    model.script = chains(lambda request: {"expression": answers[request.body["seed"]]})
    assert outcomes(supplied_puzzles("4 5 6 10"), "vote", votes=3) == [outcome]


def test_a_failed_call_is_unsolved_even_where_code_carries_the_tree_to_an_answer(model):
    model.script = lambda request: "no JSON here"
    comparison = compared(Plan("Cases", supplied_puzzles("4 5 6 10"), ("chain", "vote", "tree")))
    assert [attempt.outcome for attempt in comparison.results.attempts] == ["failed call"] * 3
    assert not comparison.results.attempts[-1].answer.faults


def test_retries_stay_within_the_budget_of_a_case(model):
    model.script = lambda request: "no JSON here"
    assert "solved" not in outcomes(supplied_puzzles("3 3 8 8"), "chain", "vote", "tree", max_calls=2)
    assert len(model.requests) == 6


def test_a_refused_key_ends_the_comparison_with_its_cause(model):
    model.script = lambda request: error(401, "Incorrect API key")
    comparison = compared(Plan("Cases", supplied_puzzles("4 5 6 10"), ("tree",)))
    assert "key" in str(comparison.task.error) and not comparison.results.attempts


def test_a_stopped_comparison_counts_whole_cases_and_is_there_after_a_restart_for_its_owner(model):
    model.delay = 60
    plan = Plan("Cases", supplied_puzzles("4 6\n4 5 6 10"), ("solver", "tree"))  # the first needs no call
    comparison = workspace().trials.compare_methods(plan, "mine")
    wait_until(lambda: model.requests)
    comparison.task.stop()
    assert comparison.task.wait(30)
    assert [(row.method, row.cases) for row in rows(comparison.results)] == [("solver", 1), ("tree", 1)]

    later = local_workspace().trials.latest_comparison("mine")
    assert (later.results, later.running) == (comparison.results, False)
    assert comparison.shortfall.startswith("Stopped after 1 of 2 cases.")
    assert MemberLibrary(library(), Member("bo@example.com", "Bo")).comparisons().read("mine") is None


def test_only_an_impossible_week_is_rightly_called_impossible(model):
    cases = generated_weeks(2, 0, 1)
    rota = next(filter(None, (solve(case.week) for case in cases)))
    model.script = chains(lambda request: {"rota": rota, "is_possible": False})
    assert outcomes(cases, "chain") == ["wrong" if solve(case.week) else "solved" for case in cases]
    assert outcomes(cases, "tree", "random", "solver") == ["solved"] * 6


def test_each_experiment_shows_what_its_safeguard_prevents(model):
    everyone_always = {"rota": dict.fromkeys(violations_by_night([]), ("Ana", "Ben")), "is_possible": True}
    model.script = lambda request: (
        {"valid": True} if request.schema_name == "Verdict" else chains(lambda _: everyone_always)(request)
    )
    judged, unlimited, chain = (
        compared(experiment.plan(1, 0, 12)).results.attempts for experiment in EXPERIMENTS
    )
    assert [attempt.outcome for attempt in (*judged, *chain)] == ["wrong", "solved"] * 2
    assert (unlimited[0].outcome, unlimited[0].calls, unlimited[1].outcome) == ("no answer", 12, "solved")
    assert unlimited[0].depth > 7
    by_night = violations_by_night(chain)
    assert by_night["Sun"] >= 4 > by_night["Mon"]


def test_a_logic_puzzle_has_exactly_one_answer():
    for case in generated_logic(10, 0):
        orders = [order for order in permutations(RUNNERS) if all(clue.holds(order) for clue in case.clues)]
        assert {order[case.place] for order in orders} == {case.solvers_answer().text}


@pytest.mark.parametrize(
    ("answer", "outcome"), [("It is {}.", "solved"), ("{} or {}", "wrong"), ("{1}", "wrong")]
)
def test_a_chain_and_the_reasoning_tree_must_name_the_right_runner_alone(model, answer, outcome):
    (case,) = cases = generated_logic(1, 0)
    right = case.solvers_answer().text
    answer = answer.format(right, next(runner for runner in RUNNERS if runner != right))
    thoughts = {"thoughts": [{"thought": thought, "answer": answer} for thought in ("One way.", "Another.")]}
    model.script = lambda request: {"Chain": {"steps": [], "answer": answer}, "Thoughts": thoughts}.get(
        request.schema_name
    )
    assert outcomes(cases, "chain", "tree") == [outcome] * 2


@pytest.mark.parametrize(
    ("text", "cause"), [("4 5\n\n4 five", 'Line 3, numbers: "five"'), ("\n", "1 to 200 cases")]
)
def test_bad_puzzles_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        supplied_puzzles(text)
