"""Whether the judge's noise covers its disagreement with a second opinion of four times the work.

python -m benchmarks.judging.noise [GAME...] [--positions N] [--keep DIR]

Dicy Cards draws nothing at random, so benchmarks/judging/exact.py holds its noise against the truth instead.
"""

import argparse
from pathlib import Path
from random import Random
from statistics import fmean

from .flags import KEEP, at_least, games_flag
from .matches import Table, judge_for, own_play

TABLES = [
    Table("fika", "standard"),
    Table("dice-girls", "three-set"),
    Table("dice-girls", "basic"),
    Table("dice-girls", "draft", 3),
]
MATCHES = 6
SECOND_EFFORT = 4.0


def row(table: Table, positions: int, keep: Path | None) -> str:
    seed = f"calibration {table.variant} {table.players} {table.score}"
    requests = [request for match in own_play(table, seed, MATCHES, keep) for request, _ in match.moves]
    requests = [request for request in requests if request.decision != "pick"]  # More work changes no pick.
    noises, gaps, beyond = [], [], []
    for request in Random(0).sample(requests, min(positions, len(requests))):
        first, noise, *_ = judge_for(table)(request)
        second, *_ = judge_for(table, SECOND_EFFORT)(request)
        best = first.index(max(first))
        apart = [abs(first[best] - a - (second[best] - b)) for a, b in zip(first, second, strict=True)]
        del apart[best]
        noises.append(noise**2)
        gaps.append(fmean(gap**2 for gap in apart))
        beyond.append(fmean(gap > 2 * noise + 1e-4 for gap in apart))
    return (
        f"| {table} | {len(gaps)} | {100 * fmean(noises) ** 0.5:.1f} | {100 * fmean(gaps) ** 0.5:.1f} "
        f"| {fmean(beyond):.1%} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--positions", type=at_least(1), default=60, help="for each table")
    parser.add_argument("--keep", type=Path, metavar="DIR", help=KEEP)
    flags = games_flag(parser, ["fika", "dice-girls"])
    print("| Table | Positions | Noise | Disagreement | Beyond twice the noise |\n|---|--:|--:|--:|--:|")
    for table in TABLES:
        if table.game in flags.games:
            print(row(table, flags.positions, flags.keep), flush=True)


if __name__ == "__main__":
    main()
