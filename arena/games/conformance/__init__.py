"""The check that any game can take: random matches at every table, inspected at every step."""

from arena.games.conformance.check import assert_conforms, check_game

__all__ = ["assert_conforms", "check_game"]
