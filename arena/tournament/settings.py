"""Checks on the settings that every kind of run shares."""

import math
import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.core import UsageError
from arena.core.records import Table
from arena.core.text import loose_name
from arena.games.registry import game_class, game_name, game_names, make_table, seat_counts, variant_name
from arena.store.tournaments import Tournament

MAX_JOBS = 1024
MAX_ROUNDS = 10**9

AnyPath = str | os.PathLike[str]
Say = Callable[[str], None]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checked_jobs(jobs: int | None, say: Say) -> int:
    cores = core_count()
    if jobs is None:
        return cores
    if not 1 <= jobs <= MAX_JOBS:
        raise UsageError(f"--jobs must be from 1 to {MAX_JOBS}, not {jobs}; this machine has {cores} cores")
    if jobs > cores:
        say(
            f"Warning: --jobs {jobs} is more than the {cores} cores here, so bots will wait and may time out."
        )
    return jobs


def checked_seed(seed: str | int | None) -> str:
    if seed is None:
        return secrets.token_hex(16)
    text = str(seed).strip()
    if not (0 < len(text) <= 64 and text.isprintable()):
        raise UsageError("--seed must be a number or a word of at most 64 characters, such as 42")
    return text


def check_length(rounds: int | None, duration: float | None = None, flag: str = "--rounds") -> None:
    if rounds is not None and not 1 <= rounds <= MAX_ROUNDS:
        raise UsageError(f"{flag} must be from 1 to {MAX_ROUNDS:,}, not {rounds}; try {flag} 100")
    if duration is not None and not (math.isfinite(duration) and duration > 0):
        raise UsageError("--duration must be longer than nothing, such as 90s, 30m or 8h")


def tables_for(
    game: str,
    variant: str | None,
    players: int,
    options: Mapping[str, str] | None,
    move_time: float,
    say: Say,
) -> list[Table]:
    """One game's table, or for `all`, one for each game that can seat the players."""
    if loose_name(game) != "all":
        return [make_table(game, variant, players, options, move_time)]
    if variant or options:
        raise UsageError("--variant and --option belong to one game; name it with --game")
    tables, left_out = [], []
    for name in game_names():
        info = game_class(name).info
        default = variant_name(info, None)
        if players in info.variants[default].players:
            tables.append(make_table(name, default, players, None, move_time))
        else:
            left_out.append(f"{name} ({default}) seats {seat_counts(info, default)} players")
    if not tables:
        raise UsageError(
            f"no game seats {players} players by default ({'; '.join(left_out)}); change --players"
        )
    for reason in left_out:
        say(f"Warning: {reason}, so it is left out.")
    return tables


def changed_setting(run: Tournament, given: Mapping[str, Any]) -> str | None:
    """The first of `given`, named as in `run_tournament` or `Limits`, that differs from the run's."""
    table = run.tables[0]

    def same_options(options: Mapping[str, str]) -> bool:
        return make_table(table.game, table.variant, table.players, options).options == table.options

    tests: dict[str, Callable[[Any], bool]] = {
        "game": lambda game: (
            loose_name(game) == "all" or [game_name(game)] == [table.game for table in run.tables]
        ),
        "variant": lambda variant: loose_name(variant) == loose_name(table.variant),
        "options": same_options,
        "seed": lambda seed: checked_seed(seed) == run.seed,
        "gauntlet": lambda bot: run.gauntlet is not None and Path(bot).stem == run.gauntlet.name,
        "sandbox_allow": lambda folders: absolute_paths(folders) == run.sandbox,
    }
    plain = {**table.fields(), **asdict(run.limits), "sandbox": run.sandbox is not None}
    changed = (
        name
        for name, value in given.items()
        if not (tests[name](value) if name in tests else value == plain[name])
    )
    return next(changed, None)


def absolute_paths(paths: Sequence[AnyPath]) -> list[str]:
    return [str(Path(path).absolute()) for path in paths]
