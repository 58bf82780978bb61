"""Reviews of stored matches, by real judges."""

import json
import sqlite3
from contextlib import closing

import pytest

import arena
from arena.games.registry import game_class, game_names
from arena.hosting.process import judge as judge_process
from arena.records.settings import make_settings
from arena.store import connection
from arena.store.messages import messages_of
from arena.tools.review import review_matches
from benchmarks.review.matches import at_random, store_match
from tests.tools.report.matches import played
from tests.tools.review.judges import heard, write_judge


@pytest.fixture
def db(tmp_path):
    return tmp_path / "arena.db"


def stored(db, round_=0, names=("ana", "ben"), choose=at_random, game="outbid", **table):
    return store_match(db, game, dict.fromkeys(names, choose), round_=round_, **table)


def test_a_judge_hears_what_the_seat_heard_and_no_deal_twice(db, tmp_path):
    matches = [stored(db, number, names) for number in range(3) for names in (("ana", "ben"), ("ben", "ana"))]
    review = arena.review(matches, judge=write_judge(tmp_path), jobs=1, db=db)
    seats = {
        tuple(message.line.decode() for message in messages_of(match, seat)[1:]): match.round
        for match in matches
        for seat in (0, 1)
    }
    processes = heard(tmp_path)
    assert len(processes) == 4
    for hello, *lines in processes:
        assert json.loads(hello) == {**matches[0].table.hello(), "judge": True}
        told = {seat[:-1]: number for seat, number in seats.items()}  # It may be ended before it reads `end`.
        assert sorted(told[tuple(lines[start : start + 4])] for start in (0, 5, 10)) == [0, 1, 2]
    assert len(review.decisions) == sum(match.decisions for match in matches)
    assert all(each.cost == pytest.approx(each.choice / 10) and each.best == 0 for each in review.decisions)
    assert [each.cost for each in review.decisions] == sorted(each.cost for each in review.decisions)[::-1]


def test_opinions_are_kept_for_that_judge_that_time_and_that_playing(db, tmp_path):
    match, judge = stored(db), write_judge(tmp_path)

    def asks(**more):
        arena.review(match.id[:6], judge=judge, db=db, **more)
        return len(heard(tmp_path))

    assert [asks(bot="ana"), asks(), asks(), asks(move_time=2), asks(move_time=2)] == [1, 1, 0, 2, 0]
    assert stored(db, choose=lambda request: 0).id == match.id
    assert asks() == 2
    write_judge(tmp_path, noise=0.1)
    assert asks() == 2
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE reviews SET opinions = '{\"judge\": 1' WHERE seat = 0")
    assert [asks(), asks()] == [1, 0]


def test_leads_are_kept_and_opinions_from_before_there_were_any_still_open(db, tmp_path):
    match, judge = stored(db), write_judge(tmp_path, act='reply["leads"] = [-2] * len(message["legal"])')
    first = arena.review(match.id, judge=judge, db=db)
    assert (first.decisions[0].leads[0], bool(heard(tmp_path))) == (-2, True)
    assert arena.review(match.id, judge=judge, db=db) == first
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE reviews SET opinions = replace(opinions, ?, '')", [',[-2.0,-2.0,-2.0],""'])
    old = arena.review(match.id, judge=judge, db=db).decisions
    assert any(each.leads is None for each in old) and not heard(tmp_path)
    assert [each.cost for each in old] == [each.cost for each in first.decisions]


def test_a_bots_review_has_its_own_seats_and_a_row_for_each_version(db, tmp_path):
    for number in range(3):
        stored(db, number, ("ben", "ana@1"), lambda request: 1)
    last = [stored(db, number, ("ana@2", "ben"), lambda request: 0) for number in range(2)]
    judge, progress = write_judge(tmp_path), []
    review = arena.review(bot="ana", judge=judge, db=db, on_progress=progress.append)
    assert {each.bot for each in review.decisions} == {"ana"}
    new, old = review.bots
    assert (new.matches, new.cost_per_match, old.matches) == (2, 0, 3)
    assert old.by_decision == {"bid": pytest.approx(0.3)}
    assert old.interval[0] <= old.cost_per_match == pytest.approx(0.3) and old.mistakes == {"bid": 9}
    assert (progress[-1].done, progress[-1].total) == (15, 15)
    latest = arena.review(bot="ana", last=2, judge=judge, db=db)
    assert [each.match.id for each in latest.matches] == [match.id for match in last]


def test_a_review_of_an_older_version_says_so(db, tmp_path):
    played_as, judge, said = stored(db).entrants[0], write_judge(tmp_path), []
    arena.review(bot="ana", judge=judge, db=db, on_message=said.append)
    (tmp_path / "ana.py").write_text("# edited\n")
    arena.review(bot=str(played_as), judge=judge, db=db, on_message=said.append)
    assert said == []
    arena.review(bot="ana", judge=judge, db=db, on_message=said.append)
    assert said == [
        f"Warning: ana as it is now played none of these matches. The last was played by {played_as}."
    ]


