"""95% margins for weighted sums of shares, whichever deals those have in common.

`benchmarks/coverage` measures what the constants here buy.
"""

from collections.abc import Sequence
from math import hypot, sqrt
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from arena.ratings.intervals import LONE_DEAL_ERROR, Z, distinct_deals, reach, seen_margin
from arena.ratings.strengths import Vector
from arena.ratings.sums import GROUPS, DealSums

# A run may have missed the deals that go the other way. This many are allowed for: a little fewer than
# for one share, since they would be spread over the opponents.
_UNSEEN_DEALS = 2.4
# An unseen deal that several pairs share moves them together as far as the seen ones did, and at least
# this far. A bot may fail on one deal against everyone, and the other deals give no hint of it.
_LEAST_IN_STEP = 0.5
# A pair with one deal is taken to vary as the other pairs do, counting this many more that vary all they can.
_WORST_PAIRS = 3


class Margin(NamedTuple):
    """How far the truth may lie from the estimate."""

    below: float
    above: float


class Margins:
    """Arrays have a row for each pair, and a column for each group of deals."""

    def __init__(self, pairs: Sequence[DealSums], streams: Sequence[int]) -> None:
        won, stake = numpy.zeros((2, len(pairs), GROUPS))
        for row, sums in enumerate(pairs):
            won[row, list(sums.won)] = list(sums.won.values())
            stake[row, list(sums.stake)] = list(sums.stake.values())
        total = stake.sum(axis=1, keepdims=True)
        self._shares = won.sum(axis=1) / total[:, 0]
        self._deals = numpy.array([distinct_deals(sums) for sums in pairs])
        self._streams = numpy.unique(streams, return_inverse=True)[1]
        self._is_lone = numpy.count_nonzero(stake, axis=1) == 1
        self._lone_deals = numpy.unique(self._streams * GROUPS + stake.argmax(axis=1), return_inverse=True)[1]
        self._parts = stake / total
        # A group pulls the mean towards itself, and so hides a part of its own error.
        visible = numpy.sqrt(numpy.where(self._is_lone[:, None], 1, 1 - self._parts))
        self._errors = (won - self._shares[:, None] * stake) / total / visible
        self._deviations = numpy.linalg.norm(self._errors, axis=1)

    def of(
        self, rows: list[int] | slice, weights: Sequence[float] | Vector, variance: float = 0.0, bots: int = 1
    ) -> Margin:
        """Of the sum of these rows' shares. `variance` is what it has from elsewhere.

        If the sum is a difference of two `bots`, an unseen deal need surprise only one of them.
        """
        signed = numpy.asarray(weights)
        sizes, deals, streams = abs(signed), self._deals[rows], self._streams[rows]
        parts, is_lone = self._parts[rows], self._is_lone[rows]
        errors = signed @ self._errors[rows]
        measured = float(errors @ errors)
        deviations = self._deviations[rows]
        variances = deviations**2 @ deals + _WORST_PAIRS * LONE_DEAL_ERROR**2  # Of one deal, over the pairs.
        lone_error = sqrt(variances / ((~is_lone).sum() + _WORST_PAIRS))
        lone = lone_error * _length(_totals(self._lone_deals[rows], sizes * is_lone))
        loads = (sizes * sizes / deals * ~is_lone) @ parts
        groups = _ratio(loads.sum() ** 2, loads @ loads, 1.0)  # Fewer, if some weigh more than others.
        seen = seen_margin(sqrt(measured), groups, lone)
        lean = _ratio(errors**2 @ errors, measured, 0.0)
        in_step = _ratio(measured, _length(_totals(streams, sizes * deviations)) ** 2, 1.0)
        in_step = min(1.0, max(_LEAST_IN_STEP, in_step**2))

        def side(direction: int) -> float:
            rooms = sizes * numpy.where(direction * signed > 0, 1 - self._shares[rows], self._shares[rows])
            room, jumps = float(rooms.sum()), rooms / deals
            # Pairs have a deal in common only within one stream, and only within one group.
            together = float(_totals(streams, jumps) @ _totals(streams, rooms))
            together = min(together, _length(rooms @ parts) ** 2)
            jump = _ratio(max(float(jumps @ rooms), together * in_step / bots), room, 0.0)
            return hypot(reach(seen, direction * lean, _UNSEEN_DEALS * jump, room), Z * sqrt(variance))

        return Margin(side(-1), side(1))


def _totals(keys: NDArray[numpy.intp], values: Vector) -> Vector:
    return numpy.asarray(numpy.bincount(keys, values), numpy.float64)


def _length(values: Vector) -> float:
    return sqrt(values @ values)


def _ratio(over: float | Vector, under: float | Vector, otherwise: float) -> float:
    """What is left of a zero after rounding counts as zero."""
    return float(over / under) if under > 1e-28 else otherwise
