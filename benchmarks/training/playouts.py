"""How far the Dice Girls judge's quick trials are from the expert's real play of the same positions."""

import json
from collections.abc import Iterator
from functools import cache
from math import sqrt
from random import Random
from statistics import fmean, variance

from arena.core import Chance, Game, KeyedChance, State
from arena.sdk import Request
from benchmarks.judging.matches import Table, strategy_for
from bots.expert.dice_girls.judge import Judge
from bots.expert.dice_girls.outlook import lead_of

POSITIONS = 60
PLAYOUTS = 8  # Of each of two actions.
MOVE_TIME = 0.25  # Of the seats that play on.
TAKEN = 0.3  # The share of the last set's decisions.


_hello = cache(Table.hello)


def plan_error(table: Table) -> float:
    """Of the difference between two actions, in standard deviations of the lead, beyond all sampling."""
    judge, rng, squares, spreads = Judge(table.hello()), Random(0), [], []
    for state, request in _positions(table, judge.game, rng):
        request.legal = rng.sample(request.legal, 2)
        first, second = judge.endings(request)
        leads = lead_of(first), lead_of(second)
        sampling = variance([a.steady[0] - b.steady[0] for a, b in zip(first, second, strict=True)]) / len(
            first
        )
        # In three-set the judge guesses the expert's teams. Elsewhere, a hidden hand is no error of its own.
        worlds = (
            state if table.variant == "three-set" else judge.game.imagine(request.decision, request.view, rng)
            for _ in range(PLAYOUTS)
        )
        real = [_real_gap(table, world, request, f"{rng.random()}", rng) for world in worlds]
        squares.append(
            (leads[0].mean - leads[1].mean - fmean(real)) ** 2 - sampling - variance(real) / PLAYOUTS
        )
        spreads.append(fmean(lead.variance for lead in leads))
        if len(squares) == POSITIONS:
            break
    return sqrt(max(sum(squares), 0) / sum(spreads))


def _real_gap(table: Table, state: State, request: Request, deal: str, rng: Random) -> int:
    """How much further ahead the first of two actions ends than the second, with the same luck."""
    leads = []
    for action in request.legal:
        branch, chance = state.clone(), KeyedChance(deal)
        branch.apply({request.seat: action}, chance, None)
        for _ in _requests(table, branch, chance, rng):
            pass
        scores = branch.outcome().scores
        leads.append(scores[request.seat] - scores[1 - request.seat])
    return leads[0] - leads[1]


def _positions(table: Table, game: Game, rng: Random) -> Iterator[tuple[State, Request]]:
    while True:
        chance = KeyedChance(f"{rng.random()}")
        state = game.start(chance, None)
        for request in _requests(table, state, chance, rng):
            last_set = request.view.get("set", 2) == 2
            if request.decision in ("play", "target") and last_set and rng.random() < TAKEN:
                yield state, request


def _requests(table: Table, state: State, chance: Chance, rng: Random) -> Iterator[Request]:
    """Lets the expert finish the match on `state`, and gives each request before its answer is applied."""
    hello, choose = _hello(table), strategy_for(table, move_time=MOVE_TIME)
    while pending := state.pending():
        actions = {}
        for seat, (decision, legal) in pending.items():
            actions[seat] = legal[0]
            if len(legal) > 1:
                act = {"id": 1, "decision": decision, "view": state.view(seat), "events": [], "legal": legal}
                request = Request(hello, json.loads(json.dumps(act)), rng)
                actions[seat] = legal[request.index_of(choose(request))]
                yield request
        state.apply(actions, chance, None)
