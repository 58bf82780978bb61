"""A league that the release of schema 2 stored, in the folder /tmp/course. Its files are never regenerated.

    arena serve --game dice-girls --variant basic --move-time 5 --memory 1G --bots rivals --with random
        --against staff --hide staff --sandbox --close-at "2099-01-01 12:00"

Ana uploaded twice, ben uploaded and was removed, and cy's upload was rejected.
"""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.league.opening import Flags, apply_flags
from arena.records.limits import MIB
from arena.records.matches import Entrant
from arena.store.bots import load_bot
from arena.store.database import open_store
from arena.tools.tournament.live import league_settings
from tests.league.serving import Server, form
from tests.support import bot_source

RELEASED = Path(__file__).parents[1] / "store" / "released"
THEN = json.loads((RELEASED / "schema-2-league.json").read_text())


@pytest.fixture
def course(desk):
    sql = lzma.decompress((RELEASED / "schema-2-league.sql.xz").read_bytes()).decode()
    desk.db.parent.mkdir()
    with closing(sqlite3.connect(desk.db)) as connection:
        connection.executescript(sql.replace("/tmp/course", str(desk.path)))
    with open_store(desk.db) as store:
        for folder, name in (("staff", "boss"), ("staff", "aide"), ("rivals", "open")):
            files = load_bot(store, Entrant(name, THEN["ratings"][name][0])).snapshot.files
            desk.write(f"{folder}/{name}.py", files[f"{name}.py"])
    return desk


def test_it_opens_whole(course):
    rows = arena.read_ratings(db=course.db)[0].ratings
    assert {row.bot: [row.version, row.matches, pytest.approx(row.mu)] for row in rows} == THEN["ratings"]
    members = [(each.name, each.status, each.uploads) for each in arena.read_members(db=course.db)]
    assert members == [("ana", "live", 2), ("cy", "rejected", 1)]
    settings = league_settings(course.db)
    assert [(table.variant, table.move_time) for table in settings.tables] == [("basic", 5)]
    assert (settings.limits.memory, course.stored()) == (1024 * MIB, 3072)


def test_the_command_that_used_to_start_it_means_what_it_meant(course):
    flags = Flags(folders=[course.path / "rivals"], with_bots=["random"], hide=["staff"], sandbox=True)
    settings = apply_flags(league_settings(course.db), flags, print)
    assert ([rule.word for rule in settings.hiding], settings.close_at) == (["staff"], None)


def test_with_no_flag_it_goes_on_and_opens_nothing(course):
    before = set(course.query("SELECT id FROM matches"))
    server = Server(course, game=None)
    server.tokens = THEN["tokens"]
    assert server.versions().keys() == {"ana", "random", "hidden-1", "hidden-2", "hidden-3"}
    assert [server.post(form(bot_source()), name).status for name in ("ana", "ben")] == [403, 401]
    assert "a note of ana" in server.ask("/me/uploads", member="ana").text
    assert server.ask("/bot?name=ana").text.count("<code>e27699</code>") == 1
    server.stop()
    assert "did not store its deadline" in server.said()

    server.restart("--close-at", "never", "--unhide", "open")
    assert server.upload("cy", bot_source())["status"] == "live"
    assert {"ana", "open"} < server.versions().keys() and not {"boss", "aide"} & server.versions().keys()
    server.stop()
    assert before <= set(course.query("SELECT id FROM matches WHERE tournament = 1"))
    assert course.query("SELECT count(*) FROM leagues") == [(1,)]
