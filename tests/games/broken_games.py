"""Games that are broken on purpose, each in one way."""

import itertools
import random

import pytest

from arena.core import (
    Decision,
    GameInfo,
    Outcome,
    Piece,
    Row,
    Scene,
    Shortcut,
    State,
    Variant,
)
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
