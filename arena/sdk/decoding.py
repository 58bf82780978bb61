"""Reading a message without importing `json`, which would be a third of a bot's start-up time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Settings:
    """What the C scanner behind `json.loads` reads from its decoder."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


try:
    from _json import make_scanner

    _scan: Any = make_scanner(_Settings)  # type: ignore[arg-type]
except Exception:  # It is private to CPython. Without it, every line takes the slow way.
    _scan = None


def decode(line: str) -> dict[str, Any]:
    """The message on a line, or an empty one for a blank line."""
    try:
        message = _scan(line, 0)[0]
    except Exception:
        message = _decode_slowly(line)
    if type(message) is not dict:
        raise SystemExit(f"this bot reads one JSON object a line from the arena, but got {line[:80]!r}")
    return message


def _decode_slowly(line: str) -> Any:
    import json

    try:
        return json.loads(line.lstrip("\ufeff").strip() or "{}")
    except ValueError:
        return None
