import pytest
from playwright.sync_api import expect

from core.importers.weeks import EXAMPLE, read_week
from core.problems.rota.check import violations


@pytest.mark.slow
def test_the_example_is_filled_exported_and_made_impossible(page, app):
    page.goto(app.address("rota"))
    page.get_by_role("button", name="Fill the rota").click()
    expect(page.get_by_text("“People” needs at least one")).to_be_visible()
    page.get_by_role("button", name="Fill in the example").click()
    expect(page.get_by_role("textbox", name="Wishes, one a line")).to_have_value("Keep weekends fair")
    page.get_by_role("button", name="Fill the rota").click()
    expect(page.get_by_text("The tree found this rota")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = [line.split(",") for line in download.value.path().read_text("utf-8-sig").splitlines()[1:]]
    assert not violations(read_week(EXAMPLE), {night: crew for night, *crew in rows})
    solved = page.url

    page.get_by_role("button", name="Edit the team and rules").click()
    page.get_by_label("Most nights a person").fill("2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Fill the rota").click()
    expect(page.get_by_text("Raise the most nights a person from 2 to 3.").first).to_be_visible()

    page.get_by_role("button", name="Edit the team and rules").click()
    page.get_by_label("Most nights a person").fill("3")
    page.keyboard.press("Enter")
    team = page.get_by_test_id("stDataFrame")
    expect(team.locator("canvas").first).to_be_visible()
    team.click(position={"x": 380, "y": 52}, delay=100)  # Asha's tick
    expect(team.get_by_test_id("glide-cell-2-0")).to_have_text("false")
    page.wait_for_timeout(500)  # the table reports an edit after a pause
    page.get_by_role("button", name="Fill the rota").click()
    expect(page.get_by_text("the team has only Ben and Chen").first).to_be_visible()

    page.goto("/library")
    page.get_by_role("button", name="at most 3 shifts").nth(1).click()
    expect(page).to_have_url(solved)
    page.get_by_role("button", name="Change a night").click()
    page.get_by_role("dialog").get_by_role("button", name="Clear all").first.click()
    page.get_by_role("button", name="Check and save").click()
    expect(page.get_by_text("Mon needs 2 people and has 0")).to_be_visible()

    page.goto(solved.replace("/rota", "/explore"))
    page.locator(".board-row").first.click()
    page.get_by_role("button", name="Prune", exact=True).click()
    page.get_by_role("button", name="Find another").click()
    expect(page.get_by_text("found this rota")).to_be_visible()
    page.goto("/rota?id=nothing")
    expect(page.get_by_role("alert")).to_contain_text("There is no saved exploration")
    page.get_by_label("People a night").fill("")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Fill the rota").click()
    expect(page.get_by_text("“People a night” is blank")).to_be_visible()


@pytest.mark.slow
def test_a_loaded_week_goes_to_the_solver(page, app, model):
    def load(text):
        file = {"name": "week.toml", "mimeType": "application/toml", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    page.goto(app.address("rota"))
    text = EXAMPLE.read_text("utf-8")
    load(text.replace('["Wed"]', '["Wedn"]'))
    expect(page.get_by_text('unknown night "Wedn"')).to_be_visible()
    load(text.replace('"Wed"', '"Wed, 6"'))
    expect(page.get_by_label("Nights, with commas between them").first).to_have_value(
        'Mon,Tue,"Wed, 6",Thu,Fri,Sat,Sun'
    )
    page.get_by_role("button", name="Ask only the solver").click()
    expect(page.get_by_text("The solver found this rota")).to_be_visible()
    assert not model.requests
