"""Who saw what happen."""

from arena.core.values import Event, Seat


class EventLog:
    """Holds each seat's unread events, and the spectator's, who sees every secret."""

    __slots__ = ("_readers", "_unread")

    def __init__(self, players: int) -> None:
        # The seats in order, then any followers, and last the spectator.
        self._readers: list[Seat | None] = [*range(players), None]
        self._unread: list[list[Event]] = [[] for _ in self._readers]

    def public(self, event: Event) -> None:
        """Everybody sees `event`."""
        for unread in self._unread:
            unread.append(event)

    def private(self, seat: Seat, event: Event, others: Event | None = None) -> None:
        """`seat` and the spectator see `event`. The other seats see `others`, or nothing."""
        readers = self._readers
        for index, unread in enumerate(self._unread):
            if readers[index] in (seat, None):
                unread.append(event)
            elif others is not None:
                unread.append(others)

    def take(self, seat: Seat | None) -> list[Event]:
        """What `seat` (None: the spectator) has seen since the last call."""
        reader = -1 if seat is None else seat
        events, self._unread[reader] = self._unread[reader], []
        return events

    def peek(self, seat: Seat | None) -> list[Event]:
        """What `take` would give, left unread."""
        return list(self._unread[-1 if seat is None else seat])

    def follow(self, seat: Seat | None) -> list[Event]:
        """A list that starts as `peek` and grows with all that `seat` sees, whatever is taken."""
        seen = self.peek(seat)
        self._readers.insert(-1, seat)
        self._unread.insert(-1, seen)
        return seen
