import re

import pytest
from playwright.sync_api import expect

from core.tree import events as e
from core.tree.brief import Brief
from harness.judging import bearing, judging
from harness.trees import Log, forked_example, worked_example
from tests.browser.test_explore import (
    add_or_edit,
    button,
    details,
    eventually,
    finished,
    pick_from,
    row,
    scores_held_back,
    show_all_limits,
    survivors,
    wait_until_finished,
)


@pytest.fixture
def exploration(page, app):
    exploration = finished(app, worked_example(depth=1))
    page.goto(app.address("explore", exploration))
    return exploration


def dialog(page):
    return page.get_by_role("dialog")


def select(page, id, name):
    row(page, id).get_by_role("button").first.click()
    expect(details(page).get_by_role("heading")).to_have_text(name)


def choose(page, menu, item):
    details(page).get_by_role("button", name=menu).click()
    page.get_by_role("menuitem", name=item).click()


def fill(page, **fields):
    for label, text in fields.items():
        dialog(page).get_by_role("textbox", name=label).fill(text)


def pick(page, option):
    pick_from(page, dialog(page).get_by_role("combobox").first, option)


def submit(page, label):
    button(dialog(page), label).click()
    expect(dialog(page)).to_have_count(0)


def settle(page, exploration, summary):
    expect(page.locator(".st-key-last-change")).to_contain_text(summary)
    eventually(lambda: not exploration.is_running)
    wait_until_finished(page)


def undo(page, exploration, model, summary):
    """Takes back the only change, and finds the worked example as it was."""
    settle(page, exploration, summary)
    calls = len(model.requests)
    button(page.locator(".st-key-last-change"), "Undo").click()
    expect(page.locator(".st-key-last-change")).to_have_count(0)
    rows = ["SMS★ Leader4.00", "Email✓ Finalist3.90", "WhatsApp✕ Pruned3.80", "Push✕ Pruned3.60"]
    expect(page.locator(".board-row")).to_have_text([re.compile(f"^{row}(.*%)?$") for row in rows])
    assert (exploration.tree.acts, len(model.requests)) == ([], calls)


@pytest.mark.slow
def test_each_act_on_a_branch_is_shown_and_undone(page, model, exploration):
    select(page, "b4", "Push")
    button(page, "Pin").click()
    expect(row(page, "b4")).to_contain_text("Finalist · pinned")
    undo(page, exploration, model, "Pinned Push")

    select(page, "b2", "Email")
    choose(page, "Change", "Overrule")
    dialog(page).get_by_role("textbox", name="Your score").fill("9")
    fill(page, Note="We asked them")
    button(page, "Save").click()
    expect(dialog(page)).to_contain_text("must be between 1 and 5")
    dialog(page).get_by_role("textbox", name="Your score").fill("5")
    submit(page, "Save")
    expect(row(page, "b2")).to_contain_text("Leader · your score")
    expect(details(page)).to_contain_text(re.compile(r"5 of 5 typed by you\s*We asked them"))
    undo(page, exploration, model, "Set Reach of Email to 5 (was 2)")
    assert model.requests == []

    choose(page, "Change", "Edit")
    fill(page, Name="Newsletter")
    submit(page, "Save")
    expect(details(page)).to_contain_text("Edited by you")
    undo(page, exploration, model, "Edited Email, now Newsletter")

    choose(page, "Grow", "Go deeper")
    eventually(lambda: len(exploration.tree.branches["b2"].variants) == 2)
    undo(page, exploration, model, "Asked to develop Email")

    for item, summary, added in [
        ("More alternatives", "Asked for alternatives to Email", 2),
        ("Fix its weakest criterion: Reach", "Make it better on Reach", 1),
    ]:
        choose(page, "Grow", item)
        expect(page.locator(".board-row")).to_have_count(4 + added)
        undo(page, exploration, model, summary)

    choose(page, "Grow", "Revise")
    fill(page, change="Send it twice")
    submit(page, "Revise")
    page.locator(".board-row", has_text="Email (revised)").get_by_role("button").click()
    expect(details(page)).to_contain_text("Revision of Email")
    undo(page, exploration, model, "Asked to revise Email: Send it twice")

    select(page, "b2", "Email")
    choose(page, "Grow", "Combine")
    pick(page, "SMS")
    page.keyboard.press("Tab")
    submit(page, "Combine")
    expect(page.locator(".board-row")).to_have_count(5)
    settle(page, exploration, "Asked to combine Email and SMS")
    row(page, list(exploration.tree.branches)[-1]).get_by_role("button").click()
    expect(details(page)).to_contain_text(re.compile("Combines Email and SMS.*The hybrid", re.DOTALL))
    undo(page, exploration, model, "Asked to combine")

    select(page, "b1", "SMS")
    button(page, "Prune").click()
    expect(row(page, "b1")).to_contain_text("Pruned by you")
    button(page, "Restore").click()
    expect(survivors(page)).to_have_text(["SMS", "Email"])
    button(page, r"Your changes \(2\)").click()
    button(dialog(page), "Undo").first.click()
    expect(survivors(page)).to_have_text(["Email", "WhatsApp"])
    undo(page, exploration, model, "Pruned SMS")


