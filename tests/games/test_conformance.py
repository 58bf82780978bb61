"""The check passes sound games, and names the flaw in each game that is broken on purpose."""

import itertools
import random
import subprocess
import sys
from types import MappingProxyType

import pytest

from arena.core import (
    Decision,
    EventLog,
    GameInfo,
    Option,
    Outcome,
    Piece,
    Row,
    Scene,
    Shortcut,
    State,
    UsageError,
    Variant,
    referee,
)
from arena.games import assert_conforms, check_game
from arena.games.conformance import inspection
from examples.outbid.outbid import Outbid, OutbidState

FOR_TWO = GameInfo("outbid", "Outbid", 1, {"standard": Variant("", (2,))})
BROKEN = []


class Duel(Outbid):
    info = FOR_TWO
    state_class = OutbidState

    def start(self, chance, log):
        return self.recast(super().start(chance, log))

    def imagine(self, decision, view, rng):
        return self.recast(super().imagine(decision, view, rng))

    def recast(self, state):
        return self.state_class(state.hands, state.played, state.points, state.prize)


def game_of(part):
    return part if issubclass(part, Duel) else type(part.__name__, (Duel,), {"state_class": part})


def broken(expected):
    """Registers a game, or a state for one, with words that its problem must hold."""

    def register(part):
        BROKEN.append(pytest.param(part, expected, id=part.__name__))
        return part

    return register


@broken("secrets: scrambling what seat 0 does not know changes what it is sent (view.top")
class LeaksACardInTheView(OutbidState):
    def view(self, seat):
        return {**super().view(seat), "top": max(self.hands[1], default=0)}


@broken("secrets: scrambling what seat 0 does not know changes what it is sent (legal[")
class LeaksThroughTheOrderOfLegal(OutbidState):
    def pending(self):
        pending = super().pending()
        if pending:
            random.Random(str(self.hands[1])).shuffle(pending[0].legal)
        return pending


@broken("secrets: `card` of the event 'gossip' tells seat 0 what is in `hands[1]`")
class LeaksACardInAnEvent(OutbidState):
    def apply(self, actions, chance, log):
        super().apply(actions, chance, log)
        if log and self.hands[1]:
            log.public({"type": "gossip", "card": self.hands[1][0]})


@broken("of the event 'dealt' tells seat 0 what is in `hands[1]`")
class LeaksTheDeal(Duel):
    def start(self, chance, log):
        state = super().start(chance, log)
        if log:
            log.public({"type": "dealt", "cards": list(state.hands[1])})
        return state


@broken("override State.scrambled")
class NeverScrambles(OutbidState):
    scrambled = State.scrambled


@broken("repeats: one seed gives two matches")
class DoesNotRepeat(OutbidState):
    luck = random.Random(1)

    def apply(self, actions, chance, log):
        super().apply(actions, chance, log)
        self.prize = self.luck.randrange(1000)


@broken("repeats: a match changes")
class NumbersItsEventsAcrossMatches(OutbidState):
    numbers = itertools.count()

    def apply(self, actions, chance, log):
        super().apply(actions, chance, log)
        if log:
            log.public({"type": "stamp", "number": f"#{next(self.numbers)}"})


@broken("repeats: one seed gives another match in a fresh process")
class DependsOnTheOrderOfASet(Duel):
    def start(self, chance, log):
        if log:
            log.public({"type": "letters", "letters": list(set("abcdefghij"))})
        return super().start(chance, log)


@broken("ends: the match did not end")
class NeverEnds(OutbidState):
    def apply(self, actions, chance, log):
        pass


@broken("clones: playing a clone changes the original")
class SharesPointsWithItsClones(OutbidState):
    def clone(self):
        twin = super().clone()
        twin.points = self.points
        return twin


@broken("clones: a clone differs from its original (spectator.prize")
class ClonesForgetThePrize(OutbidState):
    def clone(self):
        twin = super().clone()
        twin.prize = 0
        return twin


@broken("clones: the step goes another way")
class ScoresOnlyWithALog(OutbidState):
    def apply(self, actions, chance, log):
        super().apply(actions, chance, log)
        self.points[0] += log is not None


@broken("clones: the step goes another way")
class TellsTuplesFromLists(OutbidState):
    def pending(self):
        decisions = super().pending().items()
        return {
            seat: Decision(name, [{**a, "at": (0, 1)} for a in legal]) for seat, (name, legal) in decisions
        }

    def apply(self, actions, chance, log):
        super().apply(actions, chance, log)
        self.points[0] += actions[0]["at"] == (0, 1)


@broken("messages: something changed after it was handed out (views[0].played")
class HandsOutItsOwnList(OutbidState):
    def view(self, seat):
        return {**super().view(seat), "played": self.played}


@broken("messages: something changed after it was handed out (events[0][1].points")
class LogsItsOwnList(OutbidState):
    def apply(self, actions, chance, log):
        super().apply(actions, chance, log)
        if log:
            log.public({"type": "standing", "points": self.points})


