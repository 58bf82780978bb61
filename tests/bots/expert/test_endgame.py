from functools import cache
from random import Random

import pytest

from arena.core import RandomChance
from bots.expert.dice_girls import endgame
from bots.expert.dice_girls.judge import Judge
from bots.expert.dice_girls.outlook import lead_of
from tests.games.dice_girls.helpers import card, game_with, hello_of, request_of

SPARK = card("Spark", 1, 'effect = "add", target = { cards = "own-other" }')
FAN = card("Fan", 1, 'effect = "add", target = { cards = "own-other", choose = "all" }')
BOMB = card("Bomb", 1, 'trigger = "MIX 3", effect = "add", amount = 10')
SNIP = card("Snip", 1, 'effect = "remove", target = { cards = "rivals" }')
OURS = ("Cool 1a", "Bomb", "Cool 1b", "Spark", "Fan", "Cool 3a")
PLAIN = ("Passion 1a", "Passion 1b", "Passion 2a", "Passion 2b", "Passion 3a", "Passion 3b")


@cache
def judge():
    return Judge(hello_of(game_with(SPARK, FAN, BOMB, SNIP, variant="three-set")), effort=0.25)


def position(ours, theirs):
    """Both seats have played their first three cards, and it is our turn. All cards are on show."""
    game, chance = judge().game, RandomChance(Random(0))
    ids = {entry["name"]: entry["id"] for entry in game.setup["deck"]}
    teams = [[ids[name] for name in names] for names in (ours, theirs)]
    picks = [[*team, *(other for other in ids.values() if other not in team)] for team in teams]
    state = game.start(chance, None)
    for number in range(18):
        state.apply({seat: {"card": picks[seat][number]} for seat in (0, 1)}, chance, None)
    state.apply({seat: {"team": 0} for seat in (0, 1)}, chance, None)
    for turn in range(6):
        state.apply({turn % 2: {"card": teams[turn % 2][turn // 2]}}, chance, None)
    view = state.view(0) | {"teams": state.view(None)["teams"]}
    return request_of(game, "play", view, state.pending()[0].legal)


def gains(request):
    """By card, the dice that we are expected to gain on the rival."""
    ours, theirs = (sum(sum(entry["dice"]) for entry in row) for row in request.view["table"])
    names = [request.setup["deck"][action["card"]]["name"] for action in request.legal]
    leads = [lead_of(found).mean for found in judge().endings(request)]
    return {name: (lead - ours + theirs) / 3.5 for name, lead in zip(names, leads, strict=True)}


def test_a_die_is_put_where_the_next_card_sets_off_a_mix():
    request = position(OURS, PLAIN)
    # The rival rolls 6 dice. Spark gives 2, Fan one more than we have other cards, and Bomb 10.
    expected = {"Spark": 2 + 5 + 10 - 6, "Fan": 4 + 2 + 10 - 6, "Cool 3a": 3 + 5 - 6}
    assert gains(request) == pytest.approx(expected)
    assert request.setup["deck"][judge().expert.choose(request)["card"]]["name"] == "Spark"


def test_the_rival_takes_away_the_die_that_a_mix_would_need():
    found = gains(position(OURS, (*PLAIN[:3], "Snip", *PLAIN[4:])))
    assert found == pytest.approx({"Spark": 2, "Fan": 2, "Cool 3a": 2}, abs=0.5)


@pytest.mark.parametrize(("limit", "value"), [("MOST_WORK", 100), ("MOST_DEPTH", 1)])
def test_a_search_that_grows_too_long_gives_way_to_quick_trials(limit, value, monkeypatch):
    monkeypatch.setattr(endgame, limit, value)
    request, expert = position(OURS, PLAIN), judge().expert
    assert expert.endgame(request) is None
    assert expert.choose(request) in request.legal
    assert len(gains(request)) == 3