@pytest.mark.slow
def test_criteria_and_evidence_are_changed_and_undone(page, model, exploration):
    add_or_edit(page, "Edit the criteria")
    fill(page, Name="Price")
    dialog(page).get_by_text("Measure it in real units").click()
    fill(page, Unit="€")
    dialog(page).get_by_role("spinbutton", name="Worst").fill("900")
    button(dialog(page), "Add").click()
    expect(dialog(page)).to_contain_text("needs both worst and best")
    dialog(page).get_by_role("spinbutton", name="Best").fill("0")
    submit(page, "Add")
    expect(details(page)).to_contain_text(re.compile(r"€[\d.,]+ \(€.+ to €.+\) guessed by the model"))
    settle(page, exploration, "Added the criterion Price")
    select(page, "b1", "SMS")
    choose(page, "Change", "Overrule")
    pick(page, "Price")
    dialog(page).get_by_role("textbox", name="Your value (€)").fill("750")
    submit(page, "Save")
    expect(details(page)).to_contain_text("€750 typed by you")
    button(page, "Undo").click()
    undo(page, exploration, model, "Added the criterion Price")

    add_or_edit(page, "Edit the criteria")
    pick(page, "Cost")
    expect(dialog(page).get_by_role("textbox", name="Name")).to_have_value("Cost")
    fill(page, Name="Cheapness")
    submit(page, "Save")
    expect(page.get_by_role("slider", name="Weight of Cheapness")).to_have_value("3")
    undo(page, exploration, model, "Changed the criterion Cost to Cheapness")

    page.get_by_role("slider", name="Weight of Cost").fill("6")
    eventually(lambda: exploration.tree.settings.weights["Cost"] == 6)
    add_or_edit(page, "Edit the criteria")
    pick(page, "Cost")
    weight = dialog(page).get_by_role("spinbutton", name="Weight")
    expect(weight).to_have_value("6")
    weight.fill("3")
    submit(page, "Save")
    expect(page.get_by_role("slider", name="Weight of Cost")).to_have_value("3")
    settle(page, exploration, "Changed the criterion Cost")
    button(page.locator(".st-key-last-change"), "Undo").click()
    expect(page.get_by_role("slider", name="Weight of Cost")).to_have_value("6")
    page.get_by_role("slider", name="Weight of Cost").fill("3")
    eventually(lambda: exploration.tree.settings.weights["Cost"] == 3)

    add_or_edit(page, "Edit the criteria")
    pick(page, "Reach")
    submit(page, "Remove")
    expect(survivors(page).first).to_have_text("Email")
    undo(page, exploration, model, "Removed the criterion Reach")

    quote = "An SMS costs 15 cents"
    model.script = lambda r: bearing(r, "SMS") or judging(r, lambda question: {"quote": quote})
    add_or_edit(page, "Add evidence")
    fill(page, notes=f"{quote} from our gateway.")
    submit(page, "Add evidence")
    expect(page.get_by_text("It bears on 4 scores")).to_be_visible()
    expect(details(page)).to_contain_text("cited from evidence")
    expect(details(page)).to_contain_text(f"“{quote}” (Pasted notes)")
    button(page, r"Evidence \(1\)").click()
    button(dialog(page), "Read").click()
    expect(dialog(page).get_by_text("from our gateway.")).to_be_visible()
    page.keyboard.press("Escape")
    undo(page, exploration, model, "Added the evidence Pasted notes")


