"""A mean lead in a game's own points. These have no bounds, which the bets of `sequential.py` need."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

from arena.ratings.intervals import Interval, student_t

# A verdict tends to stop a run just after a lucky streak. `benchmarks/coverage` measures what this buys.
_FOR_THE_STOP = 1.25


@dataclass
class _Moments:
    count: int = 0
    mean: float = 0.0
    squares: float = 0.0  # About the mean.

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.squares += step * (value - self.mean)


class Lead:
    def __init__(self) -> None:
        self._deals, self._matches = _Moments(), _Moments()

    def add(self, leads: Sequence[float], baseline: float = 0.0) -> None:
        """One deal: the lead in each of its seatings, and what is to be taken off their mean."""
        self._deals.add(fmean(leads) - baseline)
        for lead in leads:
            self._matches.add(lead)

    @property
    def deals(self) -> int:
        return self._deals.count

    @property
    def mean(self) -> float | None:
        return self._deals.mean if self.deals else None

    @property
    def interval(self) -> Interval | None:
        """At 95%, wherever the verdict on wins has stopped the run. One deal bounds nothing."""
        deals = self.deals
        if deals < 2:
            return None
        # Bots that mostly play alike cancel on most deals, so allow for an unseen deal as wide as a match.
        # Where all the matches ended alike, it is one that takes the whole lead away.
        unseen = self._matches.squares / self._matches.count or max(self._matches.mean**2, 1)
        error = sqrt((self._deals.squares + unseen) / (deals - 1) / deals)
        reach = _FOR_THE_STOP * student_t(deals - 1) * error
        return self._deals.mean - reach, self._deals.mean + reach
