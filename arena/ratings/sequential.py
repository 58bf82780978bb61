"""Is NEW better than OLD? A test that may be read after every deal.

To test that NEW's true score is at most m, bet on each deal at odds that would be fair if it were m. By
Ville's inequality such bets ever multiply their money by 40 with a chance of at most 2.5%, however long
they go on. So each m where they have is ruled out, and likewise from above. What is left is the interval.
"""

from collections.abc import Callable, Mapping
from math import ceil, exp, log
from typing import Literal

from arena.core.errors import UsageError

Verdict = Literal["better", "worse", "equal", "undecided"]

DEFAULT_MARGIN = 0.02

# The money is split among bettors who each stake a fixed fraction: bold ones find a large edge soon, and
# careful ones find a small edge in the end. Those that need millions of deals start with less.
_FRACTIONS = [0.9 / 2**index for index in range(14)]
_PURSES = [min(1.0, 0.5 ** (index - 5)) for index in range(len(_FRACTIONS))]
_LOG_PURSES = [log(purse / sum(_PURSES)) for purse in _PURSES]
_LOG_PROOF = log(40)
_MOST_DEALS = 10**9

# How many deals had each score. A deal has few seatings, so there are few different scores.
Counts = Mapping[float, float]


class _Bets:
    """The bettors against one claim: that the true score is at most `bound`."""

    def __init__(self, bound: float, counts: Counts) -> None:
        self._bound = bound
        self._log_money = _LOG_PURSES
        self._log_gains: dict[float, list[float]] = {}
        for score, deals in counts.items():
            self.add(score, deals)

    def add(self, score: float, deals: float = 1) -> None:
        gains = self._log_gains.get(score)
        if gains is None:
            payoff = score / self._bound - 1
            gains = self._log_gains[score] = [log(1 + fraction * payoff) for fraction in _FRACTIONS]
        self._log_money = [money + deals * gain for money, gain in zip(self._log_money, gains, strict=True)]

    @property
    def refuted(self) -> bool:
        richest = max(self._log_money)
        if richest < _LOG_PROOF - log(len(_FRACTIONS)):
            return False
        return richest >= _LOG_PROOF or log(sum(map(exp, self._log_money))) >= _LOG_PROOF


class SequentialTest:
    def __init__(self, margin: float = DEFAULT_MARGIN) -> None:
        if not 0 < margin < 0.5:
            raise UsageError(
                f"The margin must be above 0 and below 0.5, not {margin:g}. "
                "It is a share of the points: 0.02 calls a score from 48% to 52% equal."
            )
        self.margin = margin
        self.deals = 0
        self._counts: dict[float, float] = {}
        self._claims = _Claims(margin, {})

    def add(self, score: float) -> None:
        """Add NEW's mean share over all seatings of one deal."""
        if not 0 <= score <= 1:
            raise ValueError(f"a deal's score is from 0 to 1, not {score}")
        self.deals += 1
        self._counts[score] = self._counts.get(score, 0) + 1
        self._claims.add(score)

    @property
    def score(self) -> float:
        return sum(score * deals for score, deals in self._counts.items()) / self.deals if self.deals else 0.5

    @property
    def verdict(self) -> Verdict:
        return self._claims.verdict

    @property
    def interval(self) -> tuple[float, float]:
        """Holds the true score at every deal at once, 95% of the time. Far dearer than `verdict`."""
        mirrored = _mirror(self._counts)
        low = _last(lambda bound: _Bets(bound, self._counts).refuted, 0.0, 1.0)
        high = 1 - _last(lambda bound: _Bets(bound, mirrored).refuted, 0.0, 1.0)
        return low, high

    def more_deals(self) -> int:
        """Roughly how many more deals a verdict takes, if they go as these did."""
        if self.verdict != "undecided":
            return 0
        # Half a deal won and half a deal lost keep a short streak from promising too much.
        counts = {**self._counts, 0.0: self._counts.get(0.0, 0) + 0.5, 1.0: self._counts.get(1.0, 0) + 0.5}

        def undecided(log_deals: float) -> bool:
            scale = exp(log_deals) / (self.deals + 1)
            scaled = {score: deals * scale for score, deals in counts.items()}
            return _Claims(self.margin, scaled).verdict == "undecided"

        return max(1, ceil(exp(_last(undecided, 0.0, log(_MOST_DEALS)))) - self.deals)


class _Claims:
    """The four claims that a verdict rests on, kept up deal by deal."""

    def __init__(self, margin: float, counts: Counts) -> None:
        mirrored = _mirror(counts)
        self._new_no_better, self._old_no_better = _Bets(0.5, counts), _Bets(0.5, mirrored)
        self._new_far_behind, self._old_far_behind = (
            _Bets(0.5 - margin, counts),
            _Bets(0.5 - margin, mirrored),
        )

    def add(self, score: float) -> None:
        self._new_no_better.add(score)
        self._new_far_behind.add(score)
        self._old_no_better.add(1 - score)
        self._old_far_behind.add(1 - score)

    @property
    def verdict(self) -> Verdict:
        if self._new_no_better.refuted:
            return "better"
        if self._old_no_better.refuted:
            return "worse"
        return "equal" if self._new_far_behind.refuted and self._old_far_behind.refuted else "undecided"


def _mirror(counts: Counts) -> Counts:
    """The same deals from OLD's side."""
    mirrored: dict[float, float] = {}
    for score, deals in counts.items():
        mirrored[1 - score] = mirrored.get(1 - score, 0) + deals
    return mirrored


def _last(holds: Callable[[float], bool], low: float, high: float) -> float:
    """By bisection, the last value for which something holds that holds only up to a point; else `low`."""
    for _ in range(30):
        middle = (low + high) / 2
        if holds(middle):
            low = middle
        else:
            high = middle
    return low
