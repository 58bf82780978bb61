"""How far a 95% interval reaches, and the interval of one share. It needs no numpy, which is slow to load."""

from math import expm1, hypot, log1p, sqrt
from statistics import NormalDist

from arena.ratings.sums import GROUPS, DealSums

Interval = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)

# A run may have missed the deals that go the other way: one time in 20, as many as were due three times.
_UNSEEN_DEALS = 3.0
# That allowance guards a short run already, so Student's t is given more freedom than the deals have.
_EXTRA_FREEDOM = 2

# One deal shows nothing of how deals differ, so it is given the largest standard error that a share can have.
LONE_DEAL_ERROR = 0.5


def distinct_deals(sums: DealSums) -> float:
    """A deal that arrives in parts is counted for each, but it fills only one group."""
    filled = len(sums.stake) / GROUPS
    return sums.deals if filled == 1 else min(sums.deals, -GROUPS * log1p(-filled))


def seen_margin(error: float, groups: float, lone_error: float) -> float:
    """From a standard error measured between so many groups, and one that is assumed for lone deals."""
    return hypot(student_t(groups - 1 + _EXTRA_FREEDOM) * error, Z * lone_error)


def student_t(freedom: float) -> float:
    """The 97.5% point, by Fisher's series, since scipy takes longer to load than a short run to play."""
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def reach(seen: float, lean: float, missed: float, room: float) -> float:
    """One side of an interval, of at most `room`. `missed` is what the sizes of the unseen deals add up to.

    Rare events that went this way may have been due more often, so the side that errors `lean` to is longer.
    """
    unseen = -room * expm1(-missed / room) if room > 0 else 0.0
    # Nearly the larger of the two: once enough has been seen, the unseen adds nothing.
    return min(room, float(((seen + max(0.0, lean)) ** 4 + unseen**4) ** 0.25))


def share_with_interval(sums: DealSums) -> tuple[float, Interval]:
    share, stake = sums.share, sum(sums.stake.values())
    # A group pulls the mean towards itself, and so hides a part of its own error.
    errors = [
        (sums.won[group] - share * part) / sqrt(stake * (stake - part))
        for group, part in sorted(sums.stake.items())
        if part < stake
    ]
    variance = sum([error * error for error in errors])
    lean = sum([error**3 for error in errors]) / variance if variance else 0.0
    seen = seen_margin(sqrt(variance), len(sums.stake), 0.0 if errors else LONE_DEAL_ERROR)
    missed = _UNSEEN_DEALS / distinct_deals(sums)
    below, above = (
        reach(seen, -lean, missed * share, share),
        reach(seen, lean, missed * (1 - share), 1 - share),
    )
    return share, (share - below, min(1.0, share + above))
