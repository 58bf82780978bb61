"""A match in words, step by step, as one seat or the spectator sees it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.core import Event, EventLog, Game, Seat, State, View
from arena.referee.referee import Move


class Step(NamedTuple):
    """The deal or one step. It holds only what the viewer may know."""

    lines: list[str]
    events: Sequence[Event]
    moves: Sequence[Move]
    view: View


class Narrator:
    """A referee's watcher that calls `tell` after the deal and after each step. None views as spectator."""

    def __init__(
        self, game: Game, names: Sequence[str], viewer: Seat | None, tell: Callable[[Step], None]
    ) -> None:
        self._game = game
        self._names = names
        self._viewer = viewer
        self._tell = tell
        self._log: EventLog | None = None
        self._seen: list[Event] = []
        self._logged: list[Event] = []
        self._views_before: dict[Seat, View] = {}

    def __call__(self, state: State, log: EventLog, moves: Sequence[Move]) -> None:
        if log is not self._log:
            self._log, self._seen, self._logged = log, log.follow(self._viewer), log.follow(None)
        events = list(self._seen)
        known = [move for move in moves if self._may_know(move.seat)]
        if self._logged:
            texts = [self._game.describe_event(event, self._names) for event in events]
        else:
            texts = [self._in_words(move) for move in known]
        self._seen.clear()
        self._logged.clear()
        self._views_before = {seat: state.view(seat) for seat in state.pending() if self._may_know(seat)}
        lines = [line for text in texts for line in text.splitlines()]
        self._tell(Step(lines, events, known, state.view(self._viewer)))

    def _may_know(self, seat: Seat) -> bool:
        return self._viewer in (seat, None)

    def _in_words(self, move: Move) -> str:
        words = self._game.describe_action(move.decision, move.action, self._views_before[move.seat])
        return f"{self._names[move.seat]}: {words}"
