"""The protocol, from a bot's side."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from arena.sdk.request import Request


def run(
    choose: Callable[[Request], Any],
    *,
    games: Sequence[str] | None = None,
    prepare: Callable[[Mapping[str, Any]], object] | None = None,
) -> None:
    """Play until the input ends. `choose` returns one of `request.legal`, or its index.

    `prepare` gets the `hello` message and runs under the start-up limit, before any move's clock.
    """
    replies, sys.stdout = sys.stdout, sys.stderr  # So that `print` goes to the log.
    hello: Mapping[str, Any] = {}
    rng = Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "act":
            request = Request(hello, message, rng)
            choice = choose(request)
            index = choice if isinstance(choice, int) else request.legal.index(choice)
            replies.write(f'{{"id":{request.id},"choice":{index}}}\n')
            replies.flush()
        elif message["type"] == "start":
            rng.seed(message["seed"])
        elif message["type"] == "hello":
            hello = message
            if prepare and (games is None or hello["game"] in games):
                prepare(hello)
            ready = {"type": "ready"} if games is None else {"type": "ready", "games": list(games)}
            replies.write(json.dumps(ready) + "\n")
            replies.flush()
