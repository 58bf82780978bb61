"""What holds over whole matches: aligned dice, complete events, faithful rollouts."""

import json
from random import Random
from statistics import fmean, variance

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.core import State
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.dicy_cards import DicyCards
from tests.games.dicy_cards.helpers import VARIANTS, Position

tables = given(st.sampled_from(VARIANTS), st.integers(2, 4), st.integers(0, 10**6))


def random_match(variant, players, seed, watcher):
    referee = Referee(DicyCards(variant, players, {}, {}), Deal("test", "dicy-cards", seed), watcher)
    rng = Random(seed)
    while referee.waiting:
        [(seat, decision)] = referee.waiting.items()
        referee.answer({seat: rng.randrange(len(decision.legal))})
    return referee


def dice_thrown(rerolls_by_seat):
    """Ten rounds in which each seat rerolls all its dice so many times a turn, and then skips."""
    referee = Referee(DicyCards("A", 2, {}, {}), Deal("test", "dicy-cards", 0))
    while (view := referee.state.view(None))["round"] <= 10:
        [(seat, (name, legal))] = referee.waiting.items()
        again = name == "turn" and view["rerolls"] < rerolls_by_seat[seat]
        referee.answer({seat: len(legal) - 1 - again})
    events = [event for event in referee.last_events(0) if "dice" in event]
    return [[event["dice"] for event in events if event["seat"] == seat] for seat in (0, 1)]


def test_when_one_seat_rerolls_more_the_other_seats_dice_stay_as_they_were():
    calm, eager = dice_thrown([0, 1]), dice_thrown([3, 1])
    assert (len(calm[0]), len(eager[0])) == (11, 41)
    assert eager[1] == calm[1]
    assert len(calm[1]) == 20
    assert eager[0][::4] == calm[0]  # So do its own opening rolls.
    assert len(set(eager[0] + eager[1])) > 45  # No key is used twice.


@settings(max_examples=40)
@tables
def test_events_alone_tell_the_match(variant, players, seed):
    told = {"scores": [0] * players}

    def follow(state, log, moves):
        for event in log.take(None):
            kind, seat = event["type"], event.get("seat")
            if kind == "cards":
                told["cards"], told["active"] = event["cards"], [set(event["cards"]) for _ in range(players)]
            elif kind in ("roll", "reroll"):
                told["dice"] = event["dice"]
            elif kind == "skip":
                told["active"][seat] = set(told["cards"])
            elif kind == "finish":
                told["ranks"] = event["ranks"]
            else:
                assert (event["card"] in told["active"][seat]) == (kind != "thaw")
                told["active"][seat] ^= {event["card"]}
                told["scores"][seat] += event.get("points", 0)
        view = state.view(None)
        assert (told["scores"], told["dice"]) == (list(view["scores"]), view["dice"])
        assert told["active"] == list(map(set, view["active"]))
        assert len(view["dice"]) == 6 and list(view["dice"]) == sorted(view["dice"])

    referee = random_match(variant, players, seed, follow)
    assert told["ranks"] == referee.outcome().ranks
    assert max(told["scores"]) >= 100
    assert referee.state.view(0)["turn"] == players - 1


@settings(max_examples=15)
@tables
def test_a_view_from_json_rebuilds_the_position(variant, players, seed):
    game = DicyCards(variant, players, {}, {})

    def rebuild(state, log, moves):
        for seat, decision in state.pending().items():
            world = game.imagine(decision.name, json.loads(json.dumps(state.view(seat))), Random(0))
            assert (world.view(seat), world.pending()) == (state.view(seat), state.pending())
            assert json.loads(json.dumps(decision.legal)) == list(decision.legal)
            world.clone().play_out(Random(seed))
            assert world.view(seat) == state.view(seat)

    random_match(variant, players, seed, rebuild)


@pytest.mark.parametrize(
    ("variant", "players", "fields"),
    [
        ("B", 4, {"scores": [70, 80, 70, 80], "phase": "freeze", "affected": [1, 3]}),
        ("C", 4, {"scores": [60] * 4, "turn": 2}),
        ("D", 2, {"phase": "reroll"}),
        ("A", 3, {"round": 198}),
    ],
)
def test_the_fast_rollout_plays_like_even_choices_among_the_legal_actions(variant, players, fields):
    def ends(play_out):
        rng, start = Random(1), Position(variant, players, **fields).state
        for _ in range(500):
            state = start.clone()
            play_out(state, rng)
            view = state.view(None)
            assert not state.pending()
            yield view["round"], *view["scores"], *map(len, view["active"])

    fast = zip(*ends(lambda state, rng: state.play_out(rng)), strict=True)
    for quick, plain in zip(fast, zip(*ends(State.play_out), strict=True), strict=True):
        assert abs(fmean(quick) - fmean(plain)) <= 4 * ((variance(quick) + variance(plain)) / 500) ** 0.5
