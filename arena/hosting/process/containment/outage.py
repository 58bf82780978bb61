"""Telling a failing machine from a failing bot."""

import errno
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from arena.core.errors import ArenaError
from arena.records.limits import KIB, MIB

_NO_ROOM = re.compile(r"no space left|ENOSPC|disk is full|disk quota|EDQUOT", re.IGNORECASE)
_PROBE_BYTES = 64 * KIB
# By the time that we look, a bot that has ended may have freed its temporary files.
_NEARLY_FULL = 16 * MIB


class HostFailure(ArenaError):
    """The machine failed under a bot, so its fault is nobody's loss."""


def check_disks(folder: str | Path, output: str) -> None:
    """After a bot or a build has failed with this `output`: raise HostFailure if it had no room to write."""
    for place in (folder, os.environ.get("TMPDIR") or "/tmp"):
        if _is_full(place, complained=bool(_NO_ROOM.search(output))):
            raise HostFailure(f"the disk is full at {place}; free some space")


def _is_full(folder: str | Path, *, complained: bool) -> bool:
    try:
        disk = os.statvfs(folder)
        if complained and disk.f_blocks and disk.f_bavail * disk.f_frsize < _NEARLY_FULL:
            return True
        with tempfile.TemporaryFile(dir=folder) as probe:  # This also meets a quota, or a lack of inodes.
            probe.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return False


def out_of_memory_kills() -> int:
    """How many processes the kernel has ended for want of memory. Known on Linux only."""
    with suppress(OSError):
        if count := re.search(rb"\noom_kill (\d+)", Path("/proc/vmstat").read_bytes()):
            return int(count[1])
    return 0
