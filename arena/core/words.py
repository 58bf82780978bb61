"""The rules and a request in plain text, for bots that read. A request's words come from it alone."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypedDict

from arena.core import Game, Piece, Scene

_NAMELESS = {"back": "hidden card", "gap": "empty"}


class Words(TypedDict):
    events: list[str]  # Those worth telling.
    board: str
    question: str
    legal: list[str]


def file_beside(game: type[Game], name: str) -> str | None:
    """The text of a file in the folder of the game's module."""
    module = getattr(sys.modules.get(game.__module__), "__file__", None)
    path = Path(module).with_name(name) if module else None
    return path.read_text("utf-8-sig") if path and path.is_file() else None


def rules_text(game: Game) -> str:
    """As Markdown: the game's `rules.md` or else its guide, and then what is particular to this table."""
    info = game.info
    guide = [f"# {info.title}", info.credit, *(f"**{term}.** {text}" for term, text in game.guide().items())]
    facts = [
        f"- The variant is `{game.variant}`: {info.variants[game.variant].summary}".rstrip(": .") + ".",
        f"- There are {game.players} players, in seats that count from 0.",
        *(f"- The option `{key}` is `{value}`." for key, value in game.options.items()),
    ]
    written = file_beside(type(game), "rules.md")
    parts = [*([written] if written else guide), "## This table", "\n".join(facts), game.describe_setup()]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def words_for(game: Game, act: Mapping[str, Any]) -> Words:
    """`act` is the message as its seat gets it. No bot is named, since a seat is not told its rivals."""
    decision, view, events = act["decision"], act["view"], act["events"]
    names = [f"Seat {seat}" + " (you)" * (seat == view["seat"]) for seat in range(game.players)]
    return Words(
        events=[text for event in events if (text := game.describe_event(event, names).strip())],
        board="\n".join(_board_lines(game.draw(view, events, names))),
        question=game.describe_decision(decision, view),
        legal=[game.describe_action(decision, action, view) for action in act["legal"]],
    )


def _board_lines(scene: Scene) -> Iterator[str]:
    """A line for each row, and then one for each thing that the pieces do."""
    yield scene.title
    helps: dict[str, dict[str, None]] = {}
    for row in scene.rows:
        heading = f"{row.label} ({row.note})" if row.note else row.label
        yield f"{heading}: {' '.join(map(_piece_text, row.pieces)) or 'none'}"
        for piece in row.pieces:
            if piece.help:
                helps.setdefault(piece.help, {})[_name_of(piece)] = None
    yield from (f"About {', '.join(titles)}: {about}" for about, titles in helps.items())


def _name_of(piece: Piece) -> str:
    if piece.shape == "token":  # Its title may be only a figure.
        return f"{piece.title} {piece.subtitle}".strip()
    return str(piece.title or piece.subtitle or _NAMELESS.get(piece.shape, piece.shape))


def _piece_text(piece: Piece) -> str:
    faces = " ".join(map(str, piece.dice))
    dice = faces if piece.shape == "die" else faces and f"dice {faces}"
    parts = (_NAMELESS.get(piece.shape), piece.title, piece.subtitle, dice, piece.badge)
    text = ", ".join(str(part) for part in parts if part).replace("\N{NO-BREAK SPACE}", " ")
    return text if piece.shape == "text" and " " not in text else f"[{text}]"
