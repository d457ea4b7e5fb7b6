import json
import random

import pytest

from core.cli import main
from core.problems.puzzle import Puzzle, check, generate, puzzle_brief, result_of
from core.reports.export import WRITERS, export
from core.store.library import library
from core.tree.errors import InputError
from core.tree.events import RunStarted
from core.tree.ranking import rank
from harness.scripted_server import error, in_turn
from tests.support.running import run_to_end, workspace

ONE_WAY = Puzzle((3, 3, 8, 8))
EASY = Puzzle((4, 5, 6, 10))


def searched(model, puzzle, *mode, **settings):
    exploration = library().create(puzzle_brief(puzzle, *mode, **settings))
    run_to_end(exploration, model)
    return exploration


def offered(request):
    best = request.schema["properties"]["best"]
    return best.get("items", best)["enum"]


def avoiding_fractions(request):
    return {"best": [min(offered(request), key=lambda move: "/" in move)] * 4}


def test_a_model_that_shuns_the_only_good_move_cannot_lose_it(model):
    model.script = avoiding_fractions
    tree = searched(model, ONE_WAY).tree
    assert result_of(tree).expression == "8 / (3 - (8 / 3))"
    assert rank(tree).leader.branch.name == "8 / (3 - (8 / 3)) = 24"
    assert len(model.requests) > 1
    assert all("Make 24 from 3 3 8 8" in request.text for request in model.requests)


def test_the_models_pick_is_followed_first(model):
    model.script = lambda request: {"best": ["4 * 5 leaves 6, 10, 20"] * 4}
    tree = searched(model, EASY).tree
    assert tree.path(rank(tree).leader.branch)[1].name == "4 * 5 = 20 → 6, 10, 20"
    assert result_of(tree).calls == 1


def test_a_model_that_answers_at_random_solves_with_true_equations(model):
    for puzzle in [*generate(3, 4), *generate(3, 1, size=5, target=97), *generate(3, 1, size=6)]:
        result = result_of(searched(model, puzzle).tree)
        assert result.status == "solved"
        assert check(puzzle, result.expression).is_solution


def test_equal_states_merge_and_the_search_backs_up(model):
    tree = searched(model, Puzzle((1, 1, 2, 2, 13), 81), chooser="random").tree
    states = [branch.data["left"] for branch in tree.branches.values()]
    assert len(states) == len(set(states))
    assert len(tree.children("b1")) > tree.brief.children
    assert result_of(tree).status == "solved"


def test_an_unusable_reply_falls_back_on_codes_order_and_says_so(model):
    model.script = lambda request: {"best": ["4 * 6 = 24", "print(24)", "", "24"]}
    result = result_of(searched(model, EASY).tree)
    assert check(EASY, result.expression).is_solution
    assert "no usable reply for any choice, so code's own order" in result.warnings[0]
    assert result.calls == 3 * result.choices


def test_the_random_control_is_seeded_sends_nothing_and_keeps_the_budget(model):
    def names(**settings):
        tree = searched(model, ONE_WAY, chooser="random", tries=1, **settings).tree
        return [branch.name for branch in tree.branches.values()], result_of(tree)

    (first, result), (again, _), (other, _) = names(seed=1), names(seed=1), names(seed=2)
    assert first == again != other
    assert (result.status, result.calls, model.requests) == ("solved", 0, [])
    _, cut_short = names(seed=1, max_calls=result.choices - 1)
    assert (cut_short.status, cut_short.choices) == ("gave_up", result.choices - 1)


@pytest.mark.parametrize("mode", ["steps", "guesses"])
def test_an_impossible_puzzle_takes_no_call(model, mode):
    result = result_of(searched(model, Puzzle((1, 1, 1, 1, 1, 1)), mode).tree)
    assert (result.status, result.expression, model.requests) == ("infeasible", None, [])


@pytest.mark.parametrize("numbers", [(24,), (4, 6), (2, 3, 4)])
def test_what_code_can_settle_takes_no_call(model, numbers):
    assert result_of(searched(model, Puzzle(numbers)).tree).status == "solved"
    assert not model.requests


def test_the_closest_guess_is_refined_with_its_fault(model):
    first = {"equations": ["4 6 *", "4 5 + 6 + 10 +", "4 5 * 6 * 10 *"]}
    model.script = in_turn(first, {"equations": ["4 5 * 10 + 6 -", "4 6 *", "+"]})
    result = result_of(searched(model, EASY, "guesses", tries=3, beam=1).tree)
    assert (result.expression, result.calls) == ("((4 * 5) + 10) - 6", 2)
    assert any(
        "4 5 + 6 + 10 +. It makes 25, which is 1 too high." in request.text for request in model.requests
    )