@broken("views: view(0) must be a dict whose `seat` is 0")
class ForgetsTheSeat(OutbidState):
    def view(self, seat):
        return {key: value for key, value in super().view(seat).items() if key != "seat"}


@broken("events: an event must be a dict whose `type`")
class LogsAnEventWithNoType(OutbidState):
    def apply(self, actions, chance, log):
        super().apply(actions, chance, log)
        if log:
            log.public({"kind": "oops"})


@broken("decisions: 'bid' offers an action twice")
class RepeatsAnAction(OutbidState):
    def pending(self):
        return {seat: Decision(name, legal * 2) for seat, (name, legal) in super().pending().items()}


@broken("decisions: pending() must give seats in order")
class AsksSeatsBackwards(OutbidState):
    def pending(self):
        return dict(reversed(super().pending().items()))


@broken("outcome: a rank counts the seats that did better")
class RanksFromOne(OutbidState):
    def outcome(self):
        ranks, scores, _ = super().outcome()
        return Outcome([rank + 1 for rank in ranks], scores)


@broken("outcome: scores must hold one integer for each seat")
class ScoresInFractions(OutbidState):
    def outcome(self):
        return super().outcome()._replace(scores=[0.5, 0.5])


@broken("does not give it the same request (view.points")
class ImaginesAwayThePoints(Duel):
    def imagine(self, decision, view, rng):
        return super().imagine(decision, {**view, "points": [0, 0]}, rng)


@broken("imagine: one seed gives two worlds")
class ImaginesWithItsOwnLuck(Duel):
    luck = random.Random(1)

    def imagine(self, decision, view, rng):
        return super().imagine(decision, view, self.luck)


@broken("imagine: playing an imagined world changes the view")
class ImaginesOnTheViewsOwnList(Duel):
    def imagine(self, decision, view, rng):
        world = super().imagine(decision, view, rng)
        world.played = view["played"]
        return world


@broken("raises: AttributeError")
class ImaginesFromTheRealMatch(Duel):
    def start(self, chance, log):
        self.real = super().start(chance, log)
        return self.real

    def imagine(self, decision, view, rng):
        return self.real.clone()


@broken("play_out: it stops before the match is over")
class PlaysOutNothing(OutbidState):
    def play_out(self, rng):
        pass


@broken("play_out: seat 0's mean score")
class PlaysOutUnfairly(OutbidState):
    def play_out(self, rng):
        super().play_out(rng)
        self.points[0] += 5


@broken("play_out: one seed ends in two ways")
class PlaysOutWithItsOwnLuck(OutbidState):
    luck = random.Random(1)

    def play_out(self, rng):
        super().play_out(self.luck)


@broken("raises: IndexError: list index out of range, in draw at")
class CannotDrawTheEnd(Duel):
    def draw(self, view, events, names):
        return Scene(str(view["hands"][view["seat"] or 0][0]), ())


@broken("hold more than its request does; make `draw` and each `describe_` method")
class LeaksAHandInAQuestion(Duel):
    def start(self, chance, log):
        self.live = super().start(chance, log)
        return self.live

    def describe_decision(self, decision, view):
        return f"Beat {self.live.hands[1 - view['seat']]}."


@broken("secrets: the words for seat")
class LeaksTheDealOnTheBoardThroughItsClass(Duel):
    def start(self, chance, log):
        state = super().start(chance, log)
        type(self).dealt = str(state.hands)
        return state

    def draw(self, view, events, names):
        return Scene("", (Row("", (Piece("back", help=self.dealt),)),))


@broken("secrets: the rules change from one match to another")
class LeaksTheDealInItsRules(Duel):
    def start(self, chance, log):
        self.live = super().start(chance, log)
        return self.live

    def describe_setup(self):
        return str(self.live.hands)


@broken("presentation: draw gave Piece(")
class DrawsAnUnknownTone(Duel):
    def draw(self, view, events, names):
        return Scene("", (Row("", (Piece(tone="mauve"),)),))


@broken("presentation: describe_event gave None for wins")
class CannotTellAnEvent(Duel):
    def describe_event(self, event, names):
        return {"holds": "Dealt."}.get(event["type"])


@broken("presentation: describe_action gave")
class DescribesAnActionAsANumber(Duel):
    def describe_action(self, decision, action, view):
        return action["card"]


@broken("presentation: the shortcut 'Cheat' does not start with a legal action")
class OffersAnIllegalShortcut(Duel):
    def shortcuts(self, decision, view):
        return [Shortcut("Cheat", [{"card": 99}])]


@broken("plain JSON: setup.cards is a set")
class SetsUpWithASet(Duel):
    @classmethod
    def prepare(cls, variant, players, options):
        return options, {"cards": {1, 2}}


@broken("info: the class needs a GameInfo")
class HasNoInfo(Duel):
    info = None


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
    ],
    ids=ascii,
)
def test_a_view_must_be_plain_json(value, expected):
    class Odd(OutbidState):
        def view(self, seat):
            return {**super().view(seat), "extra": value}

    (problem,) = check_game(game_of(Odd), matches=1)
    assert f"plain JSON: {expected}" in problem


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
