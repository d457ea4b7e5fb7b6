import random

import pytest
from playwright.sync_api import expect

from core.analysis.people import for_each_person
from core.reports.own_weights import own_weights
from core.tree import events as e
from harness.trees import forked_example, random_log, uncertain_example
from tests.browser.test_explore import finished
from tests.reports.samples import report_of

RANK = """([rule, own]) => {
  const shared = { ...rule.sendBack, options: rule.sharedOptions ?? rule.options };
  const options = withOwnScores(shared, rule.scale, rule.tolerance, new Map(own));
  const { rows } = rankUnder({ ...rule, options }, rule.criteria.map(() => 1));
  return rows.map(({ branch, total, finalist }) => [branch.id, [isNaN(total) ? null : total, finalist]]);
}"""


@pytest.mark.slow
def test_two_people_give_their_views_and_one_of_them_by_file(page, app, tmp_path):
    exploration = finished(app, forked_example())
    page.goto(app.address("people", exploration))
    page.get_by_label("Name").fill("![Asha](/x)")
    page.get_by_role("button", name="Add", exact=True).click()
    own = page.locator(".st-key-own-ranking")
    expect(own).to_contain_text("For ![Asha](/x), SMS only without the app leads with 4.25")
    page.get_by_role("slider", name="Reach").press("End")
    expect(own).to_contain_text("leads with 4.42")
    page.get_by_role("textbox", name="Reach").fill("1-2")
    page.keyboard.press("Enter")
    expect(own).to_contain_text("Reach for SMS: 1.5 (1 to 2)")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("textbox", name="Reach")).to_have_value("")

    page.get_by_role("button", name="Ask colleagues").click()
    with page.expect_download() as report:
        page.get_by_role("button", name="Download the HTML report").click()
    report.value.save_as(tmp_path / "report.html")
    colleague = page.context.browser.new_page(offline=True)
    colleague.goto((tmp_path / "report.html").as_uri())
    colleague.get_by_role("link", name="Give your view").click()
    colleague.get_by_role("slider", name="Weight of Effort").fill("6")
    colleague.locator(".own-scores summary", has_text="Email").click()
    colleague.get_by_label("Reach for Email").fill("9")
    colleague.get_by_label("Comment").fill("<i>Nobody</i> to run SMS.")
    colleague.get_by_label("Your name").fill("Ben")
    colleague.get_by_role("button", name="Save my view").click()
    expect(colleague.locator("#send-back [role=status]")).to_contain_text("Not saved. Reach for Email")
    colleague.get_by_label("Reach for Email").fill("3")
    expect(colleague.locator("#other-weights")).to_contain_text("Email leads with 4.43")
    with colleague.expect_download() as view:
        colleague.get_by_role("button", name="Save my view").click()
    view.value.save_as(tmp_path / "ben.json")
    assert_own_scores_rank_as_in_python(colleague)
    colleague.close()

    page.locator("input[type=file]").set_input_files(tmp_path / "ben.json")
    expect(page.get_by_text("Added the view of Ben.")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="Ben").first).to_contain_text("Email (4.43)")
    expect(page.locator(".st-key-who-wins")).to_contain_text("<i>Nobody</i> to run SMS.")
    expect(page.locator(".st-key-disagreements")).to_contain_text("Email would lead")

    page.goto(app.address("explore", exploration))
    whose = page.locator(".st-key-whose-ranking")
    expect(whose).to_contain_text("Ranked by the group's view")
    page.get_by_role("slider", name="Cost").first.press("End")
    expect(whose).to_contain_text("moved by hand")
    whose.get_by_role("button", name="Use the group's view").click()
    expect(whose).to_contain_text("count equally")


def assert_own_scores_rank_as_in_python(page):
    for seed in range(16):
        chance, log = random.Random(seed), random_log(seed) if seed % 2 else uncertain_example()
        tree, own = log.tree, {}
        for _ in range(12):
            at, criterion = chance.choice(list(enumerate(tree.criteria)))
            owner = tree.where_set(chance.choice(list(tree.branches.values())), criterion.name).id
            value = chance.choice(
                [True, False] if criterion.must else [criterion.value_at(n, (1, 5)) for n in (1, 3, 5)]
            )
            own[f"{owner} {at}"] = e.OwnScore(
                branch=owner, criterion=criterion.name, value=value, holds=criterion.holds
            )
        equal = {criterion.name: 1 for criterion in tree.criteria}
        log.add(e.ViewGiven(person="Ben", weights=equal, scores=own.values()), e.ViewGiven(person="Cy"))
        cells = [[cell, one.value] for cell, one in own.items()]
        shown = dict(page.evaluate(RANK, [own_weights(report_of(log)), cells]))
        options = for_each_person(log.tree)["Ben"].options
        assert shown == {one.branch.id: [pytest.approx(one.total), one.finalist] for one in options}, seed
