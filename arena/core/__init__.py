"""What a game is made of. The names below are public: docs/reference/game-interface.md describes them."""

from arena.core.chance import Chance, KeyedChance, RandomChance
from arena.core.encoding import Encoding, Feature
from arena.core.errors import UsageError
from arena.core.events import EventLog
from arena.core.game import (
    Decision,
    Game,
    GameCommand,
    GameInfo,
    Option,
    Outcome,
    Shortcut,
    State,
    Variant,
    ranks_of,
)
from arena.core.scene import Piece, Row, Scene
from arena.core.values import Action, Event, Seat, View

__all__ = [
    "Action",
    "Chance",
    "Decision",
    "Encoding",
    "Event",
    "EventLog",
    "Feature",
    "Game",
    "GameCommand",
    "GameInfo",
    "KeyedChance",
    "Option",
    "Outcome",
    "Piece",
    "RandomChance",
    "Row",
    "Scene",
    "Seat",
    "Shortcut",
    "State",
    "UsageError",
    "Variant",
    "View",
    "ranks_of",
]
