"""Shares and means with their 95% intervals, and the rows that hold them."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import Any

from arena.ratings.intervals import Interval, Z, share_with_interval, student_t
from arena.ratings.sums import DealSums

Row = dict[str, Any]


def points(ours: int, theirs: int) -> int:
    """Out of 2."""
    return 1 + (ours > theirs) - (ours < theirs)


@dataclass
class CardSums:
    """One card in one variant: its holder's score, how often it was played, and how often it then acted."""

    score: DealSums = field(default_factory=DealSums)
    played: DealSums = field(default_factory=DealSums)
    acts: DealSums = field(default_factory=DealSums)

    def row(self) -> Row:
        return {"matches": self.score.deals, **share("score", self.score), **share("played", self.played)}


def share(name: str, sums: DealSums) -> Row:
    value, interval = share_with_interval(sums) if sums.deals else (None, None)
    return {name: value, "interval" if name == "score" else f"{name}_interval": interval}


def widened(row: Row, tests: int, name: str = "score") -> Interval:
    """A share's interval, so wide that so many of them all hold 19 times in 20."""
    if (value := row[name]) is None:
        return 0, 1
    stretch = NormalDist().inv_cdf(1 - 0.025 / tests) / Z
    low, high = row["interval" if name == "score" else f"{name}_interval"]
    return value - stretch * (value - low), value + stretch * (high - value)


@dataclass
class Leads:
    """Leads in pips, added up by groups of deals that are independent of each other."""

    totals: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    counts: defaultdict[int, int] = field(default_factory=lambda: defaultdict(int))

    def add(self, group: int, lead: float) -> None:
        self.totals[group] += lead
        self.counts[group] += 1

    def row(self) -> Row:
        sets, groups = sum(self.counts.values()), len(self.counts)
        mean = sum(self.totals.values()) / sets
        interval: Interval | None = None
        if groups > 2:
            squares = sum([(self.totals[group] - mean * count) ** 2 for group, count in self.counts.items()])
            margin = student_t(groups - 1) * sqrt(squares * groups / (groups - 1)) / sets
            interval = mean - margin, mean + margin
        return {"lead": mean, "lead_interval": interval, "sets": sets}
