import pytest
from playwright.sync_api import expect

from tests.browser.test_explore import add_or_edit, button, eventually
from tests.browser.test_steering import dialog, fill
from tests.support.assistant import answer_round, call, due, finish, start

WAITING = "Waiting for the assistant.*"


@pytest.mark.slow
def test_the_person_watches_an_assistant_and_steers_it_with_no_other_model(page, app, model, monkeypatch):
    monkeypatch.setenv("BRANCHWISE_HOME", str(app.home))
    id = start()
    eventually(lambda: call("open_app", id=id)["running"])
    url = call("open_app", id=id)["url"]
    assert url == f"{app.url}/explore?id={id}"
    page.goto(url)
    expect(button(page, WAITING)).to_be_visible()

    answer_round(id)
    answer_round(id)
    expect(page.get_by_text("So far", exact=True)).to_be_visible()

    add_or_edit(page, "Add an option")
    fill(page, Name="Carrier pigeons")
    answer_round(id)  # what they are typing outlasts the redraw
    expect(page.get_by_text(f"{app.library.open(id).tree.usage}")).to_be_visible()
    dialog(page).get_by_role("button", name="Add", exact=True).click()
    expect(dialog(page)).to_be_hidden()
    assert any("option_1) Carrier pigeons" in task["prompt"] for task in due(id))

    finish(id)
    expect(page.get_by_text("Finished · Assistant (Tester)")).to_be_visible()
    assert not model.requests

    call("add_option", id=id, name="Redis", description="A list in memory.")
    expect(page.get_by_text("The assistant added the option Redis")).to_be_visible()
    button(page, WAITING).click()
    button(page, "Or finish with scripted.*").click()
    eventually(lambda: model.requests)
    expect(page.get_by_text("Finished · scripted")).to_be_visible()
