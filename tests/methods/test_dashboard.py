from core.methods import weeks
from core.methods.dashboard import dashboard
from core.problems.puzzle import Puzzle, puzzle_brief
from core.problems.rota.result import Result
from core.problems.rota.task import rota_brief
from core.store.library import library
from core.tree.events import Proposed
from tests.support.running import run_to_end


def saved(brief, model, **options):
    run_to_end(exploration := library().create(brief), model, **options)
    return exploration


def test_only_the_first_search_of_a_possible_puzzle_counts(model):
    brief = puzzle_brief(Puzzle((4, 5, 6, 10)))
    calls = saved(brief, model).tree.usage.calls
    run_to_end(saved(brief, model, max_calls=0), model)
    saved(puzzle_brief(Puzzle((1, 1, 1, 1))), model)
    saved(puzzle_brief(Puzzle((4, 5, 6, 10)), chooser="random"), model)
    figures = dashboard(library(), "puzzle")
    assert (figures.saved, figures.searches, figures.valid_at_first) == (4, 2, 1)
    assert (figures.calls_per_search, figures.violations) == (calls / 2, ())


def test_a_false_claim_of_impossibility_is_a_violation():
    exploration = library().create(puzzle_brief(Puzzle((4, 5, 6, 10))))
    exploration.append(Proposed(name="Start", role="step", data={"impossible": True}))
    (violation,) = dashboard(library(), "puzzle").violations
    assert "has a solution" in violation


def test_the_solvers_rota_is_a_miss_and_a_broken_rota_on_show_is_a_violation(model, monkeypatch):
    (case,) = weeks.generated_weeks(1, 0)
    saved(rota_brief(case.week), model)
    saved(rota_brief(case.week), model, max_calls=0)
    figures = dashboard(library(), "rota")
    assert (figures.searches, figures.valid_at_first, figures.violations) == (2, 1, ())
    monkeypatch.setattr(weeks, "result_of", lambda tree: Result("solved", {"Mon": ["Ana"]}, "tree"))
    assert "Mon needs 2 people and has 1" in dashboard(library(), "rota").violations[0]
