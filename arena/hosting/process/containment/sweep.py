"""Ends every process that belongs to a supervisor. Also run as a script, when its owner has died."""

import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

TAG_VARIABLE = "ARENA_SUPERVISOR"


def kill_group(leader: int) -> None:
    # macOS raises PermissionError for a group of zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def _carries(pid: int, tag: str) -> bool:
    if sys.platform != "linux":
        return psutil.Process(pid).environ().get(TAG_VARIABLE, "").startswith(tag)
    # Every command waits for this, and parsing each process's variables costs far more than reading them.
    with open(f"/proc/{pid}/environ", "rb", buffering=0) as variables:  # noqa: PTH123
        return f"\0{TAG_VARIABLE}={tag}".encode() in b"\0" + variables.read()


def sweep(tag: str, groups: Iterable[int]) -> None:
    leaders = set(groups)
    for leader in leaders:
        kill_group(leader)
    for _ in range(100):  # Again and again, since one may fork as it is being killed.
        found = False
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                if os.getsid(pid) in leaders and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                    kill_group(os.getpgid(pid))
                    found = True
                elif _carries(pid, tag):
                    os.kill(pid, signal.SIGKILL)
                    found = True
        if not found:
            return
        time.sleep(0.005)


def remove_cgroups(tag: str, home: Path) -> None:
    for _ in range(200):  # Each can go only once its processes have.
        if not (left := list(home.glob(f"arena-bot-{tag}-*"))):
            return
        for folder in left:
            with suppress(OSError):
                for pid in (folder / "cgroup.procs").read_text().split():
                    if int(pid) > 0:
                        os.kill(int(pid), signal.SIGKILL)
                folder.rmdir()
        time.sleep(0.005)


if __name__ == "__main__":
    sweep(sys.argv[1], map(int, sys.argv[3:]))
    if sys.argv[2]:
        remove_cgroups(sys.argv[1], Path(sys.argv[2]))
