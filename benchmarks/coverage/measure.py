"""Coverage and width over many runs of one field."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf, sqrt
from random import Random
from statistics import fmean
from typing import Protocol

from arena.ratings.elo import in_elo
from arena.ratings.intervals import Interval, Z
from arena.ratings.points import Points
from arena.ratings.scores import Scores
from arena.ratings.sums import Pair
from benchmarks.coverage.fields import Deals, staff_of
from benchmarks.coverage.figures import LEAST_COVERAGE, Figure, covers, percentage

# With fresh deals, from 8 bots and 5 rounds up.
MOST_TIGHT_COVERAGE = 98.0
MOST_TIGHT_WIDTH = 1.3
# A short run cannot tell a sweep from a rare loss, so its intervals must allow for losses that never come.
MOST_COVERAGE_OF_SWEEPS = 99.0

_RUNS_TO_JUDGE_A_MARK = 300  # A run tests one mark, so with fewer the figure is mostly noise.

Estimate = tuple[float, Interval]


class KnownField(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def deals(self) -> Deals: ...
    @property
    def bots(self) -> int: ...
    @property
    def runs(self) -> int: ...
    @property
    def twins(self) -> Pair | None: ...
    def true_share(self, bot: int, opponent: int) -> float: ...
    def play(self, rng: Random) -> Points: ...


def true_score(field: KnownField, bot: int, opponents: Sequence[int]) -> float:
    return fmean(field.true_share(bot, other) for other in opponents if other != bot)


def has_many_sweeps(field: KnownField) -> bool:
    shares = (field.true_share(*pair) for pair in combinations(range(field.bots), 2))
    return fmean(max(share, 1 - share) >= 0.99 for share in shares) >= 1 / 3


def elos_covered(field: KnownField, scores: Scores) -> float:
    """The truth is that of this schedule, had every pair taken its true share."""
    everyone = list(range(field.bots))
    fit = scores.elo_fit({pair: field.true_share(*pair) for pair in combinations(everyone, 2)})
    elos, truths = scores.elos(everyone), fit.values - fit.par(everyone)
    return fmean(covers(elos[bot][1], in_elo(truths[bot])) for bot in everyone)


def measure(
    field: KnownField, seed: int, effort: float, tight: bool = False, most: float = inf
) -> Iterator[Figure]:
    """Under `--against` a score is a student's mark."""
    rng, everyone = Random(f"{seed} {field.name}"), range(field.bots)
    opponents = staff_of(field.bots) if field.deals == "against" else list(everyone)
    bots = [bot for bot in everyone if field.deals != "against" or bot not in opponents]
    runs = [field.play(rng).scores() for _ in range(max(2, int(field.runs * effort)))]
    estimates = [
        [
            scores.played_score(bot, opponents)
            if field.deals == "against"
            else (scores.score(bot, opponents), scores.score_interval(bot, opponents))
            for bot in bots
        ]
        for scores in runs
    ]
    truths = [true_score(field, bot, opponents) for bot in bots]
    if tight:
        most = min(most, MOST_COVERAGE_OF_SWEEPS if has_many_sweeps(field) else MOST_TIGHT_COVERAGE)
    yield from score_figures(field.name, estimates, truths, tight, most)
    yield percentage("  elo covered, %", [elos_covered(field, scores) for scores in runs], LEAST_COVERAGE)
    if twins := field.twins:
        orders = twins, twins[::-1]
        twins_separated = [any(scores.is_better(a, b, opponents) for a, b in orders) for scores in runs]
        often = 100 - LEAST_COVERAGE if len(twins_separated) >= _RUNS_TO_JUDGE_A_MARK else inf
        yield percentage("  two equal bots told apart, %", twins_separated, most=often)


def score_figures(
    name: str, runs: Sequence[Sequence[Estimate]], truths: Sequence[float], tight: bool, most: float = inf
) -> Iterator[Figure]:
    """The spread is the width of an interval that knew each score's real error."""
    covered = [[covers(each[1], truth) for each, truth in zip(run, truths, strict=True)] for run in runs]
    width = fmean(high - low for run in runs for _, (low, high) in run)
    errors = (sqrt(fmean((run[bot][0] - truth) ** 2 for run in runs)) for bot, truth in enumerate(truths))
    spread = 2 * Z * fmean(errors)
    note = f"the first bot alone {100 * fmean(run[0] for run in covered):.1f}"
    yield percentage(f"covered, %: {name}", list(map(fmean, covered)), LEAST_COVERAGE, most, note)
    yield Figure(
        "  mean width over the spread",
        width / spread,
        most=MOST_TIGHT_WIDTH if tight else inf,
        note=f"width {width:.3f}, spread {spread:.3f}",
        digits=2,
    )
