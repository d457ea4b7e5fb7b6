import re

import pytest
from playwright.sync_api import expect

from core.analysis.track import Track
from core.tree import events as e
from core.workspace.work_left import jobs_due
from harness.trees import Log, forked_example, reminder_brief, worked_example
from tests.analysis.test_analysis import typed
from tests.browser.test_explore import button, finished


def test_explore_says_how_sure_it_is_and_never_of_other_sliders(page, app, model):
    exploration = finished(app, worked_example(depth=1))
    page.goto(app.address("explore", exploration))
    headline, notes = page.locator(".st-key-verdict .board-headline"), page.locator(".board-note")
    chance = page.locator("[data-branch=b1] .chance")
    expect(headline).to_contain_text("Email wins if Reach falls below 28% of the weight.")
    expect(chance).to_have_text("about 40%")
    expect(notes.first).to_have_text("Below 28%: Email wins")

    reach = page.get_by_role("slider", name="Weight of Reach")
    track = reach.bounding_box()
    reach.hover()
    page.mouse.down()
    page.mouse.move(track["x"] + 0.5 * track["width"], track["y"] + 10)
    expect(notes).to_have_text(["Below 28%: Email wins", "", "", ""])
    expect(chance).to_be_empty()
    expect(headline).to_be_empty()
    page.mouse.move(track["x"] + 0.15 * track["width"], track["y"] + 10)
    expect(notes.first).to_be_empty()
    page.mouse.up()
    expect(headline).to_contain_text("SMS wins if Reach rises above 28%")
    expect(notes.first).to_have_text("Above 28%: SMS wins")

    page.get_by_role("link", name="How sure is this?").click()
    expect(page.locator(".st-key-sure-headline")).to_contain_text("SMS wins if Reach rises above 28%")
    assert model.requests == []

    alone = Log(reminder_brief(depth=1))
    alone.branch("SMS", 4)
    page.goto(app.address("confidence", finished(app, alone)))
    expect(page.get_by_text("SMS has no scored rival")).to_be_visible()
    page.goto(app.address("confidence", app.library.create(reminder_brief())))
    expect(page.get_by_text("Nothing has a total yet.")).to_be_visible()


@pytest.mark.slow
def test_a_far_flip_is_reached_by_dragging_and_show_me_is_undone(page, app):
    exploration = finished(
        app, typed({"SMS": (5, 3, 4), "Email": (2, 4, 1)}, {"Reach": 3, "Cost": 3, "Ease": 2})
    )
    page.goto(app.address("explore", exploration))
    verdict, cost = page.locator(".st-key-verdict"), page.get_by_role("slider", name="Weight of Cost")
    verdict.get_by_role("button", name="Show me: Email wins if Cost rises above 75%").click()
    expect(verdict).to_contain_text("Email leads")
    expect(cost).to_have_attribute("aria-valuetext", "15.8 · 76%")
    button(page, "Undo").click()
    expect(cost).to_have_value("3")

    track = cost.bounding_box()
    cost.click(position={"x": track["width"] - 1, "y": track["height"] / 2})
    expect(verdict).to_contain_text("SMS wins if Cost falls below 75%")
    furthest = Track.of("Cost", exploration.tree.criteria)
    assert exploration.tree.settings.weights["Cost"] == furthest.weight_at(furthest.end)

    page.get_by_role("link", name="How sure is this?").click()
    chart = page.get_by_role("combobox", name="Totals as one weight changes")
    expect(chart).to_have_value("Cost", timeout=60_000)  # it waits for plotly to load
    page.locator(".st-key-sure-headline").get_by_role("button", name="Show me the flip").click()
    expect(cost).to_have_attribute("aria-valuetext", "14.2 · 74%")
    expect(verdict).to_contain_text("SMS leads")


def test_each_option_is_weighed_once_at_its_best(page, app):
    page.goto(app.address("confidence", finished(app, forked_example())))
    expect(page.locator(".st-key-chances .ytick")).to_have_count(4)
    expect(page.get_by_text("SMS only without the app is 0.35 ahead of Email.")).to_be_visible()