@pytest.mark.parametrize(
    ("act", "kind", "cause"),
    [
        ("1 / (message['id'] - 2)", "crash", "ZeroDivisionError"),
        ("reply['values'][0] = 0.5 * message['id'] ** 2", "malformed", "numbers from 0 to 1"),
        ("message['id'] == 2 and reply.pop('values')", "malformed", '"values"'),
        ("message['id'] == 2 and time.sleep(60)", "timeout", "no reply within 0.5 s"),
    ],
)
def test_a_judges_fault_is_the_judges(db, tmp_path, monkeypatch, act, kind, cause):
    if kind == "timeout":
        monkeypatch.setattr(judge_process, "_LEAST_SECONDS", 0.5)
    match = stored(db, move_time=0.01)
    with pytest.raises(arena.ArenaError) as raised:
        arena.review(match, bot="ben", judge=write_judge(tmp_path, act=act), db=db)
    assert not isinstance(raised.value, arena.UsageError)
    assert str(raised.value).startswith("the judge umpire@")
    assert f"at the decision {match.id[:10]}:1:2 ({kind})" in str(raised.value)
    assert cause in str(raised.value)


def test_what_was_judged_before_a_fault_is_kept(db, tmp_path):
    for number in range(3):
        stored(db, number)
    judge = write_judge(tmp_path, act="asked = globals().get('asked', 0) + 1\nassert asked < 8")
    with pytest.raises(arena.ArenaError, match="AssertionError"):
        arena.review(bot="ana", judge=judge, jobs=1, db=db)
    heard(tmp_path)
    assert len(arena.review(bot="ana", judge=judge, db=db).decisions) == 9
    assert [sum('"start"' in line for line in lines) for lines in heard(tmp_path)] == [1]


def test_a_judge_may_exit_after_a_match(db, tmp_path):
    matches = [stored(db, number) for number in range(2)]
    judge = write_judge(tmp_path, end="sys.exit()")
    assert len(arena.review(matches, bot="ana", judge=judge, jobs=1, db=db).decisions) == 6


@pytest.mark.parametrize(
    ("hello", "cause"), [("", 'lacks "judge":true'), ("ready |= {'judge': True, 'games': ['go']}", "`games`")]
)
def test_a_bot_that_does_not_judge_is_refused(db, tmp_path, hello, cause):
    with pytest.raises(arena.UsageError, match=f"umpire cannot judge outbid: .*{cause}"):
        arena.review(stored(db), judge=write_judge(tmp_path, hello=hello), db=db)


@pytest.mark.parametrize(
    ("wrong", "remedy"),
    [
        ({}, "say what to review"),
        ({"bot": "anna"}, "did you mean ana"),
        ({"bot": "ana", "last": -1}, "--last must be"),
        ({"bot": "ana", "game": "fika"}, "no stored match of ana"),
        ({"bot": "ana", "move_time": 0}, "--move-time must be"),
        ({"bot": "ana", "judge": "nobody"}, "unknown bot"),
        ({"bot": "ana", "judge": "mcts:depht=1", "trust": ["mcts"]}, "mcts declares no parameter 'depht'"),
        ({"matches": "abc", "last": 3}, "--last picks among"),
        ({"matches": "abc", "game": "fika"}, "--game picks among"),
        ({"matches": "abc:0:1"}, "whole matches"),
    ],
)
def test_bad_usage_names_its_remedy(db, wrong, remedy):
    stored(db)
    with pytest.raises(arena.UsageError, match=remedy):
        arena.review(**wrong, db=db)


def test_a_locked_database_costs_only_the_keeping(db, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "_QUIET_WAIT", 0.1)
    match, said = stored(db), []
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN IMMEDIATE")
        review = arena.review(match, judge=write_judge(tmp_path), db=db, on_message=said.append)
    assert len(review.decisions) == 6
    assert ["will not be kept" in line and "locked" in line for line in said] == [True]


def test_every_variant_at_its_largest_table_with_a_forfeit(db, tmp_path):
    names = ["ana", "ben", "cy", "dee", "eve", "fay"]
    matches = [
        played(game, variant, max(sizes), faults={1: 3}, names=names)
        for game in game_names()
        for variant, (_, sizes) in game_class(game).info.variants.items()
        if variant not in "BCD"
    ]
    judge = tmp_path / "umpire.py"
    judge.write_text("from arena.sdk import run\nrun(None, judge=lambda request: [0.5] * len(request.legal))")
    reviews = review_matches(matches, make_settings(db, None), judge, stored=False)
    assert [len(review.decisions) for review in reviews] == [match.decisions - 1 for match in matches]
    assert all(review.seats[1].forfeits == -0.5 for review in reviews)
    assert list(tmp_path.iterdir()) == [judge]
