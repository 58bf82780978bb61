"""The strongest built-in bot, with a strategy of its own for each game."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from arena.sdk import Request, run

STRATEGIES = {"fika": "expert_fika", "dicy-cards": "expert_dicy_cards", "dice-girls": "expert_dice_girls"}

strategy: Callable[[Request], Any]


def prepare(hello: Mapping[str, Any]) -> None:
    global strategy
    strategy = import_module(STRATEGIES[hello["game"]]).make_strategy(hello)


run(lambda request: strategy(request), games=list(STRATEGIES), prepare=prepare)
