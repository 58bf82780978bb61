"""What is added to the lines of a bot whose `ready` has `"words":true`."""

from functools import cached_property

import orjson

from arena.core import Game
from arena.core.words import rules_text, words_for
from arena.games.registry import open_game
from arena.records.matches import Table


class Wording:
    """It has only the line, and a game of its own that deals no match, so it has no secret to tell."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def add(self, line: bytes) -> bytes:
        """A `start` gains `rules`, an `act` gains `words`, and any other line stays."""
        message = orjson.loads(line)
        if message["type"] == "start":
            added = orjson.dumps({"rules": self._rules})
        elif message["type"] == "act":
            added = orjson.dumps({"words": words_for(self._game, message)})
        else:
            return line
        return b"%b,%b\n" % (line.removesuffix(b"}\n"), added[1:])

    @cached_property
    def _game(self) -> Game:
        return open_game(self._table)

    @cached_property
    def _rules(self) -> str:
        return rules_text(self._game)
