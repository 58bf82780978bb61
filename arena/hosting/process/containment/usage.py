"""What a bot's processes use. On Linux this reads /proc itself, since it runs many times a second."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

# ruff: noqa: PTH110, PTH208  (pathlib costs more than these reads)

HAS_PROC = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
_STATUS_FIELDS = re.compile(
    rb"VmHWM:\s*(\d+).*?RssAnon:\s*(\d+).*?RssShmem:\s*(\d+).*?Threads:\s*(\d+)", re.DOTALL
)
_SHARE_FIELDS = re.compile(rb"Pss_(?:Anon|Shmem):\s*(\d+)")
_GONE = (FileNotFoundError, ProcessLookupError, PermissionError)


class Held(NamedTuple):
    memory: int  # Resident bytes, not address space: one process's peak, or what all of them hold now.
    tasks: int  # Processes and threads.


class ThreadTimes(NamedTuple):
    running: float  # Seconds on a core.
    queued: float  # Seconds spent ready to run. A wait is added only once it is over.


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 65536)
        finally:
            os.close(descriptor)
    except _GONE:
        return b""


def threads(pid: int) -> list[int]:
    """Known on Linux only."""
    try:
        return [int(thread) for thread in os.listdir(f"/proc/{pid}/task")]
    except _GONE:
        return []


def children(pid: int) -> list[int]:
    if not HAS_PROC:
        with suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children()]
        return []
    lists = (_read(f"/proc/{pid}/task/{thread}/children") for thread in threads(pid))
    return [int(child) for listed in lists for child in listed.split()]


def family(pid: int) -> list[int]:
    """A process and its descendants."""
    found = [pid]
    for member in found:
        found += children(member)
    return found


def held_by(members: Sequence[int], memory_limit: int) -> Held:
    """Memory is exact only where that decides whether it is past the limit."""
    peak = memory = tasks = 0
    for member in members:
        if not HAS_PROC:
            with suppress(psutil.Error):
                memory += psutil.Process(member).memory_info().rss
            tasks += 1
        elif fields := _STATUS_FIELDS.search(_read(f"/proc/{member}/status")):
            peak = max(peak, int(fields[1]) * 1024)
            memory += (int(fields[2]) + int(fields[3])) * 1024
            tasks += int(fields[4])
        else:
            tasks += 1  # It has ended, and keeps its number until its parent waits for it.
    if HAS_PROC and peak <= memory_limit < memory:
        # That sum counts the pages that forks share many times over. The exact one is slower to read.
        shares = [_SHARE_FIELDS.findall(_read(f"/proc/{member}/smaps_rollup")) for member in members]
        memory = sum(int(size) * 1024 for share in shares for size in share) or memory
    return Held(max(peak, memory), tasks)


def cpu_seconds(members: Sequence[int]) -> float:
    """In steps of about 10 ms, with the threads and children that have ended."""
    seconds = 0.0
    for member in members:
        with suppress(psutil.Error):
            seconds += sum(psutil.Process(member).cpu_times()[:4])
    return seconds


def thread_times(members: Sequence[int]) -> dict[int, ThreadTimes]:
    """Known on Linux only."""
    return {
        thread: ThreadTimes(int(fields[0]) / 1e9, int(fields[1]) / 1e9)
        for member in members
        for thread in threads(member)
        if (fields := _read(f"/proc/{member}/task/{thread}/schedstat").split())
    }


def is_runnable(thread: int) -> bool:
    """On a core, or waiting for one."""
    return _read(f"/proc/{thread}/task/{thread}/stat").rpartition(b") ")[2][:1] == b"R"


def is_quiet(members: Sequence[int]) -> bool:
    """False where that cannot be known."""
    return HAS_PROC and not any(is_runnable(thread) for member in members for thread in threads(member))


def holds_a_lock(members: Sequence[int]) -> bool:
    """On any file. Known on Linux only. Reading /proc/locks would stall every lock on the machine."""
    files = (f"/proc/{member}/fdinfo/{each}" for member in members for each in _descriptors(member))
    return any(b"\nlock:" in _read(file) for file in files if not file.endswith(("/0", "/1", "/2")))


def open_files(pid: int) -> int:
    if HAS_PROC:
        return len(_descriptors(pid))
    with suppress(psutil.Error):
        return psutil.Process(pid).num_fds()
    return 0


def _descriptors(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/fd")
    except _GONE:
        return []
