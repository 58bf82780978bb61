"""Databases that releases wrote. Their files are never regenerated."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

from arena.store.database import open_store
from arena.store.matches import delete_matches
from tests.support import needs

RELEASED = Path(__file__).with_name("released")


def restore(desk, sql):
    desk.db.parent.mkdir()
    with closing(sqlite3.connect(desk.db)) as connection:
        connection.executescript(sql)


def line_of(match):
    kinds = [fault["kind"] for fault in match["faults"]]
    return f"{match['id']} {match['ranks']} {match['scores']} {match['decisions']} {kinds}"


def test_a_database_of_schema_1_opens_whole(desk):
    """It pins the schema, the ids, the chance and the rules at once."""
    restore(desk, (RELEASED / "schema-1.sql").read_text())
    assert "18 matches replayed as stored" in desk.run("verify").stdout
    assert {(row["game"], row["bot"], row["matches"]) for row in desk.ratings()} == {
        (game, bot, 4) for game in ("fika", "dicy-cards", "dice-girls") for bot in ("any", "middle", "wild")
    }
    assert (
        "18 new matches; 36 rated in all"
        in desk.run("tournament", "--extend", 1, "--rounds", 2, "--jobs", 1).stdout
    )


def test_a_killed_run_of_schema_1_resumes_to_what_that_release_played_unbroken(desk):
    restore(desk, lzma.decompress((RELEASED / "schema-1-stopped.sql.xz").read_bytes()).decode())
    before = desk.stored()
    assert f"{before} matches replayed as stored" in desk.run("verify").stdout
    desk.run("resume", "--jobs", 1)
    assert desk.stored() > 2 * before
    released = (RELEASED / "schema-1-stopped.txt").read_text().splitlines()
    # That release withdrew a bot after ten faults on any deals, and today's rule waits for a third deal.
    later = [match for match in desk.export("--tournament", 1) if line_of(match) not in released]
    assert all(match["faults"] for match in later)
    desk.run("verify")
    with open_store(desk.db) as store, store.writing():
        delete_matches(store, [match["id"] for match in later])
    desk.run("verify", "--repair", code=1)
    matches = map(line_of, desk.export("--tournament", 1))
    ratings = [f"{row['game']} {row['bot']} {row['mu']:.6f} {row['matches']}" for row in desk.ratings()]
    assert [*matches, *ratings] == released
    desk.run("verify")


def test_the_searching_bots_that_schema_1_stored_still_run(desk):
    restore(desk, lzma.decompress((RELEASED / "schema-1-stopped.sql.xz").read_bytes()).decode())
    [match] = [match for match in desk.matches() if match.kind == "match"]
    for name, told in (("mcts", "of 18 decisions"), ("expert", "No difference")):
        run = desk.run("debug", match.id, "--seat", name)
        assert "as it played" in run.stderr
        assert told in run.stdout


def test_released_ratings_gain_their_scores_on_opening(desk):
    restore(desk, (RELEASED / "schema-1.sql").read_text())
    desk.run("tournaments")
    stored = desk.query("SELECT game, bot, score FROM leaderboard")
    assert len(stored) == 9
    shown = sorted(desk.ratings("--all-versions"), key=lambda row: row["game"])
    assert stored == [(row["game"], row["bot"], row["score"]) for row in shown]
    desk.run("verify")


@needs("sandbox")
def test_stopped_runs_of_schema_2_resume_confined_to_what_that_release_played_unbroken(desk):
    """A tournament with --sandbox, one with two gauntlets, a comparison and a tuning, each one killed.

    Their bots refuse to start if they see a desk's environment.
    """
    restore(desk, lzma.decompress((RELEASED / "schema-2-stopped.sql.xz").read_bytes()).decode())
    unbroken = json.loads((RELEASED / "schema-2-stopped.json").read_text())
    before = desk.query("SELECT id, choices, ranks FROM matches ORDER BY id")
    assert "21 matches replayed as stored" in desk.run("verify").stdout
    assert desk.query("SELECT id, choices, ranks FROM matches ORDER BY id") == before
    stored = desk.query("SELECT json_extract(access, '$.strict'), gauntlet FROM tournaments ORDER BY id")
    gauntlets = [(strict, [name for name, _ in json.loads(gauntlet)]) for strict, gauntlet in stored]
    assert gauntlets == [(True, []), (False, ["ana", "ben"])]

    for number, ratings in enumerate(unbroken["ratings"], 1):
        desk.run("resume", "--tournament", number, "--jobs", 1)
        rows = desk.standings(tournament=number).values()
        assert sorted([row.bot, round(row.mu, 6), row.matches, row.faults] for row in rows) == ratings
    for number, result in enumerate(unbroken["experiments"], 1):
        resumed = desk.run("resume", "--experiment", number, "--format", "json", "--jobs", 1)
        assert as_much_of(json.loads(resumed.stdout), result) == result
    assert sorted(map(line_of, desk.export())) == unbroken["matches"]
    assert "nothing to resume" in desk.run("resume").stderr


def as_much_of(new, old):
    """Without the fields that were added since."""
    return {name: as_much_of(new[name], old[name]) for name in old} if isinstance(old, dict) else new
