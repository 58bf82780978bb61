"""Comparing what a game hands out, and saying what is wrong with it."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from arena.core import Seat, State

Path = tuple[str | int, ...]


class Breach(Exception):
    """The game broke the interface. The message starts with the name of the check."""


def encode(value: Any) -> str:
    """As on the wire. A clone's or an imagined world's flaw shows only here."""
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError:
        require_plain(value, "message")
        raise


def require(holds: object, check: str, message: str) -> None:
    if not holds:
        raise Breach(f"{check}: {message}")


def require_same(first: Any, second: Any, check: str, message: str) -> None:
    """Both values make the same bytes on the wire."""
    if encode(first) != encode(second):
        raise Breach(f"{check}: {message} ({difference(through_json(first), through_json(second))})")


def through_json(value: Any) -> Any:
    return orjson.loads(encode(value))


def difference(first: Any, second: Any, path: Path = ()) -> str:
    """The first place where two decoded values differ."""
    keys: list[Any] = []
    if isinstance(first, dict) and isinstance(second, dict):
        if list(first) != list(second):
            return f"{spell(path)} has the keys {list(first)} against {list(second)}"
        keys = list(first)
    elif isinstance(first, list) and isinstance(second, list):
        keys = list(range(min(len(first), len(second))))
    for key in keys:
        if encode(first[key]) != encode(second[key]):
            return difference(first[key], second[key], (*path, key))
    return f"{spell(path)} is {encode(first):.100} against {encode(second):.100}"


def spell(path: Path) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".") or "it"


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from leaves(item, (*path, index))
    else:
        yield path, value


def require_plain(value: Any, name: str) -> None:
    if flaw := _flaw(value):
        raise Breach(f"plain JSON: {name}{flaw}")


def _flaw(value: Any) -> str:
    """Empty for plain JSON. Otherwise the way to the flaw, and what it is."""
    if isinstance(value, str):
        return "" if value.isascii() or _is_text(value) else " holds a lone surrogate"
    if isinstance(value, int):
        return "" if -(2**63) <= value < 2**63 else " does not fit in 64 bits"
    if isinstance(value, dict):
        for key, item in value.items():
            if type(key) is not str:
                return f" has the key {key!r}, and keys must be strings"
            if not (key.isascii() or _is_text(key)):
                return f" has the key {key!r}, which holds a lone surrogate"
            if flaw := _flaw(item):
                return f".{key}{flaw}"
    elif isinstance(value, list) or type(value) is tuple:
        for index, item in enumerate(value):
            if flaw := _flaw(item):
                return f"[{index}]{flaw}"
    elif type(value) is float:
        return "" if math.isfinite(value) else f" is {value}"
    elif value is not None:
        return f" is a {type(value).__name__}; use a dict, list, tuple, str, int, float, bool or None"
    return ""


def _is_text(text: str) -> bool:
    return not any("\ud800" <= char <= "\udfff" for char in text)


def told_to(state: State, seat: Seat) -> Mapping[str, Any]:
    """The parts of a request that come from the state."""
    decision, legal = state.pending().get(seat, (None, None))
    return {"view": state.view(seat), "decision": decision, "legal": legal}


def snapshot(state: State, players: int) -> Any:
    """All that can be seen of a state from outside, in a copy that shares nothing with it."""
    return through_json(observe(state, players))


def observe(state: State, players: int) -> Mapping[str, Any]:
    ranks, scores, details = state.outcome()
    return {
        "spectator": state.view(None),
        "seats": [told_to(state, seat) for seat in range(players)],
        "outcome": {"ranks": list(ranks), "scores": list(scores), "details": dict(details or {})},
    }
