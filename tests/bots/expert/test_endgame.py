from functools import cache
from math import inf
from random import Random
from statistics import fmean

import pytest

from arena.core import RandomChance
from arena.games.dice_girls.planning import Luck, Planner
from arena.sdk import Request
from bots.expert.dice_girls import endgame
from bots.expert.dice_girls.judge import Judge
from bots.expert.dice_girls.outlook import lead_of
from tests.games.dice_girls.helpers import as_json, card, game_with, hello_of

SPARK = card("Spark", 1, 'effect = "add", target = { cards = "own-other" }')
FAN = card("Fan", 1, 'effect = "add", target = { cards = "own-other", choose = "all" }')
BOMB = card("Bomb", 1, 'trigger = "MIX 3", effect = "add", amount = 10')
SNIP = card("Snip", 2, 'effect = "remove", target = { cards = "rivals" }')
PLUCK = card("Pluck", 1, 'effect = "remove", which = "chosen", target = { cards = "rivals" }')
GAMBLE = card(
    "Gamble", 1, 'effect = "add", amount = 3, if = { count = "pips", cards = "this", at_least = 4 }'
)
OURS = ("Cool 1a", "Bomb", "Cool 1b", "Spark", "Fan", "Cool 3a")
PLAIN = ("Passion 1a", "Passion 1b", "Passion 2a", "Passion 2b", "Passion 3a", "Passion 3b")
SNIPPING = (*PLAIN[:3], "Snip", *PLAIN[4:])


@cache
def judge():
    game = game_with(SPARK, FAN, BOMB, SNIP, PLUCK, GAMBLE, variant="three-set")
    return Judge(hello_of(game), effort=0.5)


