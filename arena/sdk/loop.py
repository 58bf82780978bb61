"""The protocol, from a bot's side."""

from __future__ import annotations

import json
import sys
from io import TextIOWrapper
from random import Random

from arena.records.defaults import LONGEST_NOTE
from arena.sdk.actions import IllegalAction
from arena.sdk.params import declarations, set_values
from arena.sdk.request import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any, TextIO

    Choose = Callable[[Request], Any]
    Judge = Callable[[Request], Any]
    Prepare = Callable[[Mapping[str, Any]], object]


def run(
    choose: Choose,
    *,
    games: Sequence[str] | None = None,
    prepare: Prepare | None = None,
    judge: Judge | None = None,
    words: bool = False,
) -> None:
    """Play until the input ends. `choose` returns one of `request.legal`, or its index.

    `prepare` gets the `hello` message and runs under the start-up limit, before any move's clock.
    In a review, `judge` is called in place of `choose`. It returns what each of `request.legal` is
    worth, from 0 to 1, or a pair of those values and the standard error of a difference between two,
    or a dictionary with `values` and any of `noise`, `leads` and `advice`.
    With `words`, the arena sends `request.rules` and `request.words`, which spares the bot making them.
    """
    if sys.stdin.isatty():
        print(f"This bot waits for the arena's messages. Try: arena check {sys.argv[0]}", file=sys.stderr)
    if isinstance(sys.stdin, TextIOWrapper) and sys.stdin.encoding.lower() not in ("utf-8", "utf8"):
        sys.stdin.reconfigure(encoding="utf-8")
    replies, sys.stdout = sys.stdout, sys.stderr  # So that `print` goes to the log.
    try:
        _serve(choose, [games] if isinstance(games, str) else games, prepare, judge, words, replies)
    finally:
        sys.stdout = replies


def _serve(
    choose: Choose,
    games: Sequence[str] | None,
    prepare: Prepare | None,
    judge: Judge | None,
    words: bool,
    replies: TextIO,
) -> None:
    hello: Mapping[str, Any] = {}
    rng, rules = Random(0), None
    for line in sys.stdin:
        message = _decode(line)
        kind = message.get("type")
        if kind == "act" and judge:
            from arena.sdk.opinion import opinion_line

            request: Request = Request(hello, message, rng, rules)
            replies.write(opinion_line(request, judge(request), len(message["legal"])))
            replies.flush()
        elif kind == "act":
            request = Request(hello, message, rng, rules)
            choice = choose(request)
            try:
                index = request.index_of(choice)
            except IllegalAction as error:
                index = _refuse(choice, message["legal"], error)
            replies.write(f'{{"id":{message["id"]},"choice":{index}{_note_field(request.note)}}}\n')
            replies.flush()
        elif kind == "start":
            rng.seed(message["seed"])
            rules = message.get("rules")
        elif kind == "hello":
            hello = message
            set_values(hello.get("params") or {})
            judge = judge if hello.get("judge") else None
            if prepare and (games is None or hello["game"] in games):
                prepare(hello)
            replies.write(_ready(games, judge is not None, words))
            replies.flush()


def _decode(line: str) -> dict[str, Any]:
    """The message on a line, or an empty one for a blank line."""
    try:
        message = json.loads(line.lstrip("\ufeff").strip() or "{}")
    except ValueError:
        message = None
    if type(message) is not dict:
        raise SystemExit(f"this bot reads one JSON object a line from the arena, but got {line[:80]!r}")
    return message


def _note_field(note: object) -> str:
    """Cut here too, or a vast note would make the line too long. A lone surrogate would make it malformed."""
    if note is None:
        return ""
    return ',"note":' + json.dumps(str(note)[:LONGEST_NOTE].encode(errors="replace").decode())


def _ready(games: Sequence[str] | None, judging: bool, words: bool) -> str:
    ready: dict[str, object] = {"type": "ready"}
    if games is not None:
        ready["games"] = list(games)
    if judging:
        ready["judge"] = True
    if words:
        ready["words"] = True
    if declared := declarations():
        ready["params"] = declared
    return json.dumps(ready, separators=(",", ":")) + "\n"


def _refuse(choice: object, legal: Sequence[Any], error: IllegalAction) -> int:
    """Explain a bad choice in the log. A bad index goes to the arena, which rules it illegal."""
    if type(choice) is int and choice not in range(len(legal)):
        print(error, file=sys.stderr, flush=True)
        return choice
    raise SystemExit(str(error))  # A traceback would show only the kit's own lines.
