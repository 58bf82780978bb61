"""MATCH:SEAT:N, the name of one decision of a stored match."""

import re
from typing import NamedTuple

from arena.core.errors import UsageError
from arena.core.text import counted
from arena.core.values import Seat
from arena.records.matches import Match

SHORT_ID = 10


class Reference(NamedTuple):
    match: str  # An id, or the start of one.
    seat: str  # A number, or a bot's name.
    request_id: int

    def __str__(self) -> str:
        return f"{self.match}:{self.seat}:{self.request_id}"

    def seat_in(self, match: Match) -> Seat:
        """Raises UsageError unless the match has this decision."""
        seat = seat_in(match, self.seat)
        if not 1 <= self.request_id <= match.asked[seat]:
            raise UsageError(
                f"seat {seat} of match {match.id} had {counted(match.asked[seat], 'decision')}, counted from "
                f"1, so it has no decision {self.request_id}; `arena replay` marks each as SEAT:N"
            )
        return seat


def parse_reference(typed: str) -> Reference:
    parts = re.fullmatch(r"([^:]+):(.+):\s*([0-9]{1,9})", typed.strip())
    if not parts:
        raise UsageError(
            f"{typed!r:.80} names no decision; write MATCH:SEAT:N, such as 3fa9c2:0:7 for seat 0's "
            "decision 7, as `arena review` and `arena replay` show them"
        )
    return Reference(parts[1].strip(), parts[2].strip(), int(parts[3]))


def seat_in(match: Match, typed: str) -> Seat:
    """By its number, or by its bot's name."""
    numbers = [str(seat) for seat in range(match.table.players)]
    for names in (numbers, match.bots):
        if typed.strip() in names:
            return names.index(typed.strip())
    seats = ", ".join(f"{seat} ({name})" for seat, name in enumerate(match.bots))
    raise UsageError(f"match {match.id} has no seat {typed!r}; choose from {seats}")
