"""What pages hide and record without being asked."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.games.registry import make_table
from arena.hosting.finding.folders import built_in
from arena.records.matches import Entrant
from arena.records.tournament import Entry, Tournament
from arena.store.database import open_store
from arena.store.league.leagues import HideRule, LeagueSettings, latest_league, save_league
from arena.store.tournaments import find_tournament, save_tournament
from arena.tools.report import write_feedback, write_report
from arena.tools.report.disguise import read_disguise
from benchmarks.report_size import fill_store
from tests.tools.report.pages import everything_in, replays_in

RELEASED = Path(__file__).parents[2] / "store" / "released"


@pytest.fixture
def league(tmp_path):
    """The database of a league that the last release ran."""
    with closing(sqlite3.connect(tmp_path / "arena.db")) as connection:
        connection.executescript(lzma.decompress((RELEASED / "schema-2-league.sql.xz").read_bytes()).decode())
    return tmp_path / "arena.db"


def test_an_upgraded_league_has_its_ratings_in_the_view(league):
    with open_store(league) as store:
        view = store.execute("SELECT bot, version, matches, score FROM leaderboard").fetchall()
    [board] = arena.read_ratings(db=league)
    assert view == [(*row.entrant, row.matches, row.score) for row in board.ratings]
    assert len(view) > 2


def test_a_report_hides_what_the_league_hides(league, few):
    rules = [
        HideRule("staff", "/tmp/course/staff", True),
        HideRule("aide", "/tmp/course/staff/aide.py", False),
    ]
    with open_store(league) as store:
        save_league(store, latest_league(store).run, LeagueSettings(hiding=rules))
        assert list(read_disguise(store, ["open"]).labels) in (["boss", "open"], ["open", "boss"])
        assert read_disguise(store, [], ["boss"]).labels == {}
    said, page = [], league.with_suffix(".html")
    write_report(page, db=league, say=said.append, logs=True)
    assert said == ["Hidden: boss as hidden-1."]
    assert "boss" not in everything_in(page)
    assert "aide" in everything_in(page)
    assert replays_in(page)


def test_feedback_hides_fixed_opponents_but_no_built_in_one_and_no_submission(tmp_path):
    ana, old, boss, random = (
        Entrant("ana", "2"),
        Entrant("ana", "1"),
        Entrant("boss", "1"),
        Entrant("random", "1"),
    )
    table, origins = make_table("fika"), {random: built_in()["random"].path}
    entries = [Entry(table.id, bot, str(origins.get(bot, bot.name))) for bot in (ana, old, boss, random)]
    run = Tournament("seed", [table], 1, entries=entries, against=[old, boss, random])
    with open_store(tmp_path / "arena.db", create=True) as store:
        save_tournament(store, run)
        assert read_disguise(store, [], marked=run).hidden == {old, boss}
        assert read_disguise(store, ["random"], ["boss"], run).hidden == {old, random}


def test_a_match_of_another_run_on_a_feedback_page_counts_as_shown(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tools.report.MOST_LOSSES", 1)
    db = tmp_path / "arena.db"
    for seed in "123":
        fill_store(db, ["ana", "ben"], [make_table("fika")], rounds=1, seed=seed)
    match = next(arena.read_matches(tournament=1, db=db))
    write_feedback(tmp_path / "pages", db=db, say=lambda _: None, matches=[match.id])
    with open_store(db) as store:
        shown = store.execute("SELECT seed FROM shown_deals WHERE feedback").fetchall()
        assert set(shown) == {(find_tournament(store, run).seed,) for run in (1, 3)}
