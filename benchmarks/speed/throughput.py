"""Decisions a second, each as a ratio of two runs that take turns."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import count
from math import ceil
from pathlib import Path
from statistics import mean, median

import arena
from arena.games.registry import open_game
from arena.records.machine import core_count
from arena.records.replay import replay
from arena.store.messages import messages_of
from benchmarks.speed.ceiling import ceiling
from benchmarks.speed.harness import GAMES, Figure, arena_command, listed, played, trivial_bots

DECISIONS = 300_000
CEILINGS_DECISIONS = 40_000  # Before ours, and again after. It pays nothing to start, so these suffice.
ONE_CORES_DECISIONS = 80_000
TURNS = 3
TARGETS = {"fika": 0.6, "dicy-cards": 0.6, "dice-girls": 0.4}

_run_numbers = count()


def _sample(folder: Path, game: str) -> list[tuple[int, bytes]]:
    """The requests of 200 real matches, by seat."""
    db = folder / f"sample-{game}.db"
    arena.run_tournament(game, rounds=100, folders=[folder / "bots"], seed="sample", db=db)
    requests = []
    for match in arena.read_matches(db=db):
        lines = [iter([sent.line for sent in messages_of(match, seat) if sent.question]) for seat in (0, 1)]
        requests += [(seat, next(lines[seat])) for seat in _seats_asked(match)]
    return requests


def _seats_asked(match: arena.Match) -> list[int]:
    seats: list[int] = []
    replay(open_game(match.table), match, on_question=lambda seat, *_: seats.append(seat))
    return seats


def _our_rate(folder: Path, game: str, sampled: int, least: int, *flags: str) -> tuple[float, float]:
    """Decisions a second over the whole command, and bytes a match on disk."""
    db, rounds = folder / f"run-{next(_run_numbers)}.db", ceil(1.05 * least * 100 / sampled)
    cost = arena_command(
        "tournament", "--game", game, "--rounds", rounds, "--bots", folder / "bots", "--db", db, *flags
    )
    matches, decisions = played(db)
    assert decisions >= least
    return decisions / cost.seconds, db.stat().st_size / matches


def against_the_ceiling(folder: Path) -> Iterator[Figure]:
    bots = trivial_bots(folder / "bots", 2)
    for game in GAMES:
        lines = _sample(folder, game)
        requests = [(seat, json.loads(line)) for seat, line in lines]
        turns, before = [], ceiling(requests, bots, CEILINGS_DECISIONS, core_count())
        for _ in range(TURNS):
            measured = _our_rate(folder, game, len(lines), DECISIONS)
            after = ceiling(requests, bots, CEILINGS_DECISIONS, core_count())
            turns.append(((before + after) / 2, *measured))
            before = after
        ratios = [ours / top for top, ours, _ in turns]
        top, ours, stored = map(median, zip(*turns, strict=True))
        each = ", ".join(f"{ours / top:.2f} of {top:,.0f}" for top, ours, _ in turns)
        note = f"({each}; {ours:,.0f} against {top:,.0f} a second)"
        yield Figure(f"{game}: share of the ceiling", median(ratios), note, at_least=TARGETS[game])
        yield Figure(f"{game}: mean request, bytes", mean(len(line) for _, line in lines), at_most=2047)
        yield Figure(f"{game}: bytes a match on disk", stored, at_most=1024)


def on_one_core(folder: Path) -> Iterator[Figure]:
    trivial_bots(folder / "bots", 2)
    rate = partial(_our_rate, folder, "fika", len(_sample(folder, "fika")), ONE_CORES_DECISIONS)
    ratios = [rate("--cores", "1")[0] / rate()[0] for _ in range(TURNS)]
    yield Figure("--cores 1: share of the unlimited rate", median(ratios), f"({listed(ratios)})")


def cost_of_greedy(folder: Path) -> Iterator[Figure]:
    """The headline command with `mine`, `random` and `greedy`, against three trivial bots."""
    trivial_bots(folder / "bots", 1)
    trivial_bots(folder / "three", 3)
    headline = ("tournament", "--game", "fika", "--rounds", 500)
    turns = [
        (
            arena_command(*headline, cwd=folder).seconds,
            arena_command(*headline, "--bots", "three", cwd=folder).seconds,
        )
        for _ in range(3)
    ]
    note = f"(the headline run takes {median(ours for ours, _ in turns):.1f} s)"
    yield Figure(
        "headline run, in runs of three trivial bots", median(a / b for a, b in turns), note, at_most=4
    )
