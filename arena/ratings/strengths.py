"""The Bradley-Terry fit: one strength for each entrant, whose differences are the log-odds of a point."""

from collections.abc import Callable, Mapping, Sequence

import numpy
from numpy.typing import NDArray

from arena.ratings.elo import duel_lead
from arena.ratings.sums import Pair

Vector = NDArray[numpy.float64]
Matrix = NDArray[numpy.float64]

# The precision of a weak normal prior on strengths. It places entrants that no chain of matches links.
PRIOR = 0.1

_MOST_STEPS = 200
_LONGEST_STEP = 2.0
_SWEEP = 2 * duel_lead(1)


def fit(played: Matrix, points: Matrix, start: Vector | None = None) -> Vector:
    """By Newton's method, from the matches of each row against each column and the points that it took."""
    strengths = numpy.zeros(len(played)) if start is None else start
    for _ in range(_MOST_STEPS):
        shares = expected_shares(strengths)
        slope = (points - played * shares).sum(axis=1) - PRIOR * strengths
        step = numpy.linalg.solve(curvature(played, shares), slope)
        longest = abs(step).max(initial=0)
        strengths = strengths + step * _LONGEST_STEP / max(longest, _LONGEST_STEP)
        if longest < 1e-7:
            break
    return strengths


def expected_shares(strengths: Vector) -> Matrix:
    return _share(strengths[:, None] - strengths)


def curvature(played: Matrix, shares: Matrix) -> Matrix:
    """Of the log posterior. Its inverse is the covariance of the strengths."""
    return laplacian(played * shares * (1 - shares)) + PRIOR * numpy.eye(len(played))


def laplacian(links: Matrix) -> Matrix:
    matrix: Matrix = numpy.diag(links.sum(axis=1)) - links
    return matrix


class Strengths:
    """A fit, and how its figures move with the shares that it rests on."""

    def __init__(
        self, entrants: int, results: Mapping[Pair, tuple[float, float]], says: Sequence[float] = ()
    ) -> None:
        """`results` has, for each pair that met, the first one's share and the number of matches.

        `says` has each entrant's weight in par.
        """
        self._says = numpy.array(says or [1.0] * entrants)
        self._first, self._second = numpy.array(list(results)).T
        observed, self._matches = numpy.array(list(results.values())).T
        points = numpy.zeros((entrants, entrants))
        points[self._first, self._second] = self._matches * observed
        points[self._second, self._first] = self._matches * (1 - observed)
        played = points + points.T
        self.values = fit(played, points)
        self._shares = expected_shares(self.values)
        self._inverse = numpy.linalg.inv(curvature(played, self._shares))

    def share(self, bot: int, opponent: int) -> float:
        return float(self._shares[bot, opponent])

    def sensitivity(self, bot: int, opponents: list[int]) -> tuple[Vector, float]:
        """How the sum of these predictions moves with each observed share, and its prior's variance."""
        shares = self._shares[bot, opponents]
        slope = numpy.zeros_like(self.values)
        slope[opponents] = -shares * (1 - shares)
        slope[bot] = -slope.sum()
        response = self._inverse @ slope
        return self._matches * self._gaps(response), PRIOR * float(response @ response)

    def par(self, field: list[int]) -> float:
        """The strength that would take half the points from these."""
        values, says = self.values[field], self._says[field] / self._says[field].sum()

        def taken(strength: float) -> tuple[float, float]:
            shares = _share(strength - values)
            return float(says @ shares), float(says @ (shares * (1 - shares)))

        return _solve_rising(taken, 0.5, values.min(), values.max(), values.mean())

    def leads(
        self, field: list[int], margin: Callable[[Vector, float], tuple[float, float]]
    ) -> dict[int, tuple[float, float, float]]:
        """Each one's strength above par, and the two ends of its interval.

        `margin` takes what `sensitivity` gives, and says how far below and above the truth may lie.
        """
        par = self.par(field)
        shares = _share(par - self.values[field])
        in_par = numpy.zeros_like(self.values)
        in_par[field] = self._says[field] * shares * (1 - shares)
        in_par /= in_par.sum()
        leads = {}
        for bot in field:
            contrast = -in_par
            contrast[bot] += 1
            lead = float(self.values[bot]) - par
            down, up = self._reach(bot, contrast, margin)
            leads[bot] = lead, lead + down, lead + up
        return leads

    def _reach(
        self, bot: int, contrast: Vector, margin: Callable[[Vector, float], tuple[float, float]]
    ) -> tuple[float, float]:
        response = self._inverse @ contrast
        weights = self._matches * self._gaps(response)
        below, above = margin(weights, PRIOR * float(response @ response))

        # The margin is one of shares. Near a clean sweep they are far from linear in the strengths, so move
        # the fit, in the way that costs it least, until the shares that it expects have come that far.
        path = response / (contrast @ response)
        gaps, along, pull = self._gaps(self.values), self._gaps(path), PRIOR * float(response @ path)
        start = weights @ _share(gaps)

        def moved(distance: float) -> tuple[float, float]:
            shares = _share(gaps + distance * along)
            slope = weights @ (along * shares * (1 - shares))
            return float(weights @ shares - start) + pull * distance, float(slope) + pull

        # No result could put it further than a clean sweep beyond everyone.
        others = self.values - self.values[bot]
        return (
            _solve_rising(moved, -below, others.min() - _SWEEP, 0, 0),
            _solve_rising(moved, above, 0, others.max() + _SWEEP, 0),
        )

    def _gaps(self, values: Vector) -> Vector:
        gaps: Vector = values[self._first] - values[self._second]
        return gaps


def _share(gaps: Vector) -> Vector:
    return 0.5 + 0.5 * numpy.tanh(gaps / 2)


def _solve_rising(
    curve: Callable[[float], tuple[float, float]], target: float, low: float, high: float, place: float
) -> float:
    """Where, from `low` to `high`, a curve reaches the target. It gives its value and its slope.

    Newton's method within a bracket: scipy takes longer to load than a short run to play.
    """
    for _ in range(_MOST_STEPS):
        value, slope = curve(place)
        step = (target - value) / max(slope, 1e-12)
        if min(abs(step), high - low) < 1e-7:
            break
        low, high = (place, high) if step > 0 else (low, place)
        place = place + step if low < place + step < high else (low + high) / 2
    return float(place)
