from playwright.sync_api import expect

ROW_HEIGHT = 33
COLUMNS = {"name": 100, "weight": 680}  # pixels from the table's left


def type_in_criteria(page, row, column, text):
    """The table is a canvas, which takes a click only at a person's pace. The cell is left open."""
    table, place = (
        page.get_by_test_id("stDataFrame").first,
        {"x": COLUMNS[column], "y": ROW_HEIGHT * (row + 1.5)},
    )
    table.hover(position=place)
    page.wait_for_timeout(300)
    table.click(position=place, delay=100)
    page.wait_for_timeout(300)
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
    expect(page.get_by_text("problem: must not be empty.")).to_be_visible()
    problem.fill("Pick a chat tool.")
    start.click()
    expect(page.get_by_text("criteria: a decision needs at least one criterion.")).to_be_visible()

    type_in_criteria(page, 0, "name", "Price")
    page.keyboard.press("Enter")
    type_in_criteria(page, 2, "name", "price")
    start.click()  # while the cell is still being edited
    expect(page.get_by_text('criteria: duplicate name "price".')).to_be_visible()
    type_in_criteria(page, 2, "name", "Search")
    page.get_by_text("keep things as they are").click()
    page.get_by_text("How widely to search").click()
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
    expect(page.get_by_text("leads with")).to_be_visible()
    expect(page.get_by_text("still running")).to_have_count(0)


def test_one_click_fills_in_the_example_and_a_negative_weight_is_named(app, page):
    page.goto(app.url)
    page.get_by_role("button", name="Fill in an example").click()
    expect(page.get_by_text("Expect about")).to_be_visible()
    expect(page.get_by_test_id("glide-cell-1-1").first).to_have_text("Cost")
    type_in_criteria(page, 1, "weight", "-2")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text('criteria, "Cost", weight: must be at least 0.')).to_be_visible()
