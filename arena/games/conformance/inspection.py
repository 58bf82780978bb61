"""The checks that look at every step of a match."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from arena.core import Action, Chance, Event, EventLog, Game, KeyedChance, RandomChance, Seat, State, View
from arena.core.referee import MAX_STEPS, Move
from arena.games.conformance import messages
from arena.games.conformance.encodings import EncodingInspector, build_encoding
from arena.games.conformance.findings import (
    Breach,
    encode,
    observe,
    require,
    require_same,
    snapshot,
    through_json,
    told_to,
)
from arena.games.conformance.leaks import LeakFinder
from arena.games.conformance.wording import WordsInspector

_PLAYED_ON = 0.03  # The share of scrambled and imagined worlds that are also played to their end.


def play_at_random(state: State, rng: Random, steps: int) -> bool:
    """Play up to `steps` steps the plain way. Returns whether the match is over."""
    chance = RandomChance(rng)
    for _ in range(steps):
        if not (pending := state.pending()):
            return True
        state.apply({seat: rng.choice(legal) for seat, (_, legal) in pending.items()}, chance, None)
    return not state.pending()


class Inspector:
    """A referee's watcher for the matches of one table. It raises Breach at the first thing wrong."""

    def __init__(self, game: Game, bots_game: Game, rng: Random) -> None:
        self.step, self.is_over = 0, False
        self._game = game
        self._bots_game = bots_game  # Built from `hello`, and never told of the real match.
        self._players = game.players
        self._rng = rng
        self._leaks = LeakFinder(game.players, rng)
        self._words = WordsInspector(game, bots_game)
        self._guessed: dict[Seat, bool] = {}
        self._scrambled: set[Seat] = set()
        ours, bots = build_encoding(game), build_encoding(bots_game)
        # With luck of its own, so that an encoding changes nothing that the other checks try.
        self._encoding = EncodingInspector(ours, bots, Random(0)) if ours and bots else None

    def begin(self, chance: Chance) -> None:
        """Get ready for a match with this luck."""
        self.step, self.is_over = 0, False
        self._chance = chance
        self._before: State | None = None
        self._seen_before: Any = None
        self._handed_out: list[tuple[Any, Any]] = []
        self._events: dict[Seat | None, list[Event]] = {}

    def __call__(self, state: State, log: EventLog, moves: Sequence[Move]) -> None:
        if self._before is None:
            self._events = {viewer: log.follow(viewer) for viewer in (*range(self._players), None)}
        else:
            self.step += 1
        events = {viewer: list(unread) for viewer, unread in self._events.items()}
        for unread in self._events.values():
            unread.clear()
        actions = {move.seat: move.action for move in moves}
        views = self._check_messages(state, events)
        self.is_over = not state.pending()
        seen = snapshot(state, self._players)
        require_same(seen, observe(state, self._players), "repeats", "looking at a state changes it")
        self._check_clones(state, seen, actions)
        for seat in range(self._players):
            self._check_secrets(state, seat, seen["seats"][seat])
            if events[seat] and seat in self._scrambled:
                self._leaks.check(seat, events[seat], state, partial(self._retake, seat, actions))
        for seat, decision in state.pending().items():
            if len(decision.legal) > 1:
                self._check_imagined(seat, seen["seats"][seat])
                messages.check_decision_presentation(self._game, decision, views[seat], self._rng)
        # Drawing is slow, so in mid-match one seat stands for all.
        for viewer in (None, self._rng.randrange(self._players)) if self.step and state.pending() else views:
            messages.check_table_presentation(self._game, views[viewer], events[viewer])
        for seat, decision in state.pending().items():
            if len(decision.legal) > 1:
                self._words.note(self.step, decision, views[seat], events[seat])
        require_same(seen, observe(state, self._players), "clones", "using a copy changes the original")
        if self._encoding:
            self._encoding.check(state)
        self._before, self._seen_before = state.clone(), seen

    def end(self) -> None:
        self._check_unchanged(self._handed_out)
        self._words.check()

    def conclude(self) -> None:
        """What only all the matches together can show."""
        for seat, guessed in self._guessed.items():
            require(
                seat in self._scrambled or not guessed,
                "secrets",
                f"`imagine` has to guess for seat {seat}, but `scrambled` never redraws anything that "
                "the spectator sees; override State.scrambled",
            )

    def _check_messages(
        self, state: State, events: Mapping[Seat | None, Sequence[Event]]
    ) -> dict[Seat | None, View]:
        self._check_unchanged(self._handed_out[-1:])
        pending = state.pending()
        messages.check_pending(pending, self._players)
        messages.check_outcome(state.outcome(), self._players)
        views = {viewer: state.view(viewer) for viewer in events}
        for viewer, view in views.items():
            messages.check_view(view, viewer)
            for event in events[viewer]:
                messages.check_event(event)
        handed_out = {
            "views": list(views.values()),
            "events": list(events.values()),
            "legal": [legal for _, legal in pending.values()],
        }
        self._handed_out.append((handed_out, through_json(handed_out)))
        return views

    def _check_unchanged(self, handed_out: Sequence[tuple[Any, Any]]) -> None:
        for message, as_it_was in handed_out:
            require_same(as_it_was, message, "messages", "something changed after it was handed out")

    def _check_clones(self, state: State, seen: Any, actions: Mapping[Seat, Action]) -> None:
        players = self._players
        if self._before is None:
            shadow = self._game.start(self._chance, None)
        else:
            shadow = self._before.clone()
            require_same(self._seen_before, observe(shadow, players), "clones", "a step changes a clone")
            # Search applies actions that came over the wire, and keeps no log.
            shadow.apply({seat: through_json(act) for seat, act in actions.items()}, self._chance, None)
        twin = state.clone()
        require(twin is not state, "clones", "clone() returns the state itself")
        require_same(seen, observe(twin, players), "clones", "a clone differs from its original")
        play_at_random(twin, self._rng, steps=3)
        require_same(seen, observe(state, players), "clones", "playing a clone changes the original")
        require_same(
            seen,
            observe(shadow, players),
            "clones",
            "the step goes another way on a clone, with no log and with actions that went through JSON",
        )

    def _check_secrets(self, state: State, seat: Seat, told: Any) -> None:
        other = state.scrambled(seat, self._rng)
        message = f"scrambling what seat {seat} does not know changes what it is sent"
        require_same(told, told_to(other, seat), "secrets", message)
        if seat not in self._scrambled and self._look(other) != self._look(state):
            self._scrambled.add(seat)
        self._sometimes_play_on(other, "secrets", "a scrambled world")

    def _check_imagined(self, seat: Seat, told: Any) -> None:
        view, seed = through_json(told["view"]), self._rng.getrandbits(32)
        world, again, other = (
            self._bots_game.imagine(told["decision"], view, Random(number))
            for number in (seed, seed, seed + 1)
        )
        message = f"a world imagined from seat {seat}'s view does not give it the same request"
        require_same(told, told_to(world, seat), "imagine", message)
        look = self._look(world)
        require(look == self._look(again), "imagine", "one seed gives two worlds; draw only from `rng`")
        self._guessed[seat] = self._guessed.get(seat, False) or look != self._look(other)
        play_at_random(world, self._rng, steps=2)
        self._sometimes_play_on(world, "imagine", "an imagined world")
        require_same(told["view"], view, "imagine", "playing an imagined world changes the view it came from")

    def _look(self, state: State) -> str:
        return encode(state.view(None))

    def _sometimes_play_on(self, state: State, check: str, what: str) -> None:
        if self._rng.random() < _PLAYED_ON and not play_at_random(state, self._rng, MAX_STEPS):
            raise Breach(f"{check}: {what} does not end within {MAX_STEPS:,} steps")

    def _retake(self, seat: Seat, actions: Mapping[Seat, Action], log: EventLog) -> State:
        rng = self._rng
        chance = KeyedChance(str(rng.getrandbits(64)))
        if self._before is None:
            return self._game.start(chance, log)
        state = self._before.scrambled(seat, rng)
        chosen = {}
        for actor, (_, legal) in state.pending().items():
            # The real action keeps the step comparable, and another shows whether the choice leaks.
            keep = actions.get(actor) in legal and (actor == seat or rng.random() < 0.5)
            chosen[actor] = actions[actor] if keep else rng.choice(legal)
        state.apply(chosen, chance, log)
        return state
