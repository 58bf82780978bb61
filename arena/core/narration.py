"""A match in words, step by step, as one seat or the spectator sees it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from arena.core import Event, EventLog, Game, Seat, State, View
from arena.core.referee import Move


class NarratedStep(NamedTuple):
    """The deal or one step. It holds only what the viewer may know."""

    lines: list[str]
    events: Sequence[Event]
    moves: Sequence[Move]
    view: View
    names: Sequence[str] = ()  # By seat, with any stand-in called so.
    told_by: Sequence[int] = ()  # For each event, how many of the lines have been told at its end.
    faulted: Sequence[Seat] = ()  # The seats that a stand-in has just taken over.


class Narrator:
    """A referee's watcher that calls `tell` after the deal and after each step. None views as spectator."""

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        viewer: Seat | None,
        tell: Callable[[NarratedStep], None],
        offences: Mapping[Seat, str] | None = None,
    ) -> None:
        """`offences` says what each offender did, where that is known, as in "ana ran out of time"."""
        self._offences = offences or {}
        self._game = game
        self._bots = self._names = names
        self._stand_ins: set[Seat] = set()
        self._viewer = viewer
        self._tell = tell
        self._log: EventLog | None = None
        self._seen: list[Event] = []
        self._logged: list[Event] = []
        self._views_before: dict[Seat, View] = {}

    def __call__(self, state: State, log: EventLog, moves: Sequence[Move]) -> None:
        if log is not self._log:
            self._log, self._seen, self._logged = log, log.follow(self._viewer), log.follow(None)
            self._names, self._stand_ins = self._bots, set()
        faulted = [move.seat for move in moves if move.stand_in and move.seat not in self._stand_ins]
        lines = [self._hand_over(seat) for seat in faulted]
        events = list(self._seen)
        known = [move for move in moves if self._may_know(move.seat)]
        texts = [self._describe(event).splitlines() for event in events]
        if not any(texts):  # No decision goes untold.
            texts += (
                self._in_words(move).splitlines() for move in known if move.request_id or not self._logged
            )
        self._seen.clear()
        self._logged.clear()
        self._views_before = {seat: state.view(seat) for seat in state.pending() if self._may_know(seat)}
        _, *told_by = accumulate(map(len, texts), initial=len(lines))
        lines += (line for text in texts for line in text)
        view = state.view(self._viewer)
        self._tell(NarratedStep(lines, events, known, view, self._names, told_by[: len(events)], faulted))

    def _hand_over(self, seat: Seat) -> str:
        self._stand_ins.add(seat)
        self._names = [
            f"stand-in for {name}" if other in self._stand_ins else name
            for other, name in enumerate(self._bots)
        ]
        offence = self._offences.get(seat) or f"{self._bots[seat]} has faulted"
        return f"{offence}, and ranks last. A stand-in now plays its seat at random."

    def _describe(self, event: Event) -> str:
        """The game knows nothing of forfeits, so after one its own verdict may name the wrong winner."""
        return "" if self._stand_ins and "ranks" in event else self._game.describe_event(event, self._names)

    def _may_know(self, seat: Seat) -> bool:
        return self._viewer in (seat, None)

    def _in_words(self, move: Move) -> str:
        words = self._game.describe_action(move.decision, move.action, self._views_before[move.seat])
        return f"{self._names[move.seat]}: {words}"
