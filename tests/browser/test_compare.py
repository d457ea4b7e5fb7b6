from playwright.sync_api import expect

from core.tree import events as e
from tests.support.trees import Log, reminder_brief, worked_example

HOSTILE = "</script><img src=x> <a href=x>a</a> ![i](x) **b**"


def open_report(page, tmp_path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())


def test_compare_follows_a_run_and_the_sliders_and_its_report_works_offline(app, page, tmp_path):
    log = worked_example()
    exploration = app.library.add(log.entries[:1])
    with exploration.running():
        exploration.append(e.RunStarted(model="scripted"))
        page.goto(app.address("compare", exploration))
        expect(page.get_by_text("no scores to compare yet")).to_be_visible()
        exploration.append(*(entry.event for entry in log.entries[1:]))
        expect(page.get_by_text("SMS leads with 4.00 out of 5.")).to_be_visible()
        settings = exploration.tree.settings
        exploration.append(e.SettingsChanged(settings=settings.changed(threshold=4.5)))
        expect(page.get_by_text("To bring back SMS, lower the threshold to 4.")).to_be_visible()
        exploration.append(
            e.SettingsChanged(settings=settings.changed(minimums={"Reach": 3})),
            e.RunEnded(outcome="finished"),
        )
    expect(page.get_by_text("still running")).to_have_count(0)
    expect(page.get_by_role("row").filter(has_text="Email")).to_contain_text("under the minimum of 3")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)

    open_report(page, tmp_path)
    expect(page.locator("#recommendation")).to_contain_text("SMS leads with 4.00")
    expect(page.locator("#pruned")).to_contain_text("Reach is 2, under the minimum of 3.")
    expect(page.locator(".barlayer .point")).to_have_count(16)
    expect(page.locator("#tree canvas")).to_be_visible()


def test_markup_stays_text_in_the_library_the_comparison_and_the_report(app, page, tmp_path):
    def assert_inert(area):
        expect(area.locator(".js-plotly-plot")).to_have_count(2)
        expect(area.get_by_role("row").filter(has_text=HOSTILE).first).to_be_visible()
        expect(area.locator(".ytick").first).to_contain_text("<img src=x>")
        expect(area.locator("img[src=x], a[href=x], svg a")).to_have_count(0)

    log = Log(reminder_brief(problem=HOSTILE, criteria=[{"name": HOSTILE, "meaning": HOSTILE}]))
    log.branch(HOSTILE, 4)
    log.add(
        e.Written(branch="b1", basis=0, sections={HOSTILE: (HOSTILE,)}),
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
