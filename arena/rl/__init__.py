"""PettingZoo and Gymnasium environments. The names below are public: see docs/reference/environments.md.

A trained bot imports this for `encoder`, which needs only numpy.
"""

import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from arena.rl.arrays import Encoder, encoder

if TYPE_CHECKING:
    from arena.rl.all_seats import env
    from arena.rl.one_seat import gym_env

__all__ = ["Encoder", "encoder", "env", "gym_env"]

_HOMES = {"env": "arena.rl.all_seats", "gym_env": "arena.rl.one_seat"}


def _missing() -> list[str]:
    return [name for name in ("gymnasium", "pettingzoo") if not find_spec(name)]


def _register() -> None:
    from arena.rl.registration import register_all

    register_all()


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena.rl' has no attribute {name!r}")
        if missing := _missing():
            raise ModuleNotFoundError(
                f"arena.rl.{name} needs {' and '.join(missing)}; install arena with its extra `rl`, "
                "as in: pip install '.[rl]'",
                name=missing[0],
            )
        from importlib import import_module

        _register()
        return getattr(import_module(_HOMES[name]), name)


# The arena sets ARENA_GAME for its bots, which start thousands of times and should not pay for this.
if ("ARENA_GAME" not in os.environ or "gymnasium" in sys.modules) and not _missing():
    _register()
