import json
from random import Random

import pytest

from arena import ArenaError, UsageError
from arena.core.identity import Deal
from arena.games.registry import make_table
from arena.hosting.wire.openings import hello_line
from arena.sdk import IllegalAction, play_match, sample_request


def first(request):
    return 0


def test_the_deal_and_the_bots_seeds_are_those_of_a_real_match():
    requests = []
    play_match("outbid", [lambda request: requests.append(request) or 0] * 2, seed=7, round=3)
    deal = Deal("7", "outbid", 3)
    deck = deal.chance().shuffled(range(1, 21), "deck")
    assert requests[1].view["hands"] == [None, sorted(deck[4:8])]
    assert requests[1].rng.random() == Random(deal.bot_seed(1)).random()
    assert [(request.seat, request.id) for request in requests] == [(s, n) for n in (1, 2, 3) for s in (0, 1)]


def test_prepare_gets_the_real_hello():
    heard = []
    play_match("Dice Girls", [first] * 2, variant="basic", move_time=0.5, prepare=heard.append)
    assert heard == [json.loads(hello_line(make_table("dice-girls", "basic", move_time=0.5)))]


def test_a_bot_gets_json_of_its_own_to_spoil():
    def vandal(request):
        for part in request.view, request.events, request.legal:
            assert repr(part) == repr(json.loads(json.dumps(part)))
        for action in request.legal[1:]:
            action.clear()
        request.view.clear()
        return 0

    assert play_match("fika", [vandal] * 2) == play_match("fika", [first] * 2)


def test_the_result_and_the_telling():
    lines = []
    result = play_match("outbid", [first, lambda request: request.legal[-1], first], tell=lines.append)
    assert result.choices == [0, 3, 0, 0, 2, 0, 0, 1, 0]
    prizes = [Deal("0", "outbid", 0).chance().dice(1, "prize", left)[0] for left in (4, 3, 2, 1)]
    assert sum(result.scores) == sum(prizes)
    assert result.ranks[result.scores.index(max(result.scores))] == 0
    assert [line.split()[2] for line in lines] == ["holds"] * 3 + ["wins"] * 4


def test_mistakes_reach_the_caller():
    with pytest.raises(IllegalAction, match="returned 99"):
        play_match("outbid", [first, lambda request: 99])
    with pytest.raises(ZeroDivisionError):
        play_match("outbid", [first, lambda request: 1 / 0])
    with pytest.raises(UsageError, match="give 2 to 4 bots, not 1"):
        play_match("outbid", [first])


def test_a_sample_is_the_request_asked_for():
    request = sample_request("fika", "place", seat=1, where=lambda request: len(request.legal) == 3)
    assert (request.decision, request.seat, len(request.legal)) == ("place", 1, 3)


def test_samples_follow_their_seed():
    views = [sample_request("fika", "effect", seed=seed).view for seed in (1, 1, 2)]
    assert views[0] == views[1] != views[2]


def test_a_sample_that_never_comes_says_why():
    with pytest.raises(UsageError, match="did you mean bid"):
        sample_request("outbid", "bids")
    with pytest.raises(UsageError, match="loosen"):
        sample_request("outbid", seat=2)


def test_a_match_goes_as_it_does_in_a_tournament(desk):
    desk.write("first.py", "from arena.sdk import run\nrun(lambda request: 0)\n")
    field = ("--game", "dicy-cards", "--bot", "random", "--bot", "first.py")
    desk.run("tournament", *field, "--rounds", 2, "--seed", 7, "--deals", "shared", "--jobs", 1)
    matches = desk.export()
    bots = {"first": first, "random": lambda request: request.rng.choice(request.legal)}
    assert len(matches) == 4
    for match in matches:
        here = play_match("dicy-cards", [bots[name] for name in match["bots"]], seed=7, round=match["round"])
        assert (here.scores, len(here.choices)) == (match["scores"], match["decisions"])


def test_a_named_bot_plays_as_in_a_tournament(desk):
    desk.bot("mine")
    desk.run("match", "mine", "random", "--game", "fika", "--move-time", 60)
    [match] = desk.matches()
    deal = {"seed": match.seed, "round": match.round, "move_time": 60}
    bots = [desk.path / "bots/mine.py", lambda request: request.rng.choice(request.legal)]
    assert play_match("fika", bots, **deal) == (match.ranks, match.scores, match.choices)


def test_one_named_bot_can_take_several_seats_beside_a_function():
    def at_random(request):
        return request.rng.choice(request.legal)

    named = play_match("outbid", ["random", first, "random"], move_time=60)
    assert named == play_match("outbid", [at_random, first, at_random])


def test_a_named_bots_fault_reaches_the_caller(desk):
    bot = desk.bot("broken", act="1 / 0")
    with pytest.raises(ArenaError, match=r"(?s)broken.py in seat 1 \(crash\).*ZeroDivisionError"):
        play_match("outbid", [first, bot, first], move_time=60)
    with pytest.raises(UsageError, match="did you mean greedy"):
        play_match("outbid", [first, "gredy"])
    with pytest.raises(UsageError, match="give a list"):
        play_match("outbid", "ab")
