"""How heavy a game's rules are, measured without a clock, so that a search's budget repeats."""

import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from random import Random
from types import FrameType
from typing import Any

from arena.core import Game, RandomChance
from arena.sdk.world import World, load_game

_SAMPLE_STEPS = 200


def lines_per_step(hello: Mapping[str, Any]) -> float:
    """How many lines of Python one step of a rollout runs at this table, on average. Measured once."""
    return _measure(load_game(hello))


@lru_cache(maxsize=1)
def _measure(game: Game) -> float:
    lines = steps = matches = 0
    while steps < _SAMPLE_STEPS:
        matches += 1
        start: World = World(game.start(RandomChance(Random(matches)), None), 0, Random(matches))
        # The same rollout is played first uncounted, so that what the game has cached makes no difference.
        start.clone(Random(matches)).roll_out()
        lines += _count_lines(start.clone(Random(matches)).roll_out)
        steps += max(start.steps_to_end(), 1)
    return lines / steps


def _count_lines(work: Callable[[], object]) -> int:
    lines = 0

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines += 1
        return trace

    debugger = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(debugger)
    return lines
