"""Dice Girls: do whatever adds most to the lead right now, and pick the cards that do most alone."""

from collections.abc import Callable, Mapping
from typing import Any

from arena.games.dice_girls import DiceGirls, card_worths, choice_gain, play_gain
from arena.sdk import Request


def make_strategy(hello: Mapping[str, Any]) -> Callable[[Request], Any]:
    game = DiceGirls(hello["variant"], hello["players"], hello["options"], hello["setup"])
    worths = [] if game.variant == "basic" else card_worths(game.stage())

    def choose(request: Request) -> int:
        if request.decision == "team":
            return request.rng.randrange(len(request.legal))
        if request.decision in ("pick", "draft"):
            gains = [worths[action["card"]] for action in request.legal]
        elif request.decision == "play":
            stage = game.stage(request.view)
            gains = [play_gain(stage, action["card"]) for action in request.legal]
        else:
            stage = game.stage(request.view)
            gains = [choice_gain(stage, choice) for choice in stage.choices]
        return gains.index(max(gains))

    return choose
