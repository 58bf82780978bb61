"""What a bot's function is given."""

from collections.abc import Mapping
from random import Random
from typing import Any


class Request:
    """One decision, with what `hello` and `start` said before it."""

    def __init__(self, hello: Mapping[str, Any], act: Mapping[str, Any], rng: Random) -> None:
        self.game: str = hello["game"]
        self.variant: str = hello["variant"]
        self.players: int = hello["players"]
        self.options: Mapping[str, str] = hello["options"]
        self.setup: Mapping[str, Any] = hello["setup"]
        self.move_time: float = hello["move_time"]
        self.id: int = act["id"]
        self.decision: str = act["decision"]
        self.view: Any = act["view"]
        self.events: list[Any] = act["events"]
        self.legal: list[Any] = act["legal"]
        self.seat: int = self.view["seat"]
        self.rng = rng
