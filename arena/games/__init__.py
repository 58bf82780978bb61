"""The built-in games, the registry of installed ones, and the check that any game can take."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.games.conformance import assert_conforms, check_game
else:

    def __getattr__(name: str) -> Any:
        # Bots import this package for one game's rules, and should not pay for the check.
        if name not in __all__:
            raise AttributeError(f"module 'arena.games' has no attribute {name!r}")
        from arena.games import conformance

        return getattr(conformance, name)


__all__ = ["assert_conforms", "check_game"]
