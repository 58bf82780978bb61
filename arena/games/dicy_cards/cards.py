"""The twelve scoring cards and the variants. Their order fixes that of `legal`."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from arena.core import Seat

TARGET_SCORE = 100
ROUND_LIMIT = 200
DICE_COUNT = 6
HAND_SIZE = 5

Dice: TypeAlias = tuple[int, ...]  # Always ascending.
Effect: TypeAlias = Literal["freeze", "thaw"]
Reach: TypeAlias = Literal["neighbours", "others"]


@cache
def seats_reached(reach: Reach, mover: Seat, players: int) -> tuple[Seat, ...]:
    """In seat order after the mover, each seat once."""
    steps = (step for step in range(1, players) if reach == "others" or step in (1, players - 1))
    return tuple((mover + step) % players for step in steps)


class Card(NamedTuple):
    name: str
    rule: str
    take: Callable[[Dice], Dice]  # The best dice of a sorted roll; none if the condition fails.
    worth: Callable[[Dice], int] = sum
    effect: Effect | None = None
    reach: Reach = "neighbours"

    @property
    def side_effect(self) -> str:
        who = "each neighbour" if self.reach == "neighbours" else "every other player"
        return f"{who} {self.effect}s a card" if self.effect else ""

    @property
    def text(self) -> str:
        return f"{self.rule}; {self.side_effect}." if self.effect else f"{self.rule}."

    def points(self, dice: Iterable[int]) -> int:
        """The most that six dice score on this card, or 0 if its condition fails."""
        taken = self.take(tuple(sorted(dice)))
        return self.worth(taken) if taken else 0

    def affected(self, mover: Seat, players: int) -> tuple[Seat, ...]:
        """The seats that the side effect reaches, in the order in which they choose."""
        return seats_reached(self.reach, mover, players) if self.effect else ()


def _different(dice: Dice) -> Dice:
    return tuple(dict.fromkeys(dice))


def _best_run(dice: Dice) -> Dice:
    runs: list[Dice] = []
    for face in _different(dice):
        runs.append((*runs.pop(), face) if face - 1 in dice else (face,))
    return max((run for run in runs if len(run) > 1), key=sum, default=())


def _highest_pairs(dice: Dice, count: int) -> Dice:
    faces = [face for face in _different(dice) if dice.count(face) > 1][-count:]
    return tuple(sorted(faces * 2)) if len(faces) == count else ()


def _most_alike(dice: Dice) -> Dice:
    face = max(reversed(dice), key=dice.count)
    return (face,) * dice.count(face)


CARDS: Mapping[str, Card] = {
    card.name: card
    for card in (
        Card("any-two", "Any two dice score their sum", lambda dice: dice[-2:], effect="freeze"),
        Card(
            "low-three",
            "The lowest three dice score their sum",
            lambda dice: dice[:3],
            effect="freeze",
            reach="others",
        ),
        Card("straight", "A run of 2 to 6 values scores its sum", _best_run),
        Card("forty", "All six dice score 40 less their sum", lambda dice: dice, lambda dice: 40 - sum(dice)),
        Card("sixes", "One or more sixes score their sum", lambda dice: (6,) * dice.count(6), effect="thaw"),
        Card(
            "two-pairs", "Two pairs of different values score their sum", lambda dice: _highest_pairs(dice, 2)
        ),
        Card(
            "pair",
            "One pair scores twice its sum",
            lambda dice: _highest_pairs(dice, 1),
            lambda dice: 2 * sum(dice),
        ),
        Card("alike", "1 to 6 dice of one value score 5 a die", _most_alike, lambda dice: 5 * len(dice)),
        Card("odds", "1 to 6 odd dice score their sum", lambda dice: tuple(die for die in dice if die % 2)),
        Card("unlike", "1 to 6 different values score 4 a die", _different, lambda dice: 4 * len(dice)),
        Card("no-six", "Six dice without a 6 score their sum", lambda dice: () if 6 in dice else dice),
        Card("unlike-sum", "1 to 5 different values score their sum", lambda dice: _different(dice)[-5:]),
    )
}

VARIANT_CARDS: Mapping[str, tuple[str, ...]] = {
    "A": ("any-two", "straight", "two-pairs", "odds", "no-six"),
    "B": ("any-two", "low-three", "straight", "two-pairs", "no-six"),
    "C": ("straight", "forty", "sixes", "odds", "unlike-sum"),
    "D": ("low-three", "sixes", "pair", "alike", "unlike"),
}
