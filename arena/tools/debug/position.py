"""A stored match, stopped at one seat's decision."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.core import Game, Seat
from arena.core.narration import NarratedStep, Narrator
from arena.core.referee import Question
from arena.records.matches import Match
from arena.records.replay import replay


class Position(NamedTuple):
    steps: Sequence[NarratedStep]  # All that the seat saw before it.
    question: Question
    choice: int | None  # As stored. None: the seat faulted.
    choices_before: int  # How many of the match's choices were made in earlier steps.


def position_at(game: Game, match: Match, seat: Seat, request_id: int) -> Position:
    """The match must have this decision."""
    steps: list[NarratedStep] = []
    found: list[Position] = []
    asked = applied = 0

    def see(step: NarratedStep) -> None:
        nonlocal applied
        steps.append(step)
        applied = asked

    def look(whom: Seat, question: Question, choice: int | None) -> None:
        nonlocal asked
        asked += 1
        if (whom, question.id) == (seat, request_id):
            found.append(Position([*steps], question, choice, applied))

    replay(game, match, Narrator(game, match.names, seat, see), look)
    return found[0]
