"""The short record: its length, its links, and the person's edits in every format."""

import io
import random
import re

import pytest
from openpyxl import load_workbook

from core import api
from core.reports.export import export, file_name
from core.store.library import library
from core.tree import events as e
from core.tree.actors import Actor
from core.tree.brief import Document
from core.tree.errors import InputError
from core.tree.ranking import rank
from core.workspace import Workspace, local_workspace
from harness.trees import Log, reminder_brief, worked_example
from tests.reports.readers import MARKDOWN, pages, squeezed, without_tags
from tests.reports.samples import argued, judged_by, reasoning

NAMES = ["Alder Cloud", "Birch", "Cedar on our own servers", "Damson", "Elm Enterprise"]
CRITERIA = ["Cost", "Ease", "Support", "Security", "Speed", "Reports", "Migration effort", "Uptime", "Hiring"]
CRITERIA += ["Exit"]
FILLER = (
    "Not estimated",
    "None named",
    "Typed by you",
    "because it leads",
    "Good, because",
    "Your own option",
)
DOCUMENTS = [".md", ".md full", ".pdf", ".pdf full", ".html"]


def saved(log):
    return library().add(log.entries)


def written(exploration, form):
    extension, _, full = form.partition(" ")
    return export(exploration, extension, full=bool(full))


def text_of(exploration, form):
    data = written(exploration, form)
    if form == ".xlsx":
        text = str(list(load_workbook(io.BytesIO(data))["Summary"].values))
    elif form.startswith(".pdf"):
        text = "".join(page.extract_text() for page in pages(data))
    else:
        text = without_tags(data.decode() if form == ".html" else MARKDOWN.render(data.decode()))
    return squeezed(text)


def links_of(exploration, form):
    data = written(exploration, form)
    if form.startswith(".pdf"):
        return {note.get_object()["/A"]["/URI"] for page in pages(data) for note in page.get("/Annots", ())}
    page = data.decode() if form == ".html" else MARKDOWN.render(data.decode())
    return set(re.findall(r'<a href="([^#][^"]*)"', re.sub(r"(?s)<script.*?</script>", "", page)))


def five_by_ten(writer):
    """Each text is somewhat longer than its schema asks."""
    rng = random.Random(3)
    table = {name: {criterion: rng.randint(1, 5) for criterion in CRITERIA} for name in NAMES}
    brief = {"criteria": [{"name": name} for name in CRITERIA], "problem": "We must choose a tool. " * 300}
    if writer == "typed":
        options = [{"name": name, "scores": scores} for name, scores in table.items()]
        return Log(reminder_brief(**brief, options=options, breadth=0))
    log = Log(reminder_brief(**brief))
    for name, scores in table.items():
        log.branch(name, tuple(scores.values()))
    judged_by(log, "some-model").add(e.RunEnded(outcome="finished"))
    if writer != "small":
        facts = {id: dict.fromkeys(CRITERIA, "a fact in five words") for id in log.tree.branches}
        more = {"facts": facts, "steps": ("A step of some words. " * 4,) * 3, "context": "The gist. " * 10}
        argued(log, lambda part: f"About the {part}. " + "Some more words. " * 14, **more)
    if writer == "out of date":
        log.add(e.Overruled(branch=rank(log.tree).leader.branch.id, criterion="Cost", value=1.5))
    return log


@pytest.mark.parametrize("writer", ["large", "small", "typed", "out of date"])
def test_five_options_on_ten_criteria_fit_in_1500_words_with_the_whole_matrix(writer):
    exploration = saved(five_by_ten(writer))
    source = written(exploration, ".md").decode()
    assert len(source.split()) < 1500
    rows = 12 if writer == "large" else 13  # ratings in words have no total
    assert [line.count("|") for line in source.splitlines() if line.startswith("|")] == [7] * rows
    leader = rank(exploration.tree).leader.branch.name
    assert all(source.count(f"\n* {name}: ") == (name != leader) for name in NAMES)
    assert "## Consequences" in source
    assert "\\" not in source
    assert len(pages(written(exploration, ".pdf"))) <= 2 + (writer == "large")


