"""Each of the expert's levels against the one below, and level 1 against greedy.

python -m benchmarks.levels [GAME...] [--scale X]

Exits with 1 if a level scores under a half, or sweeps.
"""

import argparse
import sys
from itertools import pairwise, product
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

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
SWEEP = 95


class Mean(NamedTuple):
    value: float
    error: float  # Twice the standard error.


def duel(table: Table, upper: Choose, lower: Choose, deals: int) -> tuple[Mean, Mean]:
    """The upper bot's score in percent and its lead in points, with each deal played from both seats."""
    scores, leads = [0.0] * deals, [0.0] * deals
    for deal, seat in product(range(deals), (0, 1)):
        bots = [lower, upper] if seat else [upper, lower]
        played = play_match(table.game, bots, variant=table.variant, seed="levels", round=deal)
        scores[deal] += 25 * (1 + played.ranks[1 - seat] - played.ranks[seat])
        leads[deal] += (played.scores[seat] - played.scores[1 - seat]) / 2
    score, lead = (Mean(fmean(each), 2 * stdev(each) / sqrt(deals)) for each in (scores, leads))
    return score, lead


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
            met &= all(50 < score.value < SWEEP for score, _ in rungs)
            cells = " | ".join(
                f"{score.value:.0f} ± {score.error:.0f} ({lead.value:+.1f} ± {lead.error:.1f})"
                for score, lead in rungs
            )
            print(f"| {table.game} {table.variant} | {2 * deals} | {cells} |", flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()
