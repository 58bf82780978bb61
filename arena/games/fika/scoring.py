"""Objectives, coins and tie-breaks."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from arena.games.fika.cards import CARDS, COINS, NUMBER, SLOTS, SUIT, SUITS, Cafe, Card
from arena.games.fika.shapes import Group

Numbers: TypeAlias = tuple[int, ...]  # By slot; 0 for a gap.

# Sets of objectives are bit masks: bit n stands for the objective on the cards numbered n.
_PAIR, _ENDS, _THREE_SUITED, _RUN, _FOUR_SUITED = (1 << number for number in (1, 2, 4, 5, 6))
_NUMBER: dict[Card | None, int] = {None: 0} | {card: NUMBER[card] for card in CARDS}
_SUIT: dict[Card | None, str] = {None: ""} | {card: SUIT[card] for card in CARDS}


class CafeScore(NamedTuple):
    coins: int
    pay: list[int]  # By slot.
    numbers: Numbers  # What each card counts as.


class RoundScore(NamedTuple):
    cafes: tuple[CafeScore, CafeScore]
    winner: int


@cache
def _number_objectives(numbers: Numbers) -> int:
    met = _ENDS if {numbers[0], numbers[-1]} == {1, 6} else 0
    if any(numbers[slot] and numbers[slot] == numbers[slot + 1] for slot in range(4)):
        met |= _PAIR
    for left, middle, right in (numbers[:3], numbers[1:4], numbers[2:]):
        if left and right and middle - left == right - middle in (1, -1):
            met |= _RUN
    return met


@cache
def _suit_objectives(suits: tuple[str, ...]) -> int:
    met = _FOUR_SUITED if any(suits.count(suit) >= 4 for suit in SUITS) else 0
    if any(suits[slot] and suits[slot] == suits[slot + 1] == suits[slot + 2] for slot in range(3)):
        met |= _THREE_SUITED
    return met


def objectives_met(cafe: Cafe) -> int:
    """The objectives that the printed cards meet, as a bit mask. A 3's depends on the street instead."""
    a, b, c, d, e = cafe
    by_numbers = _number_objectives((_NUMBER[a], _NUMBER[b], _NUMBER[c], _NUMBER[d], _NUMBER[e]))
    return by_numbers | _suit_objectives((_SUIT[a], _SUIT[b], _SUIT[c], _SUIT[d], _SUIT[e]))


def multipliers(groups: Iterable[Group], seat: int) -> list[int]:
    """What each of a seat's slots is multiplied by."""
    cups = [1, 1, 1, 1, 1]
    for group in groups:
        if group["slot"] is not None:
            cups[group["slot"]] = 3 if group["triple"] == seat else 2
    return cups


def _pay(printed: Numbers, met: int, cups: Sequence[int]) -> list[int]:
    if not met and 3 not in printed:
        return [0, 0, 0, 0, 0]
    return [
        COINS[number] * times if met >> number & 1 or (number == 3 and times > 1) else 0
        for number, times in zip(printed, cups)  # noqa: B905 (the keyword costs more than the loop)
    ]


def tie_break(cafe: Cafe, numbers: Numbers, suit_order: Sequence[str]) -> list[list[int]]:
    """The greater of two of these wins a round with equal coins."""
    return [
        sorted([numbers[slot] for slot in SLOTS if _SUIT[cafe[slot]] == suit], reverse=True)
        for suit in suit_order
    ]


def score_cafe(cafe: Cafe, facing: Cafe, cups: Sequence[int], suit_order: Sequence[str]) -> CafeScore:
    """What a cafe earns opposite `facing`. `cups` is the multiplier of each slot."""
    a, b, c, d, e = cafe
    printed = (_NUMBER[a], _NUMBER[b], _NUMBER[c], _NUMBER[d], _NUMBER[e])
    suited = _suit_objectives((_SUIT[a], _SUIT[b], _SUIT[c], _SUIT[d], _SUIT[e]))
    changed = 6 in printed and [slot for slot in SLOTS if printed[slot] == 6 and _NUMBER[facing[slot]] == 1]
    if not changed:
        pay = _pay(printed, suited | _number_objectives(printed), cups)
        return CafeScore(sum(pay), pay, printed)
    scores = []
    for numbers in product(*[(5, 4, 3, 2) if slot in changed else (printed[slot],) for slot in SLOTS]):
        pay = _pay(printed, suited | _number_objectives(numbers), cups)
        scores.append(CafeScore(sum(pay), pay, numbers))
    if len(changed) == 1:  # The highest number is the best tie-break, and `max` keeps the first.
        return max(scores, key=lambda score: score.coins)
    return max(scores, key=lambda score: (score.coins, tie_break(cafe, score.numbers, suit_order)))


def score_round(cafes: Sequence[Cafe], groups: Sequence[Group], suit_order: Sequence[str]) -> RoundScore:
    """The result if the round ended now."""
    first = score_cafe(cafes[0], cafes[1], multipliers(groups, 0), suit_order)
    second = score_cafe(cafes[1], cafes[0], multipliers(groups, 1), suit_order)
    if first.coins != second.coins:
        second_wins = second.coins > first.coins
    else:
        second_wins = tie_break(cafes[1], second.numbers, suit_order) > tie_break(
            cafes[0], first.numbers, suit_order
        )
    return RoundScore((first, second), 1 if second_wins else 0)
