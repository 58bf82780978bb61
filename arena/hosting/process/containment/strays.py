"""Whose each process is, for those that descent does not reach, such as a helper started with `&`."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from time import monotonic, thread_time

import psutil

from arena.hosting.process.containment.sweep import TAG_VARIABLE
from arena.hosting.process.containment.usage import HAS_PROC, family

_SHORTEST_INTERVAL = 0.05 if HAS_PROC else 0.25
_INTERVAL_IN_SCANS = 100  # So that scanning takes at most 1% of a core, however many processes there are.


class Strays:
    """One scan serves all the bots of a supervisor, and looks only at the processes that are new."""

    def __init__(self, tags: Mapping[int, str]) -> None:
        """`tags` is kept up to date by the caller: for each bot's first process, its tag."""
        self.candidates: Callable[[], Iterable[int]] = psutil.pids
        self._tags = tags
        self._seen = set(psutil.pids())
        self._found: dict[int, tuple[int, psutil.Process]] = {}  # With the leader that it belongs to.
        self._due = 0.0
        self._lock = threading.Lock()

    def members(self, leader: int, *, afresh: bool = False) -> list[int]:
        """The leader's processes, apart from itself."""
        with self._lock:
            if afresh or monotonic() >= self._due:
                self._scan()
            # `is_running` also tells whether the number has passed to another process.
            found = [
                pid for pid, (owner, each) in self._found.items() if owner == leader and each.is_running()
            ]
        return [member for pid in found for member in family(pid)] if HAS_PROC else found

    def forget(self, leader: int) -> None:
        with self._lock:
            self._found = {pid: found for pid, found in self._found.items() if found[0] != leader}

    def _scan(self) -> None:
        began, present, tags = thread_time(), set(self.candidates()), dict(self._tags)
        self._found = {pid: found for pid, found in self._found.items() if pid in present}
        for pid in sorted(present - self._seen - tags.keys()):
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if leader := self._leader_of(process, tags):
                    self._found[pid] = leader, process
        self._seen = present
        self._due = monotonic() + max(_SHORTEST_INTERVAL, _INTERVAL_IN_SCANS * (thread_time() - began))
        self._due = min(self._due, monotonic() + 1)

    def _leader_of(self, process: psutil.Process, tags: Mapping[int, str]) -> int | None:
        for relative in (os.getsid(process.pid), process.ppid()):
            if relative in tags:
                return relative
            if relative in self._found:
                return self._found[relative][0]
        tag = process.environ().get(TAG_VARIABLE)
        return next((leader for leader, its_tag in tags.items() if its_tag == tag), None)
