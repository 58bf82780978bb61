"""What a bot's function is given, and what it may give back."""

from __future__ import annotations

from arena.sdk.actions import IllegalAction, find_action, listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from random import Random
    from typing import Any, Generic

    from arena.core.words import Words
    from arena.sdk.actions import ActionT, ViewT
    from arena.sdk.world import World
else:
    ViewT = ActionT = None

    class Generic:
        """Lets `Request[View, Action]` be written without the cost of importing `typing`."""

        def __class_getitem__(cls, _):
            return cls


class Request(Generic[ViewT, ActionT]):
    """One decision, with what `hello` and `start` said before it."""

    def __init__(
        self, hello: Mapping[str, Any], act: Mapping[str, Any], rng: Random, rules: str | None = None
    ) -> None:
        self.game: str = hello["game"]
        self.variant: str = hello["variant"]
        self.players: int = hello["players"]
        self.options: Mapping[str, str] = hello["options"]
        self.setup: Mapping[str, Any] = hello["setup"]
        self.move_time: float = hello["move_time"]
        self.id: int = act["id"]
        self.decision: str = act["decision"]
        self.view: ViewT = act["view"]
        self.events: list[Any] = act["events"]
        self.legal: list[ActionT] = [*act["legal"]]  # A copy, which the bot may sort or prune.
        self.seat: int = act["view"]["seat"]
        self.rng = rng
        self.hello = hello
        self.note: str | None = None  # The bot may set it, to have it stored with the move.
        self._offered: Sequence[Any] = act["legal"]
        self._act = act
        self._rules = rules

    def __repr__(self) -> str:
        return f"<Request {self.id} to seat {self.seat} of {self.game}: {self.decision}>"

    @property
    def rules(self) -> str:
        """The rules of this table, as Markdown."""
        if self._rules is None:
            from arena.core.words import rules_text
            from arena.sdk.world import load_game

            self._rules = rules_text(load_game(self.hello))
        return self._rules

    @property
    def words(self) -> Words:
        """This request in plain text. Where the arena sent none, as in a test, the same are made here."""
        if "words" not in self._act:
            from arena.core.words import words_for
            from arena.sdk.world import load_game

            self._act = {**self._act, "words": words_for(load_game(self.hello), self._act)}
        words: Words = self._act["words"]
        return words

    def imagine(self) -> World[ViewT, ActionT]:
        """A world that fits this seat's view. Each call draws the unknown afresh, from `rng`."""
        from arena.sdk.world import imagine

        return imagine(self.hello, self.decision, self.view, self.rng)

    def index_of(self, choice: Any) -> int:
        """What to tell the arena for an action, or for an index into `legal`. Raises IllegalAction."""
        action = choice
        if type(choice) is not dict and hasattr(choice, "__index__") and type(choice) is not bool:
            try:
                index: int = choice.__index__()
            except TypeError:  # An array of several numbers.
                raise self._refusal(choice, "neither an action nor an index") from None
            if not 0 <= index < len(self.legal):
                raise self._refusal(choice, f"not an index from 0 to {len(self.legal) - 1}")
            action = self.legal[index]
        position = find_action(action, self._offered)
        if position is not None:
            return position
        if choice is None:
            raise self._refusal(choice, "what a function gives when it ends without `return`")
        is_action = isinstance(action, dict)
        raise self._refusal(choice, "not legal now" if is_action else "neither an action nor an index")

    def _refusal(self, choice: object, what: str) -> IllegalAction:
        return IllegalAction(
            f"the bot returned {choice!r:.200} for the decision {self.decision!r}, which is {what}; "
            f"return one of request.legal, or its index: {listing(self._offered)}"
        )
