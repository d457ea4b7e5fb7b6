import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.trees import worked_example

EXPORT = Path(__file__).parents[1] / "fixtures" / "export-1.json"


def choose(page, action):
    page.get_by_role("button", name="More").first.click()
    page.get_by_role("menuitem", name=action).click()


def search(page, words):
    page.get_by_placeholder("Search titles").fill(words)
    page.keyboard.press("Enter")


@pytest.mark.slow
def test_import_rename_duplicate_download_delete_and_start_again(app, page, model):
    page.goto(app.address("library"))
    upload, dialog = page.locator("input[type=file]"), page.get_by_role("dialog")
    upload.set_input_files({"name": "cut.json", "mimeType": "application/json", "buffer": b'{"format": '})
    expect(page.get_by_text("is not valid JSON")).to_be_visible()
    upload.set_input_files(EXPORT)
    page.wait_for_url("**/explore?id=*")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()

    page.get_by_role("link", name="Library").click()
    choose(page, "Rename")
    dialog.get_by_label("Title").fill("Zebra *crossing*")
    expect(dialog.locator(".st-key-script_dialog")).to_be_attached()
    page.mouse.click(20, 400)  # beside the dialog
    dialog.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Zebra *crossing*")).to_be_visible()
    search(page, "zebra students")
    expect(page.get_by_text("1 found")).to_be_visible()
    choose(page, "Duplicate")
    expect(page.get_by_role("button", name="Copy of Zebra")).to_be_visible()

    choose(page, "Delete")
    dialog.get_by_role("button", name="Keep it").click()
    expect(dialog).to_have_count(0)
    assert len(app.library.listings("zebra")) == 2
    choose(page, "Delete")
    dialog.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("1 found")).to_be_visible()
    assert [listing.title for listing in app.library.listings("zebra")] == ["Zebra *crossing*"]

    choose(page, "Download")
    files = []
    for label in ("as TOML", "as JSON"):
        with page.expect_download() as download:
            dialog.get_by_role("button", name=label).click()
        files.append(download.value.path().read_text())
    assert (tomllib.loads(files[0])["keep"], "Score SMS on Cost." in files[1]) == (3, True)
    dialog.get_by_role("button", name="Close").click()

    choose(page, "Start a new one")
    expect(page.get_by_label("What do you need to decide?")).to_have_value(tomllib.loads(files[0])["problem"])
    assert not model.requests


def test_an_open_tab_says_when_its_exploration_is_deleted_elsewhere(app, page):
    exploration = app.library.add(worked_example().entries)
    page.goto(app.address("explore", exploration))
    expect(page.locator(".st-key-verdict")).to_contain_text("SMS leads")
    app.library.delete(exploration.id)
    expect(page.get_by_text("There is no saved exploration")).to_be_visible()
