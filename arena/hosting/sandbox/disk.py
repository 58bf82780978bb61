"""How much a confined process has added to its own folders."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, thread_time
from typing import NamedTuple

_INTERVAL = 0.1
_INTERVAL_IN_WALKS = 20
_LONGEST_INTERVAL = 1.0
_LONGEST_PATH = 900  # Much deeper, and a path no longer leads to what a folder holds.


class _TooDeep(Exception):
    pass


class Written(NamedTuple):
    files: int = 0
    size: int = 0


class DiskMeter:
    def __init__(self, folders: Sequence[Path]) -> None:
        """Made before the process starts."""
        self._folders = folders
        self.at_first = self._measure([])
        self._added = Written()
        self._due = monotonic() + _INTERVAL

    def added(self, members: Sequence[int], *, afresh: bool = False) -> Written:
        """As of a moment ago, since a walk through many files is dear."""
        if afresh or monotonic() >= self._due:
            began, now = thread_time(), self._measure(members)
            self._added = Written(now.files - self.at_first.files, now.size - self.at_first.size)
            rest = max(_INTERVAL, _INTERVAL_IN_WALKS * (thread_time() - began))
            self._due = monotonic() + min(rest, _LONGEST_INTERVAL)
        return self._added

    def _measure(self, members: Sequence[int]) -> Written:
        """A file with holes counts whole, since a copy of it will have none."""
        try:
            found = [*_files_under(self._folders), *_deleted_but_open(members)]
        except _TooDeep:
            return Written(sys.maxsize)
        sizes = {(each.st_dev, each.st_ino): max(each.st_size, each.st_blocks * 512) for each in found}
        return Written(len(found), sum(sizes.values()))


def _files_under(tops: Sequence[Path]) -> Iterator[os.stat_result]:
    folders = list(map(str, tops))
    for folder in folders:
        if len(folder) > _LONGEST_PATH:
            raise _TooDeep
        with suppress(OSError, NotImplementedError):
            if not os.access(folder, os.R_OK | os.X_OK):  # A closed folder must not hide what it holds.
                Path(folder).chmod(0o700, follow_symlinks=False)
            with os.scandir(folder) as entries:
                for entry in entries:
                    with suppress(OSError):
                        yield entry.stat(follow_symlinks=False)
                        folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []


def _deleted_but_open(members: Sequence[int]) -> Iterator[os.stat_result]:
    for member in members:
        with suppress(OSError), os.scandir(f"/proc/{member}/fd") as links:
            for link in links:
                with suppress(OSError):
                    if (file := link.stat()).st_nlink == 0 and stat.S_ISREG(file.st_mode):
                        yield file
