"""Dicy Cards as numbers. All variants share one layout, which docs/reference/encodings.md describes."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

from arena.core import Action, Encoding, Feature, Seat, View
from arena.games.dicy_cards.cards import CARDS, DICE_COUNT, HAND_SIZE, ROUND_LIMIT, TARGET_SCORE, Dice

_FACES = range(1, 7)
_DECISIONS = ("turn", "reroll", "freeze", "thaw")
_MOST_POINTS = 36  # Six sixes.

_MOVES: list[tuple[str, Action]] = [
    *(("turn", {"do": do, "card": card}) for do in ("score", "reroll") for card in CARDS),
    ("turn", {"do": "skip"}),
    *((effect, {"card": card}) for effect in ("freeze", "thaw") for card in CARDS),
    *(
        ("reroll", {"dice": list(dice)})
        for count in range(1, DICE_COUNT + 1)
        for dice in combinations_with_replacement(_FACES, count)
    ),
]
_BY_DICE = {tuple(action["dice"]): number for number, (_, action) in enumerate(_MOVES) if "dice" in action}
_BY_CARD = {
    (action.get("do", decision), action.get("card")): number
    for number, (decision, action) in enumerate(_MOVES)
    if "dice" not in action
}


class DicyEncoding(Encoding):
    version = 1

    def __init__(
        self, variant: str, players: int, options: Mapping[str, str], setup: Mapping[str, Any]
    ) -> None:
        super().__init__(variant, players, options, setup)
        self._orders = [[(seat + step) % players for step in range(players)] for seat in range(players)]

    def features(self) -> Sequence[Feature]:
        players = self.players
        return [
            Feature("decision", len(_DECISIONS)),
            Feature("phase", len(_DECISIONS)),
            Feature("seat", players),
            Feature("turn", players),
            Feature("affected", players),
            Feature("dice", DICE_COUNT * len(_FACES)),
            Feature("faces", len(_FACES), DICE_COUNT),
            Feature("points", len(CARDS), _MOST_POINTS),
            Feature("cards", len(CARDS)),
            Feature("active", players * len(CARDS)),
            Feature("scores", players, TARGET_SCORE - 1 + _MOST_POINTS),
            Feature("rerolls", 1, HAND_SIZE),
            Feature("round", 1, ROUND_LIMIT),
        ]

    def observe(self, decision: str | None, view: View) -> bytearray:
        seat, active, scores = view["seat"], view["active"], view["scores"]
        order = self._orders[seat]
        row = bytearray(
            _moment(decision, view["phase"], self.players, seat, view["turn"], tuple(view["affected"]))
        )
        row += _roll(tuple(view["dice"]))
        row += _cards(tuple(view["cards"]))
        for other in order:
            row += _cards(tuple(active[other]))
        for other in order:
            row.append(scores[other])
        row.append(view["rerolls"])
        row.append(view["round"])
        return row

    def moves(self, seat: Seat) -> Sequence[tuple[str, Action]]:
        return _MOVES

    def numbers(self, decision: str, legal: Sequence[Action], seat: Seat) -> Sequence[int]:
        if decision == "reroll":
            return [_BY_DICE[tuple(action["dice"])] for action in legal]
        return [_BY_CARD[action.get("do", decision), action.get("card")] for action in legal]


@cache
def _moment(
    decision: str | None, phase: str, players: int, seat: Seat, turn: Seat, affected: tuple[Seat, ...]
) -> bytes:
    order = [(seat + step) % players for step in range(players)]
    return bytes(
        [
            *(name == decision for name in _DECISIONS),
            *(name == phase for name in _DECISIONS),
            *(other == seat for other in range(players)),
            *(other == turn for other in order),
            *(other in affected for other in order),
        ]
    )


@cache
def _roll(dice: Dice) -> bytes:
    each = [die == face for die in dice for face in _FACES]
    return bytes([*each, *map(dice.count, _FACES), *(card.points(dice) for card in CARDS.values())])


@cache
def _cards(names: tuple[str, ...]) -> bytes:
    return bytes(name in names for name in CARDS)