@pytest.mark.parametrize("form", [".md", ".md full", ".pdf full"])
def test_a_typed_table_has_every_criterion_and_no_filler(form):
    text = text_of(saved(five_by_ten("typed")), form)
    assert [words for words in FILLER if squeezed(words).lower() in text.lower()] == []
    assert squeezed("Migration effort (10%)") in text


def test_code_does_not_call_an_unknown_score_worse():
    scores = {"Alder": {"Cost": 3, "Support": 5}, "Birch": {"Cost": 3, "Support": "unknown"}}
    options = [{"name": name, "scores": given} for name, given in scores.items()]
    log = Log(reminder_brief(criteria=[{"name": "Cost"}, {"name": "Support"}], options=options, breadth=0))
    assert "* Birch: How it compares on Support is unknown." in written(saved(log), ".md").decode()


def test_the_pdf_and_the_markdown_have_the_same_words():
    exploration = saved(argued(worked_example()))
    paper = text_of(exploration, ".pdf")
    tokens = MARKDOWN.parse(written(exploration, ".md").decode().split("---\n", 2)[2])
    lines = [child.content for token in tokens for child in token.children or ()]
    assert [line for line in lines if squeezed(line) not in paper] == []
    assert squeezed("Why Push has 3") not in paper


def test_a_choice_against_the_ranking_gets_no_argument_that_was_for_the_leader():
    log = argued(worked_example())
    log.add(e.Decided(branch="b2", why="It is free."))
    source = written(saved(log), ".md").decode()
    assert not re.search("About the (choice|reason|case against|check|fallback)", source)
    assert "* SMS: It falls behind on Cost" in source
    assert source.index("## Consequences") < source.index("About the rival Email.")


@pytest.mark.parametrize("form", DOCUMENTS)
def test_only_the_persons_addresses_are_links(form):
    problem = (
        "Remind them, as [the ticket](https://t.test/1) says. Not ftp://t.test/2 or javascript:alert(1)."
    )
    page = Document(name="Prices", text="See https://doc.test/x", url="https://p.test/list?token=secret")
    log = worked_example(problem=problem, evidence=[page])
    log.add(e.Overruled(branch="b4", criterion="Cost", value=4, note="From https://n.test/quote."))
    exploration = saved(argued(log, lambda part: "See https://model.test/a and https://t.test/1.evil.test"))
    drafted = api.record_prose(exploration)["why"]
    api.edit_record(exploration, {"why": f"{drafted} and our trial (https://e.test/trial)."})
    mine = {"https://t.test/1", "https://p.test/list", "https://n.test/quote", "https://e.test/trial"}
    assert links_of(exploration, form) == mine
    text = text_of(exploration, form)
    assert ("https://model.test/a" in text, "secret" in text) == (True, False)


def test_an_address_that_the_record_does_not_quote_is_among_its_sources():
    options = [{"name": "Fax", "description": "See https://fax.test/docs"}]
    log = Log(reminder_brief(options=options))
    log.add(e.OptionAdded(name="Post", description="https://model.test", was_considered=True))
    assert "Sources: <https://fax.test/docs>." in written(saved(log), ".md").decode()


@pytest.mark.parametrize("form", [*DOCUMENTS, ".xlsx"])
def test_every_edit_is_in_every_format_in_place_of_the_draft(form):
    exploration = saved(argued(worked_example()))
    own = {part: f"My *{n}* words." for n, part in enumerate(api.record_prose(exploration))}
    assert len(own) == 11
    api.edit_record(exploration, own)
    text = text_of(exploration, form)
    assert [text.count(squeezed(words)) for words in own.values()] == [1] * len(own)
    assert not re.search("Aboutthe(?!failure)", text)


