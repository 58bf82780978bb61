"""A Scene for the terminal. Some rows are drawn as boxes, and the others as lists."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from arena.core import Piece, Row, Scene
from arena.core.text import printable
from arena.views.text import WIDTH

_TONE_CODES = {"pink": "95", "green": "32", "brown": "33", "blue": "94", "orange": "91", "purple": "35"}
_MARK_CODES = {"lit": "1", "frozen": "2", "spent": "2"}
_FRAMES = {"lit": "┏┓┗┛━┃", "frozen": "┌┐└┘╌╎", "spent": "┌┐└┘╌╎", "token": "╭╮╰╯─│", "die": "╭╮╰╯─│"}
_PLAIN_FRAME = "┌┐└┘─│"
_ASCII = str.maketrans("┏┓┗┛┌┐└┘╭╮╰╯━─╌┃│╎░·↑↓\xa0", "++++++++++++=-.||:#.^v ")
_INDENT = 2
_NARROWEST = 9
_LONGEST_NUMERAL = 2


class Look(NamedTuple):
    """What a terminal can show. It is plain text by default."""

    colour: bool = False
    unicode: bool = True

    def painted(self, text: str, *codes: str | None) -> str:
        text = text if self.unicode else text.translate(_ASCII)
        style = ";".join(filter(None, codes))
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style else text


def scene_text(scene: Scene, look: Look) -> str:
    """At most 80 columns wide. Whatever a game or a bot's name holds is spelt out, never obeyed."""
    title = _folded(scene.title, WIDTH - 8)
    title[-1] += " " + "─" * (WIDTH - 4 - cell_len(title[-1]))
    lines = [look.painted(f"── {line}", "1") for line in title]
    aligned = [row for row in scene.rows if row.aligned]
    for row in scene.rows:
        heading = f"{row.label} ({row.note})" if row.note else row.label
        if _needs_boxes(row):
            lines += (look.painted(line, "1") for line in _folded(heading, WIDTH))
            lines += _boxes(row, _inner_width(aligned if row.aligned else [row]), look)
        else:
            lines += _listing(heading, row.pieces, look)
    return "\n".join(line.rstrip() for line in lines)


def legend(scene: Scene) -> dict[str, list[str]]:
    """The pieces' names, by what they do."""
    names: dict[str, dict[str, None]] = {}
    for piece in (piece for row in scene.rows for piece in row.pieces if piece.help):
        names.setdefault(piece.help, {})[piece.title or piece.subtitle or "?"] = None
    return {about: list(titles) for about, titles in names.items()}


def _needs_boxes(row: Row) -> bool:
    """Boxes are tall, so they are kept for dice, and for cards whose columns matter."""
    only_tokens = row.ground == "plain" and all(piece.shape == "token" for piece in row.pieces)
    return any(piece.dice or (row.aligned and not only_tokens) for piece in row.pieces)


def _folded(text: str, width: int) -> list[str]:
    lines = textwrap.wrap(printable(text), width)
    return [part for line in lines for part in chop_cells(line, width)] or [""]


def _painted(text: str, piece: Piece, look: Look) -> str:
    return look.painted(text, _TONE_CODES.get(piece.tone), _MARK_CODES.get(piece.mark))


def _dice(piece: Piece) -> str:
    return " ".join(str(face) if piece.shape == "die" else f"[{face}]" for face in piece.dice)


def _words(piece: Piece) -> list[str]:
    return [printable(str(text)) for text in (piece.title, piece.subtitle, _dice(piece), piece.badge) if text]


def _listing(heading: str, pieces: Sequence[Piece], look: Look) -> Iterator[str]:
    *above, last = _folded(f"{heading}:", WIDTH)
    yield from (look.painted(line, "1") for line in above)
    line, used = look.painted(last, "1"), cell_len(last)
    for piece in pieces:
        for item in _folded(_item(piece), WIDTH - _INDENT):
            if used + 1 + cell_len(item) > WIDTH:
                yield line
                line, used = " " * (_INDENT - 1), _INDENT - 1
            line, used = f"{line} {_painted(item, piece, look)}", used + 1 + cell_len(item)
    yield line if pieces else f"{line} -"


def _item(piece: Piece) -> str:
    between = " " if len(str(piece.title)) <= _LONGEST_NUMERAL else ": "
    name = between.join(str(text) for text in (piece.title, piece.subtitle) if text)
    name = name or {"back": "░░░", "gap": "·"}.get(piece.shape, "")
    words = f"{name}; {piece.badge}" if piece.badge else name
    if piece.shape == "token":
        return f"({words})"
    return words if piece.shape == "text" and " " not in words else f"[{words}]"


def _inner_width(rows: Sequence[Row]) -> int:
    """As wide as the words need, while a row still fits one line."""
    pieces = [piece for row in rows for piece in row.pieces]
    needed = max((cell_len(text) for piece in pieces for text in _words(piece)), default=0) + 2
    fitting = (WIDTH - _INDENT) // max(len(row.pieces) for row in rows) - 2
    least = 3 if all(piece.shape == "die" for piece in pieces) else _NARROWEST
    return min(max(needed, least), max(fitting, _NARROWEST))


def _boxes(row: Row, width: int, look: Look) -> Iterator[str]:
    across = (WIDTH - _INDENT) // (width + 2)
    for start in range(0, len(row.pieces), across):
        pieces = row.pieces[start : start + across]
        insides = [_inside(piece, width) for piece in pieces]
        height = max(*map(len, insides), 1)
        framed = any(piece.shape != "gap" for piece in pieces)
        boxes = [
            _box(piece, inside, width, height, look) for piece, inside in zip(pieces, insides, strict=True)
        ]
        lines = [" " * _INDENT + "".join(parts) for parts in zip(*boxes, strict=True)]
        yield from lines if framed else lines[1:-1]


def _inside(piece: Piece, width: int) -> list[str]:
    """Words that are too wide for the box break at their commas first."""
    parts = (text.split(", ") if cell_len(text) > width else [text] for text in _words(piece))
    return [line for texts in parts for text in texts for line in _folded(text, width)]


def _box(piece: Piece, inside: Sequence[str], width: int, height: int, look: Look) -> list[str]:
    if piece.shape == "gap":
        frame, inside = " " * 6, [""] * ((height - (len(inside) or 1)) // 2) + (list(inside) or ["·"])
    else:
        frame = _FRAMES.get(piece.mark) or _FRAMES.get(piece.shape, _PLAIN_FRAME)
    top_left, top_right, bottom_left, bottom_right, edge, side = list(frame)
    lines = [top_left + edge * width + top_right]
    for text in [*inside, *["░" * width * (piece.shape == "back")] * (height - len(inside))]:
        spare = width - cell_len(text)
        lines.append(side + " " * (spare // 2) + text + " " * (spare - spare // 2) + side)
    lines.append(bottom_left + edge * width + bottom_right)
    return [line if piece.shape == "gap" and look.unicode else _painted(line, piece, look) for line in lines]
