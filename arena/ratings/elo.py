"""The Elo scale, where 400 points are odds of ten to one."""

from math import log

ELO_A_STRENGTH = 400 / log(10)

# No length of a clean sweep says how far apart two bots are. So Elo reads every share as if this part of the
# matches had been settled by a coin, and a sweep is always 99%.
BY_COIN = 0.02


def tempered(share: float) -> float:
    return BY_COIN / 2 + (1 - BY_COIN) * share


def duel_lead(share: float) -> float:
    """The strength above par of one of two bots. It has a closed form, and so needs no numpy."""
    return log(tempered(share) / tempered(1 - share)) / 2


def in_elo(strength: float) -> float:
    """Rounded, since the last digits depend on the order in which the entrants were numbered."""
    return round(ELO_A_STRENGTH * strength, 2) + 0.0  # Never -0.0.
