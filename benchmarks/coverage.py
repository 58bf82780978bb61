"""Do the intervals and compare's verdicts hold? Simulates bots whose true scores are known.

    python -m benchmarks.coverage [pairs] [fields] [compare] [--seed N] [--effort FACTOR]

Prints each figure, its Monte Carlo standard error and its target, and exits 1 if any misses.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from math import inf, sqrt
from random import Random
from statistics import NormalDist, fmean, median, stdev
from typing import NamedTuple

import numpy

from arena.ratings.intervals import share_with_interval
from arena.ratings.points import Played, Points
from arena.ratings.scores import Scores
from arena.ratings.sequential import DEFAULT_MARGIN, SequentialTest
from arena.ratings.sums import GROUPS, DealSums

LEAST_COVERAGE = 93.0
MOST_COVERAGE = 97.0  # For close bots, from 200 deals on.
MOST_FALSE_VERDICTS = 5.0
MOST_MATCHES_TO_SETTLE = 100


class Figure(NamedTuple):
    name: str
    value: float
    error: float | None = None
    least: float = -inf
    most: float = inf
    note: str = ""

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        error = "" if self.error is None else f"+-{self.error:.1f}"
        bounds = [
            f"{sign} {bound:g}" for sign, bound in ((">=", self.least), ("<=", self.most)) if abs(bound) < inf
        ]
        verdict = "" if not bounds else "ok" if self.met else "MISS"
        figure = f"{self.name:<76}{self.value:7.1f} {error:<6}"
        return f"{figure} {', '.join(bounds):<13}{verdict:<5}{self.note}".rstrip()


def percentage(
    name: str, runs: Sequence[float], least: float = -inf, most: float = inf, note: str = ""
) -> Figure:
    """The mean over independent runs."""
    return Figure(name, 100 * fmean(runs), 100 * stdev(runs) / sqrt(len(runs)), least, most, note)


def covers(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


# Two bots


class Duel(NamedTuple):
    """The chances that a deal gives the first bot 0, 1, 2, 3 or all 4 of its two matches' points."""

    name: str
    chances: tuple[float, float, float, float, float]

    @property
    def truth(self) -> float:
        return sum(chance * points for points, chance in enumerate(self.chances)) / 4

    @property
    def is_close(self) -> bool:
        return abs(self.truth - 0.5) <= 0.05 and self.chances[2] <= 0.75


EVEN = Duel("even, half the deals differ", (0.25, 0, 0.5, 0, 0.25))
EVEN_QUARTER = Duel("even, a quarter differ", (0.125, 0, 0.75, 0, 0.125))
EVEN_ALL = Duel("even, all differ", (0.5, 0, 0, 0, 0.5))
SLIGHT = Duel("52%, with draws", (0.1, 0.14, 0.46, 0.18, 0.12))
AHEAD = Duel("55%, a quarter differ", (0.076, 0, 0.75, 0, 0.174))
RARE = Duel("51%, one in 50 differs", (0, 0, 0.98, 0, 0.02))
EDGE = Duel("80%, match by match", (0.04, 0, 0.32, 0, 0.64))
EDGE_BY_DEAL = Duel("80%, deal by deal", (0.2, 0, 0, 0, 0.8))
CRUSHING = Duel("97%, deal by deal", (0.03, 0, 0, 0, 0.97))
DUELS = (EVEN, EVEN_QUARTER, EVEN_ALL, SLIGHT, AHEAD, RARE, EDGE, EDGE_BY_DEAL, CRUSHING)


