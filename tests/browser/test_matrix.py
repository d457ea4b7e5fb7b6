from pathlib import Path

import pytest
from playwright.sync_api import expect

from core.analysis.people import for_each_person
from core.tree.ranking import rank
from tests.browser.test_explore import pick_from
from tests.support.running import wait_until

TABLES = Path(__file__).parents[1] / "importers" / "data" / "tables"


def opened(app, page):
    page.get_by_role("button", name="Open the ranking").click()
    page.wait_for_url("**/explore?id=*")
    return app.library.open(page.url.partition("id=")[2])


def test_an_upload_is_asked_about_corrected_and_opened_with_no_model(app, page, model):
    page.goto(app.address("matrix"))
    page.locator("input[type=file]").set_input_files(TABLES / "measured.csv")
    expect(page.get_by_text("Which way is better for")).to_have_count(2)
    page.get_by_role("button", name="Lower is better").first.click()
    expect(page.get_by_text("Which way is better for")).to_have_count(1)
    page.get_by_role("button", name="Lower is better").click()
    expect(page.get_by_text("Commute: lower is better; 40 min scores 1")).to_be_visible()

    page.get_by_text("Correct how it was read").click()
    page.get_by_label("Weight of Light").fill("12")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Rent 5, Commute 3, Light 12")).to_be_visible()
    tree = opened(app, page).tree
    assert (rank(tree).leader.branch.name, round(rank(tree).leader.total, 2)) == ("Mill Road", 4.4)
    assert not model.requests


@pytest.mark.slow
def test_a_pasted_pugh_table_is_completed_by_the_model_on_request(app, page):
    page.goto(app.address("matrix"))
    box = page.get_by_label("Or paste the cells")
    box.fill("Option\tReach\t![x](x.png)\nA\t+\tmaybe\nB\t-\tS")
    page.get_by_role("button", name="Read the table").click()
    expect(page.get_by_text('What does "maybe" count as')).to_be_visible()
    box.fill(box.input_value().replace("maybe", ""))
    page.get_by_role("button", name="Read the table").click()
    expect(page.get_by_text("Scores run from -1 to 1")).to_be_visible()
    expect(page.get_by_test_id("stMain").locator("img")).to_have_count(0)
    page.get_by_text("Let the model propose").click()
    expect(page.get_by_role("checkbox", name="fill 1 empty cell", disabled=True)).to_be_checked()
    exploration = opened(app, page)
    wait_until(lambda: exploration.tree.last_run and exploration.tree.last_run.outcome == "finished")
    totals = [standing.total for standing in rank(exploration.tree).standings.values()]
    assert len(totals) == 4
    assert all(-1 <= total <= 1 for total in totals)


@pytest.mark.slow
def test_words_are_asked_about_a_mapping_is_changed_and_a_line_is_put_back(app, page):
    page.goto(app.address("matrix"))
    page.get_by_label("Or paste the cells").fill(
        "| Criteria | Weight (Ops) | Weight (Sales) | A | B |\n|--|--|--|--|--|\n"
        "| Export | 5 | 1 | ✅ | 🔄 |\n| Learning | 1 | 5 | Steep | Good |\n| Verdict | | | ❌ | ✅ |"
    )
    page.get_by_role("button", name="Read the table").click()
    pick_from(page, page.get_by_role("combobox", name="Steep"), "worst")
    page.get_by_role("button", name="Use this").click()
    expect(page.get_by_text("🔄 = 3; Steep = 1")).to_be_visible()

    page.get_by_text("Correct how it was read").click()
    pick_from(page, page.get_by_role("combobox", name="🔄 counts as"), "poor")
    expect(page.get_by_text("🔄 = 2; Steep = 1")).to_be_visible()
    pick_from(page, page.get_by_role("combobox", name="Put back"), "Verdict")
    expect(page.get_by_text("Verdict has no weight")).to_be_visible()
    page.get_by_role("button", name="Take back my last answer").click()
    expect(page.get_by_text("🔄 = 2; Steep = 1")).to_be_visible()
    expect(page.get_by_text("For Sales, B leads")).to_be_visible()
    sets = for_each_person(opened(app, page).tree)
    assert {name: ranking.leader.branch.name for name, ranking in sets.items()} == {"Ops": "A", "Sales": "B"}
