"""The one referee that tournaments, replays, checks and human play all drive."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from arena.core import Action, Decision, Event, EventLog, Game, Outcome, Seat, State, View, ranks_of
from arena.core.identity import Deal

MAX_STEPS = 100_000


class GameError(Exception):
    """A game's code broke the interface. No bot is to blame."""


class Question(NamedTuple):
    id: int
    decision: str
    view: View
    events: Sequence[Event]
    legal: Sequence[Action]


class Move(NamedTuple):
    seat: Seat
    decision: str
    action: Action
    request_id: int | None  # None: the seat was not asked.
    stand_in: bool = False  # The seat's bot has faulted.


# Called after the deal, with no moves, and after every step, forced ones too.
Watcher = Callable[[State, EventLog, Sequence[Move]], None]


class Referee:
    """While `waiting` has seats, get each one's `question` once and pass all their choices to `answer`.

    Without `events` the match is the same, but the game builds none, which is quicker.
    """

    def __init__(
        self, game: Game, deal: Deal, watcher: Watcher | None = None, *, events: bool = True
    ) -> None:
        self.players = game.players
        self.waiting: Mapping[Seat, Decision] = {}
        self.choices: list[int | None] = []
        self.asked = [0] * game.players
        self.offenders: set[Seat] = set()
        self._chance = deal.chance()
        self._watcher = watcher
        self._log = EventLog(game.players)
        self._written_log = self._log if events else None
        self._pending: Mapping[Seat, Decision] = {}
        self._steps = 0
        self.state = game.start(self._chance, self._written_log)
        if watcher:
            watcher(self.state, self._log, ())
        self._advance()

    def question(self, seat: Seat) -> Question:
        name, legal = self.waiting[seat]
        return Question(self.asked[seat] + 1, name, self.state.view(seat), self._log.take(seat), legal)

    def answer(self, choices: Mapping[Seat, int | None]) -> None:
        """Take an index into `legal` from each waiting seat, or None for a seat that faulted."""
        actions = {}
        for seat, (_, legal) in self.waiting.items():
            choice = choices[seat]
            self.choices.append(choice)
            self.asked[seat] += 1
            if choice is None:
                self.offenders.add(seat)
            else:
                actions[seat] = legal[choice]
        if self.offenders and self._forfeited():
            self.waiting = {}
        else:
            self._apply(actions)
            self._advance()

    def forfeit(self, seats: Collection[Seat]) -> None:
        """Take out seats whose bots did not start."""
        self.offenders.update(seats)
        if self._forfeited():
            self.waiting = {}
        else:
            self._advance()

    def last_events(self, seat: Seat) -> list[Event]:
        return self._log.take(seat)

    def outcome(self) -> Outcome:
        outcome = self.state.outcome()
        if not self.offenders:
            return outcome
        last = -self.players
        merits = [last if seat in self.offenders else -rank for seat, rank in enumerate(outcome.ranks)]
        return outcome._replace(ranks=ranks_of(merits))

    def _forfeited(self) -> bool:
        return len(self.offenders) >= (1 if self.players == 2 else self.players)

    def _advance(self) -> None:
        """Play on until somebody must be asked, or the match ends."""
        offenders = self.offenders
        while True:
            self._pending = self.state.pending()
            self.waiting = waiting = {}
            for seat, decision in self._pending.items():
                if len(decision.legal) > 1 and seat not in offenders:
                    waiting[seat] = decision
            if waiting or not self._pending:
                return
            self._apply({})

    def _apply(self, chosen: dict[Seat, Action]) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise GameError(f"the match did not end within {MAX_STEPS:,} steps")
        pending, actions = self._pending, chosen
        if len(chosen) < len(pending):
            actions = {seat: chosen[seat] if seat in chosen else self._unasked(seat) for seat in pending}
        self.state.apply(actions, self._chance, self._written_log)
        if self._watcher:
            asked, out = self.asked, self.offenders
            moves = [
                Move(seat, pending[seat].name, action, asked[seat] if seat in chosen else None, seat in out)
                for seat, action in actions.items()
            ]
            self._watcher(self.state, self._log, moves)

    def _unasked(self, seat: Seat) -> Action:
        """The only legal action, or a stand-in's choice for an offender."""
        name, legal = self._pending[seat]
        if len(legal) == 1:
            return legal[0]
        if not legal:
            raise GameError(f"seat {seat} has no legal action in the decision {name!r}")
        return legal[self._chance.below(len(legal), "stand-in", seat, self._steps)]
