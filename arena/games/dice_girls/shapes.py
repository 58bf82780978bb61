"""The JSON that a bot receives and sends, as types that an editor can complete."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict


class CardData(TypedDict):
    """One entry of `setup["deck"]`. Its id is its index there."""

    id: int
    name: str
    attribute: Literal["Cute", "Cool", "Passion"]
    icon: Literal[1, 2, 3, "?"]
    ability: Sequence[Mapping[str, Any]]  # The steps, as docs/games/dice-girls-decks.md describes them.
    text: str


class CardAction(TypedDict):
    """An answer to `pick`, `draft` or `play`."""

    card: int


class TeamAction(TypedDict):
    team: int


class TargetAction(TypedDict):
    seat: int
    card: int
    die: NotRequired[int]


class PlayedCard(TypedDict):
    card: int
    dice: Sequence[int]  # Lowest first.


class CardOnTable(TypedDict):
    seat: int
    card: int


class Trigger(CardOnTable):
    mix: int


class Resolving(TypedDict):
    """How far the ability that waits for a choice has got."""

    seat: int
    step: int  # An index into the card's `ability`.
    asks: Literal["target", "die", "destination"]
    amount: int | None  # None: all.
    target: CardOnTable | None
    picked: Sequence[int]
    same: CardOnTable | None  # The target of the step before.
    affected: int  # How many dice the step before handled.
    queue: Sequence[Trigger]
    fired: int


class SetResult(TypedDict):
    pips: Sequence[int]
    played: Sequence[Sequence[int]]


class DiceGirlsView(TypedDict):
    seat: int | None
    hand: Sequence[int]
    hands: Sequence[Sequence[int | None]]
    table: Sequence[Sequence[PlayedCard]]
    points: Sequence[int]
    first: int
    ability: int | None
    resolving: Resolving | None
    pack: NotRequired[Sequence[int]]  # In draft. The rest is in three-set.
    set: NotRequired[int]
    teams: NotRequired[Sequence[Sequence[Sequence[int | None]]]]
    used: NotRequired[Sequence[Sequence[int]]]
    results: NotRequired[Sequence[SetResult]]
