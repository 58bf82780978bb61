"""Databases that releases wrote. Their files are never regenerated."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASED = Path(__file__).with_name("released")


def restore(desk, sql):
    desk.db.parent.mkdir()
    with closing(sqlite3.connect(desk.db)) as connection:
        connection.executescript(sql)


def test_a_database_of_schema_1_opens_whole(desk):
    """It pins the schema, the ids, the chance and the rules at once."""
    restore(desk, (RELEASED / "schema-1.sql").read_text())
    assert "18 matches replayed as stored" in desk.run("verify").stdout
    assert {(row["game"], row["bot"], row["matches"]) for row in desk.ratings()} == {
        (game, bot, 4) for game in ("fika", "dicy-cards", "dice-girls") for bot in ("any", "middle", "wild")
    }
    assert "18 new matches; 36 rated in all" in desk.run("tournament", "--extend", 1, "--rounds", 2).stdout


def test_a_killed_run_of_schema_1_resumes_to_what_that_release_played_unbroken(desk):
    restore(desk, lzma.decompress((RELEASED / "schema-1-stopped.sql.xz").read_bytes()).decode())
    before = desk.stored()
    assert f"{before} matches replayed as stored" in desk.run("verify").stdout
    desk.run("resume")
    assert desk.stored() > 2 * before
    matches = [
        f"{row['id']} {row['ranks']} {row['scores']} {row['decisions']} "
        f"{[each['kind'] for each in row['faults']]}"
        for row in desk.export("--tournament", 1)
    ]
    ratings = [f"{row['game']} {row['bot']} {row['mu']:.6f} {row['matches']}" for row in desk.ratings()]
    assert [*matches, *ratings] == (RELEASED / "schema-1-stopped.txt").read_text().splitlines()
    desk.run("verify")


def test_the_searching_bots_that_schema_1_stored_still_choose_as_they_did(desk):
    restore(desk, lzma.decompress((RELEASED / "schema-1-stopped.sql.xz").read_bytes()).decode())
    [match] = [match for match in desk.matches() if match.kind == "match"]
    for name in ("mcts", "expert"):
        run = desk.run("debug", match.id, "--seat", name)
        assert "as it played" in run.stderr
        assert "No difference" in run.stdout


def test_released_ratings_gain_their_scores_on_opening(desk):
    restore(desk, (RELEASED / "schema-1.sql").read_text())
    desk.run("tournaments")
    stored = desk.query("SELECT game, bot, score FROM leaderboard")
    assert len(stored) == 9
    shown = sorted(desk.ratings("--all-versions"), key=lambda row: row["game"])
    assert stored == [(row["game"], row["bot"], row["score"]) for row in shown]
    desk.run("verify")
