"""Explore and the report on a small laptop and on a phone, and after the connection has been lost."""

import pytest
from playwright.sync_api import expect

from core.reports.html import write_html
from harness.trees import forked_example, worked_example
from tests.browser.test_explore import add_or_edit, button, click_node, details, eventually, finished
from tests.browser.test_steering import dialog
from tests.reports.samples import report_of

SMALL_LAPTOP, PHONE = {"width": 1366, "height": 650}, {"width": 390, "height": 844}
SHOWS_ALL = "box => box.scrollHeight <= box.clientHeight"
IS_IN_SIGHT = """id => {
  const look = board.graph.looks.get(id), { network, canvas } = board.graph;
  const [first, last] = [-0.5, 0.5].map((side) =>
    network.canvasToDOM({ x: look.x + side * look.width, y: look.y + side * look.height }));
  return first.x >= 0 && first.y >= 0 && last.x <= canvas.clientWidth && last.y <= canvas.clientHeight;
}"""
# A connection that names no earlier session gets a new one, as it would from an app that has restarted.
FORGETFUL_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(address, protocols) { super(address, protocols.slice(0, 2)); window.socket = this; }
};"""


@pytest.mark.slow
def test_explore_reads_well_on_a_small_laptop_and_on_a_phone(page, app):
    log = forked_example()
    deeper = [log.branch(f"Deeper {number}", (None, 4.5, 3.5, None), "b5") for number in (1, 2)]
    page.set_viewport_size(SMALL_LAPTOP)
    exploration = finished(app, log)
    page.goto(app.address("explore", exploration))
    expect(page.locator(".board-note button").first).to_be_visible()
    for whole in (page.locator(".board-note").last, page.locator(".score input").first):
        expect(whole).to_be_in_viewport(ratio=1)
    assert page.locator(".board-sliders").evaluate(SHOWS_ALL)
    click_node(page, "b5")
    expect(button(page, "Close")).to_be_in_viewport()
    for id in ("b5", *deeper):
        page.wait_for_function(IS_IN_SIGHT, arg=id)
    assert page.evaluate("board.graph.network.getScale()") * 12.5 >= 12  # a card's smallest text
    button(page, "Pin").click()
    button(page, "Unpin").hover()
    page.mouse.down(click_count=2)  # the end of a double click on Pin
    page.mouse.up(click_count=2)
    button(page, "Close").click()
    expect(button(page, "Close")).to_have_count(0)
    assert exploration.tree.branches["b5"].mark == "pinned"

    page.set_viewport_size(PHONE)
    assert page.locator(".board-sliders").evaluate(SHOWS_ALL)
    page.get_by_role("button", name="WhatsApp ✕ Pruned").click()
    expect(details(page).get_by_role("heading", name="WhatsApp")).to_be_in_viewport()
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Library").click()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    about = page.locator("[class*=st-key-about_]").first
    assert about.bounding_box()["width"] > 300
    expect(about.locator("button p")).to_have_css("text-align", "start")


@pytest.mark.slow
def test_a_page_recovers_from_a_restart_with_what_was_moved_and_typed(page, app):
    exploration = finished(app, worked_example(depth=1))
    page.add_init_script(FORGETFUL_SOCKET)
    page.set_viewport_size(SMALL_LAPTOP | {"height": 500})
    page.goto(app.address("explore", exploration))
    add_or_edit(page, "Add evidence")
    expect(button(dialog(page), "Add evidence")).to_be_in_viewport(ratio=1)
    page.wait_for_function("() => document.querySelector('[role=dialog] textarea')?.keptAs")
    dialog(page).get_by_label("Paste notes").fill("Texts cost little.")

    page.context.set_offline(True)
    page.evaluate("socket.close()")
    move = "(slider) => { slider.value = 4; slider.oninput(); slider.onchange(); }"  # it is behind the dialog
    page.locator("input[aria-label='Weight of Cost']").evaluate(move)
    expect(page.locator(".board-alert")).to_contain_text("This page keeps trying.")
    page.context.set_offline(False)
    expect(page.locator(".board-alert")).to_be_empty()
    eventually(lambda: exploration.tree.settings.weights["Cost"] == 4)
    expect(page.locator(".board.moving")).to_have_count(0)
    add_or_edit(page, "Add evidence")
    expect(dialog(page).get_by_label("Paste notes")).to_have_value("Texts cost little.")
    page.keyboard.press("Escape")
    page.wait_for_function("() => sessionStorage.length === 0")


def test_the_report_fits_a_phone(page, tmp_path):
    (tmp_path / "report.html").write_bytes(write_html(report_of(forked_example())))
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    too_wide = "boxes => boxes.filter((box) => box.scrollWidth > box.clientWidth).length"
    assert page.locator("html, .wide").evaluate_all(too_wide) == 0
    widths = "parts => parts.map((part) => part.getBoundingClientRect().width)"
    assert min(page.locator(".nsewdrag, #finalists td").evaluate_all(widths)) > 250  # plots, and prose
