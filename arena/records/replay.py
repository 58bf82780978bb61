"""Referee a stored match again, from its seed and choices."""

from collections.abc import Callable

from arena.core import Game, Seat
from arena.core.errors import ArenaError
from arena.core.referee import Question, Referee, Watcher
from arena.records.matches import Match


class ReplayError(ArenaError):
    """The stored choices do not fit the rules."""


def replay(
    game: Game,
    match: Match,
    watcher: Watcher | None = None,
    on_question: Callable[[Seat, Question, int | None], None] | None = None,
) -> Referee:
    """The referee at the end of the match. `on_question` sees each request with the stored choice."""
    referee = Referee(game, match.deal, watcher)
    if absent := [fault.seat for fault in match.faults if fault.request_id == 0]:
        referee.forfeit(absent)
    stored = list(reversed(match.choices))
    while referee.waiting:
        choices = {}
        for seat, (_, legal) in referee.waiting.items():
            if not stored:
                raise ReplayError(f"the choices of match {match.id} stop before the match ends")
            choices[seat] = choice = stored.pop()
            if choice is not None and choice not in range(len(legal)):
                raise ReplayError(f"match {match.id} holds the choice {choice!r}, which is not legal there")
            if on_question:
                on_question(seat, referee.question(seat), choice)
        referee.answer(choices)
    if stored:
        raise ReplayError(f"the choices of match {match.id} go on after the match ends")
    return referee
