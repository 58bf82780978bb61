"""Dice Girls. The names below are public: docs/games/dice-girls.md describes them."""

from arena.games.dice_girls.estimates import card_worths, choice_gain, play_gain
from arena.games.dice_girls.game import DiceGirls
from arena.games.dice_girls.shapes import CardAction, CardData, DiceGirlsView, TargetAction, TeamAction
from arena.games.dice_girls.stage import Stage

__all__ = [
    "CardAction",
    "CardData",
    "DiceGirls",
    "DiceGirlsView",
    "Stage",
    "TargetAction",
    "TeamAction",
    "card_worths",
    "choice_gain",
    "play_gain",
]
