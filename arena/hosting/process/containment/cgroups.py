"""A cgroup for one bot or build, where the arena has been given one to divide.

With one, the kernel refuses more than 320 tasks. Version 2 also caps memory, somewhat above the limit that
the arena rules on, and freezes a bot so that nothing wakes it. Without one, a bot can pass a limit until the
next look, and is stopped by a signal. The tests use version 2's freezing and version 1's `pids`.
"""

import errno
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from arena.core import UsageError
from arena.records.machine import own_cgroup

HOME_VARIABLE = "ARENA_CGROUP"

_PREFIX = "arena-bot-"
_OUR_LEAF = "arena-itself"
_STALE_SECONDS = 60
_FINDING_HOME = threading.Lock()


class Cgroup:
    """It uses whichever of the kernel's files are there, so it serves both versions of cgroups."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        # Version 1 moves a thread at once, but a whole process only after a wait of many milliseconds.
        self._members = os.fsencode(folder / ("tasks" if (folder / "tasks").exists() else "cgroup.procs"))
        self.can_freeze = (folder / "cgroup.freeze").exists()

    def cap(self, tasks: int, memory: int) -> None:
        for file, amount in (("pids.max", tasks), ("memory.max", memory), ("memory.swap.max", 0)):
            if (self.folder / file).exists():
                self._write(file, amount)

    def enter(self) -> None:
        """Called in the new process, before it runs its program."""
        os.write(os.open(self._members, os.O_WRONLY), b"0")

    def freeze(self, frozen: bool) -> None:
        self._write("cgroup.freeze", int(frozen))

    def members(self) -> list[int]:
        return [pid for pid in map(int, self._read("cgroup.procs").split()) if pid > 0]

    def ran_out_of_memory(self) -> bool:
        return any(line[:4] == "oom " and line != "oom 0" for line in self._read("memory.events").split("\n"))

    def remove(self) -> None:
        """End whatever is still in it."""
        if (self.folder / "cgroup.kill").exists():
            self._write("cgroup.kill", 1)
        for _ in range(200):
            for pid in self.members():
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL)
            with suppress(OSError):
                return self.folder.rmdir()
            time.sleep(0.002)

    def _read(self, file: str) -> str:
        try:
            return (self.folder / file).read_text()
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENODEV):  # The second if it is removed meanwhile.
                raise
            return ""

    def _write(self, file: str, number: int) -> None:
        descriptor = os.open(f"{self.folder}/{file}", os.O_WRONLY)
        try:
            os.write(descriptor, b"%d" % number)
        finally:
            os.close(descriptor)


def new_cgroup(name: str, *, for_caps: bool) -> Cgroup | None:
    """None where there is no cgroup to divide. One that is not `for_caps` is only for freezing."""
    with _FINDING_HOME:
        home = _home(os.environ.get(HOME_VARIABLE), for_caps)
    return Cgroup(home / f"{_PREFIX}{name}") if home else None


@cache
def _home(named: str | None, for_caps: bool) -> Path | None:
    if sys.platform != "linux" or named == "none":
        return None
    if named:
        if not _prepare(Path(named)):
            raise UsageError(
                f"{HOME_VARIABLE} names {named}, which is not a cgroup that you may start processes in; "
                "name one that is delegated to you, or unset it"
            )
        return Path(named)
    homes = (_delegated(), own_cgroup("pids") if for_caps else None)
    return next((home for home in homes if home and _prepare(home)), None)


def _delegated() -> Path | None:
    """Our own cgroup, if systemd has marked it as ours to divide."""
    own = own_cgroup()
    if own is None or own.name == _OUR_LEAF:
        return own and own.parent
    for mark in ("user.delegate", "trusted.delegate"):
        with suppress(OSError):
            if os.getxattr(own, mark) == b"1":
                return own
    return None


def _prepare(home: Path) -> bool:
    """Whether a process really can be started in a cgroup under `home`."""
    if not (home / "cgroup.procs").exists():
        return False
    try:
        trial = Cgroup(home / f"{_PREFIX}trial-{os.urandom(8).hex()}")
    except OSError:
        return False
    try:
        subprocess.run(["/bin/sh", "-c", ""], preexec_fn=trial.enter, check=True)
    except subprocess.SubprocessError:
        return False
    finally:
        trial.remove()
    with suppress(OSError):
        _hand_down_controllers(home)
    for left in home.glob(f"{_PREFIX}*"):  # By a worker that was killed. Only an empty one can be removed.
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _STALE_SECONDS:
                left.rmdir()
    return True


def _hand_down_controllers(home: Path) -> None:
    """Version 2 limits a cgroup's children only once it holds no process itself."""
    wanted = {"pids", "memory"} & set((home / "cgroup.controllers").read_text().split())
    if wanted <= set((home / "cgroup.subtree_control").read_text().split()):
        return
    for pid in (home / "cgroup.procs").read_text().split():
        (home / _OUR_LEAF).mkdir(exist_ok=True)
        with suppress(ProcessLookupError):
            (home / _OUR_LEAF / "cgroup.procs").write_text(pid)
    (home / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in sorted(wanted)))
