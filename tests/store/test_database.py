import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.store import connection
from arena.store.database import Locked, open_store


def test_a_wait_for_the_lock_is_announced_and_can_be_given_up(tmp_path, monkeypatch):
    path, told = tmp_path / "arena.db", []
    monkeypatch.setattr(connection, "_QUIET_WAIT", 0.01)
    with open_store(path, create=True) as store, closing(sqlite3.connect(path)) as other:
        monkeypatch.setattr(connection, "on_long_wait", lambda text: (told.append(text), store.hurry.set()))
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Locked, match="another program"), store.writing():
            pass
    assert [str(path) in text for text in told] == [True]


def test_the_file_alone_holds_what_was_checkpointed(tmp_path):
    with open_store(tmp_path / "arena.db", create=True) as store:
        with store.writing():
            store.execute("INSERT INTO files VALUES ('hash', 'content')")
        store.checkpoint()
        shutil.copy(store.path, tmp_path / "copy.db")
    with open_store(tmp_path / "copy.db") as copy:
        assert copy.value("SELECT content FROM files") == "content"