def pair_figures(seed: int, effort: float) -> Iterator[Figure]:
    rng = numpy.random.default_rng(seed)
    for duel in DUELS:
        for deals in (3, 10, 50, 200, 5000):
            sizes = [len(range(group, deals, GROUPS)) for group in range(min(deals, GROUPS))]
            stake = {group: 4 * size for group, size in enumerate(sizes)}
            bounded = duel.is_close and deals >= 200
            runs = int((8000 if bounded else 3000) * effort)
            outcomes = rng.multinomial(sizes, duel.chances, size=(runs, len(sizes)))
            intervals = [
                Scores({(0, 1): DealSums(deals, dict(enumerate(won)), stake)}).score(0, [0, 1])[1]
                for won in (outcomes @ numpy.arange(5)).tolist()
            ]
            yield percentage(
                f"covered, %: {duel.name}; {deals} deals",
                [covers(interval, duel.truth) for interval in intervals],
                LEAST_COVERAGE,
                MOST_COVERAGE if bounded else inf,
                f"width {fmean(high - low for low, high in intervals):.3f}",
            )
    yield narrowest_edge_case()


def narrowest_edge_case() -> Figure:
    widths = []
    for points in (0, 2, 4):  # All lost; all drawn or split; all won.
        for deals in (1, 2, 1000):
            sums, test = DealSums(), SequentialTest()
            for deal in range(deals):
                sums.add_deal(deal % GROUPS, points, 4)
                test.add(points / 4)
            widths += [high - low for low, high in (share_with_interval(sums)[1], test.interval)]
    # numpy's minimum is NaN if any width is, and NaN meets no target.
    return Figure(
        "narrowest interval of a sweep or all draws, to 1,000 deals, %", 100 * numpy.min(widths), least=0.1
    )


# Fields

Lineup = tuple[int, ...]
Schedule = Callable[["Field", int, Random], list[Lineup]]  # The line-ups of one round.


def round_robin(field: "Field", round_: int, rng: Random) -> list[Lineup]:
    return list(combinations(range(field.bots), field.players))


def gauntlet(field: "Field", round_: int, rng: Random) -> list[Lineup]:
    return [lineup for lineup in round_robin(field, round_, rng) if 0 in lineup]


