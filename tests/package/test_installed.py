"""The wheel, unpacked outside the checkout: its command, and the examples in the docs."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), re.DOTALL
)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


@pytest.fixture
def python(installed, tmp_path, model):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run(code):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_command_explores(python):
    code = (
        "from branchwise.core.cli import main; main(['explore', 'examples/class-reminders.toml', '--json'])"
    )
    assert json.loads(python(code))["leader"]


def test_help_loads_no_heavy_library(python):
    loaded = python("import sys, branchwise.core.cli; print(*sys.modules)").split()
    assert not {"numpy", "pydantic", "openai", "streamlit", "rich"} & set(loaded)


def test_the_first_example_works_inside_a_running_event_loop_as_in_a_notebook(python, tmp_path):
    printed = python(f"import asyncio\nasync def cell(): exec({EXAMPLES[0]!r})\nasyncio.run(cell())")
    assert printed.startswith("Email: 4.15\nPush: 3.92\nEmail leads")
    assert "Email" in (tmp_path / "reminders.md").read_text(encoding="utf-8")


def test_the_example_of_a_new_kind_rejects_what_its_check_refuses(python, model):
    rounds = [
        ["Fresh bread, baked by hand every single morning", "Fresh bread daily", "Baked at dawn, by hand"]
    ]
    model.script = lambda request: {
        "slogans": rounds.pop() if rounds else ["Rise", "Warm loaves", "Good crust"]
    }
    assert python(EXAMPLES[1]) == "Best slogan: Rise\n"
    assert not any("every single morning" in request.text for request in model.requests)
