"""A confined run against a trusted one, under each mechanism that this machine has."""

import os
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median

from arena.hosting.sandbox.choice import works
from benchmarks.speed.harness import Figure, arena_command, listed, played, trivial_bots

ROUNDS = {3: 500, 30: 3}  # By the number of bots. Either makes about 3,000 matches.
TURNS = 5
TARGET = 0.9


def _paths(folder: Path) -> dict[str, str]:
    """For each mechanism, a PATH on which the arena takes it."""
    (folder / "bwrap").write_text("#!/bin/sh\nexit 1\n")
    (folder / "bwrap").chmod(0o755)
    paths = {"bubblewrap": os.environ["PATH"]} if shutil.which("bwrap") and works("bubblewrap") else {}
    return paths | ({"Landlock": f"{folder}{os.pathsep}{os.environ['PATH']}"} if works("landlock") else {})


def against_trust(folder: Path) -> Iterator[Figure]:
    paths, numbers = _paths(folder), count()

    def rate(bots: int, *flags: object, path: str | None = None) -> float:
        db = folder / "results" / f"{next(numbers)}.db"
        run = ("tournament", "--game", "fika", "--rounds", ROUNDS[bots], "--bots", folder / str(bots))
        seconds = arena_command(*run, "--seed", "speed", "--db", db, *flags, path=path).seconds
        return played(db)[1] / seconds

    for bots in ROUNDS:
        trivial_bots(folder / str(bots), bots)
        ratios: dict[str, list[float]] = {name: [] for name in paths}
        before = rate(bots, "--trust", folder)
        for _ in range(TURNS):
            confined = {name: rate(bots, "--sandbox", path=path) for name, path in paths.items()}
            after = rate(bots, "--trust", folder)
            for name, ours in confined.items():
                ratios[name].append(2 * ours / (before + after))
            before = after
        for name, each in ratios.items():
            title = f"{name}, {bots} bots: share of the trusted rate"
            yield Figure(title, median(each), f"({listed(each)})", at_least=TARGET)
