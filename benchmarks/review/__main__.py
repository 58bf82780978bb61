"""Prints Markdown tables, and exits with 1 on a missed target. Name parts to run only those."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import combinations, islice, product
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, median, variance
from time import perf_counter

import arena
from arena.sdk import Request, sample_request
from benchmarks.review.blunders import by_long_search, by_mcts, plants, reviewed
from bots.mcts import bot as mcts

TABLES = (("fika", "standard"), ("dicy-cards", "A"), ("dice-girls", "three-set"), ("dice-girls", "basic"))
LADDER = ["expert", "greedy", "random"]
ONE_MATCH_SECONDS, HUNDRED_SECONDS = 5, 30
BLUNDERS, FIRST_ROUND = 20, 1_000  # The judge was worked on with earlier rounds.
ORDER_ROUNDS = 8


def timed_review(db: Path, *arguments: str) -> float:
    """The whole command, as a user would wait for it."""
    began = perf_counter()
    command = [sys.executable, "-m", "arena", "review", *arguments, "--db", str(db), "--jobs", "2"]
    subprocess.run(command, check=True, capture_output=True)
    return perf_counter() - began


def speed(folder: Path) -> bool:
    print("| Review | Decisions | First look | Slowest | Second look | Target |\n|---|--:|--:|--:|--:|--:|")
    met = True

    def row(title: str, db: Path, reviews: list[list[str]], decisions: float, target: float) -> None:
        nonlocal met
        first, second = ([timed_review(db, *ids) for ids in reviews] for _ in range(2))
        met &= max(first) < target
        figures = f"{median(first):.1f} s | {max(first):.1f} s | {median(second):.1f} s"
        print(f"| {title} | {decisions:,.0f} | {figures} | {target} s{' MISS' * (max(first) >= target)} |")

    for game, variant in TABLES:
        db = folder / f"one-{game}-{variant}.db"
        arena.run_tournament(game, variant=variant, bots=LADDER[:2], rounds=3, seed="review", db=db)
        matches = list(arena.read_matches(db=db))
        decisions = median(match.decisions for match in matches)
        row(
            f"One match of {game} {variant}",
            db,
            [[match.id] for match in matches],
            decisions,
            ONE_MATCH_SECONDS,
        )
    db = folder / "hundred.db"
    arena.run_tournament("dicy-cards", bots=LADDER[:2], rounds=50, seed="review", db=db)
    matches = list(arena.read_matches(db=db))
    decisions = sum(match.decisions for match in matches)
    row("100 matches of dicy-cards A", db, [[match.id for match in matches]], decisions, HUNDRED_SECONDS)
    return met


def blunders(folder: Path) -> bool:
    print("| Table | Picked | Called and on top | Called | Median cost | By playouts | Own moves called |")
    print("|---|---|--:|--:|--:|--:|--:|")
    met, db = True, folder / "blunders.db"
    for (game, variant), pick in product(TABLES, (by_mcts, by_long_search)):
        planted = list(islice(plants(db, game, variant, pick, FIRST_ROUND), BLUNDERS))
        found = [reviewed(db, plant) for plant in planted]
        on_top = sum(each.mistake and each.place == 1 for each in found)
        called = sum(each.mistake for each in found)
        own, blamed = sum(each.own_moves for each in found), sum(each.own_mistakes for each in found)
        met &= on_top >= 0.8 * BLUNDERS and blamed <= own / 20
        costs = f"{median(each.cost for each in found):.0%} | {median(each.cost for each in planted):.0%}"
        counts = f"{on_top} of {BLUNDERS} | {called} | {costs} | {blamed} of {own}"
        print(f"| {game} {variant} | {pick.__name__.replace('_', ' ')} | {counts} |", flush=True)
    return met


def order(folder: Path) -> bool:
    print(f"| Table | Matches each | {' | '.join(LADDER)} |\n|---|--:|--:|--:|--:|")
    met = True
    for game, variant in TABLES:
        db = folder / f"order-{game}-{variant}.db"
        arena.run_tournament(game, variant=variant, bots=LADDER, rounds=ORDER_ROUNDS, seed="review", db=db)
        rows = {row.bot: row for row in arena.review(list(arena.read_matches(db=db)), db=db).bots}
        met &= list(rows) == LADDER
        cells = (
            f"{100 * rows[bot].cost_per_match:.1f} ({100 * rows[bot].net_cost_per_match:.1f})"
            for bot in LADDER
        )
        print(f"| {game} {variant} | {rows['expert'].matches} | {' | '.join(cells)} |", flush=True)
    return met


def noise(_: Path) -> bool:
    """What `mcts` reports, beside how much a difference really varies when it judges one request again."""
    print("| Table | Reported noise | Observed |\n|---|--:|--:|")
    met = True
    for game, variant in TABLES:
        reported, observed = [], []
        for number in range(1, 7):
            asked = sample_request(game, variant=variant, seed=number, where=_numbered(number, variant))
            act = {key: getattr(asked, key) for key in ("id", "decision", "view", "events", "legal")}
            opinions = [mcts.judge(Request(asked.hello, act, Random(seed))) for seed in range(8)]
            reported += [each["noise"] ** 2 for each in opinions]
            pairs = combinations(range(len(asked.legal)), 2)
            observed.append(
                fmean(variance(each["values"][a] - each["values"][b] for each in opinions) for a, b in pairs)
            )
        said, seen = sqrt(fmean(reported)), sqrt(fmean(observed))
        met &= seen < 1.25 * said
        print(f"| {game} {variant} | {100 * said:.1f} | {100 * seen:.1f} |", flush=True)
    return met


def _numbered(number: int, variant: str) -> Callable[[Request], bool]:
    """Spread over a match, whose length depends on the variant."""
    wanted = number if variant == "basic" else 5 * number if variant == "three-set" else 3 * number
    return lambda request: request.id == wanted


def main() -> None:
    parts = {part.__name__: part for part in (speed, blunders, order, noise)}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"name any of {', '.join(parts)}, or nothing for all")
    passed = []
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            passed.append(parts[name](Path(folder)))
        print()
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
