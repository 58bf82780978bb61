"""What the parts share: trivial bots, timed commands and figures."""

import os
import sqlite3
import subprocess
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import NamedTuple

GAMES = ("fika", "dicy-cards", "dice-girls")

_TRIVIAL_BOT = """\
import json, random, sys
{at_start}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act":
        {at_move}
        choice = random.randrange(len(message["legal"]))
        print(json.dumps({{"id": message["id"], "choice": choice}}), flush=True)
    elif message["type"] == "start":
        random.seed(message["seed"] + {salt})
    elif message["type"] == "hello":
        print(json.dumps({{"type": "ready"}}), flush=True)
"""

# A child's peak memory starts at its parent's, so the command gets a small parent.
_METER = """\
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    note: str = ""
    at_least: float = -inf
    at_most: float = inf

    @property
    def missed(self) -> bool:
        return not self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        bounds = [
            f"{sign} {bound:g}"
            for sign, bound in ((">=", self.at_least), ("<=", self.at_most))
            if abs(bound) < inf
        ]
        verdict = f"[{'MISS' if self.missed else 'ok'}: {', '.join(bounds)}]" if bounds else ""
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{self.name:<52}{value:>9} {verdict} {self.note}".rstrip()


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int  # Of the largest process.


def trivial_bots(
    folder: Path, count: int, *, at_start: str = "", at_move: str = "pass", first: int = 0
) -> list[Path]:
    folder.mkdir(exist_ok=True)
    paths = [folder / f"bot{number}.py" for number in range(first, first + count)]
    for salt, path in enumerate(paths, first):
        path.write_text(_TRIVIAL_BOT.format(at_start=at_start, at_move=at_move, salt=salt))
    return paths


def arena_command(*arguments: object, cwd: Path | None = None, path: str | None = None) -> Cost:
    """The whole command, from the interpreter's start to its exit."""
    command = [sys.executable, "-c", _METER, sys.executable, "-m", "arena", *map(str, arguments)]
    environment = {**os.environ, "PATH": path} if path else None
    run = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(run.stderr)
    seconds, peak = run.stdout.split()
    return Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024))


def played(db: Path) -> tuple[int, int]:
    """How many matches and decisions a run stored. None may have been cut short by a fault."""
    with closing(sqlite3.connect(db)) as connection:
        matches, decisions, faults = connection.execute(
            "SELECT count(*), sum(json_array_length(choices)), (SELECT count(*) FROM faults) FROM matches"
        ).fetchone()
    if faults:
        sys.exit(f"{faults} faults in {db}: the machine is too busy to measure on")
    return matches, decisions


def listed(values: Iterable[float]) -> str:
    return " ".join(f"{value:.2f}" for value in values)
