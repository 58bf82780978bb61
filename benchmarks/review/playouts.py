"""What a move really costs: the expert plays on from it many times. No judge has a say."""

import json
from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, stdev
from typing import Any

from arena.core import KeyedChance, State
from arena.sdk import Request, load_game
from benchmarks.judging.matches import Table, strategy_for
from bots.expert.fika.judge import match_chance

PAIRS = 48
_FIRST_LOOK = 12
_MOVE_TIME = 0.05  # Of the seats that play on.


def real_cost(request: Request, good: int, bad: int, at_least: float, view: Any = None) -> float:
    """The share of a win between two actions, on the same luck. It stops early far below `at_least`.

    `view` may show more of the rival than the request does.
    """
    table, rng = Table(request.game, request.variant), Random(0)
    results: tuple[list[float], list[float]] = [], []
    for pair in range(1, PAIRS + 1):
        world = load_game(request.hello).imagine(request.decision, view or request.view, rng)
        for index, found in zip((good, bad), results, strict=True):
            found.append(_played_on(table, request, world.clone(), request.legal[index], pair))
        chances = [fmean(found) if table.game == "fika" else _chance(found) for found in results]
        if pair % _FIRST_LOOK == 0 and chances[0] - chances[1] < at_least * sqrt(pair / PAIRS):
            break
    return chances[0] - chances[1]


def _played_on(table: Table, request: Request, state: State, action: Any, luck: int) -> float:
    """The final lead, or in FIKA the chance that the tips give once this round is over."""
    choose, chance, rng = (
        strategy_for(table, move_time=_MOVE_TIME),
        KeyedChance(f"playout {luck}"),
        Random(luck),
    )
    actions, before, seat = {request.seat: action}, state.outcome().scores, request.seat
    while (pending := state.pending()) and not (table.game == "fika" and state.outcome().scores != before):
        for mover, (decision, legal) in pending.items():
            if mover not in actions:
                act = {"id": 1, "decision": decision, "view": state.view(mover), "events": [], "legal": legal}
                asked = Request(request.hello, json.loads(json.dumps(act)), rng)
                actions[mover] = legal[asked.index_of(choose(asked)) if legal[1:] else 0]
        state.apply(actions, chance, None)
        actions = {}
    scores = state.outcome().scores
    return (
        match_chance(scores[seat], scores[1 - seat])
        if table.game == "fika"
        else scores[seat] - scores[1 - seat]
    )


def _chance(leads: Sequence[float]) -> float:
    """A bell curve through the leads is steadier than a count of wins."""
    return NormalDist().cdf(fmean(leads) / max(stdev(leads) if leads[1:] else 0, 1e-9))
