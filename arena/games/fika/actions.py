"""The legal actions, each built once and offered for ever. Their order is part of the rules version."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from arena.core import Action, Decision
from arena.games.fika.cards import CARDS, FULL, SLOTS, SLOTS_IN, SUITS, Card

PASS: Action = {"do": "pass"}
CARD_ACTIONS: dict[Card, Action] = {card: {"card": card} for card in CARDS}
PLACE_BY_FILLED = tuple(
    Decision("place", [{"slot": slot} for slot in SLOTS_IN[FULL ^ filled]]) for filled in range(FULL)
)
ACROSS_BY_FACING: tuple[list[Action], ...] = tuple(
    [PASS, *({"do": "across", "slot": slot} for slot in slots)] for slots in SLOTS_IN
)
PEEKS: list[Action] = [PASS, {"do": "peek", "group": 0}, {"do": "peek", "group": 1}]


@cache
def suit_decision(*taken: str) -> Decision:
    return Decision("rank_suit", [{"suit": suit} for suit in SUITS if suit not in taken])


def supply_actions(supply: Sequence[Card], in_reach: Sequence[int]) -> list[Action]:
    """`in_reach` is, by cafe, the filled slots that the effect may touch."""
    legal = [PASS]
    first, second = in_reach
    for card in supply:
        legal += _supply_block(card, 0, first)
        legal += _supply_block(card, 1, second)
    return legal


@cache
def _supply_block(card: Card, cafe: int, filled: int) -> list[Action]:
    return [{"do": "supply", "card": card, "cafe": cafe, "slot": slot} for slot in SLOTS_IN[filled]]


def trade_actions(hand: Sequence[Card], filled: int, placed: int) -> list[Action]:
    legal = [PASS]
    others = filled ^ 1 << placed
    if others:
        for card in hand:
            legal += _trades_for_one(card, others)
        for first, second in combinations(hand, 2):
            legal += _trades_for_two(first, second, others, FULL ^ filled)
    return legal


@cache
def _trades_for_one(card: Card, others: int) -> list[Action]:
    slots = SLOTS_IN[others]
    takes = [*combinations(slots, 1), *combinations(slots, 2)]
    return [_trade(take, (card,), (slot,)) for take in takes for slot in take]


@cache
def _trades_for_two(first: Card, second: Card, others: int, empty: int) -> tuple[Action, ...]:
    orders = (first, second), (second, first)
    return tuple([_trade(take, cards, put) for take, put in _room_for_two(others, empty) for cards in orders])


@cache
def _room_for_two(others: int, empty: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Each way to make room for two cards: the slots to clear, and the slots to fill."""
    slots = SLOTS_IN[others]
    one_taken = [((slot,), SLOTS_IN[1 << slot | 1 << gap]) for slot in slots for gap in SLOTS_IN[empty]]
    return [*one_taken, *((pair, pair) for pair in combinations(slots, 2))]


@cache
def _trade(take: tuple[int, ...], cards: tuple[Card, ...], slots: tuple[int, ...]) -> Action:
    return {"do": "trade", "take": list(take), "put": list(map(_placement, cards, slots))}


@cache
def _placement(card: Card, slot: int) -> Action:
    return {"card": card, "slot": slot}


@cache
def group_actions(
    seat: int, spaces: tuple[int | None, int | None], triples: tuple[int | None, int | None]
) -> list[Action]:
    moves = [
        {"do": "group", "group": group, "slot": slot}
        for group in (0, 1)
        for slot in SLOTS
        if slot != spaces[1 - group] and (slot, seat) != (spaces[group], triples[group])
    ]
    return [PASS, *moves]


@cache
def swap_actions(first: int, second: int) -> list[Action]:
    """The arguments are each cafe's filled slots that the effect may touch."""
    return [PASS, *_swap_block(0, first), *_swap_block(1, second)]


@cache
def _swap_block(cafe: int, filled: int) -> list[Action]:
    pairs = [[i, j] for i, j in combinations(SLOTS, 2) if filled & (1 << i | 1 << j)]
    return [{"do": "swap", "cafe": cafe, "slots": pair} for pair in pairs]
