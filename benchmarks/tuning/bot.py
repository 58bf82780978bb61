"""A Dicy Cards bot that plays at random more often, the further its values are from known ones."""

from collections.abc import Mapping
from typing import Any

from arena.sdk import Request, param, run

PARAMS = [
    param("a", 0.2, 0, 1),
    param("b", 8.0, 0, 10),
    param("c", 0.9, -1, 1),
    param("depth", 2, 1, 9),
    param("idle", 0.5, 0, 1),
]
BEST = {"a": 0.65, "b": 3.5, "c": 0.1, "depth": 6}


def blunder_rate(values: Mapping[str, float]) -> float:
    widths = {each.name: float(each.declaration["max"] - each.declaration["min"]) for each in PARAMS}
    misses = ((values[name] - best) / widths[name] for name, best in BEST.items())
    return 0.4 * sum(miss * miss for miss in misses)


def prepare(_: Mapping[str, Any]) -> None:
    global rate
    rate = blunder_rate({each.name: each.value for each in PARAMS})


def choose(request: Request) -> Any:
    luck, any_move = request.rng.random(), request.rng.randrange(len(request.legal))
    if luck < rate:
        return any_move
    return max(request.legal, key=lambda action: action.get("points", 0))


rate = 0.0

if __name__ == "__main__":
    run(choose, prepare=prepare)
