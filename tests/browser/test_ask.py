import threading

import pytest
from playwright.sync_api import expect

from harness.scripted_server import Reply, error
from harness.trees import worked_example
from tests.browser.test_explore import button, details, finished, pick_from, row
from tests.support.conversation import COST_DOUBLES, saying, score, supposing
from tests.support.running import workspace


def conversation(page):
    return page.locator(".st-key-conversation")


def open_conversation(page, app):
    exploration = finished(app, worked_example(depth=1))
    page.goto(app.address("explore", exploration))
    button(page, "Ask").click()
    return exploration


def type_question(page, question):
    box = conversation(page).get_by_placeholder("Or ask your own")
    box.fill(question)
    box.press("Enter")


@pytest.mark.slow
def test_a_what_if_outlasts_a_reload_and_is_applied_kept_and_undone(page, app, model):
    released = threading.Event()
    what_if = COST_DOUBLES | {"scores": [score("SMS", "Cost", 2, because="It takes the whole budget.")]}
    script = supposing(what_if, "Email would win ![x](http://localhost:1/x.png) on cost.")
    model.script = lambda request: released.wait(60) and script(request)
    exploration = open_conversation(page, app)
    type_question(page, "What if the budget halves?")
    expect(button(page, "Stop answering")).to_be_visible()
    page.reload()
    expect(button(page, "Stop answering")).to_be_visible()
    released.set()
    expect(conversation(page)).to_contain_text("Email would lead, with 4.15, in place of SMS.")
    expect(conversation(page)).to_contain_text("Email would win ![x]")
    expect(row(page, "b1")).to_contain_text("Leader")

    button(page, "Keep in the report").click()
    expect(button(page, "Kept in the report: take it out")).to_be_visible()
    button(page, "Apply").click()
    expect(row(page, "b2")).to_contain_text("Leader")
    expect(button(page, r"Your changes \(1\)")).to_be_visible()
    button(conversation(page), "Undo").click()
    expect(row(page, "b1")).to_contain_text("Leader")
    expect(button(page, "Apply")).to_be_visible()
    assert (exploration.tree.acts, len(model.requests)) == ([], 2)

    workspace().steering.overrule(exploration, "SMS", "Cost", 4)  # as from another tab
    button(page, "Apply").click()
    expect(conversation(page)).to_contain_text("No longer applies. Cost for SMS has changed since.")
    assert len(exploration.tree.acts) == 1

    row(page, "b2").get_by_role("button").first.click()
    expect(details(page).get_by_role("heading")).to_have_text("Email")


@pytest.mark.slow
def test_an_answer_streams_and_code_stands_in_for_a_failing_service(page, app, model):
    model.script = lambda request: Reply(saying("SMS reaches all. " + "And so on " * 5_000), token_delay=0.02)
    open_conversation(page, app)
    button(page, "Argue against the leader").click()
    expect(conversation(page)).to_contain_text("SMS reaches all.")
    button(page, "Stop answering").click()
    expect(conversation(page)).to_contain_text("The answer was stopped.")

    model.script = lambda request: error(401, "Bad key")
    button(page, "Ask again").click()
    expect(conversation(page).get_by_test_id("stAlert")).to_contain_text("key")
    button(page, "Answer without the model").click()
    expect(conversation(page)).to_contain_text("Email beats SMS on Cost (5 against 3).")
    expect(button(page, r"Ask \(1\)")).to_be_visible()

    model.script = supposing(COST_DOUBLES, "Email would win.")
    pick_from(page, conversation(page).get_by_role("combobox"), "Why not Email?")
    expect(button(page, "Apply")).to_be_visible()
    expect(button(page, r"Ask \(2\)")).to_be_visible()
