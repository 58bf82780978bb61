"""Each of the expert's levels against the one below, and level 1 against greedy.

python -m benchmarks.levels [GAME...] [--scale X]

Exits with 1 if a level scores under a half, or sweeps.
"""

import argparse
import sys
from itertools import pairwise
from math import sqrt
from statistics import fmean, stdev

from arena.sdk import play_match
from benchmarks.judging.flags import games_flag, positive
from benchmarks.judging.matches import Table, strategy_for
from benchmarks.review.matches import Choose, built_in

DEALS = {
    Table("fika", "standard"): 30,
    **{Table("dicy-cards", variant): 75 for variant in ("A", "B", "C", "D", "random")},
    Table("dice-girls", "three-set"): 30,
    Table("dice-girls", "basic"): 300,
    Table("dice-girls", "draft"): 200,
}
SWEEP = 0.95


def duel(table: Table, upper: Choose, lower: Choose, deals: int) -> tuple[float, float]:
    """The upper bot's score with each deal played from both seats, and twice its standard error."""

    def share(deal: int, seat: int) -> float:
        bots = [lower, upper] if seat else [upper, lower]
        ranks = play_match(table.game, bots, variant=table.variant, seed="levels", round=deal).ranks
        return (1 + ranks[1 - seat] - ranks[seat]) / 2

    scores = [(share(deal, 0) + share(deal, 1)) / 2 for deal in range(deals)]
    return fmean(scores), 2 * stdev(scores) / sqrt(deals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=positive, default=1.0, help="times the usual number of matches")
    flags = games_flag(parser)
    print(
        "| Table | Matches each | 1 v greedy | 2 v 1 | 3 v 2 | 4 v 3 | 5 v 4 |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    met = True
    for table, usual in DEALS.items():
        if table.game in flags.games:
            deals = max(2, round(usual * flags.scale))
            bots = [built_in("greedy", *table[:2]), *(strategy_for(table, level) for level in range(1, 6))]
            rungs = [duel(table, upper, lower, deals) for lower, upper in pairwise(bots)]
            met &= all(0.5 < score < SWEEP for score, _ in rungs)
            cells = " | ".join(f"{100 * score:.0f} ± {100 * error:.0f}" for score, error in rungs)
            print(f"| {table.game} {table.variant} | {2 * deals} | {cells} |", flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()
