import pytest
from playwright.sync_api import expect

from core.reports.html import write_html
from core.tree import events as e
from harness.trees import Log, forked_example, reminder_brief, worked_example
from tests.browser.test_explore import pick_from
from tests.reports.samples import crowded, report_of
from tests.support.running import workspace

HOSTILE = "</script><img src=x> <a href=x>a</a> ![i](x) **b**"


def open_report(page, tmp_path):
    with page.expect_download() as download:
        page.get_by_role("button", name="HTML").click()
    download.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())


@pytest.mark.slow
def test_compare_follows_a_run_and_the_sliders_and_its_report_works_offline(app, page, tmp_path):
    log = worked_example()
    exploration = app.library.add(log.entries[:1])
    with exploration.running():
        exploration.append(e.RunStarted(model="scripted"))
        page.goto(app.address("compare", exploration))
        expect(page.get_by_text("no scores to compare yet")).to_be_visible()
        exploration.append(*(entry.event for entry in log.entries[1:]))
        expect(page.get_by_text("SMS leads with 4.00 out of 5.")).to_be_visible()
        workspace().sliders.move(exploration, threshold=4.5)
        expect(page.get_by_text("To bring back SMS, lower the threshold to 4.")).to_be_visible()
        workspace().sliders.move(exploration, threshold=None, minimums={"Reach": 3})
        exploration.append(e.RunEnded(outcome="finished"))
    expect(page.get_by_text("still running")).to_have_count(0)
    expect(page.get_by_role("row").filter(has_text="Email")).to_contain_text("under the minimum of 3")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.locator(".st-key-finalists")).to_contain_text("Why WhatsApp has 3 on Effort.")

    page.get_by_text("Record the decision you took").click()
    pick_from(page, page.get_by_role("combobox", name="Option chosen"), "Email")
    page.get_by_role("textbox", name="Why").fill("There is no budget.")
    page.get_by_role("button", name="Record it").click()
    expect(page.locator(".st-key-decision")).to_contain_text("This goes against the ranking")
    page.get_by_role("button", name="Other formats").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="PDF").click()
    page.keyboard.press("Escape")
    assert download.value.path().read_bytes().startswith(b"%PDF")

    open_report(page, tmp_path)
    expect(page.locator("#decision")).to_contain_text("There is no budget.")
    expect(page.locator("#recommendation")).to_contain_text("SMS leads with 4.00")
    expect(page.locator("#pruned")).to_contain_text("Reach is 2, under the minimum of 3.")
    expect(page.locator("#charts .barlayer .point")).to_have_count(16)
    expect(page.locator("#sensitivity .js-plotly-plot")).to_have_count(2)


@pytest.mark.slow
def test_a_decision_that_was_changed_can_be_withdrawn(app, page):
    log = worked_example()
    log.add(e.Decided(branch="b2"), e.Decided(branch="b1"))
    exploration = app.library.add(log.entries)
    page.goto(app.address("compare", exploration))
    page.get_by_text("Change the decision").click()
    page.get_by_role("button", name="Withdraw it").click()
    expect(page.get_by_text("Record the decision you took")).to_be_visible()
    assert exploration.tree.decision is None


@pytest.mark.slow
def test_the_decision_form_offers_each_option_once_and_keeps_a_variant_that_was_chosen(app, page):
    log = forked_example()
    log.add(e.Decided(branch="b6"))
    page.goto(app.address("compare", app.library.add(log.entries)))
    page.get_by_text("Change the decision").click()
    chosen = page.get_by_role("combobox", name="Option chosen")
    expect(chosen).to_have_value("SMS: Two gateways")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    chosen.click()
    expect(page.get_by_role("option")).to_have_text(
        ["SMS only without the app", "Email", "WhatsApp", "Push", "SMS: Two gateways"]
    )


def test_the_reports_tree_unfolds_and_leads_to_a_branchs_details(page, tmp_path):
    def click(id):
        find = """(element, id) => {
            element.tree.bringIntoView(id);
            return element.tree.network.canvasToDOM(element.tree.looks.get(id));
        }"""
        tree.click(position=tree.evaluate(find, id))

    (tmp_path / "report.html").write_bytes(write_html(report_of(crowded())))
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    tree = page.locator("#branchwise-tree")
    assert not tree.evaluate("element => element.tree.looks.has('b6')")
    click("fold-root")
    click("b6")
    expect(page.locator("#branch-b6").get_by_text("It ranks")).to_be_in_viewport()


def test_markup_stays_text_in_the_library_the_comparison_and_the_report(app, page, tmp_path):
    def assert_inert(area):
        expect(area.locator(".js-plotly-plot")).to_have_count(2)
        expect(area.get_by_role("row").filter(has_text=HOSTILE).first).to_be_visible()
        expect(area.locator(".ytick").first).to_contain_text("<img src=x>")
        expect(area.locator("img[src=x], a[href=x], svg a")).to_have_count(0)

    log = Log(reminder_brief(problem=HOSTILE, criteria=[{"name": HOSTILE, "meaning": HOSTILE}]))
    log.branch(HOSTILE, 4)
    log.add(
        e.Planned(branch="b1", basis=0, sections={HOSTILE: (HOSTILE,)}),
        e.Recommended(leader="b1", basis=0, why=HOSTILE, assumption=HOSTILE),
    )
    exploration = app.library.add(log.entries)
    page.goto(app.address("library"))
    page.get_by_role("button", name=HOSTILE).click()
    page.wait_for_url(app.address("explore", exploration))
    page.get_by_role("link", name="Compare").first.click()
    assert_inert(page.get_by_test_id("stMain"))
    open_report(page, tmp_path)
    assert_inert(page.locator("body"))
