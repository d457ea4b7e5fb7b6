import pytest
from playwright.sync_api import expect

from harness.judging import bearing, judging
from harness.trees import worked_example
from tests.browser.test_explore import add_or_edit, button, details, finished
from tests.browser.test_steering import dialog, select, settle, submit
from tests.importers.test_evidence_fetching import CASES
from tests.support.web_site import page as web_page
from tests.support.web_site import web_site

QUOTE = "An SMS costs 15 cents"
PRICES = (
    "<title>Prices</title><h1>Our prices</h1>"
    + "<p>We have been in business for years." * 40
    + f"<table><tr><th>Way<th>Setup<tr><td>SMS<td>$20</table><p>{QUOTE} from our gateway. &lt;img src=/x&gt;"
)


@pytest.mark.slow
def test_a_page_is_fetched_cited_read_at_its_passage_removed_and_brought_back(app, page, model):
    exploration = finished(app, worked_example(depth=1))
    model.script = lambda request: (
        bearing(request, "SMS") or judging(request, lambda question: {"quote": QUOTE})
    )
    page.goto(app.address("explore", exploration))
    add_or_edit(page, "Add evidence")
    dialog(page).locator("input[type=file]").set_input_files(CASES / "mixed.pdf")
    expect(dialog(page)).to_contain_text("Not read: pages 2 and 3 (scanned).")
    with web_site() as site:
        dialog(page).get_by_role("textbox", name="Web address").fill(site.url)
        page.keyboard.press("Enter")
        expect(dialog(page)).to_contain_text("answered 404")
        button(dialog(page), "Add evidence").click()
        expect(dialog(page)).to_contain_text("Correct or clear it first")
        site.pages["/"] = web_page(PRICES.encode())
        button(dialog(page), "Try again").click()
        expect(dialog(page).get_by_role("textbox", name="Cite it as").last).to_have_value("Prices")
        submit(page, "Add evidence")
        settle(page, exploration, "Added the evidence Prices")
        assert site.asked == ["/", "/"]

    select(page, "b1", "SMS")
    citation = details(page).get_by_role("button", name="Read it in Prices")
    citation.first.click()
    expect(dialog(page).locator("mark")).to_have_text(QUOTE)
    expect(dialog(page).locator("mark")).to_be_in_viewport()
    expect(dialog(page).get_by_role("cell", name="$20")).to_have_count(1)
    button(dialog(page), "All evidence").click()
    expect(dialog(page)).to_contain_text("Not read: pages 2 and 3 (scanned).")
    expect(button(dialog(page), "Remove")).to_have_count(2)
    button(dialog(page), "Remove").last.click()
    settle(page, exploration, "Removed the evidence Prices")
    expect(citation).to_have_count(0)

    calls = len(model.requests)
    button(page.locator(".st-key-last-change"), "Undo").click()
    expect(citation).to_have_count(4)
    assert len(model.requests) == calls
