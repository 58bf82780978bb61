import json
from random import Random
from statistics import fmean, stdev

import pytest

from arena.core.identity import digest
from arena.games.registry import game_class
from arena.sdk import Request, lines_per_step, play_match, sample_request
from bots.mcts import bot as mcts
from tests.sdk.conftest import outbid_installed  # noqa: F401
from tests.sdk.conversation import ACT, HELLO, START, converse

# By seats, fewest first. A change to any of these changes how mcts plays under the same version.
STEP_COSTS = {
    ("dice-girls", "three-set"): [77],
    ("dice-girls", "basic"): [102, 105, 104, 108, 112],
    ("dice-girls", "draft"): [75, 73],
    ("dicy-cards", "A"): [11, 6, 6],
    ("dicy-cards", "B"): [9, 7, 9],
    ("dicy-cards", "C"): [11, 9, 9],
    ("dicy-cards", "D"): [9, 9, 10],
    ("dicy-cards", "random"): [12, 8, 8],
    ("fika", "standard"): [25],
}


def at_random(request):
    return request.rng.choice(request.legal)


@pytest.mark.parametrize(
    ("game", "move_time", "deals", "least"),
    [("fika", 0.1, 4, 7), ("dicy-cards", 0.05, 5, 8)],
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


@pytest.mark.parametrize("game", ["fika", "dicy-cards", "dice-girls"])
def test_the_costs_that_it_budgets_by_stay_the_same(game):
    for variant, (_, sizes) in game_class(game).info.variants.items():
        tables = [sample_request(game, variant=variant, players=players).hello for players in sizes]
        assert list(map(lines_per_step, tables)) == STEP_COSTS[game, variant]


@pytest.mark.parametrize(
    ("game", "variant", "scores", "choices"),
    [
        ("fika", "standard", [1, 2], "87858edaef8c"),
        ("dicy-cards", "A", [94, 115], "e431eb29257a"),
        ("dicy-cards", "random", [69, 103, 88], "3220f98f0a22"),
        ("dice-girls", "three-set", [164, 144], "59a7d9ea746d"),
        ("dice-girls", "basic", [35, 52, 35, 45], "16c6c2fb814e"),
        ("dice-girls", "draft", [51, 62, 52], "43aaf3e3ad49"),
    ],
)
def test_its_choices_stay_the_same(game, variant, scores, choices):
    played = play_match(game, [mcts.choose] * len(scores), variant=variant, move_time=0.05)
    assert (played.scores, digest(played.choices)[:12]) == (scores, choices)


def test_its_work_grows_with_the_move_time_up_to_a_second(monkeypatch):
    passes, explore = [], mcts.explore
    monkeypatch.setattr(mcts, "explore", lambda *arguments: passes.append(1) or explore(*arguments))
    mcts.choose(sample_request("outbid", move_time=0.1))
    few = len(passes)
    mcts.choose(sample_request("outbid", move_time=1))
    assert 6 < (len(passes) - few) / few < 12
    usual = len(passes) - few
    passes.clear()
    mcts.choose(sample_request("outbid", move_time=600))
    assert len(passes) == usual


def test_as_a_judge_it_knows_the_chances_and_its_own_noise():
    # Against a hand of two unseen cards, the 20 wins this prize and the 1 loses it.
    view = {"seat": 0, "hands": [[1, 20], None], "played": [2, 3, 4, 5], "points": [5, 5], "prize": 3}
    act = {**ACT, "view": view, "legal": [{"card": 1}, {"card": 20}]}
    requests = [Request({**HELLO, "players": 2, "move_time": 0.05}, act, Random(seed)) for seed in range(30)]
    values, noises, leads = zip(*(mcts.judge(request).values() for request in requests), strict=True)
    assert fmean(low - high for low, high in leads) == pytest.approx(-6 + 2 * 3.5, abs=0.6)
    # The other card then decides a prize of 1 to 6, which beats 3 half the time and ties it once in six.
    assert [fmean(each) for each in zip(*values, strict=True)] == pytest.approx([7 / 12, 5 / 12], abs=0.04)
    assert 0.7 < stdev(low - high for low, high in values) / fmean(noises) < 1.3


def test_it_speaks_the_protocol():
    code = "import runpy; runpy.run_path('bots/mcts/bot.py', run_name='__main__')"
    done = converse(code, {**HELLO, "move_time": 1}, START, ACT, ARENA_GAME="examples.outbid.outbid:Outbid")
    ready, reply = map(json.loads, done.stdout.splitlines())
    assert (ready["type"], list(ready["params"])) == ("ready", ["exploration", "effort"])
    assert reply == {"id": 1, "choice": 2}