def test_two_tabs_keep_each_others_sliders_and_undo_outlasts_a_nudge(page, app, exploration):
    def slider(tab, name):
        return tab.get_by_role("slider", name=name)

    other = page.context.new_page()
    other.goto(app.address("explore", exploration))
    expect(slider(other, "Weight of Cost")).to_have_value("3")
    slider(page, "Weight of Cost").fill("6")
    eventually(lambda: exploration.tree.settings.weights["Cost"] == 6)
    show_all_limits(other)
    slider(other, "Minimum of Reach").fill("3")
    eventually(lambda: exploration.tree.settings.minimums == {"Reach": 3})
    expect(slider(other, "Weight of Cost")).to_have_value("6")
    other.close()  # a tab behind another is drawn too seldom to pick from a list
    page.bring_to_front()

    add_or_edit(page, "Edit the criteria")
    pick(page, "Reach")
    submit(page, "Remove")
    expect(slider(page, "Minimum of Reach")).to_have_count(0)
    settle(page, exploration, "Removed the criterion Reach")
    show_all_limits(page)
    slider(page, "Margin").fill("0.2")
    eventually(lambda: exploration.tree.settings.margin == 0.2)
    button(page.locator(".st-key-last-change"), "Undo").click()
    expect(slider(page, "Minimum of Reach")).to_have_value("3")
    expect(slider(page, "Margin")).to_have_value("0.2")


def test_overruling_an_inherited_score_says_where_it_will_hold(page, app):
    exploration = finished(app, forked_example())
    page.goto(app.address("explore", exploration))
    choose(page, "Change", "Overrule")
    expect(dialog(page)).to_contain_text("Your value will hold only for SMS only without the app.")
    expect(dialog(page)).to_contain_text("To change it for every variant, overrule it on SMS.")
    dialog(page).get_by_role("textbox", name="Your score").fill("4")
    submit(page, "Save")
    assert [exploration.tree.branches[id].values["Reach"] for id in ("b1", "b5", "b6")] == [5, 4, 5]


@pytest.mark.slow
def test_a_form_keeps_its_text_through_a_run_and_a_refusal(page, model, exploration):
    with scores_held_back(model):
        add_or_edit(page, "Add an option")
        fill(page, Name="Posters")
        submit(page, "Add")
        expect(row(page, "b5")).to_contain_text("yours")
        expect(button(page, "Stop")).to_be_visible()
        add_or_edit(page, "Add an option")
        fill(page, Name="sms")
        dialog(page).get_by_role("textbox", name="Description").press_sequentially("We ring them.", delay=90)
    wait_until_finished(page)
    button(dialog(page), "Add").click()
    expect(dialog(page)).to_contain_text("is already there")
    fill(page, Name="Calls")
    submit(page, "Add")
    settle(page, exploration, "Added the option Calls")
    select(page, "b6", "Calls")
    expect(details(page)).to_contain_text(re.compile("Your own option.*We ring them.", re.DOTALL))
    button(page, "Undo").click()
    undo(page, exploration, model, "Added the option Posters")


@pytest.mark.slow
def test_a_near_duplicate_is_out_of_the_way_until_brought_back(page, app):
    log = worked_example(depth=1)
    log.add(e.Rejected(branch=log.branch("Texts", None), why="It repeats SMS.", duplicate_of="b1"))
    log.add(e.Rejected(branch=log.branch("Letters", None), why="It repeats Email.", duplicate_of="b2"))
    page.goto(app.address("explore", finished(app, log)))
    expect(page.locator(".board-row")).to_have_count(4)
    page.get_by_text("Near-duplicates set aside (2)").click()
    expect(page.get_by_text("It repeats SMS.")).to_be_visible()
    expect(button(page, "Not a duplicate")).to_have_count(2)
    button(page, "Not a duplicate").last.click()
    expect(row(page, "b6").locator(".total")).not_to_be_empty()
    wait_until_finished(page)
    button(page, "Edit it to bring it back").click()
    fill(page, Name="Voice messages")
    submit(page, "Save")
    expect(row(page, "b5").locator(".total")).not_to_be_empty()
    wait_until_finished(page)


def test_reasoning_shows_its_best_path_and_no_criteria(page, app):
    log = Log(Brief.parse({"kind": "reasoning", "problem": "What is 6 times 7?", "depth": 2}))
    step = log.branch("Six sixes are 36", 8, role="step")
    log.branch("Guess", 2, role="step")
    log.branch("Answer: 42", 9, step, role="answer")
    log.add(e.Expanded(origin="root"), e.Expanded(origin=step))
    page.goto(app.address("explore", finished(app, log)))
    expect(page.locator(".board-slider > :first-child")).to_have_text(["Keep", "Margin", "Threshold"])
    path = re.compile(r"“42” leads.*1\. About Six sixes are 36\.\s*2\. About Answer", re.DOTALL)
    expect(page.locator(".st-key-verdict")).to_contain_text(path)
    page.get_by_role("button", name="Add or edit").click()
    expect(page.get_by_role("menuitem")).to_have_text(["Add a first step", "Add a fact", "Add evidence"])
    page.get_by_role("link", name="Compare and export").click()
    expect(page.get_by_role("columnheader")).to_contain_text(["Answer", "Support"])
    expect(page.get_by_test_id("stMain")).to_contain_text(path)
