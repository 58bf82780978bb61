"""Ends every process that belongs to a warden. Also run as a script, when the warden's owner has died."""

import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

TAG_VARIABLE = "ARENA_WARDEN"


def kill_group(leader: int) -> None:
    # macOS raises PermissionError for a group of zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def sweep(tag: str, groups: Iterable[int]) -> None:
    for leader in groups:
        kill_group(leader)
    for _ in range(100):  # Again and again, since one may fork as it is being killed.
        found = False
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.environ().get(TAG_VARIABLE) == tag:
                    process.kill()
                    found = True
        if not found:
            return
        time.sleep(0.005)


if __name__ == "__main__":
    sweep(sys.argv[1], map(int, sys.argv[2:]))
