"""Messages to lines and back. Whatever a bot sends gives a message or a BadLine, never another error."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import cattrs
import orjson

from arena.core.text import printable
from arena.hosting.wire.messages import Act, End, Opinion, Outgoing, Ready, Reply, Start
from arena.records.defaults import LONGEST_NOTE
from arena.records.matches import FaultKind

QUOTED_CHARACTERS = 120
_REMEMBERED_BYTES = 64
_NOTE = re.compile(r"""(["']note["']\s*:\s*(["']))(?:\\.|(?!\2).)*\2?""")
_MOST_ADVICE = 2_000  # Characters.


class BadLine(Exception):
    """A bot's line is not what was asked for. `stray` lines are not even an attempt at the answer."""

    def __init__(self, kind: FaultKind, message: str, *, stray: bool = False) -> None:
        super().__init__(message)
        self.kind = kind
        self.stray = stray


def _exactly(value: Any, expected: type) -> Any:
    # Left to itself, cattrs turns "3", true and 3.7 into integers.
    if type(value) is not expected:
        raise TypeError(expected)  # Not the value: showing a deeply nested one would overflow the stack.
    return value


_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(int, _exactly)
_converter.register_structure_hook_func(
    lambda hint: hint == list[str], lambda names, _: [_exactly(name, str) for name in _exactly(names, list)]
)
_structure_ready = _converter.get_structure_hook(Ready)
_structure_reply = _converter.get_structure_hook(Reply)
_unstructure: dict[type, Callable[[Any], Any]] = {
    message: _converter.get_unstructure_hook(message) for message in (Start, Act, End)
}


def encode(message: Outgoing) -> bytes:
    return orjson.dumps(_unstructure[type(message)](message), option=orjson.OPT_APPEND_NEWLINE)


def quote(line: bytes) -> str:
    """Without any note, since rivals may read a fault's message."""
    text = _NOTE.sub(r"\1...\2", line[: 4 * QUOTED_CHARACTERS].decode(errors="replace"))
    return f"`{printable(text[:QUOTED_CHARACTERS])}{'...' if len(text) > QUOTED_CHARACTERS else ''}`"


def _json_object(line: bytes) -> dict[str, Any]:
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError:
        value = None
    if type(value) is dict:
        return value
    advice = "stdout is only for replies, so print anything else to stderr"
    if line.startswith(b"{'"):
        advice = "write replies with json.dumps, and print anything else to stderr"
    raise BadLine(
        "malformed", f"wrote {quote(line)} to stdout, which is no JSON object; {advice}", stray=True
    )


def parse_ready(line: bytes) -> Ready:
    fields = _json_object(line)
    try:
        ready: Ready = _structure_ready(fields, Ready)
    except Exception:
        raise BadLine(
            "malformed",
            f'answered `hello` with {quote(line)}; send {{"type":"ready"}}, '
            'where any "games" is a list of names',
        ) from None
    return ready


def _reply(line: bytes) -> Reply:
    reply: Reply = _structure_reply(_json_object(line), Reply)
    return reply


_remembered_reply = lru_cache(maxsize=8192)(_reply)  # Bots send the same few lines over and over.


def parse_choice(line: bytes, request_id: int, legal_count: int) -> int:
    try:
        reply = (_remembered_reply if len(line) < _REMEMBERED_BYTES else _reply)(line)
    except (KeyError, TypeError):
        raise BadLine(
            "malformed",
            f'replied {quote(line)}; send {{"id":{request_id},"choice":N}}, where N is an integer index '
            "into `legal`, and print anything else to stderr",
            stray="choice" not in _json_object(line),
        ) from None
    if reply.id != request_id:
        raise BadLine(
            "malformed",
            f"replied {quote(line)} to request {request_id}; answer each `act` once, with its own id",
            stray=True,
        )
    if not 0 <= reply.choice < legal_count:
        raise BadLine(
            "illegal",
            f"chose {reply.choice}, but `legal` has {legal_count} actions; choose 0 to {legal_count - 1}",
        )
    return reply.choice


def note_in(reply_line: bytes) -> str:
    """Of a reply that has been accepted. A `note` that is no text is an unknown field, and so ignored."""
    note = _json_object(reply_line).get("note")
    return note[:LONGEST_NOTE] if type(note) is str else ""


def asks_for_words(ready_line: bytes) -> bool:
    return _json_object(ready_line).get("words") is True


def offers_to_judge(ready_line: bytes) -> bool:
    """Read apart from `Ready`, so that a bot with a `judge` field of its own still plays."""
    return _json_object(ready_line).get("judge") is True


def parse_opinion(line: bytes, request_id: int, legal_count: int) -> Opinion:
    parse_choice(line, request_id, legal_count)
    fields = _json_object(line)
    values, noise = fields.get("values"), fields.get("noise")
    if type(values) is not list or len(values) != legal_count or not all(map(_is_share, values)):
        raise BadLine(
            "malformed",
            f'replied {quote(line)}; a judge adds "values", a list of {legal_count} numbers from 0 to 1, '
            "one for each action in `legal`",
        )
    if noise is not None and not (type(noise) in (int, float) and noise >= 0):
        raise BadLine("malformed", f'replied {quote(line)}; any "noise" is one number, 0 or more')
    # An older judge may have fields of its own by these names, so what does not fit is passed over.
    leads, advice = fields.get("leads"), fields.get("advice")
    numbers = [float(lead) for lead in leads if type(lead) in (int, float)] if type(leads) is list else []
    return Opinion(
        [float(value) for value in values],
        float(noise or 0),
        numbers if len(numbers) == legal_count and numbers == leads else None,
        advice[:_MOST_ADVICE] if type(advice) is str else "",
    )


def _is_share(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1
