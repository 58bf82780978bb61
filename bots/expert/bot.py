"""The strongest built-in bot, with a strategy and a judge of its own for each game."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.sdk import Request, param, run

PACKAGES = {"fika": "fika", "dicy-cards": "dicy_cards", "dice-girls": "dice_girls"}
LEVEL = param("level", 5, 1, 5)

answer: Callable[[Request], Any]


def prepare(hello: Mapping[str, Any]) -> None:
    global answer
    # This folder becomes a package, so that no `fika.py` on PYTHONPATH can hide ours.
    sys.modules["expert"] = folder = ModuleType("expert")
    folder.__path__ = [str(Path(__file__).parent)]
    package = f"expert.{PACKAGES[hello['game']]}"
    levels = import_module("expert.levels")
    if hello.get("judge"):  # It has ten seconds or more for a reply, so its work need never shrink.
        answer = import_module(f"{package}.judge").make_judge(hello, levels.WORK[LEVEL.value - 1])
    else:
        answer = levels.at_level(import_module(f"{package}.strategy").make_strategy, hello, LEVEL.value)


def judge(request: Request) -> Any:
    return answer(request)._asdict()


run(lambda request: answer(request), games=list(PACKAGES), prepare=prepare, judge=judge)
