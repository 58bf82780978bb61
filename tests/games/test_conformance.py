"""The check passes sound games, and names the flaw in each game that is broken on purpose."""

import itertools
import subprocess
import sys
from types import MappingProxyType

import pytest

from arena.core import (
    EventLog,
    GameInfo,
    Option,
    Piece,
    Scene,
    UsageError,
    Variant,
    referee,
)
from arena.games import assert_conforms, check_game
from arena.games.conformance import inspection
from examples.outbid.outbid import Outbid, OutbidState
from tests.games.broken_games import BROKEN, Duel, game_of


@pytest.mark.parametrize(("part", "expected"), BROKEN)
def test_a_broken_game_fails_and_the_problem_names_the_flaw(part, expected, monkeypatch):
    monkeypatch.setattr(referee, "MAX_STEPS", 500)
    (problem,) = check_game(game_of(part), matches=5)
    assert expected in problem


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({1, 2}, "view.extra is a set"),
        ({0: "a"}, "view.extra has the key 0"),
        ([1, [float("nan")]], "view.extra[1][0] is nan"),
        (Piece(), "view.extra is a Piece"),
        (MappingProxyType({}), "view.extra is a mappingproxy"),
        (2**64, "view.extra does not fit in 64 bits"),
        ("\ud800", "view.extra holds a lone surrogate"),
        ({"\ud800": 1}, r"view.extra has the key '\ud800', which holds a lone surrogate"),
    ],
    ids=ascii,
)
def test_a_view_must_be_plain_json(value, expected):
    class Odd(OutbidState):
        def view(self, seat):
            return {**super().view(seat), "extra": value}

    (problem,) = check_game(game_of(Odd), matches=1)
    assert f"plain JSON: {expected}" in problem


@pytest.mark.parametrize(
    ("value", "expected"),
    [({0, 1}, "is a set"), (range(2), "is a range"), (2**64, "does not fit"), ("\ud800", "holds a lone")],
    ids=ascii,
)
def test_so_must_a_clones_view(value, expected):
    class Odd(OutbidState):
        extra = (0, 1)

        def clone(self):
            twin = super().clone()
            twin.extra = value
            return twin

        def view(self, seat):
            return {**super().view(seat), "extra": self.extra}

    (problem,) = check_game(game_of(Odd), matches=1)
    assert f"plain JSON: message.spectator.extra {expected}" in problem


@pytest.mark.parametrize("cost", [0, -5, 0.001, float("inf"), float("nan"), True, "50", None], ids=repr)
def test_a_step_must_cost_a_number_of_lines(cost):
    (problem,) = check_game(type("Odd", (Duel,), {"step_cost": lambda game: cost}), matches=1)
    assert f"step_cost: it must be a finite number of lines, at least 1, and not {cost!r}" in problem


def test_a_cost_must_be_a_method_that_always_gives_the_same():
    readings = itertools.count(50)
    for cost, expected in [(50, "it must be a method"), (lambda game: next(readings), "it changes")]:
        (problem,) = check_game(type("Odd", (Duel,), {"step_cost": cost}), matches=1)
        assert f"step_cost: {expected}" in problem


@pytest.mark.parametrize("cost", [1, 62.5])
def test_a_game_may_declare_its_cost(cost):
    assert check_game(type("Priced", (Duel,), {"step_cost": lambda game: cost}), matches=1) == []


def test_an_imagined_world_must_end(monkeypatch):
    class Stuck(OutbidState):
        def apply(self, actions, chance, log):
            pass

    class ImaginesAnEndlessWorld(Duel):
        def imagine(self, decision, view, rng):
            world = super().imagine(decision, view, rng)
            world.__class__ = Stuck
            return world

    monkeypatch.setattr(inspection, "MAX_STEPS", 50)
    (problem,) = check_game(ImaginesAnEndlessWorld)
    assert "imagine: an imagined world does not end" in problem


@pytest.mark.parametrize("kind", ["hand", "peek", "put_back"])
def test_each_secret_of_fika_is_caught_if_it_is_logged_in_public(kind, monkeypatch):
    private = EventLog.private

    def careless(log, seat, event, others=None):
        return log.public(event) if event["type"] == kind else private(log, seat, event, others)

    monkeypatch.setattr(EventLog, "private", careless)
    (problem,) = check_game("fika")
    assert f"of the event {kind!r} tells seat" in problem


def test_a_card_shown_to_its_owner_alone_is_no_leak():
    class Reminds(OutbidState):
        def apply(self, actions, chance, log):
            super().apply(actions, chance, log)
            if log and self.hands[1]:
                log.private(1, {"type": "gossip", "card": self.hands[1][0]}, {"type": "gossip"})

    assert check_game(game_of(Reminds), matches=10) == []


@pytest.mark.parametrize("game", ["fika", "dicy-cards", "dice-girls", Outbid])
def test_a_sound_game_passes(game):
    assert_conforms(game, matches=1)


class Roomy(Duel):
    info = GameInfo(
        "outbid",
        "Outbid",
        1,
        {"small": Variant("", (2,)), "large": Variant("", (3, 4))},
        {"pace": Option("", "slow", ("slow", "fast"), variants=("large",))},
    )

    def draw(self, view, events, names):
        return Scene(str(1 / (4 - self.players)), ())


def test_every_variant_size_and_choice_of_option_is_tried():
    lines = []
    (problem,) = check_game(Roomy, matches=1, seed="s", progress=lines.append)
    assert lines == [
        "outbid (small, 2 players): ok (1 match)",
        "outbid (large, pace=slow, 3 players): ok (1 match)",
        "outbid (large, pace=slow, 4 players): FAILED (1 match)",
        "outbid (large, pace=fast, 3 players): ok (1 match)",
    ]
    assert problem.startswith("outbid (large, pace=slow, 4 players): raises: ZeroDivisionError")
    assert problem.endswith("[seed 's', match 0, step 0]")


def test_a_given_option_is_used_where_it_applies():
    with pytest.raises(AssertionError, match=r"large, pace=fast, 4 players\): raises"):
        assert_conforms(Roomy, matches=1, options={"Pace": "FAST"})


@pytest.mark.parametrize(
    ("game", "arguments", "expected"),
    [
        ("fiko", {}, "did you mean fika"),
        (Roomy, {"matches": 0}, "at least 1 match"),
        (Roomy, {"options": {"pase": "fast"}}, "did you mean pace"),
        (Roomy, {"options": {"pace": "brisk"}}, "choose from slow, fast"),
        ("dice-girls", {"options": {"deck": "no-such-deck.toml"}}, "no-such-deck.toml"),
    ],
)
def test_bad_input_is_the_users_mistake_and_not_the_games(game, arguments, expected):
    with pytest.raises(UsageError, match=expected):
        check_game(game, **arguments)


def test_importing_a_game_does_not_load_the_check():
    code = "import sys, arena.games.fika; print('arena.games.conformance' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