@pytest.mark.slow
def test_every_page_says_that_a_result_is_incomplete_and_why(page, app):
    log = worked_example(depth=1)
    id, cause = log.branch("Calls", (None, 5, 5, 5)), "The service answered HTTP 503."
    key = next(job.key for job in jobs_due(log.tree) if (job.branch.id, job.criterion) == (id, "Reach"))
    log.add(e.Failed(job=key, branch=id, message=cause, criterion="Reach"))
    log.add(e.RunStarted(model="scripted", afresh=False), e.RunEnded(outcome="finished"))
    exploration, main = app.library.add(log.entries), page.get_by_test_id("stMain")
    for name in ("explore", "confidence", "compare"):
        page.goto(app.address(name, exploration))
        expect(main).to_contain_text("Calls has no score for Reach, and could still lead.")
        expect(main).to_contain_text(cause)
        if name == "explore":
            expect(page.locator(".st-key-run-bar")).to_contain_text("Incomplete")
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(main).not_to_contain_text(re.compile(r"Finished|about \d+%"))
    page.get_by_text("Record the decision you took").click()
    expect(page.get_by_test_id("stForm")).to_contain_text(cause)


@pytest.mark.slow
def test_weighing_settling_and_verifying_update_the_whole_page(page, app, model):
    log = worked_example(depth=1)
    exploration = finished(app, log)
    page.goto(app.address("confidence", exploration))
    headline = page.locator(".st-key-sure-headline")
    expect(page.get_by_text("assumed to be off by ±1.0")).to_be_visible()
    expect(page.get_by_text("No weights can put WhatsApp ahead of SMS.")).to_be_visible()
    expect(page.get_by_text("SMS is 0.10 ahead of Email. It gains on Reach (5 against 2).")).to_be_visible()
    page.get_by_text("Under any weights").click()
    expect(
        page.get_by_text(re.compile(r"all possible priorities: SMS \(34%\), Email \(36%\)"))
    ).to_be_visible()

    exploration.append(e.WeightsApplied(weights={"Cost": 9}, source="a guess"))
    page.reload()
    expect(headline).to_contain_text("Email leads")
    page.get_by_text("Rate the improvements").click()
    page.get_by_role("slider", name="Cost").press("Home")
    expect(page.get_by_text("Cost 0%")).to_be_visible()
    button(page, "Use these weights").click()
    expect(headline).to_contain_text("SMS leads")
    assert exploration.tree.settings.weights["Cost"] == 0
    button(headline, "Undo").click()
    expect(headline).to_contain_text("Email leads")
    expect(headline).to_contain_text("Set the weights from a guess")
    button(headline, "Undo").click()
    expect(headline).to_contain_text("Check Reach for Email first.")

    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    first = page.locator(".st-key-checks").get_by_test_id("stForm").first
    expect(first).to_contain_text("Email's Reach")
    expect(first.get_by_label("How you know")).to_have_count(1)  # the old field stays until the rerun ends
    first.get_by_label("How you know").fill("A pilot")
    first.get_by_role("textbox", name="Verified").fill("9")
    button(first, "Save").click()
    expect(first.get_by_role("alert")).to_be_visible()
    first.get_by_role("textbox", name="Verified").fill("2.5")
    button(first, "Save").click()
    expect(headline).to_contain_text("Email leads")
    expect(page.locator(".st-key-checks")).not_to_contain_text("Reach for Email")
    assert exploration.tree.branches["b2"].scores["Reach"].reason == "A pilot"
    assert model.requests == []

    expect(page.get_by_text("At most 60 more judgements")).to_be_visible()
    model.delay = 0.2
    button(page, "Settle close calls").click()
    expect(button(page, "Stop")).to_be_visible()
    model.delay = 0
    expect(page.locator(".st-key-settle")).to_contain_text("After")
    scores = [score for branch in exploration.tree.branches.values() for score in branch.scores.values()]
    extra = sum(len(score.samples) - 1 for score in scores if score.samples)
    assert 0 < extra <= 60
    expect(page.locator(".st-key-settle")).to_contain_text(f"After {extra} more judgement")
