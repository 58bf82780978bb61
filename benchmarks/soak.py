"""A class's tournament with unruly bots, killed at random moments: does it end exactly as it must?

    python -m benchmarks.soak [--bots 50] [--matches 100000] [--kills 20] [--seed 1] [--deals fresh]

It plays the tournament twice: once with kills, and once unbroken, while measuring memory and descriptors.
Both must equal what benchmarks/soak_field.py works out. Exits with 1 on any miss. Needs a C compiler.
"""

import argparse
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import psutil

import arena
from arena.engine.workers.worker import COMMAND as WORKER_COMMAND
from arena.games.registry import make_table
from arena.hosting.process.containment.usage import family
from arena.records.matches import result_of
from arena.records.seeds import run_seed
from benchmarks.soak_field import HABITS, Played, Player, after_withdrawals, expected_round, write_field

GAME, VARIANT = "dice-girls", "basic"  # The shortest matches, so the most starts, stops and writes a second.
WAYS = ("Ctrl-C", "SIGTERM", "SIGKILL", "SIGKILL of the group", "SIGKILL of a worker", "SIGKILL with workers")
PATIENCE = 60.0
# How far a peak in the unbroken run's second half may pass the first half's: a factor, then an amount.
FLAT = {
    "arena MiB": (1.2, 8),
    "worker MiB": (1.1, 4),
    "arena descriptors": (1, 6),
    "worker descriptors, apart from its bots' pipes": (1, 12),
    "processes, apart from two of each bot a worker": (1, 12),
}