def gauntlet_after_round_robin(field: "Field", round_: int, rng: Random) -> list[Lineup]:
    return (round_robin if round_ < field.rounds // 5 else gauntlet)(field, round_, rng)


def late_entry(field: "Field", round_: int, rng: Random) -> list[Lineup]:
    """Bot 0 plays only the last tenth of the rounds."""
    return [
        lineup
        for lineup in round_robin(field, round_, rng)
        if 0 not in lineup or round_ >= 0.9 * field.rounds
    ]


def withdrawal(field: "Field", round_: int, rng: Random) -> list[Lineup]:
    """The last bot leaves after three rounds, and has met only bots 0 and 1."""
    lineups = round_robin(field, round_, rng)
    return [lineup for lineup in lineups if field.bots - 1 not in lineup or (round_ < 3 and lineup[0] < 2)]


def sampled(field: "Field", round_: int, rng: Random) -> list[Lineup]:
    """Each bot sits at one table a round."""
    order = rng.sample(range(field.bots), field.bots)
    return [tuple(order[start : start + field.players]) for start in range(0, field.bots, field.players)]


@dataclass(frozen=True)
class Field:
    """Bots that finish in order of a normal performance, so that every true share has a closed form.

    A performance adds up skill, the first seat's advantage, the luck of that seat on that deal, how the
    deal suits that bot against everyone, and noise. This is not the model that predicts unmet pairs.
    """

    name: str
    bots: int
    rounds: int
    runs: int
    schedule: Schedule = round_robin
    players: int = 2
    spread: float = 3.0  # The best skill less the worst. Bots 1 and 2 are equal.
    first_seat: float = 0.4
    luck: float = 0.7
    suiting: float = 0.5
    noise: float = 0.7
    collapse: float = 0.0  # The chance that a deal makes a bot fail against everyone.
    circle: float = 0.0  # For two seats: what each bot gains on the next, as in rock, paper, scissors.

    @property
    def skills(self) -> list[float]:
        return [-self.spread * (bot - (bot >= 2)) / (self.bots - 2) for bot in range(self.bots)]

    def match_up(self, bot: int, opponent: int) -> float:
        return self.circle * ((opponent - bot + 1) % 3 - 1)

    def chance_ahead(self, lead: float) -> float:
        on_merit = NormalDist(0, sqrt(2 * (self.luck**2 + self.suiting**2 + self.noise**2))).cdf(lead)
        only_one_fails = 2 * self.collapse * (1 - self.collapse)
        return (1 - only_one_fails) * on_merit + only_one_fails / 2

    def true_share(self, bot: int, opponent: int) -> float:
        lead = self.skills[bot] - self.skills[opponent] + self.match_up(bot, opponent)
        seatings = permutations(range(self.players), 2)
        return fmean(self.chance_ahead(lead + self.first_seat * ((a == 0) - (b == 0))) for a, b in seatings)

    def true_score(self, bot: int) -> float:
        return fmean(self.true_share(bot, other) for other in range(self.bots) if other != bot)

    def true_first_seat_score(self) -> float:
        """In a round-robin."""
        return fmean(
            self.chance_ahead(self.skills[a] - self.skills[b] + self.match_up(a, b) + self.first_seat)
            for a, b in permutations(range(self.bots), 2)
        )

    def play(self, rng: Random) -> Points:
        points, skills, gauss = Points(self.players), self.skills, rng.gauss
        for round_ in range(self.rounds):
            seats = [gauss(self.first_seat * (seat == 0), self.luck) for seat in range(self.players)]
            bots = [gauss(skill, self.suiting) - 1000 * (rng.random() < self.collapse) for skill in skills]
            matches: list[Played] = []
            for lineup in self.schedule(self, round_, rng):
                name = str(lineup)
                order = lineup if self.players == 2 else tuple(rng.sample(lineup, self.players))
                for turn in range(self.players):
                    seated = order[turn:] + order[:turn]
                    shown = [gauss(bots[bot] + seats[seat], self.noise) for seat, bot in enumerate(seated)]
                    if self.circle:
                        shown[0] += self.match_up(*seated)
                    best_first = sorted(shown, reverse=True)
                    matches.append((name, seated, [best_first.index(value) for value in shown]))
            points.add_round("seed", round_, matches)
        return points


FIELDS = (
    Field("4 close bots, 200 rounds", 4, 200, 800, spread=0.2),
    Field("12 bots, 3 rounds", 12, 3, 200),
    Field("12 bots, 30 rounds", 12, 30, 150, spread=6),
    Field("12 bots, 10 rounds, the deal decides most", 12, 10, 300, suiting=1.5, noise=0.1),
    Field("12 bots, 10 rounds, each fails one deal in 10", 12, 10, 400, suiting=0, collapse=0.1),
    Field("50 bots, 10 rounds", 50, 10, 25),
    Field("gauntlet of 6, 10 rounds", 6, 10, 500, gauntlet),
    Field("gauntlet of 6, 500 rounds", 6, 500, 150, gauntlet),
    Field("6 in a circle, then a gauntlet, 150 rounds", 6, 150, 200, gauntlet_after_round_robin, circle=1),
    Field("late entry among 5, 30 rounds", 5, 30, 500, late_entry),
    Field("late entry among 5, 200 rounds", 5, 200, 250, late_entry),
    Field("withdrawal among 6, 50 rounds", 6, 50, 300, withdrawal),
    Field("3 seats, 5 bots, 30 rounds", 5, 30, 300, players=3),
    Field("4 seats, 4 close bots, 200 rounds", 4, 200, 800, players=4, spread=0.2),
    Field("4 seats, 24 bots sampled, 10 rounds", 24, 10, 150, sampled, players=4),
    Field("4 seats, 16 close bots sampled, 200 rounds", 16, 200, 250, sampled, players=4, spread=0.2),
)


def field_figures(seed: int, effort: float) -> Iterator[Figure]:
    for field in FIELDS:
        yield from one_field(
            replace(field, runs=max(2, int(field.runs * effort))), Random(f"{seed} {field.name}")
        )


def one_field(field: Field, rng: Random) -> Iterator[Figure]:
    bots = range(field.bots)
    truths, seat_truth = [field.true_score(bot) for bot in bots], field.true_first_seat_score()
    covered, widths, seat_covered, twins_separated = [], [], [], []
    for _ in range(field.runs):
        points = field.play(rng)
        scores = points.scores()
        intervals = [scores.score(bot, bots)[1] for bot in bots]
        covered.append(list(map(covers, intervals, truths)))
        widths += [high - low for low, high in intervals]
        seat_covered.append(covers(share_with_interval(points.seats[0].fair())[1], seat_truth))
        twins_separated.append(scores.is_better(1, 2, bots) or scores.is_better(2, 1, bots))
    most = MOST_COVERAGE if field.spread <= 0.2 and field.rounds >= 200 else inf
    note = f"width {fmean(widths):.3f}"
    yield percentage(f"covered, %: {field.name}", list(map(fmean, covered)), LEAST_COVERAGE, most, note)
    if field.schedule is late_entry:
        yield percentage("  the late bot alone", [run[0] for run in covered], LEAST_COVERAGE)
    if field.schedule is round_robin:
        yield percentage("  the first seat's score alone", seat_covered)
    if not field.circle:
        yield percentage("  two equal bots told apart, %", twins_separated)


# compare


def run_compare(duel: Duel, margin: float, most_deals: int, rng: Random) -> SequentialTest:
    test = SequentialTest(margin)
    while test.deals < most_deals:
        for score in rng.choices((0.0, 0.25, 0.5, 0.75, 1.0), duel.chances, k=50):
            test.add(score)
            if test.verdict != "undecided":
                return test
    return test


COMPARISONS = (  # The bots, the margin, the most deals, and how many runs.
    (EVEN, DEFAULT_MARGIN, 100_000, 600),
    (EVEN_QUARTER, DEFAULT_MARGIN, 100_000, 600),
    (EVEN_ALL, 0.05, 100_000, 600),
    (EVEN, DEFAULT_MARGIN, 100, 1500),
    (SLIGHT, DEFAULT_MARGIN, 100_000, 400),
    (AHEAD, DEFAULT_MARGIN, 100_000, 1000),
    (RARE, DEFAULT_MARGIN, 100_000, 600),
    (EDGE, DEFAULT_MARGIN, 100_000, 1500),
    (EDGE_BY_DEAL, DEFAULT_MARGIN, 100_000, 1500),
    (CRUSHING, DEFAULT_MARGIN, 100_000, 600),
)


def compare_figures(seed: int, effort: float) -> Iterator[Figure]:
    for duel, margin, most_deals, runs in COMPARISONS:
        name = f"{duel.name}; margin {margin:g}" + (f", cut at {most_deals}" if most_deals < 100_000 else "")
        rng = Random(f"{seed} {name}")
        tests = [run_compare(duel, margin, most_deals, rng) for _ in range(max(2, int(runs * effort)))]
        held = [covers(test.interval, duel.truth) for test in tests]
        yield percentage(f"covered at the stop, %: {name}", held, LEAST_COVERAGE)
        if duel.truth == 0.5:
            separated = [test.verdict in ("better", "worse") for test in tests]
            yield percentage("  called better or worse, %", separated, most=MOST_FALSE_VERDICTS)
        elif round(duel.truth - 0.5, 9) >= margin:
            wrong = [test.verdict in ("equal", "worse") for test in tests]
            yield percentage("  called equal or worse, %", wrong, most=MOST_FALSE_VERDICTS)
        most = MOST_MATCHES_TO_SETTLE if duel in (EDGE, EDGE_BY_DEAL) else inf
        yield Figure("  matches, median", 2 * median(test.deals for test in tests), most=most)


SECTIONS = {"pairs": pair_figures, "fields": field_figures, "compare": compare_figures}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if not 0.01 <= arguments.effort <= 100 or arguments.seed < 0:
        parser.error("--effort goes from 0.01 to 100, and --seed from 0")
    misses = 0
    for section in arguments.sections or SECTIONS:
        print(f"\n{section}")
        for figure in SECTIONS[section](arguments.seed, arguments.effort):
            print(figure, flush=True)
            misses += not figure.met
    print(f"\n{misses} missed, in {time.process_time():.0f} s of CPU")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
