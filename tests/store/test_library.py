import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.store.database import StoreError
from core.store.library import Library
from core.tree import events as e
from core.tree.errors import InputError
from tests.support.trees import reminder_brief, worked_example


def test_an_exploration_reopens_as_it_was_saved(tmp_path):
    log = worked_example()
    id = Library(tmp_path).add(log.entries).id
    assert Library(tmp_path).open(id).tree.branches == log.tree.branches


def test_the_newest_is_listed_first(tmp_path):
    ids = [Library(tmp_path).create(reminder_brief()).id for _ in range(3)]
    assert [listing.id for listing in Library(tmp_path).listings()] == ids[::-1]


def test_an_unknown_id_is_named(tmp_path):
    with pytest.raises(InputError, match="nope"):
        Library(tmp_path).open("nope")


def test_writers_on_separate_connections_lose_nothing(tmp_path):
    id = Library(tmp_path).create(reminder_brief()).id

    def write(writer):
        exploration = Library(tmp_path).open(id)
        for number in range(20):
            exploration.append(e.OptionAdded(name=f"{writer} {number}"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert len({branch.name for branch in Library(tmp_path).open(id).tree.branches.values()}) == 80


def test_a_tree_in_hand_does_not_change_when_the_log_grows(tmp_path):
    exploration = Library(tmp_path).add(worked_example().entries)
    before = exploration.tree
    exploration.append(e.Marked(branch="b1", mark="pruned"))
    assert (before.branches["b1"].mark, exploration.tree.branches["b1"].mark) == (None, "pruned")


def test_a_file_from_a_newer_version_is_refused_untouched(tmp_path):
    path = tmp_path / "library.sqlite"
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version = 999")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Branchwise"):
        Library(tmp_path)
    assert path.read_bytes() == before
