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
from arena.league.hiding import Hiding
from arena.records.limits import MIB
from arena.records.matches import Entrant
from arena.store.bots import load_bot
from arena.store.database import open_store
from arena.store.league.submissions import add_submission
from arena.tools.results.verification import verify_ratings
from arena.tools.tournament.live import league_settings
from tests.league.serving import Server, form
from tests.support import bot_source

RELEASED = Path(__file__).parents[1] / "store" / "released"
THEN = json.loads((RELEASED / "schema-2-league.json").read_text())


def restore(desk, changes=""):
    """`changes` is SQL on schema 2."""
    sql = lzma.decompress((RELEASED / "schema-2-league.sql.xz").read_bytes()).decode()
    desk.db.parent.mkdir()
    with closing(sqlite3.connect(desk.db)) as connection:
        connection.executescript(sql.replace("/tmp/course", str(desk.path)) + changes)


@pytest.fixture
def course(desk):
    restore(desk)
    with open_store(desk.db) as store:
        for folder, name in (("staff", "boss"), ("staff", "aide"), ("rivals", "open")):
            files = load_bot(store, Entrant(name, THEN["ratings"][name][0])).snapshot.files
            desk.write(f"{folder}/{name}.py", files[f"{name}.py"])
    return desk


def verify_ratings_of(desk):
    with open_store(desk.db) as store:
        return verify_ratings(store)


def test_it_opens_whole(course):
    rows = arena.read_ratings(db=course.db)[0].ratings
    assert {row.bot: [row.version, row.matches, pytest.approx(row.mu)] for row in rows} == THEN["ratings"]
    members = [(each.name, each.status, each.uploads) for each in arena.read_members(db=course.db)]
    assert members == [("ana", "live", 2), ("cy", "rejected", 1)]
    settings = league_settings(course.db)
    assert [(table.variant, table.move_time) for table in settings.tables] == [("basic", 5)]
    assert (settings.limits.memory, course.stored()) == (1024 * MIB, 3072)
    places = course.query("SELECT low, score, high FROM places")
    assert len(places) == 6 and all(0 <= low < score < high <= 1 for low, score, high in places)


def test_a_hidden_bot_stays_hidden_under_another_name(course):
    hiding = Hiding(league_settings(course.db).hiding)
    with open_store(course.db) as store:
        hiding.learn(add_submission(store, "renamed", str(course.path / "staff/boss.py")))
    assert hiding.hides("renamed")


def test_a_league_without_members_hides_nothing_and_has_no_deadline(desk):
    restore(desk, "DELETE FROM members;")
    settings = league_settings(desk.db)
    assert (settings.hiding, settings.close_at) == ([], None)


def test_a_league_that_took_no_uploads_still_takes_none(desk):
    restore(desk, "UPDATE tournaments SET sandbox = NULL;")
    assert league_settings(desk.db).close_at is not None


def test_a_name_that_was_given_out_again_gets_none_of_the_earlier_uploads(desk):
    restore(desk, "UPDATE members SET removed = NULL WHERE name = 'ben';")
    assert [each.uploads for each in arena.read_members(db=desk.db)] == [2, 0, 1]


@pytest.mark.parametrize(("entered", "live"), [("'ana', 'ben'", 1), ("'ana', 'random'", 0), ("'random'", 0)])
def test_a_run_of_all_the_members_is_known_for_a_final(desk, entered, live):
    restore(
        desk,
        f"""UPDATE members SET removed = NULL;
            UPDATE submissions SET status = 'live', reason = NULL WHERE bot = 'ben';
            CREATE TEMP TABLE run AS SELECT * FROM tournaments; UPDATE run SET id = 2, created = '2099';
            CREATE TEMP TABLE field AS SELECT * FROM entries WHERE bot IN ({entered});
            UPDATE field SET tournament = 2;
            INSERT INTO tournaments SELECT * FROM run; INSERT INTO entries SELECT * FROM field;""",
    )
    with open_store(desk.db):
        assert desk.query("SELECT live FROM tournaments ORDER BY id") == [(0,), (live,)]


def test_with_no_flag_it_goes_on_and_shows_nothing(course):
    before = set(course.query("SELECT id FROM matches"))
    server = Server(course, game=None)
    server.tokens = THEN["tokens"]
    assert server.versions().keys() == {"ana", "random", "hidden-1", "hidden-2", "hidden-3"}
    assert server.post(form(bot_source()), "ben").status == 401
    assert "a note of ana" in server.ask("/me/uploads", member="ana").text
    assert server.ask("/bot?name=ana").text.count("<code>e27699</code>") == 1
    server.stop()
    assert "uploads closed at" not in server.said() and "boss as hidden-" in server.said()

    server.restart("--unhide", "open")
    assert server.upload("cy", bot_source())["status"] == "live"
    assert {"ana", "open"} < server.versions().keys() and not {"boss", "aide"} & server.versions().keys()
    server.stop()
    assert verify_ratings_of(course) == []
    assert before <= set(course.query("SELECT id FROM matches WHERE tournament = 1"))
    assert course.query("SELECT count(*) FROM leagues") == [(1,)]
