from datetime import date

import pytest
from playwright.sync_api import expect

from core.models.services import Service
from core.tree.actors import PERSON
from core.workspace import local_workspace
from core.workspace.decisions import Decisions
from harness.trees import worked_example
from tests.browser.test_explore import add_or_edit, button, pick_from
from tests.browser.test_steering import dialog, settle
from tests.support.coming_back import FACT, migration_brief, migration_model
from tests.support.running import workspace


@pytest.mark.slow
def test_a_new_fact_shows_what_moved_also_after_a_reload_and_is_undone(app, page, model):
    model.script = migration_model
    exploration = app.library.create(migration_brief())
    local_workspace(Service(model.url, "scripted")).runs.run_to_end(exploration)
    page.goto(app.address("explore", exploration))
    add_or_edit(page, "Add a fact")
    dialog(page).get_by_role("textbox").fill(FACT)
    page.keyboard.press("Enter")
    settle(page, exploration, "Replica now leads; before, Cockroach led.")

    page.reload()
    change = page.locator(".st-key-last-change")
    expect(change).to_contain_text("It bears on 1 score. Replica now leads")
    expect(change).to_contain_text("Cockroach: 4.50 → 3.00")
    change.get_by_text("1 score moved").click()
    expect(change.get_by_text("Cockroach, Delivery: 4 → 1")).to_be_visible()
    expect(change).to_contain_text("One engineer cannot finish it in time.")
    button(change, "Undo").click()
    expect(change).to_have_count(0)
    expect(page.locator(".st-key-verdict")).to_contain_text("Cockroach leads with 4.50")


@pytest.mark.slow
def test_a_decision_stays_as_it_was_recorded_and_supersedes_an_earlier_one(app, page):
    earlier, later = (app.library.add(worked_example(title=f"Okapi {n}").entries) for n in (2025, 2026))
    Decisions(app.library, PERSON).record(earlier, "Email")
    page.goto(app.address("compare", later))
    page.get_by_text("Record the decision you took").click()
    page.get_by_role("textbox", name="Decided by").fill("Asha")
    pick_from(page, page.get_by_role("combobox", name="Supersedes"), "Okapi 2025")
    button(page, "Record it").click()
    decision = page.locator(".st-key-decision")
    expect(decision).to_contain_text("Supersedes: “Okapi 2025”")

    workspace().sliders.move(later, weights={"Effort": 12})
    Decisions(app.library, PERSON).amend(later, review=date(2020, 1, 1))
    page.reload()
    expect(decision).to_contain_text("changes to the weights, not shown here. Email now leads")
    expect(decision).to_contain_text("This follows the ranking.")
    expect(decision).to_contain_text("Decided by: Asha")
    expect(page.locator(".st-key-recommendation")).to_contain_text("SMS leads with 4.00")
    page.get_by_text("As it stands now", exact=True).click()
    expect(page.locator(".st-key-recommendation")).to_contain_text("Email leads with 4.45")
    expect(decision).to_have_count(0)

    page.goto(app.address("library"))
    expect(page.get_by_text("Chose Email · Replaced by “Okapi 2026”").first).to_be_visible()
    page.get_by_text("Only those due for review").click()
    expect(page.get_by_text("Superseded", exact=True)).to_have_count(0)
    expect(page.get_by_text("Chose SMS · Due since 2020-01-01").first).to_be_visible()
