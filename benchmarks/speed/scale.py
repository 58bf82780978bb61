"""Many bots, uneven bots and many matches."""

import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from time import process_time

import psutil

import arena
import arena.ratings.strengths  # It loads scipy, which would otherwise be charged to the first game.
from arena.records.machine import core_count
from benchmarks.speed.harness import GAMES, Figure, arena_command, played, trivial_bots

_SAMPLE_SECONDS = 0.25


def one_slow_bot(folder: Path) -> Iterator[Figure]:
    trivial_bots(folder / "bots", 4)
    quick = arena.run_tournament("fika", rounds=50, folders=[folder / "bots"], db=folder / "quick.db")
    move = mean(row.mean_move_seconds or 0 for row in quick.leaderboards[0].ratings)
    spin = f"until = time.process_time() + {100 * move}\n        while time.process_time() < until: pass"
    trivial_bots(folder / "bots", 1, first=4, at_start="import time", at_move=spin)
    samples: list[float] = []
    done = threading.Event()

    def sample() -> None:
        psutil.cpu_percent()
        while not done.wait(_SAMPLE_SECONDS):
            samples.append(psutil.cpu_percent() / 100)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        cost = arena_command("tournament", "--game", "fika", "--rounds", 50, "--bots", "bots", cwd=folder)
    finally:
        done.set()
        sampler.join()
    last_busy = max(index for index, busy in enumerate(samples, 1) if busy > 0.9)
    note = f"({100 * move * 1000:.1f} ms a move; a run of {cost.seconds:.0f} s)"
    yield Figure("one bot 100 times slower: mean use of the cores", mean(samples), note, at_least=0.9)
    yield Figure(
        "one bot 100 times slower: all busy until", last_busy / len(samples), "of the run", at_least=0.9
    )


def writer_rate(folder: Path) -> Iterator[Figure]:
    """All that the arena's own process does for a match: receive it, judge it, store it and rate it."""
    trivial_bots(folder / "bots", 3)
    rates = {}
    for game, players in (*((game, 2) for game in GAMES), ("dicy-cards", 3)):
        began, db = process_time(), folder / f"{game}-{players}.db"
        result = arena.run_tournament(game, players=players, duration=8, folders=[folder / "bots"], db=db)
        rate = rates[game, players] = result.new_matches / (process_time() - began)
        a_core = result.new_matches / result.effort.seconds / core_count()
        note = f"({rate:,.0f} matches a second, against {a_core:,.0f} from a core)"
        yield Figure(f"{game}, {players} seats: cores that one writer serves", rate / a_core, note)
    three, two = (rates["dicy-cards", players] for players in (3, 2))
    yield Figure("dicy-cards: the writer's rate, three seats over two", three / two, at_least=0.5)


def a_million_matches(folder: Path) -> Iterator[Figure]:
    """The shortest matches and the quickest bots, which leave the most to the scheduler and the database."""
    arena_command("new", "a", "--language", "c", cwd=folder)
    shutil.copytree(folder / "bots" / "a", folder / "bots" / "b")
    shortest = ("tournament", "--game", "dice-girls", "--variant", "basic", "--bots", "bots")
    # A small run on either side of the large one, since a machine's speed drifts.
    sizes = {"before.db": 100_000, "large.db": 1_000_000, "after.db": 100_000}
    before, large, after = (
        arena_command(*shortest, "--rounds", matches // 2, "--db", db, cwd=folder)
        for db, matches in sizes.items()
    )
    assert [played(folder / db)[0] for db in sizes] == list(sizes.values())
    small_rate, large_rate = 200_000 / (before.seconds + after.seconds), 1_000_000 / large.seconds
    note = f"({large_rate:,.0f} against {small_rate:,.0f} matches a second)"
    yield Figure("1,000,000 over 100,000 matches: rate", large_rate / small_rate, note, 0.8, 1.2)
    note = f"({large.peak_bytes >> 20} against {before.peak_bytes >> 20} MiB)"
    yield Figure(
        "1,000,000 over 100,000 matches: peak memory", large.peak_bytes / before.peak_bytes, note, 0.8, 1.2
    )
    turns = [
        [arena_command("ratings", "--db", folder / db).seconds for db in ("large.db", "before.db")]
        for _ in range(5)
    ]
    note = f"({median(big for big, _ in turns):.2f} s)"
    yield Figure(
        "1,000,000 over 100,000 matches: `arena ratings`", median(a / b for a, b in turns), note, at_most=2
    )
    yield Figure(
        "1,000,000 matches: bytes a match on disk", (folder / "large.db").stat().st_size / 1e6, at_most=1024
    )
