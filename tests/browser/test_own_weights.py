import random

import pytest
from playwright.sync_api import expect

from core.reports.html import write_html
from core.reports.own_weights import own_weights
from core.reports.report import Report
from core.tree.ranking import rank
from harness.trees import forked_example, random_log, uncertain_example
from tests.reports.samples import incomplete, report_of, tie
from tests.reports.test_xlsx import measured_log

RANK = """([rule, sets]) => sets.map((weights) => {
  const { rows, leaders, couldLead } = rankUnder(rule, weights);
  return {
    rows: rows.map(({ branch, place }) => [branch.id, place ?? null]),
    totals: rows.map(({ total }) => (isNaN(total) ? null : total)),
    leader: leaders[0]?.branch.id ?? null,
    complete: !couldLead.length,
  };
})"""


@pytest.fixture
def phone(browser, tmp_path):
    """The report as a file, with no server and no network."""
    (tmp_path / "report.html").write_bytes(write_html(report_of(forked_example())))
    context = browser.new_context(viewport={"width": 375, "height": 667}, has_touch=True, offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.goto((tmp_path / "report.html").as_uri())
    yield page
    context.close()
    assert not faults


@pytest.mark.slow
def test_a_reader_tries_other_weights_and_the_ranking_is_pythons(phone):
    notice, names = phone.locator("#other-weights"), phone.locator("#own-weights .name")
    expect(notice).to_be_hidden()
    phone.get_by_role("slider", name="Weight of Effort").fill("6")
    expect(notice).to_contain_text(
        "Email leads with 4.21. All else in this report was written for the author’s"
    )
    expect(names).to_have_text(["Email", "SMS", "WhatsApp", "Push"])
    notice.get_by_role("button", name="Reset").tap()
    expect(notice).to_be_hidden()
    expect(phone.locator("#own-weights .leader")).to_contain_text("As “SMS only without the app”")
    phone.locator("#recommendation").get_by_role("button", name="Show me: Email wins").tap()
    expect(names.first).to_have_text("Email")
    expect(names.first).to_be_in_viewport()
    assert phone.evaluate("document.documentElement.scrollWidth") == 375

    logs = [forked_example(), uncertain_example(), measured_log(), incomplete(), tie()]
    for seed, log in enumerate([*logs, *map(random_log, range(40))]):
        chance, tree = random.Random(seed), log.tree
        rule = own_weights(report_of(log))
        weighed = [criterion["name"] for criterion in rule["criteria"]]
        sets = [[chance.choice([0, 1, 1, 2, 3, 7.3, 400]) for _ in weighed] for _ in range(8)]
        for weights, shown in zip(sets, phone.evaluate(RANK, [rule, sets]), strict=True):
            moved = tree.settings.weights | dict(zip(weighed, weights, strict=True))
            ranking = rank(tree, tree.settings.changed(weights=moved))
            rows = Report.of(ranking, "id").rows
            assert shown["totals"] == pytest.approx([row.total for row in rows]), (seed, weights)
            assert dict(shown["rows"]) == {row.branch.id: row.place for row in rows}, (seed, weights)
            assert shown["leader"] == (ranking.leader and ranking.leader.branch.id), (seed, weights)
            assert shown["complete"] == ranking.complete, (seed, weights)
