"""A sitting's process. A match needs a main thread, and a server must outlive any game's code.

It reads a pickled `Order` and then commands from stdin, and writes the page's news, all as JSON lines.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import orjson

from arena.core import Game, Seat
from arena.core.errors import ArenaError, UsageError
from arena.records.matches import Table
from arena.records.settings import Settings
from arena.tools.play.run import Left, Past, play_with_person
from arena.tools.play.web.addressing import YOU
from arena.tools.play.web.person import Json, PagePerson

COMMAND = (sys.executable, "-P", "-m", "arena.tools.play.web.process")

_LOOK_SECONDS = 1


class Order(NamedTuple):
    """The match to play."""

    rivals: Sequence[str]
    table: Table
    seat: Seat
    settings: Settings
    past: Past | None = None
    judge: str | None = None
    shows_logs: bool = True  # To the page. Paths and stderr are not for a league's members.

    def pickled(self) -> bytes:
        return pickle.dumps(self._replace(settings=replace(self.settings, say=_say)))


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main() -> None:
    news = os.dup(1)
    os.dup2(2, 1)  # A game's `print` must not reach the server's pipe.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_end_after, args=[os.getppid()], daemon=True).start()
    with suppress(Left, KeyboardInterrupt, BrokenPipeError, EOFError), os.fdopen(news, "wb") as pipe:

        def tell(fields: Json) -> None:
            pipe.write(orjson.dumps(fields, default=str, option=orjson.OPT_APPEND_NEWLINE))
            pipe.flush()

        def seat_person(game: Game, names: Sequence[str]) -> PagePerson:
            return PagePerson(game, names, order.seat, tell, _listen, shows_logs=order.shows_logs)

        order: Order = pickle.load(sys.stdin.buffer)
        try:
            play_with_person(
                *order[:4], seat_person, past=order.past, judge=order.judge, stored=True, called=YOU
            )
        except ArenaError as error:
            tell({"failure": str(error), "isUsage": isinstance(error, UsageError)})


def _end_after(server: int) -> None:
    """Nothing else notices that the server was killed while a bot has its turn."""
    while os.getppid() == server:
        time.sleep(_LOOK_SECONDS)
    time.sleep(_LOOK_SECONDS)  # It may be leaving already.
    os.kill(os.getpid(), signal.SIGTERM)


def _listen() -> Json:
    if not (line := sys.stdin.buffer.readline()):
        raise Left
    return dict(orjson.loads(line))


if __name__ == "__main__":
    main()
