"""The cards and the sizes of the table."""

from collections.abc import Sequence
from typing import TypeAlias

Card: TypeAlias = str
Cafe: TypeAlias = Sequence[Card | None]

SUITS = ("pink", "green", "brown")
CARDS = tuple(f"{suit}{number}" for suit in SUITS for number in range(1, 7))
NUMBER = {card: int(card[-1]) for card in CARDS}
SUIT = {card: card[:-1] for card in CARDS}
COINS = {1: 5, 2: 6, 3: 7, 4: 7, 5: 8, 6: 9}

SLOTS = range(5)
CARDS_A_SEAT = 6
EXTRA_PLAYS = 2
TIPS_TO_WIN = 2

# A set of slots is a bit mask, which makes it a cheap key for ready-made actions.
FULL = 0b11111
SLOTS_IN = tuple(tuple(slot for slot in SLOTS if mask >> slot & 1) for mask in range(FULL + 1))


def filled_slots(cafe: Cafe) -> int:
    return sum(1 << slot for slot in SLOTS if cafe[slot])


def leader(first: Card, second: Card, suit_order: Sequence[str]) -> int:
    """Which of two revealed cards is placed first: 0 or 1."""
    if NUMBER[first] != NUMBER[second]:
        return 0 if NUMBER[first] > NUMBER[second] else 1
    return 0 if suit_order.index(SUIT[first]) < suit_order.index(SUIT[second]) else 1
