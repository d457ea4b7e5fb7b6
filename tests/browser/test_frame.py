import re

import pytest
from playwright.sync_api import expect

from harness.scripted_server import error
from tests.support.framing import TICKET, criterion, framing

ROW_HEIGHT = 33
COLUMNS = {"name": 100, "weight": 240}  # pixels from the table's left


def click_in_criteria(page, row, column):
    """The table is a canvas, which takes a click only at a person's pace."""
    table, place = (
        page.get_by_test_id("stDataFrame").first,
        {"x": COLUMNS[column], "y": ROW_HEIGHT * (row + 1.5)},
    )
    table.hover(position=place)
    page.wait_for_timeout(300)
    table.click(position=place, delay=100)
    page.wait_for_timeout(300)


def type_in_criteria(page, row, column, text):
    """The cell is left open."""
    click_in_criteria(page, row, column)
    if not page.locator(".gdg-input").count():
        page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(text)


def test_bad_input_names_its_field_and_nothing_typed_is_lost_on_the_way_to_a_run(app, page):
    problem, start = (
        page.get_by_label("What do you need to decide?"),
        page.get_by_role("button", name="Start"),
    )
    page.goto(app.url)
    start.click()
    expect(page.get_by_text("“Problem” must not be empty.")).to_be_visible()
    problem.fill("Pick a chat tool.")
    start.click()
    expect(page.get_by_text("Check “Criteria”: a decision needs at least one criterion.")).to_be_visible()

    type_in_criteria(page, 0, "name", "Price")
    page.keyboard.press("Enter")
    type_in_criteria(page, 2, "name", "price")
    start.click()  # while the cell is still being edited
    expect(page.get_by_text('Check “Criteria”: duplicate name "price".')).to_be_visible()
    type_in_criteria(page, 2, "name", "Search")
    page.get_by_text("keep things as they are").click()
    page.get_by_text("Search, judging and budget").click()
    page.get_by_label("Breadth").fill("2")
    page.get_by_label("Keep", exact=True).fill("")
    page.get_by_role("link", name="Change the model").click()
    page.wait_for_url("**/model")
    expect(problem).to_have_count(0)
    page.get_by_role("link", name="New decision").click()
    expect(problem).to_have_value("Pick a chat tool.")

    start.click()
    page.wait_for_url("**/explore?id=*")
    brief = app.library.open(page.url.partition("id=")[2]).tree.brief
    assert [(criterion.name, criterion.weight) for criterion in brief.criteria] == [
        ("Price", 1),
        ("Search", 1),
    ]
    assert [option.name for option in brief.options] == ["Keep things as they are"]
    assert (brief.problem, brief.breadth, brief.keep, brief.margin) == ("Pick a chat tool.", 2, None, 0.1)
    page.get_by_role("link", name="Compare").first.click()
    expect(page.get_by_text(re.compile(r"(leads with|tie at) \d\.\d\d out of 5"))).to_be_visible()
    expect(page.get_by_text("still running")).to_have_count(0)


@pytest.mark.slow
def test_one_click_fills_in_the_example_and_a_negative_weight_is_named(app, page):
    page.goto(app.url)
    page.get_by_role("button", name="Fill in an example").click()
    expect(page.get_by_text("Expect about")).to_be_visible()
    expect(page.get_by_test_id("glide-cell-1-1").first).to_have_text("Cost")
    type_in_criteria(page, 1, "weight", "-2")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("“Weight” of “Cost” must be at least 0.")).to_be_visible()


def started_brief(app, page):
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/explore?id=*")
    return app.library.open(page.url.partition("id=")[2]).tree.brief


