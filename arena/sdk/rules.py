"""Finding the referee's own rules from inside a bot."""

import os
import sys
from importlib import import_module
from typing import Any

from arena.core import Game, UsageError


def find_rules(name: str) -> type[Game]:
    return _named_by_arena(name) or _installed(name)


def _named_by_arena(name: str) -> type[Game] | None:
    """The class in ARENA_GAME, which spares a scan of the installed packages."""
    module, _, path = os.environ.get("ARENA_GAME", "").partition(":")
    try:
        found: Any = import_module(module.strip())
        for attribute in path.strip().split("."):
            found = getattr(found, attribute)
        return found if issubclass(found, Game) and found.info.name == name else None
    except (ImportError, AttributeError, TypeError, ValueError):
        return None


def _installed(name: str) -> type[Game]:
    from arena.games.registry import game_class

    try:
        return game_class(name)
    except UsageError:
        raise UsageError(
            f"the rules of {name} cannot be imported by this bot's Python, {sys.executable}; "
            "install the game's package there"
        ) from None
