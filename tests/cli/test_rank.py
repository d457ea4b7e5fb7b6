import json
import re
import shlex
from pathlib import Path

import pytest

from core.cli import main
from core.store.library import library

TABLES = Path(__file__).parents[1] / "importers" / "data" / "tables"


def test_a_table_is_ranked_and_saved_with_no_model_and_no_limit_on_keep(model, capsys):
    assert main(["rank", str(TABLES / "criteria-in-rows.csv"), "--json"]) == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    ranked = {branch["name"]: (branch["rank"], branch["state"]) for branch in result["branches"]}
    assert ranked == {
        name: (n, "surviving") for n, name in enumerate(["SMS", "Email", "WhatsApp", "Push"], 1)
    }
    assert "4 options in columns" in err
    assert library().open(result["id"]).tree.title == "Reminder channel: decision matrix"
    assert not model.requests

    main(["rank", str(TABLES / "criteria-in-rows.csv"), "--json", "--any-weights"])
    chances = [
        [b["win_chance"] for b in r["branches"]] for r in (result, json.loads(capsys.readouterr().out))
    ]
    assert chances[0] != chances[1]


def test_the_flags_that_an_ambiguous_table_names_settle_it(capsys):
    command = ["rank", str(TABLES / "measured.csv"), "--json"]
    assert main(command) == 1
    out, err = capsys.readouterr()
    assert (out, library().listings()) == ("", [])
    assert main(command + shlex.split(" ".join(re.findall(r"--lower-is-better \w+", err)))) == 0
    totals = {branch["name"]: branch["total"] for branch in json.loads(capsys.readouterr().out)["branches"]}
    assert totals == pytest.approx({"Mill Road": 3.8, "Canal Street": 3.6, "Park Lane": 2.2})


def test_a_tables_text_cannot_drive_the_terminal(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text(",\x1b[2JX,Y\n[red]A,1,2\nB,2,3\n")
    assert main(["rank", str(table)]) == 1
    assert main(["rank", str(table), "--options-in", "rows"]) == 0
    out, err = capsys.readouterr()
    assert ("--options-in columns" in err, "[red]A" in out, "\x1b" in out + err) == (True, True, False)
