"""The JSON that a bot sees, as types that an editor can complete."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

Phase: TypeAlias = Literal["turn", "reroll", "freeze", "thaw", "over"]


class DicyView(TypedDict):
    seat: int | None
    cards: Sequence[str]  # The five of this match.
    round: int  # From 1.
    turn: int  # Whose turn it is, also while others freeze or thaw.
    phase: Phase  # The decision that the match waits for.
    dice: Sequence[int]  # Ascending.
    rerolls: int  # Made so far in this turn.
    scores: Sequence[int]
    active: Sequence[Sequence[str]]  # By seat. The other cards are frozen.
    affected: Sequence[int]  # The seats that have yet to freeze or thaw, the one choosing now first.


class ScoreAction(TypedDict):
    do: Literal["score"]
    card: str
    points: int


class RerollAction(TypedDict):
    do: Literal["reroll"]
    card: str  # The card to freeze.


class SkipAction(TypedDict):
    do: Literal["skip"]


class DiceAction(TypedDict):
    """Answers `reroll`."""

    dice: list[int]  # The values to throw again, ascending.


class CardAction(TypedDict):
    """Answers `freeze` and `thaw`."""

    card: str


DicyAction: TypeAlias = ScoreAction | RerollAction | SkipAction | DiceAction | CardAction
