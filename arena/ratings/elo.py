"""The Elo scale, where 400 points are odds of ten to one."""

from math import log

ELO_A_STRENGTH = 400 / log(10)

# No length of a clean sweep says how far apart two bots are. So Elo reads every share as if this part of the
# matches had been settled by a coin, and a sweep is always 99%.
BY_COIN = 0.02

# A forfeit shows nobody's strength. A bot's say in the scale fades between these shares of its matches, so
# that no single match turns it on or off. What is left only places the bot itself.
_FEW_FAULTS, _MOSTLY_FAULTS = 0.1, 0.5
_NEXT_TO_NOTHING = 0.001


def say_in_the_scale(faults: int, matches: int) -> float:
    return min(
        1.0, max(_NEXT_TO_NOTHING, (_MOSTLY_FAULTS - faults / matches) / (_MOSTLY_FAULTS - _FEW_FAULTS))
    )


def tempered(share: float) -> float:
    return BY_COIN / 2 + (1 - BY_COIN) * share


def duel_lead(share: float) -> float:
    """The strength above par of one of two bots. It has a closed form, and so needs no numpy."""
    return log(tempered(share) / tempered(1 - share)) / 2


def in_elo(strength: float) -> float:
    """Rounded, since the last digits depend on the order in which the entrants were numbered."""
    return round(ELO_A_STRENGTH * strength, 2) + 0.0  # Never -0.0.
