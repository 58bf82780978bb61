"""The shapes of views and actions, so that an editor can complete them."""

from typing import Literal, NotRequired, TypeAlias, TypedDict


class Group(TypedDict):
    slot: int | None  # Its street space. None: beside the street.
    triple: int | None  # The seat that its three cups face.
    card: str | None  # Known only to the seat that peeked at it last.


class Peeked(TypedDict):
    seat: int  # Who peeked at the group last.
    in_seen: bool  # The other seat knows by elimination that the card is one of those in `seen`.


class SeenCard(TypedDict):
    """A card that both seats know went into a hand, and that has not come out in the open since."""

    card: str
    seat: int  # Whose hand.
    groups: list[int]  # Where else it may be by now, for all that the other seat knows.


class FikaView(TypedDict):
    seat: int
    round: int
    tips: list[int]
    suit_order: list[str]
    hand: list[str]
    cafes: list[list[str | None]]
    supply: list[str]
    groups: list[Group]
    revealed: list[str | None]
    placed: int | None
    finished: int | None
    active: int | None  # Who is deciding. None: both, or nobody once the match is over.
    extra_plays: int  # How many more cards may be chosen against a finished cafe.
    peeking: int | None  # The group that waits for a card to be put back.
    peeked: list[Peeked | None]
    seen: list[SeenCard]
    hands: NotRequired[list[list[str]]]  # Only for the spectator, whose `seat` is None and `hand` empty.


class SuitAction(TypedDict):
    suit: str


class CardAction(TypedDict):
    card: str


class SlotAction(TypedDict):
    slot: int


class PassAction(TypedDict):
    do: Literal["pass"]


class SupplyAction(TypedDict):
    do: Literal["supply"]
    card: str
    cafe: int
    slot: int


class AcrossAction(TypedDict):
    do: Literal["across"]
    slot: int


class PeekAction(TypedDict):
    do: Literal["peek"]
    group: int


class Placement(TypedDict):
    card: str
    slot: int


class TradeAction(TypedDict):
    do: Literal["trade"]
    take: list[int]
    put: list[Placement]


class GroupAction(TypedDict):
    do: Literal["group"]
    group: int
    slot: int


class SwapAction(TypedDict):
    do: Literal["swap"]
    cafe: int
    slots: list[int]


EffectAction: TypeAlias = (
    PassAction | SupplyAction | AcrossAction | PeekAction | TradeAction | GroupAction | SwapAction
)
FikaAction: TypeAlias = SuitAction | CardAction | SlotAction | EffectAction
