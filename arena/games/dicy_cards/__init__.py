"""Dicy Cards, by Eric B. Vogel. The names below are public: docs/games/dicy-cards.md describes them."""

from arena.games.dicy_cards.cards import CARDS, TARGET_SCORE, VARIANT_CARDS, Card
from arena.games.dicy_cards.game import DicyCards
from arena.games.dicy_cards.shapes import (
    CardAction,
    DiceAction,
    DicyAction,
    DicyView,
    RerollAction,
    ScoreAction,
    SkipAction,
)

__all__ = [
    "CARDS",
    "TARGET_SCORE",
    "VARIANT_CARDS",
    "Card",
    "CardAction",
    "DiceAction",
    "DicyAction",
    "DicyCards",
    "DicyView",
    "RerollAction",
    "ScoreAction",
    "SkipAction",
]
