"""Starts bots' processes, and sees that none outlives its owner, even if that is killed."""

import ctypes
import os
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Self

from arena.hosting.process.containment import sweep
from arena.hosting.process.containment.cgroups import Cgroup, new_cgroup
from arena.hosting.process.containment.cores import claim_cores, on_cores
from arena.hosting.process.containment.strays import Strays
from arena.hosting.process.containment.usage import HAS_PROC, children, family
from arena.hosting.sandbox.caps import Caps
from arena.hosting.sandbox.confinement import Confinement
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.spawning import start_process
from arena.hosting.scratch import scratch_folder

# Remembers the last list of process groups, and where the cgroups are. If the pipe closes without `done`,
# the owner is dead.
_GUARD = """
while read -r line; do case $line in done) exit;; /*) cgroups=$line;; *) leaders=$line;; esac; done
exec "$GUARD_PYTHON" -P "$GUARD_SCRIPT" "$GUARD_TAG" "$cgroups" $leaders
"""
_PR_SET_CHILD_SUBREAPER = 36


Heartbeat = Callable[[], None]  # Called often while bots run. It may raise, to abandon them.


class Supervisor:
    """A process is found by its group, by descent, or by a tag in its environment."""

    def __init__(self) -> None:
        self.cgroups: dict[int, Cgroup] = {}  # By leader, for those that have one.
        self.confined: dict[int, Confinement] = {}  # Likewise.
        self._scratch: Path | None = None
        self._tag = secrets.token_hex(8)
        self._leaders: dict[int, str] = {}  # Each bot's first process, with a tag of its own.
        self._numbers = count()
        self._strays = Strays(self._leaders)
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
        policy: Policy | None = None,
        caps: Caps | None = None,
        in_place: bool = False,
    ) -> "subprocess.Popen[bytes]":
        """Start a process on the descriptors `pipes`, in a session of its own, away from the terminal.

        The first three are its standard streams, and it inherits any others. With a `policy` it is confined,
        and runs in a copy of `folder` unless `in_place`.
        """
        tag = f"{self._tag}-{next(self._numbers)}"
        environment = {**environment, sweep.TAG_VARIABLE: tag}
        with ExitStack() as undo:
            cgroup = new_cgroup(tag, for_caps=caps is not None) if caps or cores else None
            if cgroup:
                undo.callback(cgroup.remove)
                self._tell_guard(os.fsencode(cgroup.folder.absolute().parent))
            if cgroup and caps:
                cgroup.cap(caps.hard_tasks, caps.hard_memory)
            confinement = policy and Confinement(policy, self._new_folder(), Path(folder), in_place=in_place)
            if confinement:
                undo.callback(confinement.close)
            enter = cgroup.enter if cgroup else None  # Any such step makes Python fork in the slow way.
            with on_cores(cores):
                process = (
                    confinement.spawn(command, environment, pipes, caps, enter)
                    if confinement
                    else start_process(command, folder, environment, pipes, enter)
                )
            undo.pop_all()
        with self._lock:
            self._leaders[process.pid] = tag
            self.cgroups |= {process.pid: cgroup} if cgroup else {}
            self.confined |= {process.pid: confinement} if confinement else {}
            self._tell_guard()
        return process

    def _new_folder(self) -> Path:
        """With a name that no other process can guess."""
        with self._lock:
            self._scratch = self._scratch or self._claims.enter_context(scratch_folder())
            return self._scratch / secrets.token_hex(8)

    def members(self, leader: int, *, afresh: bool = False) -> list[int]:
        """A process, and all that it has started."""
        if cgroup := self.cgroups.get(leader):
            return list(dict.fromkeys([leader, *cgroup.members()]))
        own = family(leader) if HAS_PROC else [leader]
        return list(dict.fromkeys([*own, *self._strays.members(leader, afresh=afresh)]))

    def kill(self, process: "subprocess.Popen[bytes]", relatives: Sequence[int] = ()) -> None:
        """End a process and all that it has started. `relatives` are those that it had a moment ago."""
        if process.pid not in self._leaders:  # Already done, and its number may be another's by now.
            return
        own = self.members(process.pid) if process.returncode is None else ()
        doomed = {*relatives, *own, *self._strays.members(process.pid, afresh=True)}
        sweep.kill_group(process.pid)
        for pid in doomed - {process.pid}:
            with suppress(ProcessLookupError, PermissionError):
                if os.getsid(pid) == process.pid:  # A whole group at once, so that none of it can fork away.
                    sweep.kill_group(os.getpgid(pid))
                os.kill(pid, signal.SIGKILL)
        process.wait()
        if cgroup := self.cgroups.pop(process.pid, None):
            cgroup.remove()
        if confinement := self.confined.pop(process.pid, None):
            confinement.close()
        self._strays.forget(process.pid)
        with self._lock:
            del self._leaders[process.pid]
            self._tell_guard()

    def adopt_orphans(self) -> None:
        """On Linux, become the parent of whatever bots leave behind. Only for a worker process."""
        self._run = os.getppid()
        if HAS_PROC and ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0:
            self._strays.candidates = lambda: children(os.getpid())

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
