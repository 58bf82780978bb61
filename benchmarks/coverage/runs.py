"""Whole tournaments, with processes and a database, against what the simulation expects of the same bots."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import arena
from benchmarks.coverage.figures import Figure
from benchmarks.coverage.measure import MOST_TIGHT_COVERAGE, Estimate, measure, score_figures, true_score
from benchmarks.coverage.real import RealField, play_pool
from benchmarks.coverage.slips import SLIPS

GAME, ROUNDS, RUNS = "dicy-cards", 5, 40
POOL_DEALS = 400  # They stand for the truth, with a ninth of a run's error.

_BOT = """\
import sys
sys.path.insert(0, {root!r})
from benchmarks.coverage.slips import serve
serve({bot})
"""


def run_figures(seed: int, effort: float) -> Iterator[Figure]:
    bots = range(len(SLIPS))
    pool = play_pool(GAME, max(5, int(POOL_DEALS * effort)), seed)
    field = RealField(f"{GAME}, drawn from the pool", pool, "fresh", ROUNDS, 400)
    yield from measure(field, seed, effort, tight=True)
    with tempfile.TemporaryDirectory() as folder:
        for bot in bots:
            Path(folder, f"bot{bot}.py").write_text(_BOT.format(root=str(Path(__file__).parents[2]), bot=bot))
        runs = [_run(Path(folder), f"{seed} {number}") for number in range(max(2, int(RUNS * effort)))]
    truths = [true_score(field, bot, bots) for bot in bots]
    yield from score_figures(
        f"{GAME}, {len(runs)} tournaments", runs, truths, tight=True, most=MOST_TIGHT_COVERAGE
    )


def _run(folder: Path, seed: str) -> list[Estimate]:
    result = arena.run_tournament(
        GAME,
        rounds=ROUNDS,
        bots=sorted(folder.glob("*.py")),
        trust=[folder],  # They import this checkout.
        seed=seed,
        deals="fresh",
        move_time=60,
        db=folder / f"{seed}.db",
    )
    assert not result.faults, result.faults
    rows = sorted(result.leaderboards[0].ratings, key=lambda row: row.bot)
    return [(row.score, row.interval) for row in rows if row.score is not None and row.interval]
