"""How far the Dice Girls judge's quick trials are from the expert's real play of the same positions."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from math import sqrt
from random import Random
from statistics import fmean, variance
from typing import Any

from arena.core import Chance, Game, KeyedChance, State
from arena.games.dice_girls.planning import BLOCK, Luck
from arena.games.dice_girls.turns import Turns
from arena.sdk import Request
from benchmarks.judging.matches import Table, strategy_for
from bots.expert.dice_girls.judge import Judge
from bots.expert.dice_girls.outlook import lead_of
from bots.expert.dice_girls.trials import crudeness

POSITIONS = {"three-set": 400, "basic": 60, "draft": 120}
PLAYOUTS = 2 * BLOCK  # Of each of two actions.
TAKEN = 0.15  # The share of the decisions.

_hello = cache(Table.hello)


def plan_error(table: Table) -> float:
    """Of the difference between two actions, in standard deviations of the lead, beyond all sampling."""
    judge, rng, squares, spreads = Judge(table.hello()), Random(0), [], []
    luck = Luck(rng, table.players)
    for state, request in islice(_positions(table, judge.game, rng), POSITIONS[table.variant]):
        request.legal = rng.sample(request.legal, 2)
        first, second = judge.endings(request)
        leads = lead_of(first), lead_of(second)
        gaps = [a.steady[0] - b.steady[0] for a, b in zip(first, second, strict=True)]
        real, start = [], BLOCK * rng.randrange(1 << 20)
        for sample in range(start, start + PLAYOUTS):
            # In three-set the judge guesses the hidden cards. Elsewhere they are no error of its own.
            is_guessed = table.variant == "three-set"
            world = state if is_guessed else judge.game.imagine(request.decision, request.view, rng)
            ends = [_real_lead(table, world, request, act, luck.rewind(sample), rng) for act in request.legal]
            real.append(ends[0] - ends[1])
        sampling = variance(gaps) / len(gaps) + variance(real) / PLAYOUTS
        squares.append((leads[0].mean - leads[1].mean - fmean(real)) ** 2 - sampling)
        spreads.append(fmean(lead.variance for lead in leads) * crudeness(request) ** 2)
    # A few positions hold most of the error, and a sample tends to miss them. So add its standard error.
    return sqrt((max(fmean(squares), 0) + sqrt(variance(squares) / len(squares))) / fmean(spreads))


def _real_lead(table: Table, state: State, request: Request, action: Any, luck: Luck, rng: Random) -> float:
    """At the end of this set, with the luck taken off."""
    branch = state.clone()
    assert isinstance(branch, Turns)
    stage = branch.stage
    branch.apply({request.seat: action}, luck, None)
    for _ in _requests(table, branch, luck, rng, lambda: stage.over):
        pass
    pips = luck.steady_pips(stage)
    return pips[request.seat] - pips[1 - request.seat]


def _positions(table: Table, game: Game, rng: Random) -> Iterator[tuple[State, Request]]:
    while True:
        chance = KeyedChance(f"{rng.random()}")
        state = game.start(chance, None)
        for request in _requests(table, state, chance, rng):
            if request.decision in ("play", "target") and rng.random() < TAKEN:
                yield state, request


def _requests(
    table: Table, state: State, chance: Chance, rng: Random, is_done: Callable[[], bool] = bool
) -> Iterator[Request]:
    """Lets the expert play on `state`, and gives each request before its answer is applied."""
    hello, choose = _hello(table), strategy_for(table)
    while not is_done() and (pending := state.pending()):
        actions = {}
        for seat, (decision, legal) in pending.items():
            actions[seat] = legal[0]
            if len(legal) > 1:
                act = {"id": 1, "decision": decision, "view": state.view(seat), "events": [], "legal": legal}
                request = Request(hello, json.loads(json.dumps(act)), rng)
                actions[seat] = legal[request.index_of(choose(request))]
                yield request
        state.apply(actions, chance, None)
