"""What a bot's processes use. On Linux this reads /proc itself, since it runs many times a second."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

import psutil

# ruff: noqa: PTH110, PTH208  (pathlib costs more than these reads)

_HAS_PROC = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
_MEMORY_FIELDS = re.compile(rb"VmHWM:\s*(\d+).*RssAnon:\s*(\d+).*RssShmem:\s*(\d+)", re.DOTALL)
_SHARE_FIELDS = re.compile(rb"Pss_(?:Anon|Shmem):\s*(\d+)")


class CpuUse(NamedTuple):
    running: float  # Seconds on a core.
    queued: float  # Seconds spent ready to run, waiting for a core. Known on Linux only.


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 65536)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def children(pid: int) -> list[int]:
    try:
        if not _HAS_PROC:
            return [child.pid for child in psutil.Process(pid).children()]
        threads = os.listdir(f"/proc/{pid}/task")
    except (FileNotFoundError, ProcessLookupError, PermissionError, psutil.Error):
        return []
    return [
        int(child) for thread in threads for child in _read(f"/proc/{pid}/task/{thread}/children").split()
    ]


def family(pid: int) -> list[int]:
    """A process and its descendants."""
    found = [pid]
    for member in found:
        found += children(member)
    return found


def exceeds_memory(pid: int, limit: int) -> bool:
    """By resident bytes, not address space: one process's peak, or what the whole family holds now."""
    members, peak, held = family(pid), 0, 0
    for member in members:
        if not _HAS_PROC:
            with suppress(psutil.Error):
                held += psutil.Process(member).memory_info().rss
        elif fields := _MEMORY_FIELDS.search(_read(f"/proc/{member}/status")):
            peak = max(peak, int(fields[1]) * 1024)
            held += (int(fields[2]) + int(fields[3])) * 1024
    if _HAS_PROC and peak <= limit < held:
        # That sum counts the pages that forks share many times over. The exact one is slower to read.
        shares = [_SHARE_FIELDS.findall(_read(f"/proc/{member}/smaps_rollup")) for member in members]
        held = sum(int(size) * 1024 for share in shares for size in share) or held
    return max(peak, held) > limit


def cpu_used(pid: int) -> CpuUse:
    running = queued = 0.0
    for member in family(pid):
        with suppress(psutil.Error):
            running += sum(psutil.Process(member).cpu_times()[:4])
        if statistics := _read(f"/proc/{member}/schedstat").split():
            queued = max(queued, int(statistics[1]) / 1e9)
    return CpuUse(running, queued)
