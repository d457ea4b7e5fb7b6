import re
import threading
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from core.reports.graph import graph_html
from core.tree import events as e
from core.tree.ranking import rank
from harness.judging import asks
from harness.scripted_server import default_answer, error
from harness.trees import Log, forked_example, reminder_brief, worked_example

VIEW = "[board.graph.network.getScale(), board.graph.network.getViewPosition(), board.graph.selected]"
RECORD_PAINTED_TEXT = """window.painted = new Set();
const paint = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  painted.add(text);
  paint.call(this, text, ...place);
};"""


def finished(app, log):
    log.add(e.RunStarted(model="scripted", afresh=False), e.RunEnded(outcome="finished"))
    return app.library.add(log.entries)


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"^(\w+ )?{name}$"))  # an icon's name comes first


def pick_from(page, box, option):
    """A list closes if the page is still scrolling or unfolding, so it is opened until it stays open."""
    for _ in range(10):
        with suppress(BrowserTimeout):
            box.click()
            return page.get_by_role("option", name=option).click(timeout=2_000)
    raise AssertionError(f"{option} was never offered")


def survivors(page):
    return page.locator(".board-row:is([data-state=leader], [data-state=scored]) :not(.variant) > th .own")


def row(page, id):
    return page.locator(f".board-row[data-branch={id}]")


def details(page):
    return page.locator(".st-key-details")


def add_or_edit(page, item):
    page.get_by_role("button", name="Add or edit").click()
    page.get_by_role("menuitem", name=item).click()


def show_all_limits(page):
    button(page, "Minimums, margin and threshold").click()


def click_node(page, id):
    page.wait_for_function("id => window.board?.graph.looks.has(id)", arg=id)
    page.evaluate("id => board.graph.bringIntoView(id)", id)
    place = page.evaluate("id => board.graph.network.canvasToDOM(board.graph.looks.get(id))", id)
    page.locator(".tree canvas").click(position=place)


def wait_until_finished(page):
    expect(page.locator(".st-key-run-bar")).to_contain_text("Finished")
    expect(button(page, "Stop")).to_have_count(0)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def scores_held_back(model):
    released = threading.Event()

    def script(request):
        if asks(request):
            released.wait(60)

    model.script = script
    try:
        yield
    finally:
        released.set()


def test_a_slider_changes_the_survivors_with_no_model_call(page, app, model):
    exploration = finished(app, worked_example(depth=1))
    page.goto(app.address("explore", exploration))
    expect(survivors(page)).to_have_text(["SMS", "Email"])

    minimum = page.get_by_role("slider", name="Minimum of Reach")
    expect(minimum).to_be_hidden()
    show_all_limits(page)
    track = minimum.bounding_box()
    minimum.hover(position={"x": 7, "y": track["height"] / 2})
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] / 2, track["y"] + track["height"] / 2, steps=5)
    expect(survivors(page)).to_have_text(["SMS", "WhatsApp"])
    assert page.evaluate("board.graph.looks.get('b2').state") == "pruned"
    assert exploration.tree.settings.minimums == {}
    page.mouse.up()
    eventually(lambda: exploration.tree.settings.minimums == {"Reach": 3})

    page.get_by_role("button", name=re.compile("^Email")).press("Enter")
    expect(details(page)).to_contain_text("Reach is 2, under the minimum of 3.")
    expect(details(page)).to_contain_text("Why Email has 5 on Cost.")
    page.get_by_role("slider", name="Keep").press("End")
    minimum.press("Home")
    expect(survivors(page)).to_have_count(4)
    page.get_by_role("slider", name="Threshold").fill("4.5")
    expect(page.get_by_text("To bring back SMS, lower the threshold to 4.")).to_be_visible()

    page.reload()
    expect(page.get_by_role("slider", name="Threshold")).to_have_value("4.5")
    assert (exploration.tree.settings.keep, exploration.tree.settings.minimums) == (None, {})
    assert model.requests == []


def test_a_run_outlives_a_reload_and_grows_without_moving_the_view(page, app, model):
    exploration = app.library.create(reminder_brief())
    with scores_held_back(model):
        page.goto(app.address("explore", exploration))
        button(page, "Start").click()
        expect(page.locator(".board-row[data-state=waiting]")).to_have_count(4)
        page.reload()
        click_node(page, "b2")
        page.get_by_role("button", name="Zoom in").click()
        page.get_by_role("link", name="Library").click()
        expect(page.locator(".board")).to_have_count(0)
        page.get_by_role("link", name="Explore").click()
        expect(button(page, "Stop")).to_be_visible()
        expect(details(page).get_by_role("heading")).to_have_text(exploration.tree.branches["b2"].name)
        page.get_by_role("slider", name="Weight of Cost").fill("3.1")
        eventually(lambda: exploration.tree.settings.weights["Cost"] == 3.1)
        view = page.evaluate(VIEW)

    wait_until_finished(page)
    tree = exploration.tree
    expect(page.locator(".board-row")).to_have_count(4)
    assert page.evaluate("board.graph.looks.size") == len(tree.branches) + 1
    expect(page.locator(".st-key-verdict")).to_contain_text(f"{rank(tree).leader.branch.title}")
    assert len(tree.branches) > 4
    assert page.evaluate(VIEW) == view
    assert view[0] > 1.2
    assert view[2] == "b2"
    assert (len(tree.runs), tree.usage.calls) == (1, len(model.requests))
    page.get_by_text("Model calls for this branch").click()
    expect(details(page).locator("code").last).to_have_text(exploration.calls("b2")[0].reply)


