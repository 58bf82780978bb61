"""`compare`'s lead in a game's own points, read where its verdict on wins stops the run."""

from collections.abc import Iterator
from math import copysign, hypot, inf
from random import Random
from statistics import NormalDist, fmean, median
from typing import NamedTuple

from arena.ratings.leads import Lead
from arena.ratings.sequential import SequentialTest
from benchmarks.coverage.figures import LEAST_COVERAGE, Figure, covers, percentage

RUNS = 1000
MOST_DEALS = 300


class Rivals(NamedTuple):
    """A match's lead adds up NEW's edge, its seat's luck on that deal, and noise."""

    name: str
    edge: float
    luck: float = 15.0
    noise: float = 15.0
    differ: float = 1.0  # The chance that the bots play a deal differently, so that edge and noise apply.
    rout: float = 0.0  # The chance that a deal costs NEW `ROUT` points in each seat.
    wins_only: bool = False  # The game's points are its wins, so the stop depends on the lead itself.

    @property
    def truth(self) -> float:
        if self.wins_only:
            return 2 * NormalDist(0, hypot(self.luck, self.noise)).cdf(self.edge) - 1
        return self.differ * self.edge - self.rout * ROUT

    def deal(self, rng: Random) -> list[float]:
        luck, differs = rng.gauss(0, self.luck), rng.random() < self.differ
        lost = ROUT * (rng.random() < self.rout)
        leads = [side * luck + differs * rng.gauss(self.edge, self.noise) - lost for side in (1, -1)]
        return [copysign(1, lead) for lead in leads] if self.wins_only else leads


ROUT = 60.0
RIVALS = (
    Rivals("even", 0),
    Rivals("3 points ahead", 3),
    Rivals("10 points ahead", 10),
    Rivals("50 points ahead", 50),
    Rivals("10 points ahead on one deal in 50, else alike", 10, differ=0.02),
    Rivals("30 points ahead, but routed on one deal in 10", 30, rout=0.1),
    Rivals("a point for a win; even", 0, wins_only=True),
    Rivals("a point for a win; 54%", 2, wins_only=True),
    Rivals("a point for a win; 68%", 10, wins_only=True),
    Rivals("a point for a win; 92%", 30, wins_only=True),
)


def run_compare(rivals: Rivals, rng: Random) -> Lead:
    test, lead = SequentialTest(), Lead()
    while test.verdict == "undecided" and test.deals < MOST_DEALS:
        leads = rivals.deal(rng)
        test.add(fmean(each > 0 for each in leads))
        lead.add(leads)
    return lead


def lead_figures(seed: int, effort: float) -> Iterator[Figure]:
    for rivals in RIVALS:
        rng = Random(f"{seed} {rivals.name}")
        leads = [run_compare(rivals, rng) for _ in range(max(2, int(RUNS * effort)))]
        intervals = [lead.interval or (-inf, inf) for lead in leads]
        deals, width = median(lead.deals for lead in leads), median(high - low for low, high in intervals)
        yield percentage(
            f"covered at the stop, %: {rivals.name}",
            [covers(interval, rivals.truth) for interval in intervals],
            LEAST_COVERAGE,
            note=f"in the median {deals:g} deals, width {width:.1f}",
        )
