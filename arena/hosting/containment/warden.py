"""Starts bots' processes, and sees that none outlives its owner, even if that is killed."""

import ctypes
import os
import resource
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from typing import Self

from arena.hosting.containment import sweep
from arena.hosting.containment.caps import Caps
from arena.hosting.containment.census import Census
from arena.hosting.containment.cgroups import Cgroup, new_cgroup
from arena.hosting.containment.cores import claim_cores, on_cores
from arena.hosting.containment.usage import HAS_PROC, children, family

# Remembers the last list of process groups, and where the cgroups are. If the pipe closes without `done`,
# the owner is dead.
_GUARD = """
while read -r line; do case $line in done) exit;; /*) cgroups=$line;; *) leaders=$line;; esac; done
exec "$GUARD_PYTHON" -P "$GUARD_SCRIPT" "$GUARD_TAG" "$cgroups" $leaders
"""
_PR_SET_CHILD_SUBREAPER = 36
# Until it runs its program, a child holds any file that another thread was writing, such as the next bot's
# own program. Starting that bot meanwhile would fail with "Text file busy".
_ONE_SPAWN_AT_A_TIME = threading.Lock()


Patrol = Callable[[], None]  # Called often while bots run. It may raise, to abandon them.


class Warden:
    """A process is found by its group, by descent, or by a tag in its environment."""

    def __init__(self) -> None:
        self.cgroups: dict[int, Cgroup] = {}  # By leader, for those that have one.
        self._tag = secrets.token_hex(8)
        self._leaders: dict[int, str] = {}  # Each bot's first process, with a tag of its own.
        self._numbers = count()
        self._census = Census(self._leaders)
        self._run = os.getpid()
        self._cores: dict[tuple[int, int], frozenset[int]] = {}
        self._claims = ExitStack()
        self._lock = threading.Lock()
        guard = {"GUARD_PYTHON": sys.executable, "GUARD_SCRIPT": sweep.__file__, "GUARD_TAG": self._tag}
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **guard},
            bufsize=0,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        sweep.sweep(self._tag, list(self._leaders))
        for cgroup in list(self.cgroups.values()):
            cgroup.remove()
        self._claims.close()
        self._guard.communicate(b"done\n")

    def cores(self, wanted: int) -> frozenset[int]:
        """The cores for the table that this thread plays."""
        key = (threading.get_ident(), wanted)
        with self._lock:
            if key not in self._cores:
                self._cores[key] = claim_cores(wanted, self._run, self._claims)
            return self._cores[key]

    def spawn(
        self,
        command: Sequence[str],
        folder: str,
        environment: Mapping[str, str],
        pipes: Sequence[int],
        *,
        cores: frozenset[int] = frozenset(),
        caps: Caps | None = None,
    ) -> "subprocess.Popen[bytes]":
        """Start a process on the descriptors `pipes`, in a session of its own, away from the terminal.

        The first three are its standard streams, and it inherits any others. `caps` are for a sandbox.
        """
        tag = f"{self._tag}-{next(self._numbers)}"
        cgroup = new_cgroup(tag, for_caps=caps is not None) if caps or cores else None

        def enter_caps() -> None:
            if cgroup:
                cgroup.enter()
            if caps and caps.file_bytes:
                with suppress(ValueError):  # The arena's own limit is lower.
                    resource.setrlimit(resource.RLIMIT_FSIZE, (caps.file_bytes, caps.file_bytes))

        try:
            if cgroup:
                self._tell_guard(os.fsencode(cgroup.folder.absolute().parent))
            if cgroup and caps:
                cgroup.cap(caps.hard_tasks, caps.hard_memory)
            with _ONE_SPAWN_AT_A_TIME, on_cores(cores):
                process = subprocess.Popen(
                    caps.limiting(command) if caps else command,
                    cwd=folder,
                    env={**environment, sweep.TAG_VARIABLE: tag},
                    stdin=pipes[0],
                    stdout=pipes[1],
                    stderr=pipes[2],
                    pass_fds=pipes[3:],
                    start_new_session=True,
                    # Only where it is needed, since it makes Python fork in the slow way.
                    preexec_fn=enter_caps if cgroup or (caps and caps.file_bytes) else None,
                )
        except BaseException:
            if cgroup:
                cgroup.remove()
            raise
        with self._lock:
            self._leaders[process.pid] = tag
            self.cgroups |= {process.pid: cgroup} if cgroup else {}
            self._tell_guard()
        return process

    def members(self, leader: int, *, afresh: bool = False) -> list[int]:
        """A process, and all that it has started."""
        if cgroup := self.cgroups.get(leader):
            return list(dict.fromkeys([leader, *cgroup.members()]))
        own = family(leader) if HAS_PROC else [leader]
        return list(dict.fromkeys([*own, *self._census.members(leader, afresh=afresh)]))

    def kill(self, process: "subprocess.Popen[bytes]", relatives: Sequence[int] = ()) -> None:
        """End a process and all that it has started. `relatives` are those that it had a moment ago."""
        if process.pid not in self._leaders:  # Already done, and its number may be another's by now.
            return
        own = self.members(process.pid) if process.returncode is None else ()
        doomed = {*relatives, *own, *self._census.members(process.pid, afresh=True)}
        sweep.kill_group(process.pid)
        for pid in doomed - {process.pid}:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        process.wait()
        if cgroup := self.cgroups.pop(process.pid, None):
            cgroup.remove()
        self._census.forget(process.pid)
        with self._lock:
            del self._leaders[process.pid]
            self._tell_guard()

    def adopt_orphans(self) -> None:
        """On Linux, become the parent of whatever bots leave behind. Only for a worker process."""
        self._run = os.getppid()
        if HAS_PROC and ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0:
            self._census.candidates = lambda: children(os.getpid())

    def unclaimed_orphans(self) -> set[int]:
        """After `adopt_orphans`: the live ones that belong to no running bot, as far as can be told."""
        if not HAS_PROC:
            return set()
        orphans = set(children(os.getpid())) - {self._guard.pid, *self._leaders}
        orphans -= {pid for pid in orphans if _has_ended(pid)}
        for number, leader in enumerate(self._leaders if orphans else ()):
            orphans -= set(self.members(leader, afresh=number == 0))
        return orphans

    def end_orphans(self) -> None:
        """After `adopt_orphans`: end those that belong to no running bot."""
        while orphans := self.unclaimed_orphans():
            _end_children(orphans)

    def end_all(self) -> None:
        """After `adopt_orphans`, as the last thing: end every child but the guard."""
        for leader in self._leaders:
            sweep.kill_group(leader)
        while HAS_PROC and (left := set(children(os.getpid())) - {self._guard.pid}):
            _end_children(left)

    def _tell_guard(self, line: bytes | None = None) -> None:
        assert self._guard.stdin
        with suppress(BrokenPipeError):
            self._guard.stdin.write((line or " ".join(map(str, self._leaders)).encode()) + b"\n")


def _end_children(pids: set[int]) -> None:
    for pid in pids:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _has_ended(child: int) -> bool:
    try:
        return os.waitpid(child, os.WNOHANG)[0] != 0
    except ChildProcessError:
        return True