def test_guessing_stops_when_close_enough_and_calls_it_no_solution(model):
    model.script = in_turn({"equations": ["4 5 + 6 + 10 +"]})
    result = result_of(searched(model, EASY, "guesses", tries=1, close_enough=8).tree)
    assert (result.status, result.expression, result.calls) == ("gave_up", None, 1)
    assert result.closest == "((4 + 5) + 6) + 10 = 25"


def test_a_refused_key_is_not_called_giving_up(model):
    model.script = lambda request: error(401, "Incorrect API key provided.")
    assert result_of(searched(model, EASY).tree).summary == "No equation yet: the search has not finished."


def test_a_killed_run_is_not_called_giving_up():
    exploration = workspace().create(puzzle_brief(EASY))
    exploration.append(RunStarted(model="scripted"))
    assert workspace().runs.status(exploration).outcome == "Interrupted"
    assert workspace().result_view(exploration).headline == "No equation yet: the search has not finished."


def test_junk_and_code_are_never_run_or_presented(model, tmp_path):
    trap, chance = tmp_path / "ran", random.Random(0)
    junk = [f"open({str(trap)!r}, 'w')", "24", "4 6 *", "4 + 5 + 6 + 10 = 24", "10**6**5**4", "", "9" * 900]
    model.script = lambda request: {"equations": [*chance.sample(junk, 3), f"try {request.number}"]}
    tree = searched(model, EASY, "guesses").tree
    assert (result_of(tree).status, result_of(tree).expression) == ("gave_up", None)
    assert not trap.exists()
    assert not any(branch.role == "answer" for branch in tree.branches.values())
    assert not any(branch.name.endswith("= 24") for branch in tree.branches.values())
    assert 2 < len(model.requests) <= 1 + 2 * 3  # ties do not widen the beam


def test_steering_can_neither_plant_an_answer_nor_reword_one(model):
    exploration, steering = searched(model, EASY), workspace().steering
    answer, before = rank(exploration.tree).leader.branch.id, exploration.tree.version
    for act in (
        lambda: steering.add_option(exploration, "3 * 8 = 24"),
        lambda: steering.edit(exploration, answer, name="1 + 2 + 3 + 4 = 15"),
        lambda: steering.revise(exploration, answer, "Make it 15."),
        lambda: steering.overrule(exploration, "b1", "Promise", 10),
    ):
        with pytest.raises(InputError, match="Code"):
            act()
    assert exploration.tree.version == before


def test_the_closest_guess_leads_though_it_was_refined_for_the_worse_and_all_read_as_equations(model):
    model.script = in_turn(
        {"equations": ["4 5 + 6 + 10 +"]}, {"equations": ["4 5 * 6 * 10 *"]}, {"equations": ["4 6 *"]}
    )
    tree = searched(model, EASY, "guesses", tries=1, rounds=3).tree
    assert rank(tree).leader.branch.name == result_of(tree).closest == "((4 + 5) + 6) + 10 = 25"
    assert tree.branches["b1"].description == "Guess: ((4 + 5) + 6) + 10. It makes 25, which is 1 too high."
    assert tree.branches["b3"].name == "Not valid: 4 * 6"


def test_a_report_gives_the_equation_or_says_that_there_is_none(model):
    for puzzle in (EASY, Puzzle((1, 1))):
        exploration = searched(model, puzzle)
        assert all(export(exploration, extension) for extension in WRITERS)
        page = export(exploration, ".html").decode()
        assert result_of(exploration.tree).summary in page and "Number puzzle" in page


def test_the_command_tells_solved_impossible_and_out_of_budget_apart(model, capsys):
    def puzzle(words):
        code = main(["puzzle", *words.split(), "--json"])
        return code, json.loads(capsys.readouterr().out)

    model.script = avoiding_fractions
    code, cut_short = puzzle("3 3 8 8 --target 24 --max-calls 1")
    assert (code, cut_short["status"], cut_short["expression"], len(model.requests)) == (
        1,
        "gave_up",
        None,
        1,
    )
    assert main(["resume", cut_short["id"], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["expression"] == "8 / (3 - (8 / 3))"
    code, solved = puzzle("1 2 3 4 --target -15")
    assert (code, solved["status"]) == (0, "solved")
    assert check(Puzzle((1, 2, 3, 4), -15), solved["expression"]).is_solution
    code, impossible = puzzle("1 1 1 1 --target 24 --max-calls 0")
    assert (code, impossible["status"], impossible["expression"]) == (0, "infeasible", None)
    assert main(["puzzle", *"1234567"]) == 1
    assert "the limit is 6" in capsys.readouterr().err
