import json

import pytest

import arena
from arena.cli.results import matches
from arena.store import matches as stored
from arena.store.database import open_store
from arena.store.ratings import current_tally, save_league_ratings


@pytest.mark.parametrize("tournament", [None, "2"])
def test_the_last_matches_are_listed_without_decoding_the_rest(course, capsys, monkeypatch, tournament):
    def listed(limit):
        matches(tournament=tournament, limit=limit, output="jsonl", db=course.db)
        return [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()]

    for name in ("ana", "ben"):
        course.write(name)
    course.run(seed=1)
    course.write("cy")
    course.run(seed=1)
    everything, decoded, decode = listed(0), [], stored._match
    monkeypatch.setattr(stored, "_match", lambda *row: decoded.append(row) or decode(*row))
    assert (listed(7), len(decoded), len(everything)) == (everything[-7:], 7, 24)


def test_a_bots_versions_hold_what_it_played_beside_a_namesake(course):
    mine, rival = course.write("mine", 1), course.write("rival")
    course.run(bots=[mine, rival])
    old = course.write("mine", 2, folder="old")
    course.run(bots=[mine, old])
    course.run(bots=[course.write("mine", 3), old])
    first, edited = arena.read_versions("mine", db=course.db)
    assert [(each.bot, each.matches) for each in first.results + edited.results] == [
        ("mine", 16),
        ("mine", 8),
    ]


def test_the_view_has_the_rows_and_the_order_of_the_leaderboard(course):
    def view():
        return store.execute("SELECT bot, score, mu, sigma FROM leaderboard").fetchall()

    def rows(standings):
        return [(row.entrant.name, row.score, round(row.mu, 2), round(row.sigma, 2)) for row in standings]

    for skill, name in enumerate(("ana", "ben", "cy", "dee")):
        course.write(name, skill)
    run = course.run(seed=1)
    [board] = run.leaderboards
    with open_store(course.db) as store:
        assert view() == rows(board.ratings)
        tally, live = current_tally(store, board.table), [row.entrant for row in board.ratings[1:]]
        save_league_ratings(store, run.id, board.table, tally, live, resting=False)
        assert view() == rows(tally.summary(live).standings)
