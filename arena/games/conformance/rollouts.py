"""The checks of what a search relies on: a sensible cost, and a `play_out` that is only faster."""

from itertools import count
from math import inf, sqrt
from random import Random
from statistics import fmean, variance

from arena.core import Game, RandomChance, State
from arena.core.referee import MAX_STEPS
from arena.games.conformance.findings import observe, require, require_same, snapshot
from arena.games.conformance.inspection import play_at_random

# So wide that luck alone practically never fails a sound game.
_STANDARD_ERRORS = 5.5


def check_step_cost(game: Game, bots_game: Game) -> None:
    require(callable(game.step_cost), "step_cost", "it must be a method that returns the cost")
    cost = game.step_cost()
    sensible = isinstance(cost, int | float) and not isinstance(cost, bool) and 1 <= cost < inf
    require(sensible, "step_cost", f"it must be a finite number of lines, at least 1, and not {cost!r:.100}")
    same = cost == game.step_cost() == bots_game.step_cost()
    require(same, "step_cost", "it changes at one table; declare a fixed figure, and do not measure it")


def check_play_out(game: Game, matches: int, rng: Random) -> None:
    players = game.players
    if type(game.start(RandomChance(rng), None)).play_out is State.play_out:
        return
    for _ in range(min(matches, 10)):
        _check_from_every_stage(game, rng)
    fast, plain = [], []
    for _ in range(min(60 + 20 * matches, 1000)):
        state = game.start(RandomChance(rng), None)
        twin = state.clone()
        state.play_out(rng)
        play_at_random(twin, rng, MAX_STEPS)
        fast.append([*state.outcome().scores, *state.outcome().ranks])
        plain.append([*twin.outcome().scores, *twin.outcome().ranks])
    for column in range(2 * players):
        ours, theirs = ([row[column] for row in rows] for rows in (fast, plain))
        error = sqrt((variance(ours) + variance(theirs)) / len(ours))
        require(
            abs(fmean(ours) - fmean(theirs)) <= _STANDARD_ERRORS * error,
            "play_out",
            f"seat {column % players}'s mean {'score' if column < players else 'rank'} is "
            f"{fmean(ours):.2f}, against {fmean(theirs):.2f} when each legal action is as likely as the next",
        )


def _check_from_every_stage(game: Game, rng: Random) -> None:
    state = game.start(RandomChance(rng), None)
    for stride in count(1):
        seen, seed = snapshot(state, game.players), rng.getrandbits(32)
        first, second = state.clone(), state.clone()
        first.play_out(Random(seed))
        second.play_out(Random(seed))
        require(not first.pending(), "play_out", "it stops before the match is over")
        require_same(seen, observe(state, game.players), "play_out", "on a clone, it changes the original")
        ends = (observe(world, game.players) for world in (first, second))
        require_same(next(ends), next(ends), "play_out", "one seed ends in two ways; draw only from `rng`")
        if not state.pending():
            return
        play_at_random(state, rng, steps=rng.randint(1, 3 * stride))
