"""How well the matchmaker orders simulated bots with half of a round-robin's matches.

    python -m benchmarks.league.matchmaking [--fields 20]

True strengths are drawn from a normal distribution, and matches from the Bradley-Terry model. Both plans
are then ordered by `score`. The measure is the share of pairs that stand in the wrong order.
"""

import argparse
import os
from itertools import combinations

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy

from arena.league.matchmaker import Matchmaker, Rest
from arena.league.pairings import MOST_DEALS
from arena.ratings.elo import ELO_A_STRENGTH
from arena.ratings.scores import Scores
from arena.ratings.strengths import Matrix
from arena.ratings.sums import DealSums
from arena.records.matches import Entrant

NEVER = Rest(most=10**9, apart=float("inf"), level=0.0)
# Bots, the standard deviation of their Elo, and the round-robin's rounds.
CASES = [(20, 300, 100), (50, 150, 100), (50, 300, 25), (50, 300, 100), (50, 500, 100)]


def round_robin(chances: Matrix, rounds: int, random: numpy.random.Generator) -> tuple[Matrix, Matrix]:
    """The wins and the matches of each pair, above the diagonal."""
    matches = numpy.triu(numpy.full(chances.shape, 2 * rounds), 1)
    return random.binomial(matches, chances).astype(float), matches.astype(float)


def league(chances: Matrix, budget: int, random: numpy.random.Generator) -> tuple[Matrix, Matrix]:
    maker = Matchmaker(2, rest=NEVER)
    for number in range(len(chances)):
        maker.enter(Entrant(f"{number:04}", ""))
    wins, matches = numpy.zeros_like(chances), numpy.zeros_like(chances)
    for _ in range(budget // (2 * MOST_DEALS)):
        choice = maker.choose()
        assert choice
        pair = tuple(int(member.name) for member in choice.members)
        won = random.random(2 * MOST_DEALS) < chances[pair]
        maker.record(choice.members, [(0, 1) if each else (1, 0) for each in won])
        wins[pair] += won.sum()
        matches[pair] += len(won)
    return wins, matches


def misordered(truth: Matrix, wins: Matrix, matches: Matrix) -> float:
    pairs = list(combinations(range(len(truth)), 2))
    results = {pair: DealSums() for pair in pairs if matches[pair]}
    for pair, sums in results.items():
        sums.add_deal(0, 2 * int(wins[pair]), 2 * int(matches[pair]))
    scores, field = Scores(results, dict.fromkeys(results, 0)), range(len(truth))
    found = [scores.score(bot, field) for bot in field]
    return sum(bool((truth[a] - truth[b]) * (found[a] - found[b]) <= 0) for a, b in pairs) / len(pairs)


def one_field(bots: int, spread: float, rounds: int, seed: int) -> tuple[float, float, float]:
    """The error of the round-robin, of half of it, and of the league with as many matches as that half."""
    random = numpy.random.default_rng(seed)
    truth = random.normal(0, spread / ELO_A_STRENGTH, bots)
    chances = 1 / (1 + numpy.exp(truth - truth[:, None]))
    return (
        misordered(truth, *round_robin(chances, rounds, random)),
        misordered(truth, *round_robin(chances, rounds // 2, random)),
        misordered(truth, *league(chances, bots * (bots - 1) * rounds // 2, random)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fields", type=int, default=20, help="Random fields for each row.")
    fields = parser.parse_args().fields
    print(
        "| Bots | Spread | Rounds | Round-robin | Half of it | League, with half | League less round-robin |"
    )
    print("|---|---|---|---|---|---|---|")
    for bots, spread, rounds in CASES:
        errors = 100 * numpy.array([one_field(bots, spread, rounds, seed) for seed in range(fields)])
        gaps = errors[:, 2] - errors[:, 0]
        means = " | ".join(f"{mean:.2f}%" for mean in errors.mean(axis=0))
        margin = 1.96 * gaps.std(ddof=1) / fields**0.5
        print(f"| {bots} | {spread} | {rounds} | {means} | {gaps.mean():+.2f} ± {margin:.2f} |", flush=True)


if __name__ == "__main__":
    main()