@dataclass
class Run:
    """The commands of one tournament, and a look at its database and processes from outside."""

    db: Path
    flags: Sequence[object]
    jobs: int
    misses: list[str]

    @property
    def temporary(self) -> Path:
        """The commands' TMPDIR, which holds the private folders of their confined bots."""
        return self.db.with_name(f"{self.db.parent.name}-{self.db.stem}")

    def start(self, rounds: int) -> "subprocess.Popen[bytes]":
        """Whichever command brings the tournament to `rounds`."""
        stored = self.ask("SELECT rounds FROM tournaments")
        command: list[object] = ["tournament", "--rounds", rounds]
        if stored == rounds:
            command = ["resume"]
        else:
            command += ["--extend", "last"] if stored else self.flags
        self.temporary.mkdir(exist_ok=True)
        with self.db.with_suffix(".log").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "arena", *map(str, [*command, "--jobs", self.jobs, "--db", self.db])],
                env={**os.environ, "TMPDIR": str(self.temporary)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def ask(self, sql: str) -> Any:
        """One value, or None while there is no database yet."""
        address = f"{self.db.as_uri()}?mode=rw"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as connection:
            return (connection.execute(sql).fetchone() or [None])[0]
        return None

    def stored(self) -> int:
        return self.ask("SELECT max(rowid) FROM matches") or 0

    def survivors(self) -> list[psutil.Process]:
        return [process for process in psutil.process_iter() if self._owns(process)]

    def _owns(self, process: psutil.Process) -> bool:
        """Under bubblewrap, a bot's private folder shows only among its mounts."""
        try:
            signs = " ".join([process.environ().get("TMPDIR", ""), *process.cmdline()])
            if sys.platform == "linux":
                signs += Path(f"/proc/{process.pid}/mountinfo").read_text(errors="replace")
        except (psutil.Error, OSError):
            return False
        return self.temporary.name in signs

    def check_ended(self, process: "subprocess.Popen[bytes]", occasion: str, *, killed: bool) -> None:
        if process.wait() and not killed:
            output = self.db.with_suffix(".log").read_text()[-1500:]
            raise SystemExit(f"MISS: the arena exited with {process.returncode} {occasion}:\n{output}")
        if not wait_for(lambda: not self.survivors(), 10):
            self.misses.append(f"processes were left {occasion}: {self.survivors()}")
            kill_all(self.survivors())
        if (verdict := self.ask("PRAGMA integrity_check")) not in ("ok", None):
            self.misses.append(f"the database is unsound {occasion}: {verdict}")


def wait_for(condition: Callable[[], object], seconds: float = float("inf")) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


def kill_all(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def workers_of(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        children = psutil.Process(pid).children()
        return [child for child in children if child.cmdline()[1:] == list(WORKER_COMMAND[1:])]
    return []


def strike(process: "subprocess.Popen[bytes]", way: str, rng: Random) -> bool:
    """False if there was nothing to kill."""
    workers = workers_of(process.pid)
    if process.poll() is not None or ("worker" in way and not workers):
        return False
    if way == "SIGKILL of a worker":
        kill_all([rng.choice(workers)])
    elif way == "SIGKILL with workers":
        kill_all([*workers, psutil.Process(process.pid)])
    else:
        number = {"Ctrl-C": signal.SIGINT, "SIGTERM": signal.SIGTERM}.get(way, signal.SIGKILL)
        (os.killpg if way in ("Ctrl-C", "SIGKILL of the group") else os.kill)(process.pid, number)
    return True


def play_with_kills(run: Run, rounds: int, matches: int, kills: int, rng: Random) -> int:
    """Returns the number of rounds, which grows if the tournament ends before the last kill."""
    moments = sorted(rng.randrange(matches * 9 // 10) for _ in range(kills))
    ways = rng.sample(WAYS, len(WAYS))
    landed, slowest_stop = list[str](), 0.0
    process = run.start(rounds)
    while len(landed) < kills:
        if process.poll() is not None:
            run.check_ended(process, "when left alone", killed=False)
            rounds += 1 + rounds // 10
            process = run.start(rounds)
        if rng.random() < 0.8:  # The others come as the command starts up.
            wait_for(lambda: run.stored() > moments[len(landed)] or process.poll() is not None)  # noqa: B023
        time.sleep(rng.uniform(0, 1))
        way = ways[len(landed) % len(ways)]
        if not strike(process, way, rng):
            continue
        landed.append(way)
        if way != "SIGKILL of a worker":
            began = time.monotonic()
            process.wait(PATIENCE)
            slowest_stop = max(slowest_stop, time.monotonic() - began)
            run.check_ended(process, f"after kill {len(landed)} ({way})", killed=True)
            process = run.start(rounds)
    run.check_ended(process, "at the end", killed=False)
    print(f"Kills: {listing(Counter(landed))}. The slowest stop took {slowest_stop:.2f} s.")
    return rounds


def surplus(workers: Sequence[psutil.Process]) -> tuple[int, int]:
    """Descriptors and processes beyond those that a worker keeps on purpose, which would show a leak."""
    descriptors = processes = 0
    for worker in workers:
        commands: Counter[tuple[str, ...]] = Counter()
        wrappers = 0
        for pid in family(worker.pid):
            with suppress(psutil.Error):
                member = psutil.Process(pid)
                if member.name() == "bwrap":
                    wrappers += 1
                else:
                    commands[tuple(member.cmdline())] += 1
        kept = sum(min(count, 2) for command, count in commands.items() if command[:1] == ("./bot",))
        descriptors = max(descriptors, worker.num_fds() - 4 * kept)
        processes += commands.total() - kept + max(wrappers - 2 * kept, 0)  # Two of those wrap a bot.
    return descriptors, processes


def play_unbroken(run: Run, rounds: int) -> None:
    process, samples = run.start(rounds), []
    scheduler = psutil.Process(process.pid)
    while process.poll() is None:
        if run.stored() and (workers := workers_of(process.pid)):
            with suppress(psutil.Error):
                samples.append(
                    {
                        "arena MiB": scheduler.memory_info().rss >> 20,
                        "worker MiB": max(worker.memory_info().rss for worker in workers) >> 20,
                        "arena descriptors": scheduler.num_fds(),
                        **dict(zip(list(FLAT)[3:], surplus(workers), strict=True)),
                    }
                )
        time.sleep(0.2)
    run.check_ended(process, "in the unbroken run", killed=False)
    # Bots that end together leave their pipes and wrappers for a moment, while a leak lasts.
    samples = [
        first | {name: min(each[name] for each in (first, *later)) for name in list(FLAT)[3:]}
        for first, *later in zip(samples, samples[1:], samples[2:], strict=False)
    ]
    if len(samples) < 2:
        run.misses.append("the run was too short to measure; raise --matches")
        return
    print("Peaks in the unbroken run's first and second half:")
    for name, (factor, amount) in FLAT.items():
        half = len(samples) // 2
        first, second = (max(sample[name] for sample in part) for part in (samples[:half], samples[half:]))
        print(f"  {name}: {first}, {second}")
        if second > first * factor + amount:
            run.misses.append(f"{name} grew from {first} to {second}")


def stored_matches(db: Path) -> list[Played]:
    return [
        Played(
            *(match.round, tuple(match.bots), tuple(match.choices), tuple(match.ranks), tuple(match.scores)),
            tuple((fault.seat, fault.kind) for fault in match.faults),
        )
        for match in arena.read_matches(db=db)
    ]


def match_misses(stored: Sequence[Played], expected: Sequence[Played]) -> list[str]:
    wanted, found = ({match[:2]: match for match in matches} for matches in (expected, stored))
    both = [(wanted[key], found[key]) for key in wanted if key in found]
    problems: dict[str, Sequence[object]] = {
        "lost": [key for key in wanted if key not in found],
        "not due": [key for key in found if key not in wanted],
        "doubled": [key for key, count in Counter(match[:2] for match in stored).items() if count > 1],
        "wrongly charged": [pair for pair in both if pair[0].faults != pair[1].faults],
        "played otherwise": [
            pair for pair in both if pair[0].faults == pair[1].faults and pair[0] != pair[1]
        ],
    }
    misses = [f"{len(cases)} matches {what}, such as {cases[0]}" for what, cases in problems.items() if cases]
    return misses or ([] if stored == expected else ["the matches are out of schedule order"])


def rating_misses(rows: Sequence[arena.Rating], expected: Sequence[Played], withdrawn: set[str]) -> list[str]:
    counts: Counter[tuple[str, str]] = Counter()
    for match in expected:
        if len(match.faults) < len(match.bots):
            counts.update((bot, result_of(match.ranks, seat)) for seat, bot in enumerate(match.bots))
            counts.update((match.bots[seat], "fault") for seat, _ in match.faults)
    misses = []
    for row in rows:
        wanted = [counts[row.bot, what] for what in ("win", "draw", "loss", "fault")]
        status = "withdrawn" if row.bot in withdrawn else "rated"
        if [row.wins, row.draws, row.losses, row.faults] != wanted or row.status != status:
            misses.append(f"{row} should be {status}, with wins, draws, losses and faults {wanted}")
    return misses


def idle_habits(players: Sequence[Player], expected: Sequence[Played]) -> list[str]:
    faults = Counter(match.bots[seat] for match in expected for seat, _ in match.faults)
    print(f"Faults due: {listing(faults)}.")
    idle = [player.name for player in players if HABITS.get(player.habit) and not faults[player.name]]
    return [f"{name} never misbehaved, so it was not tested; try another --seed" for name in idle]


def listing(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items())) or "none"


def soak(folder: Path, options: argparse.Namespace) -> list[str]:
    rng, seed, misses = Random(options.seed), run_seed(options.seed, options.deals), list[str]()
    unruly = options.bots // 5 if options.unruly is None else options.unruly
    staying = options.bots - len(range(0, unruly, len(HABITS)))  # Less the hopeless ones.
    rounds = -(-options.matches // (staying * (staying - 1)))
    rarity = max(2 * rounds * (staying - 1) // options.faults, 2)
    players = write_field(folder / "class", options.bots, unruly, rarity, rng)
    flags = [*("--bots", folder / "class", "--game", GAME, "--variant", VARIANT, "--seed", seed)]
    flags += ["--deals", options.deals]
    flags += ["--move-time", options.move_time, "--memory", "32M"]
    killed, unbroken = (Run(folder / name, flags, options.jobs, misses) for name in ("killed.db", "whole.db"))
    try:
        began = time.monotonic()
        rounds = play_with_kills(killed, rounds, options.matches, options.kills, rng)
        halfway = time.monotonic()
        play_unbroken(unbroken, rounds)
        print(f"With kills it took {halfway - began:.0f} s, and unbroken {time.monotonic() - halfway:.0f} s.")
    finally:
        kill_all([*killed.survivors(), *unbroken.survivors()])
    table, withdrawn = make_table(GAME, VARIANT, move_time=options.move_time), set[str]()
    with ProcessPoolExecutor(options.jobs) as pool:
        schedule = pool.map(partial(expected_round, table, seed, players), range(rounds))
        expected = list(after_withdrawals(chain.from_iterable(schedule), seed, withdrawn))
    print(f"{options.bots} bots, {unruly} unruly; {rounds} rounds; {len(expected):,} matches due.")
    misses += idle_habits(players, expected)
    if len(expected) < options.matches:
        misses.append(f"withdrawals left fewer than {options.matches:,} matches; lower --faults")
    ratings = []
    for run in (killed, unbroken):
        ratings.append(arena.read_ratings(tournament="last", db=run.db)[0].ratings)
        found = match_misses(stored_matches(run.db), expected) + rating_misses(
            ratings[-1], expected, withdrawn
        )
        misses += [f"{run.db.name}: {miss}" for miss in found]
    if ratings[0] != ratings[1] or len(ratings[0]) != options.bots:
        misses.append("the two runs do not have the same rating for every bot")
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--bots", type=int, default=50)
    parser.add_argument("--unruly", type=int, help="how many of them (default: a fifth)")
    parser.add_argument("--matches", type=int, default=100_000, help="at least this many")
    parser.add_argument("--faults", type=int, default=40, help="about this many by each unruly bot")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--move-time", type=float, default=1.0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--deals", choices=("fresh", "shared"), default="fresh")
    options = parser.parse_args()
    signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # An ignored one would be passed on to the arena.
    with tempfile.TemporaryDirectory(prefix="soak-") as folder:
        misses = soak(Path(folder), options)
    for miss in misses:
        print(f"MISS: {miss}")
    if misses:
        sys.exit(1)
    print("Passed: no match lost, doubled or wrongly charged; no process left; memory and descriptors flat.")


if __name__ == "__main__":
    main()