def position(*teams, played=6):
    """The request after so many cards, played in the teams' order. All cards are on show."""
    game, chance = judge().game, RandomChance(Random(0))
    ids = {entry["name"]: entry["id"] for entry in game.setup["deck"]}
    teams = [[ids[name] for name in names] for names in teams]
    others = [[other for other in ids.values() if other not in team] for team in teams]
    picks = [[*rest[:6], *team, *rest[6:]] for team, rest in zip(teams, others, strict=True)]
    state = game.start(chance, None)
    for number in range(18):
        state.apply({seat: {"card": picks[seat][number]} for seat in (0, 1)}, chance, None)
    state.apply({seat: {"team": 1} for seat in (0, 1)}, chance, None)
    for turn in range(played):
        state.apply({turn % 2: {"card": teams[turn % 2][turn // 2]}}, chance, None)
    [(seat, (decision, legal))] = state.pending().items()
    view = state.view(seat) | {"teams": state.view(None)["teams"]}
    return Request(
        hello_of(game),
        as_json({"id": 1, "decision": decision, "view": view, "legal": legal, "events": []}),
        Random(0),
    )


def name(request, action):
    return request.setup["deck"][action["card"]]["name"]


def gains(request):
    """By action, the dice that the seat is expected to gain on its rival."""
    pips = [sum(sum(entry["dice"]) for entry in row) for row in request.view["table"]]
    now = pips[request.seat] - pips[1 - request.seat]
    return [(lead_of(found).mean - now) / 3.5 for found in judge().endings(request)]


def gains_by_card(request):
    return dict(zip([name(request, action) for action in request.legal], gains(request), strict=True))


@pytest.mark.parametrize(
    ("teams", "played", "rolled"), [((OURS, PLAIN), 6, 6), ((PLAIN, OURS), 7, 3)], ids=["first", "second"]
)
def test_a_die_is_put_where_the_next_card_sets_off_a_mix(teams, played, rolled):
    # Spark gives 2 dice, Fan one more than we have other cards, and Bomb 10.
    expected = {"Spark": 2 + 5 + 10 - rolled, "Fan": 4 + 2 + 10 - rolled, "Cool 3a": 3 + 5 - rolled}
    assert gains_by_card(position(*teams, played=played)) == pytest.approx(expected)


def test_the_rival_takes_away_the_die_that_a_mix_would_need():
    request = position(OURS, SNIPPING)
    assert max(gains(request)) < 3  # With Bomb it would be 10 more.
    assert name(request, judge().expert.choose(request)) == "Cool 3a"


@pytest.mark.parametrize(("played", "is_searched"), [(3, False), (4, True)])
def test_the_search_begins_with_five_cards_to_come(played, is_searched):
    assert bool(judge().expert.endgame(position(PLAIN, PLAIN, played=played))) == is_searched


def test_the_expert_takes_away_the_die_that_its_rival_needs():
    request, expert = position(SNIPPING, OURS, played=7), judge().expert
    assert request.decision == "target"
    assert name(request, expert.choose(request)) == "Bomb"


def test_the_highest_die_is_the_one_to_remove():
    ours, theirs = (
        (*PLAIN[:3], "Pluck", *PLAIN[4:]),
        ("Cool 3a", "Cool 3b", "Cute 3a", "Cute 3b", "Cool 1a", "Cool 1b"),
    )
    request = position(ours, theirs, played=7)
    worths = [3.5 * gain - action["die"] for action, gain in zip(request.legal, gains(request), strict=True)]
    assert worths == pytest.approx([3.5 * (3 - 4)] * len(request.legal))
    highest = max(action["die"] for action in request.legal)
    assert gains_by_card(position(ours, theirs))["Pluck"] == pytest.approx(
        1 + 3 - 4 + highest / 3.5, abs=0.15
    )


def test_the_search_cannot_see_the_dice_that_a_trial_gets():
    request = position(("Cool 1a", "Cool 1b", "Cool 2a", "Cool 3a", "Gamble", "Cool 2b"), PLAIN)
    request.legal = [action for action in request.legal if name(request, action) == "Cool 3a"]
    # Gamble gives 1 or 4 dice, and Cool 2b gives 2. Whoever saw the roll would get 3 on average.
    assert fmean(gains(request)[0] for _ in range(10)) < 3 + 2.7 - 6


def minimax(search, stage, hands):
    if stage.over:
        return stage.pips()[0] - stage.pips()[1]
    mover, leads = stage.chooser if stage.choices else stage.turn, []
    for move in stage.choices or hands[mover]:
        after = stage.clone()
        leads.append(minimax(search, after, search._move(after, hands, move, search.luck)))
    return (min if mover else max)(leads)


class EvenLuck(Luck):
    """All dice show 3, and no luck is taken off."""

    def dice(self, count, *key):
        return [3] * count


def test_pruning_and_remembering_change_no_result():
    shift = card("Shift", 2, 'effect = "move", target = { cards = "own" }, to = { cards = "own" }')
    relay = card(
        "Relay", 2, 'trigger = "MIX 3", effect = "add", amount = 2, target = { cards = "own-other" }'
    )
    planner = Planner(game_with(SPARK, FAN, BOMB, SNIP, shift, relay, variant="three-set"))
    cards = [entry["id"] for entry in planner.game.setup["deck"] if entry["ability"]]
    for seed in range(10):
        rng, stage = Random(seed), planner.game.stage()
        search = endgame._Search(planner, EvenLuck(rng, 2), inf)
        hands = tuple(tuple(rng.sample(cards, 6)) for _ in range(2))
        while not stage.over:
            if len(stage.cards) >= 7:
                gain = search._gain(stage, hands, -inf, inf, 0)
                assert stage.pips()[0] - stage.pips()[1] + gain == minimax(search, stage, hands)
            hands = search._move(stage, hands, rng.choice(stage.choices or hands[stage.turn]), search.luck)


@pytest.mark.parametrize("limit", ["work", "depth", "time"])
def test_a_search_that_grows_too_long_is_given_up(limit, monkeypatch):
    request, planner, luck = position(OURS, PLAIN), judge().planner, judge().luck
    guesses = [request.view["teams"][1]] * 6
    assert endgame.searched_endings(planner, luck, request, guesses, 10_000)
    monkeypatch.setattr(endgame, "MOST_DEPTH", 1 if limit == "depth" else endgame.MOST_DEPTH)
    monkeypatch.setattr(type(planner), "late", limit == "time")
    assert (
        endgame.searched_endings(planner, luck, request, guesses, 100 if limit == "work" else 10_000) is None
    )


def test_quick_trials_stand_in_for_a_search_that_is_given_up(monkeypatch):
    monkeypatch.setattr(endgame, "MOST_DEPTH", 0)
    request = position(OURS, PLAIN)
    assert name(request, judge().expert.choose(request)) in ("Spark", "Fan")
    assert gains_by_card(request)["Fan"] == pytest.approx(4 + 2 + 10 - 6)
