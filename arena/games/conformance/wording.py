"""Finding secrets in words.

The other checks show that a request holds no secret. So its words hold none if they follow from the
request alone: made again from its JSON, by a game that has last dealt another match, they must be the same.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from arena.core import Decision, Event, EventLog, Game, RandomChance, View
from arena.core.words import rules_text, words_for
from arena.games.conformance.findings import require, require_plain, require_same, through_json

_ALWAYS = 3  # The first steps of a match, which have the most secrets.
_THEN_EVERY = 5  # Drawing is slow.


class WordsInspector:
    def __init__(self, game: Game, bots_game: Game) -> None:
        self._game = game
        self._bots_game = bots_game
        self._rng = Random(0)  # Its own, so that it changes nothing that the other checks try.
        self._told: list[tuple[int, Any, Any]] = []
        self._rules = ""

    def note(self, step: int, decision: Decision, view: View, events: Sequence[Event]) -> None:
        """Put a request into words while the match, and any secret that the game keeps of it, is live."""
        if step >= _ALWAYS and self._rng.randrange(_THEN_EVERY):
            return
        if not self._told:
            described: Any = self._game.describe_setup()
            require(isinstance(described, str), "presentation", f"describe_setup gave {described!r:.80}")
            self._rules = rules_text(self._game)
        act = {"decision": decision.name, "view": view, "events": events, "legal": decision.legal}
        words = words_for(self._game, act)
        require_plain(words, "words")
        self._told.append((step, through_json(act), words))

    def check(self) -> None:
        told, self._told = self._told, []
        if not told:
            return
        game = self._bots_game
        game.start(RandomChance(self._rng), EventLog(game.players))
        message = "the rules change from one match to another; make them only from the table's setup"
        require(self._rules == rules_text(game), "secrets", message)
        for step, act, words in reversed(told):
            message = (
                f"the words for seat {act['view']['seat']} at step {step} hold more than its request does; "
                "make `draw` and each `describe_` method use only their arguments and the table's setup"
            )
            require_same(words, words_for(game, act), "secrets", message)
