"""The messages of protocol 1, as protocol/README.md specifies them. `hello` is `Table.hello`."""

from typing import Literal, NamedTuple

from attrs import define, field


@define
class Start:
    type: str = field(default="start", kw_only=True)
    game: str
    variant: str
    players: int
    seat: int
    seed: int


@define
class Act:
    type: str = field(default="act", kw_only=True)
    id: int
    game: str
    decision: str
    view: object
    events: object
    legal: object


@define
class End:
    type: str = field(default="end", kw_only=True)
    ranks: list[int]
    scores: list[int]
    events: object


@define
class Ready:
    type: Literal["ready"]
    games: list[str] | None = None


@define
class Reply:
    id: int
    choice: int


class Opinion(NamedTuple):
    """What a judge adds to its reply."""

    values: list[float]  # For each legal action, the share of the points that the seat can expect.
    noise: float = 0.0  # The standard error of a difference between two of them.
    leads: list[float] | None = None  # For each legal action, the lead to expect, in the game's own points.
    advice: str = ""  # What numbers for single actions cannot say.


Outgoing = Start | Act | End
