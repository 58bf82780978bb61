"""The lines that a seat of a stored match was sent."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.core import Seat
from arena.core.referee import Question
from arena.games.registry import open_game
from arena.hosting.wire.codec import encode
from arena.hosting.wire.messages import Act, End
from arena.hosting.wire.openings import hello_line, start_line
from arena.hosting.wire.wording import Wording
from arena.records.matches import Match
from arena.records.replay import replay


class Message(NamedTuple):
    line: bytes
    question: Question | None = None
    choice: int | None = None  # As stored. None for a question at which the seat faulted.


def messages_of(match: Match, seat: Seat) -> list[Message]:
    """Every line that a seat was sent, from `hello` on, less any words: the next reader may want none."""
    table = match.table
    messages = [
        Message(hello_line(table, params=match.entrants[seat].params)),
        Message(start_line(table, match.deal, seat)),
    ]

    def record(asked: Seat, question: Question, choice: int | None) -> None:
        if asked == seat:
            messages.append(Message(encode(Act(question.id, table.game, *question[1:])), question, choice))

    referee = replay(open_game(table), match, on_question=record)
    if seat not in referee.offenders:
        messages.append(
            Message(encode(End(list(match.ranks), list(match.scores), referee.last_events(seat))))
        )
    return messages


def as_sent(match: Match, seat: Seat, messages: Sequence[Message]) -> bytes:
    """Some of those lines, with words if the seat asked for them."""
    lines = (message.line for message in messages)
    return b"".join(map(Wording(match.table).add, lines) if seat in match.worded else lines)
