"""The kit for Python bots. The names below are public: docs/reference/bots.md describes them.

Bots start thousands of times, so only the loop is imported at once, and it does without `typing`.
"""

from arena.sdk.actions import IllegalAction
from arena.sdk.loop import run
from arena.sdk.params import param
from arena.sdk.request import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.sdk.stored import stored_request
    from arena.sdk.testing import Played, play_match, sample_request
    from arena.sdk.world import World, lines_per_step, load_game
else:
    _LAZY = {
        "lines_per_step": "arena.sdk.world",
        "load_game": "arena.sdk.world",
        "Played": "arena.sdk.testing",
        "play_match": "arena.sdk.testing",
        "sample_request": "arena.sdk.testing",
        "stored_request": "arena.sdk.stored",
        "World": "arena.sdk.world",
    }

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'arena.sdk' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(_LAZY[name]), name)

    def __dir__():
        return [*globals(), *_LAZY]


__all__ = [
    "IllegalAction",
    "Played",
    "Request",
    "World",
    "lines_per_step",
    "load_game",
    "param",
    "play_match",
    "run",
    "sample_request",
    "stored_request",
]