@pytest.mark.slow
def test_a_draft_joins_typed_rows_and_evidence_outlasts_a_visit_elsewhere(app, page, model):
    hostile = "![x](http://127.0.0.1:1/x.png)"
    answer = framing()
    answer["criteria"] += [criterion(hostile), criterion("Fun")]
    draft = page.get_by_role("button", name="Draft it for me")
    problem = page.get_by_label("What do you need to decide?")
    page.goto(app.url)
    draft.click()
    expect(page.get_by_text("Describe the problem first")).to_be_visible()
    problem.fill(TICKET)
    problem.blur()
    expect(page.get_by_role("alert")).to_have_count(0)  # by now the field has grown, and the button has moved
    model.script = lambda request: error(401, "Incorrect API key")
    draft.click()
    expect(page.get_by_role("alert")).to_contain_text(
        "key", timeout=90_000
    )  # the first call loads the client

    model.script, model.delay = lambda request: answer if request.schema_name == "Framing" else None, 2
    draft.click()
    expect(page.get_by_text("Reading the problem")).to_be_visible()
    type_in_criteria(page, 0, "name", "search")
    expect(page.get_by_text("x.png")).to_be_visible()
    page.keyboard.press("Enter")  # the cell stayed open while the answer arrived
    model.delay = 0
    expect(page.get_by_text("Search ·")).to_have_count(0)
    page.get_by_role("textbox", name="Can you host").fill("No, we have no servers.")

    model.script = lambda request: error(401, "Incorrect API key")
    page.get_by_role("button", name="Draft again").click()
    expect(page.get_by_role("alert")).to_contain_text("key")
    assert "no servers" in model.requests[-1].text
    expect(page.get_by_role("textbox", name="Can you host")).to_have_value("No, we have no servers.")
    model.script = None
    page.get_by_text("Fun ·").click()
    page.get_by_role("button", name="Use these").click()
    answered = f"{TICKET}\n\nCan you host software yourselves? Our answer: No, we have no servers."
    expect(problem).to_have_value(answered)
    page.get_by_role("radio", name="Anchors").click()
    expect(page.get_by_test_id("glide-cell-2-2").first).to_have_text("Forum only")

    page.get_by_text("Add evidence").click()
    page.get_by_label("Paste notes").fill("Zulip has good search.")
    page.get_by_label("Paste notes").blur()
    files = {"prices.csv": b"Prices\n\nTool;Price\nZulip;6,5\n", "broken.pdf": b"%PDF-1.7 cut off"}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_text("broken.pdf is damaged")).to_be_visible()
    expect(page.get_by_text("Evidence: Pasted notes, prices.csv")).to_be_visible()
    page.get_by_role("link", name="Change the model").click()
    expect(draft).to_have_count(0)
    page.get_by_role("link", name="New decision").click()

    page.get_by_text("Search, judging and budget").click()
    page.get_by_role("tab", name="Budget").click()
    page.get_by_label("Most calls").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The budget allows only 3 calls")).to_be_visible()
    brief = started_brief(app, page)
    assert (brief.title, brief.problem) == ("A helpdesk for 12 agents", answered)
    assert [(c.name, c.weight, c.holds, len(c.anchors)) for c in brief.criteria] == [
        ("search", 1, "score", 0),
        ("Cost", 4, "quantity", 0),
        ("Support", 3, "score", 3),
        (hostile, 3, "score", 3),
        ("Single sign-on", 0, "answer", 0),
    ]
    assert [(o.name, o.scores) for o in brief.options] == [
        ("Alder", {"Cost": (19_000, 41_000)}),
        ("Birch", {}),
    ]
    assert [d.text for d in brief.evidence] == ["Zulip has good search.", "Prices\n\nTool: Zulip; Price: 6,5"]
    assert brief.max_calls == 3


@pytest.mark.slow
def test_reasoning_has_its_own_defaults_and_leaves_the_decision_as_it_was(app, page):
    page.goto(app.url)
    page.get_by_role("button", name="Fill in an example").click()
    expect(page.get_by_text("Expect about")).to_be_visible()
    page.get_by_text("Reason through a question").click()
    expect(page.get_by_text("scores each path 1–10")).to_be_visible()
    expect(page.get_by_label("What is the question?")).not_to_be_empty()
    brief = started_brief(app, page)
    assert (brief.kind, brief.criteria, brief.breadth, brief.threshold) == ("reasoning", (), 3, 5)
    page.get_by_role("link", name="New decision").click()
    page.get_by_text("Choose between options").click()
    expect(page.get_by_test_id("glide-cell-1-1").first).to_have_text("Cost")
