"""The database holds the bots' code and the seeds, so other users of the machine may read none of it."""

import sqlite3
import stat
from contextlib import closing

import pytest

from tests.store.test_released import RELEASED, restore
from tests.support import Desk, wait_until
from tests.tools.shell_bots import shell_bot

PRIVATE = {"arena.db": 0o600, "arena.db-wal": 0o600, "arena.db-shm": 0o600, "arena.db-work": 0o700}


def modes(desk):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in desk.db.parent.iterdir()}


def test_a_new_database_its_side_files_and_its_work_folder_are_private(desk, gate):
    desk.bot("one", start=gate.code)
    shell_bot(desk, "two")
    gate.shut()
    running = desk.start(*desk.tournament(*gate.flags), before="os.umask(0)")
    wait_until(lambda: gate.waiting(desk))
    assert modes(desk) == PRIVATE
    gate.open()
    running.communicate()
    assert (running.returncode, modes(desk)) == (0, {"arena.db": 0o600, "arena.db-work": 0o700})


@pytest.mark.parametrize("name", PRIVATE)
def test_what_a_release_left_open_to_all_is_private_once_migrated(migrated, name):
    assert migrated[name] == PRIVATE[name]


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("migrated")) as desk:
        restore(desk, (RELEASED / "schema-1.sql").read_text())
        desk.write("results/arena.db-work/tournament-1/any/bot.py", "")
        with closing(sqlite3.connect(desk.db)) as reader:  # It keeps the side files there.
            reader.execute("PRAGMA journal_mode = WAL")
            reader.execute("SELECT * FROM matches").fetchall()
            for path in desk.db.parent.iterdir():
                path.chmod(0o755 if path.is_dir() else 0o644)
            desk.run("tournaments")
            return modes(desk)
