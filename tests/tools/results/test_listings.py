import json
import re

import pytest

import arena
from arena.cli.results import matches
from arena.store import matches as stored
from arena.store.database import open_store
from arena.store.ratings import current_tally, save_league_ratings
from arena.tools.results.reading import list_tournaments
from arena.views.ratings import leaderboard_text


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
    assert [[(each.bot, each.opponent, each.matches) for each in one.results] for one in (first, edited)] == [
        [("mine", "old/mine", 8), ("mine", "rival", 8)],
        [("mine", "old/mine", 8)],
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


def test_the_view_follows_an_edit_and_its_undoing(course):
    course.write("ben", 1)
    course.write("cy", 2)
    for skill, place in ((9, 0), (-9, 2), (9, 0)):
        course.write("ana", skill)
        course.run(seed=1)
        [board] = arena.read_ratings(db=course.db)
        assert course.view() == [(*row.entrant, row.score) for row in board.ratings]
        assert (len(board.ratings), board.ratings[place].bot) == (3, "ana")


@pytest.mark.parametrize(("game", "players"), [("fika", 2), ("dicy-cards", 3)])
def test_against_fixed_opponents_every_table_shows_the_marks(course, game, players):
    for skill, name in enumerate(("ana", "ben")):
        course.write(name, 2 * skill)
    course.write("cy", -9)
    for name, skill in (("boss", 4), ("aide", 1), ("temp", 0)):
        course.write(name, skill, folder="staff")
    result = course.run(game, against=["staff"], players=players)
    marks = [(mark.bot, mark.score, mark.interval) for mark in arena.read_marks(db=course.db)]
    assert marks[-1][:2] == ("cy", 0)
    for [board] in (
        result.leaderboards,
        *(arena.read_ratings(tournament=run, db=course.db) for run in (1, None)),
    ):
        assert [(row.bot, row.score, row.interval) for row in board.ratings[:3]] == marks
        assert [(row.fixed, row.predicted) for row in board.ratings] == [(False, False)] * 3 + [
            (True, False)
        ] * 3
        assert course.view() == [(*row.entrant, row.score) for row in board.ratings]
    boss = board.ratings[3]
    met = [
        pair.score
        for pair in board.head_to_head
        if pair.bot == boss.entrant and pair.opponent.name in course.marks()
    ]
    assert (boss.bot, boss.score) == ("boss", pytest.approx(sum(met) / 3))
    assert re.search(r"\n *- +boss ", leaderboard_text(board, "ratings"))


def test_a_run_was_confined_if_no_bot_was_trusted(course):
    bots = [course.write(name) for name in ("ana", "ben")]
    for settings in ({}, {"sandbox": True}, {"trust": bots[:1]}):
        course.run(**settings)
    assert [run["sandbox"] for run in list_tournaments(course.db)] == [True, True, False]
