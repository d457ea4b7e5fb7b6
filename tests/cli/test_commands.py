import json
from pathlib import Path

import pytest

from core.cli import main

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "class-reminders.toml")


def command(capsys, *arguments):
    code = main([str(argument) for argument in arguments])
    return code, *capsys.readouterr()


def test_explore_prints_only_json_and_is_listed_and_reported(model, capsys, tmp_path):
    code, out, _ = command(capsys, "explore", EXAMPLE, "--json")
    result = json.loads(out)
    branches = {branch["name"]: branch for branch in result["branches"]}
    assert (code, result["leader"]) == (0, branches["SMS plan"]["id"])
    assert branches["SMS"]["scores"] == {"Reach": 5, "Cost": 3, "Effort": 4, "Reliability": 4}
    assert (branches["SMS"]["parents"], branches["SMS"]["depth"], branches["SMS"]["rank"]) == ([], 1, 1)
    assert (branches["Email"]["state"], branches["Email"]["rank"]) == ("pruned", None)
    assert [entry["id"] for entry in json.loads(command(capsys, "list", "--json")[1])] == [result["id"]]
    assert command(capsys, "report", result["id"], "-o", tmp_path / "r.html")[0] == 0
    assert "WhatsApp" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_run_cut_short_fails_and_resumes(model, capsys):
    code, out, err = command(capsys, "explore", EXAMPLE, "--json", "--max-calls", 6)
    assert (code, len(model.requests), "limit of 6 calls" in err) == (1, 6, True)
    code, out, _ = command(capsys, "resume", json.loads(out)["id"])
    assert (code, "SMS plan leads" in out) == (0, True)


def test_model_text_cannot_drive_the_terminal(model, capsys):
    names = ["\x1b[2JWipe", "[red]Markup[/red]", "C", "D"]
    model.script = lambda request: {"approaches": names} if request.schema_name == "Names" else None
    _, out, err = command(capsys, "explore", EXAMPLE)
    assert "\x1b" not in out + err
    assert "[red]Markup[/red]" in out


@pytest.mark.parametrize(
    "arguments", [("explore", "absent.toml"), ("resume", "absent"), ("report", "absent", "-o", "r.html")]
)
def test_a_failure_is_one_message_on_standard_error(capsys, arguments):
    code, out, err = command(capsys, *arguments, "--json")
    assert (code, out, "absent" in err) == (1, "", True)
