"""Two settings of a bot on the same deals, and what their matches show."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from arena.records.matches import Entrant, MatchSummary, Table, points_of
from arena.records.seating import Seating, seatings_of

ENOUGH_FAULTS = 4  # Each can cost a timeout and a new process, so a setting's other deals are not played.
_FEWEST_DEALS_AN_OPPONENT = 10
_CLEAR = 2.1  # Standard errors. With 20 deals or more, chance gives as much under 5% of the time.


class Faulty(NamedTuple):
    entrant: Entrant
    faults: int
    match: str  # The first.


class Duel:
    """Head to head if there are no `opponents`. Otherwise each side meets those, who take turns."""

    def __init__(
        self,
        table: Table,
        sides: tuple[Entrant, Entrant],
        opponents: Sequence[Entrant],
        rounds: range,
        number: int,
    ) -> None:
        self.sides = sides
        self.rounds = rounds
        self.matches = 0
        self.is_cut_short = False
        self._number = number
        self._table = table
        self._opponents = opponents
        self._a_round = table.players * (2 if opponents else 1)
        # By round: for the first side, less the second.
        self._points: dict[int, list[float]] = defaultdict(list)
        self._faults: dict[Entrant, list[str]] = defaultdict(list)

    def seatings(self) -> Iterator[tuple[Seating, range]]:
        if self.sides[0] == self.sides[1]:
            return
        if not self._opponents:
            yield from ((seating, self.rounds) for seating in seatings_of(self._table, self.sides))
            return
        groups = list(combinations(self._opponents, self._table.players - 1))
        turns = min(len(groups), max(len(self.rounds) // _FEWEST_DEALS_AN_OPPONENT, 1))
        for turn in range(turns):
            rounds = self.rounds[turn * len(self.rounds) // turns : (turn + 1) * len(self.rounds) // turns]
            group = groups[(self._number * turns + turn) % len(groups)]
            for side in self.sides:
                yield from ((seating, rounds) for seating in seatings_of(self._table, (side, *group)))

    def hear(self, match: MatchSummary) -> None:
        self.matches += 1
        for seat, entrant in enumerate(match.entrants):
            if entrant in self.sides:
                share = fmean(points_of(match.ranks, seat).values())
                self._points[match.round].append(share if entrant == self.sides[0] else -share)
                if seat in match.offenders:
                    self._faults[entrant].append(match.id)
        if self.matches % self._a_round == 0:
            self.is_cut_short = any(len(ids) >= ENOUGH_FAULTS for ids in self._faults.values())

    @property
    def difference(self) -> float:
        """The first side's score less the second's. A side that keeps faulting scores nothing."""
        first, second = (len(self._faults.get(side, ())) >= ENOUGH_FAULTS for side in self.sides)
        if first or second:
            return (second - first) / 2
        return fmean(self.by_deal() or [0])

    @property
    def changed_nothing(self) -> bool:
        return not self._faults and not any(self.by_deal())

    @property
    def is_clear(self) -> bool:
        return self.is_cut_short or _is_clear(self.by_deal())

    @property
    def both_faulted(self) -> bool:
        return self.is_cut_short and len(self._faults) == 2

    def faulty(self) -> list[Faulty]:
        return [Faulty(entrant, len(ids), ids[0]) for entrant, ids in self._faults.items()]

    def by_deal(self) -> list[float]:
        return [round(sum(points) / self._table.players, 9) for points in self._points.values()]


def clear_winners(duels: Iterable[Duel], loser: Entrant) -> list[Entrant]:
    """Those that did clearly better than it, over all their duels with it. The widest lead comes first."""
    leads: dict[Entrant, list[float]] = defaultdict(list)
    for duel in duels:
        for rival, other, sign in ((*duel.sides, 1), (*duel.sides[::-1], -1)):
            if other == loser:
                deals = [duel.difference] * ENOUGH_FAULTS if duel.is_cut_short else duel.by_deal()
                leads[rival] += (sign * lead for lead in deals)
    winners = [rival for rival, deals in leads.items() if _is_clear(deals) and fmean(deals) > 0]
    return sorted(winners, key=lambda rival: -fmean(leads[rival]))


def _is_clear(deals: Sequence[float]) -> bool:
    return len(deals) > 1 and abs(fmean(deals)) > _CLEAR * stdev(deals) / sqrt(len(deals))
