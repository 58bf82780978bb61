"""What earlier releases decided at each start, the migration writes down once."""

import json
import sqlite3
import subprocess
import unicodedata
from contextlib import closing

import pytest
from sqlite_utils import Database

from arena.hosting.finding.copying import stale_programs, write_snapshot
from arena.hosting.finding.recipes import recipe_for
from arena.hosting.finding.snapshot import Snapshot
from arena.records.matches import Entrant
from arena.store.bots import load_bot, save_bot
from arena.store.database import open_store
from arena.store.migrations.schema import APPLICATION_ID, migrations
from tests.hosting.finding.handing_in import BOT, as_bytes, field_of, lay_out, starter
from tests.support import needs

C, ELF = starter("c/bot.c"), b"\x7fELF"
WIDE = BOT.encode("utf-16")
JOSE = unicodedata.normalize("NFD", "José")
# By name: its script, its files, and their times, which schema 1 did not keep.
STORED = {
    "newer": ("newer", {"newer": ELF, "main.c": C}, {"newer": 99_000, "main.c": 1}),
    "older": ("older", {"older": ELF, "main.c": C}, {"older": 1, "main.c": 99_000}),
    "undated": ("undated", {"undated": ELF, "main.c": C, "Makefile": ""}, None),
    "launched": ("run.sh", {"run.sh": "./a", "a": ELF, "main.c": C}, {"a": 1}),
    "made": ("run.sh", {"run.sh": "./a", "a": ELF, "main.c": C, "Makefile": ""}, {"a": 1}),
    "guessed": ("", {"agent.c": C, "tables.c": "int main() {}"}, {"agent.c": 1}),
    "tested": ("", {"bot.c": C, "test_util.c": "int needed;"}, {"bot.c": 1}),
    "two": (
        "",
        {"Makefile": "all: ; cc a.c -o a; cc b.c -o b", "a.c": "int main() {}", "b.c": C},
        {"a.c": 1},
    ),
    "loose": ("", {"bot.toml": "```\r\nCommand: node a.js\r\n```"}, None),
    "wide": ("bot.py", {"bot.py": WIDE}, None),
    "Ana Lee_101_assignsubmission_file": ("bot.py", {"bot.py": "1"}, None),
    "leeana_101_50001_bot": ("bot.py", {"bot.py": "2"}, None),
    "HW1_bkim_attempt_2031-05-01-11-00-00_bot": ("bot.py", {"bot.py": "3"}, {}),
    "3-25 - Cy - Sep 25, 2031 900 PM": ("bot.py", {"bot.py": "4"}, {}),
    JOSE: ("bot.py", {"bot.py": "5"}, None),
}


def snapshot_of(name):
    script, files, _ = STORED[name]
    return Snapshot(script, {path: as_bytes(content) for path, content in files.items()}, frozenset())


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "arena.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        db = Database(connection)
        migrations.apply(db, stop_before="m003_access_and_whole_leagues")
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 2")
        for name, (script, _, times) in STORED.items():
            snapshot = snapshot_of(name)
            for file, content in snapshot.files.items():
                db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", [snapshot.hashes[file], content])
            layout = None if times is None else json.dumps({"times": times})
            row = [snapshot.version, script, json.dumps(snapshot.hashes), json.dumps([script]), layout]
            db.execute("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)", row)
            db.execute("INSERT INTO bots VALUES (?, ?, '/class/folder', '', '')", [name, snapshot.version])
    lay_out(path.parent, {f"arena.db-work/tournament-1/wide-{snapshot_of('wide').version}/bot.py": WIDE})
    with open_store(path) as opened:
        yield opened


@pytest.mark.parametrize(
    ("name", "runs", "build", "stale"),
    [
        ("newer", "newer", "", set()),
        ("older", "main.c", "cc", {"older"}),
        ("undated", "undated", "", set()),
        ("launched", "run.sh", "", set()),
        ("made", "run.sh", "make", {"a"}),
        ("guessed", "agent.c", "cc", set()),
        ("loose", "`node a.js`", "", set()),
    ],
)
def test_a_stored_snapshot_is_built_and_started_as_it_was(store, name, runs, build, stale):
    snapshot = load_bot(store, Entrant(name, snapshot_of(name).version)).snapshot
    recipe = recipe_for(snapshot)
    assert (recipe.subject, "".join(recipe.build[:1]), stale_programs(snapshot)) == (runs, build, stale)


def stored(store, name):
    return load_bot(store, Entrant(name, snapshot_of(name).version))


def test_a_stored_version_is_built_from_the_same_files_even_when_it_is_handed_in_again(store, tmp_path):
    again = field_of(lay_out(tmp_path / "tested", STORED["tested"][1]).parent)["tested"].bot
    assert again.entrant == stored(store, "tested").entrant
    save_bot(store, again)
    assert "./test_util.c" in recipe_for(stored(store, "tested").snapshot).build


@needs("make")
@needs("cc")
def test_of_two_programs_that_a_stored_makefile_makes_the_same_one_plays(store, tmp_path):
    snapshot = stored(store, "two").snapshot
    write_snapshot(snapshot, tmp_path)
    recipe = recipe_for(snapshot)
    subprocess.run(recipe.build, cwd=tmp_path, check=True)
    assert (tmp_path / recipe.command[0]).resolve().name == "b"


def test_a_script_in_an_old_working_copy_becomes_utf_8(store):
    [script] = store.path.parent.glob("arena.db-work/*/*/bot.py")
    assert script.read_text() == BOT


@pytest.mark.parametrize(
    ("stored", "entry"),
    [
        ("Ana Lee_101_assignsubmission_file", "Ana Lee_101_assignsubmission_file_/bot.py"),
        ("leeana_101_50001_bot", "leeana_LATE_101_60001_bot-1.py"),
        ("HW1_bkim_attempt_2031-05-01-11-00-00_bot", "HW1_bkim_attempt_2031-06-01-11-00-00_new.py"),
        ("3-25 - Cy - Sep 25, 2031 900 PM", "3-25 - Cy - Oct 1, 2031 900 PM/bot.py"),
        (JOSE, "José.py"),
    ],
)
def test_a_student_keeps_the_name_that_the_database_knows(store, tmp_path, stored, entry):
    assert list(field_of(lay_out(tmp_path, {entry: BOT}), store=store)) == [stored]
