"""What the judges of the three games share."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

DECIDED = 0.2  # Below this `openness`, every judge gives leads.
_EDGE = 1e-4  # Log-odds stop this short of certainty.


class Opinion(NamedTuple):
    values: list[float]  # For each legal action, the share of the points that the seat can expect.
    noise: float  # The standard error of a difference between two of them.
    leads: list[float] | None = None  # The lead that it can expect, in the game's own points.
    advice: str = ""


def log_odds(chance: float) -> float:
    chance = min(max(chance, _EDGE), 1 - _EDGE)
    return log(chance / (1 - chance))


def chance_of(odds: float) -> float:
    return 1 / (1 + exp(-max(odds, -700)))


def mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def variance(values: Sequence[float]) -> float:
    centre = mean(values)
    return sum([(value - centre) ** 2 for value in values]) / max(len(values) - 1, 1)


def openness(chance: float) -> float:
    """1 in an even match and 0 in a decided one. An error in log-odds shrinks by this as a chance."""
    return 4 * chance * (1 - chance)
