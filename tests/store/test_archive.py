import json
import shutil
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.cli import main
from core.importers import archive, examples
from core.importers.archive import read_archive, write_archive
from core.store.library import library
from core.tree import events as e
from core.tree.errors import InputError
from core.workspace import Status
from harness.trees import reminder_brief, worked_example
from tests.support.running import run_to_end, workspace

EXPORT = Path(__file__).parents[1] / "fixtures" / "export-1.json"


def with_event(**event):
    file = json.loads(write_archive(worked_example().entries))
    file["log"].append({"number": len(file["log"]) + 1, "at": "2026-01-01T00:00:00Z", "event": event})
    return json.dumps(file).encode()


def changed(old, new):
    assert old.encode() in EXPORT.read_bytes()
    return EXPORT.read_bytes().replace(old.encode(), new.encode(), 1)


def test_a_run_exported_here_is_restored_in_another_home(model, tmp_path, monkeypatch, capsys):
    original, file = library().create(reminder_brief()), tmp_path / "run.json"
    run_to_end(original, model)
    assert main(["report", original.id, "-o", str(file)]) == 0
    monkeypatch.setenv("BRANCHWISE_HOME", str(tmp_path / "elsewhere"))
    assert main(["import", str(file), "--json"]) == 0
    restored = library().open(json.loads(capsys.readouterr().out)["id"])
    assert restored.log() == original.log()
    assert "SMS" in restored.calls("b1")[0].prompt


def test_a_log_that_ends_mid_run_opens_as_interrupted_and_calls_no_model(model):
    exploration = library().add(read_archive("run.json", with_event(type="run_started", model="other")))
    assert workspace().runs.status(exploration) == Status(
        running=False, unfinished=True, outcome="Interrupted"
    )
    assert not model.requests


CELL = {"branch": "b1", "criterion": "Reach", "basis": 0}
REFUSED = {
    "not valid JSON": EXPORT.read_bytes()[:900],
    "recursion limit": b"[" * 100_000,
    "not an exported exploration": b"[]",
    "newer Branchwise": changed('"version": 1', '"version": 99'),
    "needs a version": changed('"version": 1', '"version": "1"'),
    "event 2 is missing or out of order": changed('"number":2,', '"number":3,'),
    "dated in the year 27": changed('"at":"20', '"at":"00').replace(b'"at":"0026', b'"at":"0027'),
    '"tarot" is unknown': changed('"kind":"decision"', '"kind":"tarot"'),
    'unknown key "base_url"': changed('"kind":', '"base_url":"http://127.0.0.1:1","kind":'),
    'unknown key "file"': changed('"evidence":[]', '"evidence":[{"file":"notes.txt"}]'),
    "does not start with a brief": write_archive(
        [e.Entry(1, worked_example().entries[0].at, e.StopRequested())]
    ),
    "only one": with_event(type="started", brief={"kind": "reasoning", "problem": "Why?"}),
    "type is unknown": with_event(type="shell"),
    "score: must be between 1 and 5": with_event(type="judged", **CELL, value=7),
    "cut short: expected value": with_event(type="judged", **CELL, value=float("nan")),
    "sample: must be": with_event(type="judged", **CELL, value=3, sample=-1),
    "threshold: must be": with_event(type="sliders_moved", moves=[{"slider": "threshold", "value": 9}]),
    "too small to be real": with_event(type="weights_applied", weights={"Cost": 5e-324}, source="x"),
    "weight must be at least 0": with_event(
        type="sliders_moved", moves=[{"slider": "weight", "criterion": "Cost"}]
    ),
    "minimum: must be": changed('"minimums":{"Reach":3.0}', '"minimums":{"Reach":9.0}'),
    "not an earlier act": with_event(type="undone", act=1),
    "too few to develop": with_event(type="requested", action="develop"),
    "named twice": with_event(type="proposed", name="x", role="variant", parents=["b1", "b1"]),
    "nested deeper": with_event(
        type="proposed", name="x", role="variant", data={"x": json.loads("[" * 40 + "]" * 40)}
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(cause):
    with pytest.raises(InputError, match=f"^bad.json.*{cause}"):
        read_archive("bad.json", REFUSED[cause])


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_EVENTS", "MAX_VALUES"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 10)
    with pytest.raises(InputError, match="limit"):
        read_archive("big.json", EXPORT.read_bytes())


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "EXAMPLES", tmp_path)
    shutil.copy(EXPORT, tmp_path / "class-reminders.json")
    return examples.examples()[0]


def test_an_example_says_which_model_made_it_and_what_was_edited(example, tmp_path):
    assert example.origin.startswith("Model: scripted. Edited in the app: Added the option Phone calls; ")
    assert example.origin.endswith("Moved the sliders; Has the views of Finance.")
    assert "Pruned SMS" not in example.origin  # it was undone
    (tmp_path / "plain.json").write_bytes(with_event(type="run_started", model="other at 127.0.0.1:8711"))
    assert examples.examples()[1].origin == "Model: other. Not edited."


def test_an_example_is_copied_again_only_once_its_copy_has_changed(example):
    first = workspace().open_example(example)
    assert workspace().open_example(example).id == first.id
    first.append(e.Marked(branch="b1", mark="pinned"))
    assert workspace().open_example(example).tree.branches["b1"].mark is None
    assert len(library().listings()) == 2


@pytest.mark.parametrize("page", ["frame", "library"])
def test_an_example_opens_under_the_name_that_it_was_offered_by(example, monkeypatch, page):
    opened = []
    monkeypatch.setattr("pages.shared.examples.go_to", lambda *where: opened.append(where))
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)
    app = AppTest.from_string(f"from pages.{page}.page import page\npage()", default_timeout=60).run()
    if page == "frame":
        app.menu_button(key="examples").click("Class reminders").run()
    else:
        next(button for button in app.button if button.label == "Class reminders").click().run()
    assert [(name, exploration.tree.title) for name, exploration in opened] == [
        ("explore", "Class reminders")
    ]


def test_every_saved_example_opens_and_has_its_brief():
    saved = list(examples.EXAMPLES.glob("*.json"))
    assert len(saved) == 4
    assert all(path.with_suffix(".toml").exists() for path in saved)
    assert all(
        example.models and workspace().open_example(example).tree.branches for example in examples.examples()
    )
