"""How much of this machine the arena may use: a container or a service may have less than it sees."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

ROOT = Path("/")


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for folder in _enclosing("cpu"):
        quota = _numbers(folder / "cpu.max")
        quota = quota or _numbers(folder / "cpu.cfs_quota_us") + _numbers(folder / "cpu.cfs_period_us")
        if len(quota) == 2 and min(quota) > 0:
            cores = min(cores, max(quota[0] // quota[1], 1))
    return cores


def memory_quota() -> int | None:
    """In bytes."""
    return _least("memory", "memory.max", "memory.high", "memory.limit_in_bytes")


def task_quota() -> int | None:
    """In processes and threads."""
    return _least("pids", "pids.max")


def own_cgroup(controller: str = "") -> Path | None:
    """This process's folder in a controller's version 1 tree, or by default in the version 2 tree."""
    return next(_own_and_above(controller), None)


def _least(controller: str, *files: str) -> int | None:
    found = (number for each in _enclosing(controller) for file in files for number in _numbers(each / file))
    return min(found, default=None)


def _enclosing(controller: str) -> Iterator[Path]:
    yield from _own_and_above(controller)
    yield from _own_and_above("")


def _own_and_above(controller: str) -> Iterator[Path]:
    trees = ROOT / "sys/fs/cgroup"
    top = trees / controller if controller or not (trees / "unified").is_dir() else trees / "unified"
    for line in _text(ROOT / "proc/self/cgroup").splitlines():
        controllers, _, path = line.partition(":")[2].partition(":")
        if path and controller in controllers.split(","):
            # A container may be told its host's path, and be shown only its own part of the tree.
            own = top / path.lstrip("/")
            yield from (each for each in (own, *own.parents) if each.is_relative_to(top) and each.is_dir())


def _numbers(file: Path) -> list[int]:
    """None at all if the file is missing, or says `max`."""
    with suppress(ValueError):
        return [int(word) for word in _text(file).split()]
    return []


def _text(file: Path) -> str:
    with suppress(OSError):
        return file.read_text(errors="surrogateescape")
    return ""
