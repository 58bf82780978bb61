from random import Random

import pytest

from arena.sdk import Request, play_match, sample_request
from bots.mcts import bot as mcts
from tests.sdk.conversation import ACT, HELLO, START, converse


def at_random(request):
    return request.rng.choice(request.legal)


@pytest.mark.parametrize(
    ("game", "move_time", "deals", "least"),
    [("fika", 0.05, 4, 7), ("dicy-cards", 0.05, 5, 8)],
)
def test_it_beats_random(game, move_time, deals, least):
    wins = 0
    for number in range(deals):
        for seat, bots in enumerate([(mcts.choose, at_random), (at_random, mcts.choose)]):
            ranks = play_match(game, bots, round=number, move_time=move_time).ranks
            wins += ranks[1 - seat]
    assert wins >= least


@pytest.mark.parametrize("seat", [0, 2])
def test_it_finds_the_one_winning_bid_at_a_table_of_three(seat):
    # The 20 takes any prize and the 1 none, and the last prize cannot be larger than this one.
    hands, points = [None] * 3, [6] * 3
    hands[seat], points[seat] = [1, 20], 5
    view = {"seat": seat, "hands": hands, "played": [2, 3, 4, 5, 6, 7], "points": points, "prize": 6}
    act = {**ACT, "view": view, "legal": [{"card": 1}, {"card": 20}]}
    for seed in range(5):
        request = Request({**HELLO, "players": 3, "move_time": 0.2}, act, Random(seed))
        assert mcts.choose(request) == {"card": 20}


@pytest.mark.parametrize(("game", "players"), [("fika", 2), ("dicy-cards", 4), ("dice-girls", 2)])
def test_it_repeats_even_with_next_to_no_time(game, players):
    first, second = (play_match(game, [mcts.choose] * players, move_time=1e-4) for _ in range(2))
    assert first == second


def test_its_work_grows_with_the_move_time(monkeypatch):
    passes, explore = [], mcts.explore
    monkeypatch.setattr(mcts, "explore", lambda *arguments: passes.append(1) or explore(*arguments))
    mcts.choose(sample_request("outbid", move_time=0.1))
    few = len(passes)
    mcts.choose(sample_request("outbid", move_time=1))
    assert 6 < (len(passes) - few) / few < 12


def test_it_speaks_the_protocol():
    code = "import runpy; runpy.run_path('bots/mcts/bot.py', run_name='__main__')"
    done = converse(code, {**HELLO, "move_time": 1}, START, ACT, ARENA_GAME="examples.outbid.outbid:Outbid")
    assert done.stdout == '{"type":"ready"}\n{"id":1,"choice":2}\n'
