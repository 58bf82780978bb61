"""FIKA, by Kwibus Gamedesign. The names below are public: docs/games/fika.md describes them."""

from arena.games.fika.cards import CARDS, COINS, NUMBER, SUIT, SUITS
from arena.games.fika.game import Fika
from arena.games.fika.scoring import multipliers, objectives_met, score_round
from arena.games.fika.shapes import EffectAction, FikaAction, FikaView

__all__ = [
    "CARDS",
    "COINS",
    "NUMBER",
    "SUIT",
    "SUITS",
    "EffectAction",
    "Fika",
    "FikaAction",
    "FikaView",
    "multipliers",
    "objectives_met",
    "score_round",
]
