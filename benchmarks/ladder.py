"""Plays each rung of each game's ladder in the real arena, and exits with 1 on a fault or a missed target.

python -m benchmarks.ladder [GAME...]
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import arena

BASELINES = Path(__file__).with_name("baselines")
LOOK_AHEAD = str(BASELINES / "fika_lookahead.py")
MOST_POINTS = str(BASELINES / "dicy_most_points.py")


class Rung(NamedTuple):
    game: str
    variant: str
    bot: str
    rivals: tuple[str, ...]
    rounds: int
    target: float | None = None  # For the score. 0.5 asks that the whole interval lie above it.


RUNGS = [
    Rung("fika", "standard", "greedy", ("random",), 1000, 0.90),
    Rung("fika", "standard", LOOK_AHEAD, ("random",), 100),
    Rung("fika", "standard", "mcts", ("random",), 12, 0.5),
    Rung("fika", "standard", "mcts", ("greedy",), 12),
    Rung("fika", "standard", "expert", (LOOK_AHEAD,), 40, 0.75),
    Rung("fika", "standard", "expert", ("greedy",), 20),
    Rung("dicy-cards", "A", "greedy", ("random",), 500, 0.90),
    Rung("dicy-cards", "A", "mcts", ("random",), 12, 0.5),
    Rung("dicy-cards", "A", "mcts", ("greedy",), 12),
    Rung("dicy-cards", "A", "expert", ("greedy",), 150),
    Rung("dicy-cards", "A", "expert", (MOST_POINTS,), 200, 0.80),
    Rung("dicy-cards", "B", "expert", (MOST_POINTS,), 200, 0.86),
    Rung("dicy-cards", "C", "expert", (MOST_POINTS,), 200, 0.62),
    Rung("dicy-cards", "D", "expert", (MOST_POINTS,), 200, 0.82),
    Rung("dicy-cards", "random", "expert", (MOST_POINTS,), 100, 0.5),
    Rung("dicy-cards", "random", "expert", (MOST_POINTS, "greedy"), 30, 0.5),
    Rung("dicy-cards", "random", "expert", (MOST_POINTS, "greedy", "random"), 24, 0.5),
    Rung("dice-girls", "three-set", "greedy", ("random",), 500, 0.65),
    Rung("dice-girls", "basic", "greedy", ("random",), 500, 0.65),
    Rung("dice-girls", "draft", "greedy", ("random",), 500, 0.65),
    Rung("dice-girls", "three-set", "mcts", ("random",), 15, 0.5),
    Rung("dice-girls", "three-set", "mcts", ("greedy",), 10),
    Rung("dice-girls", "three-set", "expert", ("greedy",), 40, 0.65),
    Rung("dice-girls", "basic", "expert", ("greedy",), 100),
    Rung("dice-girls", "draft", "expert", ("greedy",), 60),
]


def climb(rung: Rung, db: Path) -> bool:
    """Print a rung's row. True if it met its target with no fault."""
    bots = [rung.bot, *rung.rivals]
    result = arena.run_tournament(
        rung.game,
        variant=rung.variant,
        players=len(bots),
        bots=bots,
        rounds=rung.rounds,
        seed="ladder",
        db=db,
    )
    name, *rivals = (Path(bot).stem for bot in bots)
    ratings = result.leaderboards[0].ratings
    row = next(row for row in ratings if row.bot == name)
    assert row.score is not None and row.interval and row.mean_move_seconds and row.slowest_move_seconds
    faults = sum(row.faults for row in ratings)
    met = rung.target is None or (row.interval[0] > 0.5 if rung.target == 0.5 else row.score >= rung.target)
    target = "" if rung.target is None else f"{rung.target:.0%}" + ("" if met else " MISS")
    print(
        f"| {rung.game} {rung.variant} | {name} | {', '.join(rivals)} | {row.matches:,} | {row.score:.1%} "
        f"| {100 * row.interval[0]:.1f}-{100 * row.interval[1]:.1f} | {target} "
        f"| {1000 * row.mean_move_seconds:.1f} | {1000 * row.slowest_move_seconds:.0f} | {faults} |",
        flush=True,
    )
    return met and not faults


def main() -> None:
    rungs = [rung for rung in RUNGS if rung.game in sys.argv[1:] or not sys.argv[1:]]
    if not rungs:
        sys.exit("name fika, dicy-cards or dice-girls, or nothing for all three")
    print("| Table | Bot | Against | Matches | Score | 95% range | Target | Mean ms | Slowest ms | Faults |")
    print("|---|---|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        passed = [climb(rung, Path(folder, f"{number}.db")) for number, rung in enumerate(rungs)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
