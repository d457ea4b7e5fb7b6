import pytest
from playwright.sync_api import expect

from core.problems.puzzle import generate
from core.problems.puzzle.rules import with_commas


@pytest.mark.slow
def test_a_puzzle_is_generated_corrected_solved_and_opened_in_explore(page, app, model):
    page.goto("/library")
    page.get_by_text("Puzzles and rotas").locator("visible=true").first.click()
    page.get_by_text("Number puzzle", exact=True).click()
    numbers, solve = page.get_by_label("Numbers (up to 6)"), page.get_by_role("button", name="Solve")
    page.get_by_role("button", name="Generate").click()
    page.get_by_label("Seed").fill("5")
    page.get_by_role("button", name="Draw a solvable puzzle").click()
    expect(numbers).to_have_value(with_commas(generate(5)[0].numbers))
    page.keyboard.press("Escape")

    numbers.fill("3 3 8 eight")
    solve.click()
    expect(page.get_by_role("alert")).to_contain_text('"eight" is not a whole number')
    expect(numbers).to_have_value("3 3 8 eight")

    numbers.fill("3 3 8 8")
    solve.click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_have_text("8 / (3 - (8 / 3)) = 24")
    page.wait_for_function("() => window.board?.graph.looks.has('b1')")
    expect(page.get_by_role("slider")).to_have_count(0)
    assert model.requests
    solved = page.url

    page.get_by_role("link", name="New puzzle").click()
    expect(numbers).to_have_value("3 3 8 8")
    page.get_by_text("Guess and refine").click()
    solve.click()
    expect(page.get_by_text("Gave up")).to_be_visible()
    page.get_by_text("Show the solver's answer").click()
    expect(page.get_by_text("From the solver, not the tree")).to_be_visible()

    page.goto(solved.replace("/puzzle", "/explore"))
    expect(page.get_by_test_id("stAlertContentSuccess")).to_contain_text("8 / (3 - (8 / 3)) = 24")
    page.get_by_role("link", name="How sure").click()
    expect(page.get_by_text("Code checks every step of this problem")).to_be_visible()
