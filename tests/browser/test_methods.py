import pytest
from playwright.sync_api import expect

from core.methods.plan import Plan
from core.methods.puzzles import supplied_puzzles
from core.workspace import local_workspace
from harness.scripted_server import default_answer


def test_the_tables_fit_a_phone(page, app, monkeypatch):
    monkeypatch.setenv("BRANCHWISE_HOME", str(app.home))
    plan = Plan("Cases", supplied_puzzles("4 5 6 10"), ("solver",))
    comparison = local_workspace().trials.compare_methods(plan)
    assert comparison.task.wait(30)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/methods")
    page.get_by_text("Every answer", exact=True).click()
    expect(page.get_by_role("table")).to_have_count(2)
    assert page.locator("td").evaluate_all("all => all.every(td => td.getBoundingClientRect().right <= 390)")


@pytest.mark.slow
def test_a_comparison_is_corrected_reloaded_stopped_and_finished_and_an_experiment_is_charted(
    page, app, model
):
    start, saved = page.get_by_role("button", name="Start"), len(app.library.listings())
    page.goto("/methods")
    expect(page.get_by_text("About 180 model calls, and at most 2,400")).to_be_visible()
    page.get_by_text("Your puzzles", exact=True).click()
    puzzles = page.get_by_role("textbox", name="Puzzles")
    puzzles.fill("4 5 6 10\n3 3 8 eight")
    puzzles.blur()
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    puzzles.fill("4 5 6 10")
    puzzles.blur()
    expect(page.get_by_text("About 9 model calls")).to_be_visible()

    model.delay = 60
    start.click()
    expect(page.get_by_text("Case 1 of 1")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Case 1 of 1")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("status").filter(has_text="Stopped")).to_be_visible()

    model.delay = 0
    start.click()
    expect(page.get_by_role("row", name="Solver").first).to_contain_text("1 of 1 (100%)")
    expect(page.get_by_role("row", name="Single chain").first).to_contain_text("0 of 1 (0%)")
    page.get_by_text("Every answer", exact=True).click()
    expect(page.get_by_text("It is not made of whole numbers").first).to_be_visible()
    assert len(app.library.listings()) == saved

    model.script = lambda request: (
        default_answer(request) | {"is_possible": True} if request.schema_name == "Chain" else None
    )
    page.get_by_text("Experiments", exact=True).click()
    expect(page.get_by_text("Every answer", exact=True)).to_have_count(0)  # the page moves until it has gone
    page.get_by_text("A single chain writes the rota").click()
    page.wait_for_url("**experiment=A*")
    start.click()
    expect(page.get_by_role("row", name="Tree").first).to_contain_text("3 of 3 (100%)")
    expect(page.get_by_test_id("stPlotlyChart")).to_contain_text("Sun")

    page.goto("/puzzle")
    page.get_by_role("button", name="Solve").click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    page.goto("/methods?view=Saved+runs")
    expect(page.get_by_test_id("stMetric").nth(2)).to_have_text("Violations that reached a person0")
