"""A picture of the table that holds no rules. The terminal and the web page both draw it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from arena.core.values import Seat, View

Shape = Literal["card", "back", "gap", "die", "token", "text"]
Tone = Literal["plain", "pink", "green", "brown", "blue", "orange", "purple"]
Mark = Literal["none", "lit", "frozen", "spent"]


class Piece(NamedTuple):
    """One thing on the table. Whatever the tone or mark tells must also stand in its words."""

    shape: Shape = "card"  # "back" is a hidden card, "gap" an empty place, "die" a bare die showing `dice`.
    title: str = ""  # Large and short: a number or a name.
    subtitle: str = ""  # Small: a suit or an attribute.
    tone: Tone = "plain"
    dice: tuple[int, ...] = ()  # The faces of the dice that lie on it.
    badge: str = ""  # A few characters of news, such as "+21" or "MIX!".
    mark: Mark = "none"
    help: str = ""  # What it does, in a sentence.
    key: str = ""  # Its name in `Game.keys`. Pieces that are as good as each other share one.


class Row(NamedTuple):
    """Pieces side by side. Neighbouring rows that are `aligned` share their columns."""

    label: str
    pieces: tuple[Piece, ...] = ()
    note: str = ""  # Such as a score.
    seat: Seat | None = None  # Whose row it is.
    aligned: bool = False
    ground: Literal["plain", "street", "felt"] = "plain"
    aside: bool = False  # Only for looking up, so it is drawn small, and in the terminal on request.


class Scene(NamedTuple):
    title: str
    rows: tuple[Row, ...]


def in_words(value: Any) -> str:
    """Any JSON value without its punctuation."""
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_nested(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return " ".join(map(_nested, value))
    return "-" if value is None else str(value)


def _nested(value: Any) -> str:
    return f"({in_words(value)})" if isinstance(value, Mapping | list | tuple) else in_words(value)


def plain_scene(title: str, view: View) -> Scene:
    """A readable picture of any view: a row for each field."""

    def pieces(value: Any) -> tuple[Piece, ...]:
        items: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
        return tuple(Piece("text", in_words(item)) for item in items)

    return Scene(title, tuple(Row(key, pieces(value)) for key, value in view.items() if key != "seat"))