def test_stop_resume_and_retry(page, app, model):
    log = worked_example(depth=1)
    failing = log.branch("Phone calls", (5, 5, 5, None))
    exploration = app.library.add(log.entries)
    with scores_held_back(model):
        page.goto(app.address("explore", exploration))
        expect(row(page, failing)).to_contain_text("3 of 4 scored")
        button(page, "Start").click()
        button(page, "Stop").click()
        expect(button(page, "Resume")).to_be_visible()
        assert exploration.tree.last_run.outcome == "stopped"

    model.script = lambda request: error(400, "Not today") if asks(request, "Phone calls") else None
    button(page, "Resume").click()
    expect(row(page, failing)).to_contain_text("Failed")
    expect(button(page, "Stop")).to_have_count(0)
    click_node(page, failing)
    expect(details(page)).to_contain_text("Not today")

    model.script = None
    button(page, "Retry").click()
    expect(survivors(page).first).to_have_text("Phone calls")
    wait_until_finished(page)


def test_a_release_that_went_to_a_dead_process_is_sent_again_to_the_next(page, app):
    exploration = finished(app, worked_example(depth=1))
    page.goto(app.address("explore", exploration))
    page.wait_for_function("() => window.board?.confidence")
    page.evaluate("""() => {
        const [data, report] = [board.data, board.report];
        board.report = () => {};
        board.unsaved = { margin: 0.2 };
        board.save();
        board.update({ ...data, session: "another" }, report, { isBack: false });
    }""")
    eventually(lambda: exploration.tree.settings.margin == 0.2)


def test_a_branch_that_a_slider_brings_back_is_developed_with_one_click(page, app, model):
    log = worked_example()
    for option in ("b1", "b2"):
        log.add(e.Expanded(origin=option), e.Planned(branch=option, basis=0, sections={"Steps": ("Begin.",)}))
    exploration = finished(app, log)
    page.goto(app.address("explore", exploration))
    show_all_limits(page)
    page.get_by_role("slider", name="Margin").fill("0.2")
    expect(button(page, "Develop WhatsApp")).to_be_visible()
    assert model.requests == []
    button(page, "Develop WhatsApp").click()
    row(page, "b3").get_by_role("button").first.click()
    expect(details(page).locator(".st-key-variants button")).to_have_count(2)
    wait_until_finished(page)


def test_variants_say_what_they_change_on_their_cards_and_in_the_details(page, app):
    log = forked_example()
    log.branch("Email with an invitation that rings on the phone", (3.5, None, 4, None), "b2")
    log.branch("A daily digest", (1, None, None, 4.5), "b2")
    log.add(
        e.Judged(
            branch="b5", criterion="Effort", basis=0, value=2.5, round=1, why="It needs a second system."
        ),
        e.Overruled(branch="b1", criterion="Reach", value=4.75),
    )
    page.add_init_script(RECORD_PAINTED_TEXT)
    page.goto(app.address("explore", finished(app, log)))
    for text in ("▲ Cost 3 → 5", "▼ Effort 4 → 2.5", "▼ Cost 3 → 2", "★ Leader · stands for Email"):
        page.wait_for_function("text => painted.has(text)", arg=text)
    assert page.evaluate("board.graph.network.getScale()") > 0.9
    expect(survivors(page)).to_have_text(["Email", "SMS"])

    click_node(page, "b5")
    expect(details(page)).to_contain_text(
        re.compile(r"▲ Better: Cost 3 → 5\. Why SMS.*About SMS only", re.DOTALL)
    )
    expect(details(page)).to_contain_text("typed by you on SMS, so it holds here too")
    expect(details(page)).to_contain_text("Revised from 3 to 2.5. It needs a second system.")
    click_node(page, "b6")
    expect(details(page)).to_contain_text("inherited from SMS")


