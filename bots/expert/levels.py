"""Weaker levels: they think less, and overlook some of their moves."""

from collections.abc import Callable, Mapping
from typing import Any

from arena.sdk import Request

Choose = Callable[[Request], Any]

WORK = (0.05, 0.075, 0.1, 0.25, 1.0)  # By level, the move time that its work is meant for.

# By level, the chance to overlook any one action. benchmarks/levels.py measures the rungs that they make.
OVERLOOKED = {
    "fika": (0.52, 0.36, 0.23, 0.1, 0),
    "dicy-cards": (0.36, 0.27, 0.18, 0.09, 0),
    "three-set": (0.71, 0.55, 0.36, 0.17, 0),
    "basic": (0, 0, 0, 0, 0),  # Work alone spans the little that lies above greedy.
    "draft": (0.2, 0.17, 0.14, 0.1, 0),
}


def at_level(
    make_strategy: Callable[[Mapping[str, Any]], Choose], hello: Mapping[str, Any], level: int
) -> Choose:
    move_time = min(hello["move_time"], WORK[level - 1])
    choose = make_strategy({**hello, "move_time": move_time})
    overlooked = (OVERLOOKED.get(hello["game"]) or OVERLOOKED[hello["variant"]])[level - 1]

    def careless(request: Request) -> Any:
        seen = [action for action in request.legal if request.rng.random() >= overlooked]
        if len(seen) < 2:
            return request.rng.choice(seen or request.legal)
        request.legal = seen
        return choose(request)

    return careless if overlooked else choose