def test_an_edit_has_an_author_and_outlives_a_rewrite_and_an_export_until_it_is_reverted():
    log, ana = argued(worked_example()), Actor(kind="person", name="Ana")
    exploration = saved(log)
    texts = {"why": "Mine.", "why_not:email": "Nobody reads it.", "fallback": ""}
    Workspace(library(), None, ana).record.edit(exploration, texts)
    exploration.append(argued(log, lambda part: f"New {part}.").entries[-1].event)
    copy = local_workspace().import_archive("a.json", export(exploration, ".json"))
    assert (copy.tree.record_edits["why"].by, copy.tree.acts) == (ana, [])
    source = written(copy, ".md").decode()
    assert all(words in source for words in ("** Mine.", "* Email: Nobody reads it.", "New reason."))
    assert "Fallback" not in source
    api.edit_record(copy, dict.fromkeys(texts))
    assert (api.record_prose(copy)["why"], copy.tree.record_edits) == ("New choice.", {})


@pytest.mark.parametrize("form", [".md", ".md full", ".xlsx"])
def test_an_edit_for_another_leader_is_set_apart_and_says_so(form, tmp_path, caplog):
    exploration = saved(worked_example())
    api.edit_record(exploration, {"why": "All have phones."})
    api.rerank(exploration, weights={"Reach": 0})
    text = text_of(exploration, form)
    assert text.count("Allhavephones.") == text.count(squeezed("Why, as written for SMS: All have")) == 1
    api.write_report(exploration, tmp_path / "a.md")
    assert '"Why" was written for another choice' in caplog.text
    api.rerank(exploration, weights={"Reach": 3})
    assert api.record_prose(exploration)["why"] == "All have phones."


def test_words_typed_while_the_leader_changed_are_flagged_and_so_are_moved_totals():
    exploration, workspace = saved(worked_example()), local_workspace()
    seen = workspace.report(exploration)
    api.rerank(exploration, weights={"Reach": 0})
    workspace.record.edit(exploration, {"why": "All have phones.", "context": "Late students."}, seen)
    assert list(workspace.report(exploration).edits.set_aside) == ["why"]
    api.rerank(exploration, weights={"Reach": 4})
    edits = workspace.report(exploration).edits
    assert (edits.set_aside, list(edits.from_other_totals)) == ({}, ["why"])


@pytest.mark.parametrize("form", [".md", ".md full"])
@pytest.mark.parametrize("branch", ["SMS", "Email"])
def test_the_record_of_a_decision_can_still_be_edited(form, branch):
    exploration = saved(worked_example())
    api.record_decision(exploration, branch)
    api.edit_record(exploration, {"consequences": "We chase bounces."})
    assert text_of(exploration, form).count("Wechasebounces.") == 1


def test_a_frozen_record_has_one_fallback_and_links_what_was_typed_since():
    log = argued(worked_example())
    log.add(e.Decided(branch="b1", why="See https://a.test/why", fallback="Email, at https://a.test/mail"))
    exploration = saved(log)
    api.edit_record(exploration, {"steps": "Follow https://a.test/steps"})
    api.rerank(exploration, weights={"Reach": 0})
    assert links_of(exploration, ".md") == {f"https://a.test/{page}" for page in ("why", "mail", "steps")}
    source = written(exploration, ".md").decode()
    assert (source.count("Fallback"), "another choice" in source) == (1, False)


def test_a_bad_edit_is_refused_whole():
    exploration = saved(worked_example())
    for texts, cause in [
        ({"wy": "a"}, 'no part "wy"; use context, why'),
        ({"steps": "a" * 20_001}, "20,000"),
    ]:
        with pytest.raises(InputError, match=cause):
            api.edit_record(exploration, {"why": "Mine."} | texts)
    assert exploration.tree.record_edits == {}
    with pytest.raises(InputError, match="Only a decision"):
        api.edit_record(saved(reasoning()), {"why": "Mine."})


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ('../Zoë’s "CMS": which?', "zoës-cms-which"),
        ("घर खरीदें", "घर-खरीदें"),
        ("word " * 30, "word-" * 10 + "word"),
    ],
)
def test_a_download_is_named_after_the_title(title, stem):
    exploration = saved(worked_example(title=title))
    assert file_name(exploration, ".pdf", full=True) == f"{stem}-full.pdf"
    assert file_name(exploration, ".html", full=True) == f"{stem}.html"
