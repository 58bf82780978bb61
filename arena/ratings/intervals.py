"""95% intervals for a share of points, and for weighted sums of shares that were played on the same deals."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf, sqrt
from typing import NamedTuple

from arena.ratings.sums import GROUPS, DealSums

# A short run may have missed the deals that go the other way. So every share is judged as if it had also
# won this many deals outright, and lost as many.
UNSEEN_DEALS = 1.0

# Degrees of freedom, and the 97.5% point of Student's t.
_T_POINTS = (
    (1, 12.706),
    (2, 4.303),
    (3, 3.182),
    (4, 2.776),
    (6, 2.447),
    (10, 2.228),
    (20, 2.086),
    (inf, 1.96),
)


def student_t(freedom: float) -> float:
    """The 97.5% point, interpolated: its logarithm is nearly linear in 1 / freedom."""
    freedom = max(freedom, 1.0)
    (low, at_low), (high, at_high) = next(span for span in pairwise(_T_POINTS) if freedom <= span[1][0])
    along = (1 / low - 1 / freedom) / (1 / low - 1 / high)
    return float(at_low * (at_high / at_low) ** along)


class Share:
    """A share of points, with each group's part in its error.

    Errors are measured from the share itself, or from `expected` where there are too few deals for that.
    """

    def __init__(self, sums: DealSums, expected: float | None = None) -> None:
        stake = sum(sums.stake.values())
        self.value = sum(sums.won.values()) / stake
        self.deals = sums.deals
        origin = self.value if expected is None else expected
        # For each group: its number, its part of the stake, and its error.
        self.groups = [
            (group, part / stake, (sums.won[group] - origin * part) / stake)
            for group, part in sums.stake.items()
        ]
        self.seen_error = sqrt(sum([error * error for _, _, error in self.groups]))

        padded_deals = self.deals + 2 * UNSEEN_DEALS
        padded = (self.deals * self.value + UNSEEN_DEALS) / padded_deals
        self.pull = padded - self.value
        squares = self.deals * self.pull**2 + UNSEEN_DEALS * (padded**2 + (1 - padded) ** 2)
        self.unseen_error = sqrt(squares / (padded_deals * (padded_deals - 1)))


class Margin(NamedTuple):
    """The truth lies within `radius` of the estimate plus `shift`."""

    shift: float
    radius: float

    def around(self, score: float) -> tuple[float, float]:
        centre = score + self.shift
        return max(0.0, min(score, centre - self.radius)), min(1.0, max(score, centre + self.radius))


def margin_of(terms: Sequence[tuple[float, Share]], other_variance: float = 0.0) -> Margin:
    """The margin of a weighted sum of shares."""
    errors, parts = [0.0] * GROUPS, [0.0] * GROUPS
    for weight, share in terms:
        size = abs(weight)
        for group, part, error in share.groups:
            errors[group] += weight * error
            parts[group] += size * part
    seen = sum([error * error for error in errors])
    crowding = sum([part * part for part in parts])
    groups = sum(parts) ** 2 / crowding if crowding else 1.0  # Fewer, if some weigh more than others.

    # Unseen deals are taken to move the shares in step as far as the seen ones did; wholly, if none tell.
    seen_in_step = sum(abs(weight) * share.seen_error for weight, share in terms)
    in_step = seen / seen_in_step**2 if groups > 1.5 and seen_in_step > 1e-9 else 1.0
    pull, unseen = _unseen_deals(terms, groups, in_step)
    variance = seen * groups / max(groups - 1, 0.5) + unseen + other_variance
    freedom = groups - 1 + 2 * UNSEEN_DEALS * in_step
    return Margin(pull, student_t(freedom) * sqrt(variance))


def _unseen_deals(terms: Sequence[tuple[float, Share]], groups: float, in_step: float) -> tuple[float, float]:
    """How far they would move the sum, and the variance that they would add."""
    pull = together = apart = largest = 0.0
    for weight, share in terms:
        taking_part = min(1.0, share.deals / groups)  # With sampled line-ups, a pair sits most deals out.
        error = abs(weight) * share.unseen_error
        pull += taking_part * weight * share.pull
        together += taking_part * error
        apart += taking_part * error * error
        largest = max(largest, error)
    return in_step * pull, max(in_step * together**2 + (1 - in_step) * apart, largest**2)


def share_with_interval(sums: DealSums) -> tuple[float, tuple[float, float]]:
    share = Share(sums)
    return share.value, margin_of([(1.0, share)]).around(share.value)
