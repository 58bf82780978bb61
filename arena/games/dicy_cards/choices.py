"""The legal actions, each built once, on first use.

A set of cards is a mask with a bit for each of the twelve, so these tables serve every variant.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

from arena.core import Action, Decision
from arena.games.dicy_cards.cards import CARDS, DICE_COUNT, Dice, Effect

BIT = {name: 1 << index for index, name in enumerate(CARDS)}


def mask_of(names: Iterable[str]) -> int:
    return sum(BIT[name] for name in names)


@cache
def names_in(mask: int) -> tuple[str, ...]:
    return tuple(name for name, bit in BIT.items() if mask & bit)


@cache
def selections(dice: Dice) -> tuple[Dice, ...]:
    """Each distinct choice of dice to throw again: the fewest dice first, then the lowest."""
    sizes = range(1, DICE_COUNT + 1)
    return tuple(dict.fromkeys(chosen for size in sizes for chosen in combinations(dice, size)))


def turn_decision(dice: Dice, active: int) -> Decision:
    legal = [action for bit, action in _score_actions(dice) if active & bit]
    legal += _other_actions(active)
    return Decision("turn", legal)


@cache
def reroll_decision(dice: Dice) -> Decision:
    return Decision("reroll", tuple(map(_dice_action, selections(dice))))


@cache
def card_decision(effect: Effect, candidates: int) -> Decision:
    return Decision(effect, tuple({"card": name} for name in names_in(candidates)))


@cache
def _score_actions(dice: Dice) -> tuple[tuple[int, Action], ...]:
    return tuple(
        (BIT[name], {"do": "score", "card": name, "points": points})
        for name, card in CARDS.items()
        if (points := card.points(dice))
    )


@cache
def _other_actions(active: int) -> tuple[Action, ...]:
    return (*({"do": "reroll", "card": name} for name in names_in(active)), {"do": "skip"})


@cache
def _dice_action(dice: Dice) -> Action:
    # A list, so that the action equals its own copy from JSON.
    return {"dice": list(dice)}
