"""Plays `expert` against another bot in three-set, on the built-in deck and on each planted one.

python -m benchmarks.teams RIVAL [DECK...] [--rounds N] [--seed SEED] [--jobs N]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import arena
from benchmarks.teams.planted import DECKS, deck_text

TARGETS = {"built-in": 0.55} | dict.fromkeys(DECKS, 0.70)


def measure(name: str, arguments: argparse.Namespace, folder: Path) -> bool:
    """Print a deck's row. True if it met its target with no fault."""
    deck = folder / f"{name}.toml"
    deck.write_text(deck_text(name), encoding="utf-8")
    result = arena.run_tournament(
        "dice-girls",
        options={"deck": str(deck)},
        bots=["expert", arguments.rival],
        rounds=arguments.rounds or (400 if name == "built-in" else 40),
        seed=arguments.seed,
        jobs=arguments.jobs,
        db=folder / f"{name}.db",
    )
    ratings = result.leaderboards[0].ratings
    row, faults = next(row for row in ratings if row.bot == "expert"), sum(row.faults for row in ratings)
    assert row.score is not None and row.interval
    low, high = row.interval
    met = row.score >= TARGETS[name]
    print(
        f"| {name} | {row.matches:,} | {row.score:.1%} | {100 * low:.1f}-{100 * high:.1f} "
        f"| {TARGETS[name]:.0%}{'' if met else ' MISS'} | {faults} |",
        flush=True,
    )
    return met and not faults


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure expert's team building against another bot.")
    parser.add_argument("rival", help="the path of a bot, which must not be called expert")
    parser.add_argument("decks", nargs="*", help=f"some of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--rounds", type=int, help="by default 400 on the built-in deck and 40 on the others")
    parser.add_argument("--seed", default="teams")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if unknown := set(arguments.decks).difference(TARGETS):
        parser.error(f"no deck is called {min(unknown)}")
    print("| Deck | Matches | Score | 95% range | Target | Faults |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        passed = [measure(name, arguments, Path(folder)) for name in arguments.decks or TARGETS]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
