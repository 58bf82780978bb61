"""Stop rules hear a run's matches in schedule order, so no ruling depends on which worker finished first."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from arena.ratings.sequential import SequentialTest
from arena.records.matches import Entrant, MatchSummary, points_of
from arena.records.tournament import Entry

FAULTS_IN_A_ROW = 10
_DEALS_TO_WITHDRAW = 3  # In a large field with shared deals, ten faults in a row can be one deal.


class Withdrawal(NamedTuple):
    last_match: str
    faults: int


class StopRule(Protocol):
    def hear(self, match: MatchSummary) -> bool:
        """Take the next match. True if that bars some line-ups from here on."""

    def bars(self, table_id: str, members: Sequence[Entrant]) -> bool:
        """Whether this line-up's later matches are neither to be played nor kept."""


class Withdrawals:
    """Takes a bot out of a table once it has faulted in ten matches in a row, on at least three deals."""

    def __init__(self, exempt: Collection[Entrant] = ()) -> None:
        self._exempt = exempt
        self._streaks: dict[tuple[str, Entrant], list[tuple[str, int]]] = {}  # The deal of each fault.
        self._withdrawn: dict[tuple[str, Entrant], Withdrawal] = {}

    def hear(self, match: MatchSummary) -> bool:
        before = len(self._withdrawn)
        for seat, entrant in enumerate(match.entrants):
            key = (match.table_id, entrant)
            if seat not in match.offenders or entrant in self._exempt:
                self._streaks.pop(key, None)
                continue
            streak = self._streaks.setdefault(key, [])
            streak.append((match.seed, match.round))
            if len(streak) >= FAULTS_IN_A_ROW and len(set(streak)) >= _DEALS_TO_WITHDRAW:
                self._withdrawn.setdefault(key, Withdrawal(match.id, len(streak)))
        return len(self._withdrawn) > before

    def bars(self, table_id: str, members: Sequence[Entrant]) -> bool:
        return any((table_id, entrant) in self._withdrawn for entrant in members)

    def of(self, entry: Entry) -> Withdrawal | None:
        return self._withdrawn.get((entry.table_id, entry.entrant))


class UntilVerdict:
    """Feeds whole deals to a sequential test, and ends the run at its verdict."""

    def __init__(self, new: Entrant, old: Entrant, test: SequentialTest) -> None:
        self.test = test
        self.matches = 0
        self.faults: Counter[Entrant] = Counter()
        self.both_faulted = 0  # In matches in a row.
        self._new, self._old = new, old
        self._round = -1
        self._points: list[float] = []

    def hear(self, match: MatchSummary) -> bool:
        self.matches += 1
        self.faults.update(match.entrants[seat] for seat in match.offenders)
        new, old = match.entrants.index(self._new), match.entrants.index(self._old)
        if match.round != self._round:
            self._round, self._points = match.round, []
        if new in match.offenders and old in match.offenders:  # It says nothing about which is better.
            self.both_faulted += 1
        else:
            self.both_faulted = 0
            self._points.append(points_of(match.ranks, new)[old])
        if len(self._points) == len(match.entrants):
            self.test.add(sum(self._points) / len(self._points))
        return self.bars(match.table_id, match.entrants)

    def bars(self, table_id: str, members: Sequence[Entrant]) -> bool:
        return self.both_faulted >= FAULTS_IN_A_ROW or self.test.verdict != "undecided"
