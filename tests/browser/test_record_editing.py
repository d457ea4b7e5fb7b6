import pytest
from playwright.sync_api import expect

from harness.trees import worked_example
from tests.reports.samples import argued
from tests.support.running import workspace


def download(page):
    page.get_by_role("button", name="Other formats").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Markdown").click()
    page.keyboard.press("Escape")
    return started.value.suggested_filename, started.value.path().read_text()


@pytest.mark.slow
def test_an_edit_is_kept_exported_flagged_when_the_leader_changes_and_reverted(app, page):
    exploration = app.library.add(argued(worked_example(title="Class reminders")).entries)
    page.goto(app.address("compare", exploration))
    page.get_by_role("button", name="Edit the wording").click()
    dialog, advice = page.get_by_role("dialog"), page.locator(".st-key-recommendation")
    dialog.get_by_role("textbox", name="Why", exact=True).fill("All have phones.")
    workspace().record.edit(exploration, {"context": "From another tab."})
    dialog.get_by_role("button", name="Save").click()
    expect(advice).to_contain_text("All have phones.")
    expect(dialog).to_have_count(0)
    name, record = download(page)
    assert name == "class-reminders.md"
    assert all(words in record for words in ('"SMS".** All have phones.', "From another tab."))

    workspace().sliders.move(exploration, weights={"Reach": 0})
    page.reload()
    aside = page.locator(".st-key-edits-set-aside")
    expect(aside).to_contain_text("written for SMS: All have phones.")
    aside.get_by_role("button", name="It still holds").click()
    expect(aside).to_have_count(0)
    expect(advice).not_to_contain_text("written for SMS")

    page.get_by_role("button", name="Edit the wording (2 edited)").click()
    dialog.get_by_text("Revert to the draft").nth(1).click()
    dialog.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Edit the wording (1 edited)")).to_be_visible()
    assert list(exploration.tree.record_edits) == ["context"]