def test_a_plan_goes_out_of_date_with_a_score_and_is_rewritten(page, app, model):
    log = worked_example(depth=1)
    scores = log.tree.branches["b1"].values
    log.add(e.Planned(branch="b1", basis=0, sections={"Steps": ("Sign with a gateway.",)}, scores=scores))
    page.goto(app.address("explore", finished(app, log)))
    expect(details(page)).to_contain_text("Sign with a gateway.")
    expect(details(page)).not_to_contain_text("out of date")
    page.get_by_role("textbox", name="Cost of SMS").fill("4")
    page.keyboard.press("Enter")
    expect(details(page)).to_contain_text("This plan is out of date")
    assert model.requests == []
    button(page, "Rewrite the plan").click()
    expect(details(page)).not_to_contain_text("Sign with a gateway.")
    wait_until_finished(page)
    expect(details(page)).not_to_contain_text("out of date")


def test_the_verdict_owns_up_to_a_tie_a_pin_and_missing_scores(page, app):
    verdict = page.locator(".st-key-verdict")
    tied = worked_example(depth=1)
    tied.add(e.Overruled(branch="b2", criterion="Reliability", value=4.5))
    page.goto(app.address("explore", finished(app, tied)))
    expect(verdict).to_contain_text("tie at 4.00")
    expect(page.locator(".board-row .note", has_text="★ Tied")).to_have_count(2)

    pinned = worked_example(depth=1, threshold=4.5)
    pinned.add(e.Marked(branch="b1", mark="pinned"))
    page.goto(app.address("explore", finished(app, pinned)))
    expect(verdict.get_by_role("alert")).to_contain_text("SMS stays only because you pinned it.")
    assert verdict.inner_text().count("pinned it") == 1

    unscored = Log(reminder_brief(depth=1))
    unscored.branch("SMS", (5, None, 4, 4))
    page.goto(app.address("explore", finished(app, unscored)))
    expect(verdict).to_contain_text("Nothing leads yet, because scores are missing.")
    expect(verdict).to_contain_text("SMS has no score for Cost")


def test_a_recommendation_goes_out_of_date_with_its_leader_and_is_rewritten(page, app, model):
    log = worked_example(depth=1)
    log.add(e.Recommended(leader="b1", basis=0, why="Every phone gets texts."))
    page.goto(app.address("explore", finished(app, log)))
    verdict = page.locator(".st-key-verdict")
    expect(verdict).to_contain_text("Every phone gets texts.")

    page.get_by_role("slider", name="Weight of Cost").fill("6")
    expect(verdict).to_contain_text("it was written when SMS led")
    expect(verdict).not_to_contain_text("Every phone gets texts.")
    model.script = lambda request: (
        default_answer(request) | {"why": "Email is free.", "against": "Few read it."}
    )
    button(page, "Rewrite it").click()
    expect(verdict).to_contain_text("Email is free.")
    expect(verdict).not_to_contain_text("Few read it.")
    verdict.get_by_text("The whole case").click()
    expect(verdict).to_contain_text("Few read it.")
    assert {request.schema_name for request in model.requests} == {"Advice", "Challenge", "Recommendation"}


def test_hostile_text_stays_text(page, app, tmp_path):
    hostile = "</script><img src=/x onerror=window.hit=1> ![a](/x) [b](/x) www.example.test :red[c] $d$ **e**"
    log = Log(reminder_brief(problem=hostile, criteria=[{"name": hostile, "meaning": hostile}], depth=1))
    id = log.branch(hostile, 4)
    log.add(
        e.Expanded(origin="root"),
        e.Planned(branch=id, basis=0, sections={hostile: (hostile,)}),
        e.Recommended(leader=id, basis=0, why=hostile, assumption=hostile),
    )
    exploration = finished(app, log)
    exploration.append(e.Failed(job="judge", branch=id, message=hostile))
    page.goto(app.address("explore", exploration))
    expect(survivors(page)).to_have_text([hostile])
    assert details(page).get_by_role("heading").inner_text().replace("\N{WORD JOINER}", "") == hostile
    markup = page.get_by_test_id("stMain").locator("img, .katex, a:not([data-testid=stPageLink-NavLink])")
    expect(markup).to_have_count(0)
    page.locator(".score input").hover()
    expect(page.locator("#grid-reason")).to_contain_text(f"Why {hostile} has 4")
    expect(markup).to_have_count(0)
    assert page.evaluate("window.hit") is None

    report = tmp_path / "graph.html"
    report.write_text(f"<meta charset=utf-8>{graph_html(rank(log.tree))}", encoding="utf-8")
    page.goto(report.as_uri())
    expect(page.get_by_role("img")).to_have_accessible_name(f"The tree of options. {hostile} leads.")
    assert page.evaluate("window.hit") is None


def test_an_unknown_id_offers_a_way_on_and_other_hosts_are_refused(page, app):
    finished(app, worked_example(problem="Choose a reminder"))
    response = page.goto("/explore?id=nothing")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    expect(page.get_by_text('There is no saved exploration with the id "nothing".')).to_be_visible()
    button(page, "Choose a reminder").click()
    expect(survivors(page)).to_have_text(["SMS", "Email"])
    assert page.request.get(app.url, headers={"Host": "elsewhere.test"}).status == 400
