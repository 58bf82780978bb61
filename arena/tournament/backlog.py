"""The matches of the open rounds that are still to be played, in pieces."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable

from arena.tournament.seating import Seating

Position = tuple[int, str, int]  # Round, line-up and rotation: a place in the schedule.


class Piece:
    """The rounds that one seating has yet to play. They leave from the front as matches come in."""

    def __init__(self, seating: Seating, rounds: Iterable[int]) -> None:
        self.seating = seating
        self.rounds = deque(rounds)
        self.lost_workers = 0  # Since its last match.

    @property
    def position(self) -> Position:
        return self.rounds[0], self.seating.lineup, self.seating.rotation


class Backlog:
    """Hands out the piece that is earliest in the schedule, so that all pairs advance together."""

    def __init__(self) -> None:
        self.running: set[Piece] = set()
        self._queue: list[tuple[Position, Piece]] = []

    def __bool__(self) -> bool:
        return bool(self._queue)

    def add(self, piece: Piece) -> None:
        self.running.discard(piece)
        if piece.rounds:
            heapq.heappush(self._queue, (piece.position, piece))

    def take(self, idle_workers: int) -> Piece:
        """The earliest piece, split if there would otherwise not be one for every idle worker."""
        shares = -(-idle_workers // len(self._queue))
        _, piece = heapq.heappop(self._queue)
        if shares > 1:
            rounds = list(piece.rounds)
            kept = -(-len(rounds) // shares)
            piece.rounds = deque(rounds[:kept])
            self.add(Piece(piece.seating, rounds[kept:]))
        self.running.add(piece)
        return piece

    def remove(self, barred: Callable[[Seating], bool]) -> list[Piece]:
        """Forget the barred seatings. Returns their running pieces, which should be stopped."""
        self._queue = [(position, piece) for position, piece in self._queue if not barred(piece.seating)]
        heapq.heapify(self._queue)
        stopped = [piece for piece in self.running if barred(piece.seating)]
        for piece in stopped:
            piece.rounds.clear()
        return stopped

    def earliest(self) -> Position | None:
        positions = [piece.position for piece in self.running if piece.rounds]
        return min([*positions, *(position for position, _ in self._queue[:1])], default=None)

    def matches(self) -> int:
        return sum(len(piece.rounds) for piece in (*self.running, *(piece for _, piece in self._queue)))
