"""The settings that every kind of run shares, checked once and passed on as one record."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.core import UsageError
from arena.records.access import TRUST_VARIABLE, Access
from arena.records.limits import Limits
from arena.records.machine import core_count
from arena.records.seeds import checked_seed
from arena.records.tournament import Run

MAX_JOBS = 1024
MAX_ROUNDS = 10**9

AnyPath = str | os.PathLike[str]
Say = Callable[[str], None]


@dataclass(frozen=True)
class Settings:
    db: Path
    seed: str
    limits: Limits
    access: Access
    jobs: int
    cluster: str | None
    say: Say  # Gets the plan and each warning.
    jobs_given: bool = True  # Otherwise they follow the cores.
    trust: Sequence[str] = ()  # Bots and folders, as --trust named them.
    standing_trust: Sequence[str] = ()  # As the environment names them, for any run.

    def with_fields(self, fields: Sequence[AnyPath]) -> "Settings":
        """With what was named as a folder of bots, or may be one."""
        folders = absolute_paths([each for each in fields if os.path.exists(each)])  # noqa: PTH110  (never raises)
        return replace(self, access=self.access | Access(fields=tuple(folders)))

    def for_run(self, run: Run) -> "Settings":
        """With what a stored run keeps for good."""
        jobs = self.jobs if self.jobs_given else _fitting_jobs(run.limits)
        return replace(self, seed=run.seed, limits=run.limits, access=run.access | self.access, jobs=jobs)


def make_settings(
    db: AnyPath,
    say: Say | None,
    *,
    seed: str | int | None = None,
    limits: Limits | None = None,
    trust: AnyPath | Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
) -> Settings:
    """From what the user gave."""
    say, limits = say or (lambda _: None), limits or Limits()
    limits = replace(limits, cores=limits.cores or None)
    access = Access(tuple(dict.fromkeys(absolute_paths(as_list(sandbox_allow)))), strict=sandbox)
    for folder in access.allowed:
        if not Path(folder).exists():
            raise UsageError(f"--sandbox-allow names {folder}, which is not there; give a folder's path")
    at_once = checked_jobs(jobs, limits, say)
    if limits.cores and limits.cores > core_count() and cluster is None:
        say(f"Warning: --cores {limits.cores} is more than this machine has, so a bot gets {core_count()}.")
    return Settings(
        *(Path(db), checked_seed(seed), limits, access, at_once, cluster, say, jobs is not None),
        trust=[os.fspath(each) for each in as_list(trust)],
        standing_trust=[each for each in os.environ.get(TRUST_VARIABLE, "").split(os.pathsep) if each],
    )


def _fitting_jobs(limits: Limits) -> int:
    return max(core_count() // (limits.cores or 1), 1)


def checked_jobs(jobs: int | None, limits: Limits, say: Say) -> int:
    cores = core_count()
    if jobs is None:
        return _fitting_jobs(limits)
    if not 1 <= jobs <= MAX_JOBS:
        raise UsageError(f"--jobs must be from 1 to {MAX_JOBS}, not {jobs}; this machine has {cores} cores")
    if jobs > _fitting_jobs(limits):
        asked = f"--jobs {jobs} with --cores {limits.cores}" if limits.cores else f"--jobs {jobs}"
        say(f"Warning: {asked} is more than the {cores} cores here, so bots will wait and may time out.")
    return jobs


def check_length(rounds: int | None, duration: float | None = None, flag: str = "--rounds") -> None:
    if rounds is not None and not 1 <= rounds <= MAX_ROUNDS:
        raise UsageError(f"{flag} must be from 1 to {MAX_ROUNDS:,}, not {rounds}; try {flag} 100")
    if duration is not None and not (math.isfinite(duration) and duration > 0):
        raise UsageError("--duration must be longer than nothing, such as 90s, 30m or 8h")


def absolute_paths(paths: Sequence[AnyPath]) -> list[str]:
    return [str(Path(path).absolute()) for path in paths]


def as_list(given: AnyPath | Sequence[AnyPath] | None) -> list[AnyPath]:
    """For an argument that takes one bot, or several."""
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())
