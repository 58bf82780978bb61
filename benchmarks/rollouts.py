"""How much faster a rollout is than a random match through the referee, at each game's tables.

python -m benchmarks.rollouts [--seconds S]
"""

import argparse
import sys
import time
from collections.abc import Callable
from itertools import count
from random import Random
from statistics import median

from arena.core import Game, RandomChance
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.registry import game_class, game_names, make_table, open_game
from arena.sdk import World, sample_request

TARGET = 3.0
TURNS = 5


def refereed_match(game: Game, deal: Deal, rng: Random) -> None:
    """Builds every request, but encodes none and calls no bot."""
    referee = Referee(game, deal)
    while referee.waiting:
        legals = {seat: referee.question(seat).legal for seat in referee.waiting}
        referee.answer({seat: int(rng.random() * len(legal)) for seat, legal in legals.items()})
    referee.outcome()


def microseconds_each(work: Callable[[], object], seconds: float) -> float:
    started, done = time.process_time(), 0
    while (spent := time.process_time() - started) < seconds:
        for _ in range(5):
            work()
        done += 5
    return spent / done * 1e6


def measure(name: str, variant: str, players: int, seconds: float) -> list[float]:
    """A refereed match, a rollout of a whole match with its deal, `imagine` and `clone`."""
    game, rng, rounds = open_game(make_table(name, variant, players)), Random(1), count()
    request = sample_request(name, variant=variant, players=players)
    works: list[Callable[[], object]] = [
        lambda: refereed_match(game, Deal("rollouts", name, next(rounds)), rng),
        lambda: World(game.start(RandomChance(rng), None), 0, rng).roll_out(),
        request.imagine,
        request.imagine().clone,
    ]
    # Taking turns spreads any change in the machine's speed over all four. The first turn warms caches.
    spans = [seconds / (TURNS + 1) * share for share in (0.5, 0.4, 0.05, 0.05)]
    turns = [list(map(microseconds_each, works, spans)) for _ in range(TURNS + 1)]
    return [median(column) for column in zip(*turns[1:], strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description="Time rollouts against matches through the referee.")
    parser.add_argument("--seconds", type=float, default=2.0, help="CPU time for each table")
    seconds = parser.parse_args().seconds
    print("| Game | Variant | Players | Refereed match | Rollout | Ratio | `imagine` | `clone` |")
    print("|---|---|---:|---:|---:|---:|---:|---:|")
    ratios = []
    for name in game_names():
        for number, (variant, (_, sizes)) in enumerate(game_class(name).info.variants.items()):
            for players in sizes if number == 0 else sizes[:1]:
                match, rollout, imagine, clone = measure(name, variant, players, seconds)
                ratios.append(match / rollout)
                print(
                    f"| {name} | {variant} | {players} | {match:,.0f} µs | {rollout:,.0f} µs "
                    f"| {ratios[-1]:.1f} | {imagine:,.0f} µs | {clone:.1f} µs |",
                    flush=True,
                )
    print(f"\nThe lowest ratio is {min(ratios):.1f}, against a target of {TARGET:g}.")
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
