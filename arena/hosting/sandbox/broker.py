"""Answers the system calls that are harmless only on a bot's own files and processes.

Landlock cannot tell those from the user's, and seccomp cannot read a path, so the kernel asks this thread.
It lets a call go on only where the bot cannot change what was checked, or where Landlock still decides.
Otherwise it does the work itself.
"""

import errno
import fcntl
import os
import select
import socket
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.hosting.sandbox.kernel import NUMBERS, system_call

_RECEIVE, _ANSWER, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_QUESTION = struct.Struct("=QIIiIQ6Q")
_HERE, _NO_FOLLOW = -100, 0x100  # AT_FDCWD and AT_SYMLINK_NOFOLLOW.
_PLAIN_RENAMES = 3  # RENAME_NOREPLACE and RENAME_EXCHANGE.
_LONGEST_PATH = 4096
_SHARED_MEMORY = b"/dev/shm/"
_NAMES = {number: name for name, number in NUMBERS.items()}

Answer = int | None  # The call's result. None: the kernel goes on with it.


class Broker(threading.Thread):
    """It ends with the last of the bot's processes."""

    def __init__(
        self, listener: int, leader: int, own: Sequence[Path], shared_memory: Path, largest: int
    ) -> None:
        super().__init__(daemon=True)
        self._listener = listener
        self._leader = leader
        self._own = own
        self._shared_memory = os.fsencode(shared_memory)  # Only the broker can reach it.
        self._largest = largest  # The size of a file.
        self._question = self._asker = 0
        self._unheard: dict[tuple[int, ...], Answer] = {}

    def run(self) -> None:
        poller = select.poll()
        poller.register(self._listener, select.POLLIN)
        try:
            while poller.poll()[0][1] & (select.POLLIN | select.POLLERR):
                with suppress(OSError):  # The asker has been ended, or interrupted.
                    self._answer()
        finally:
            os.close(self._listener)

    def _answer(self) -> None:
        question = bytearray(_QUESTION.size)
        fcntl.ioctl(self._listener, _RECEIVE, question)
        self._question, self._asker, _, number, _, _, *arguments = _QUESTION.unpack(question)
        call, work = (self._asker, number, *arguments), ON_ITS_FILES.get(_NAMES[number], Broker.on_process)
        try:
            result, error = self._unheard.pop(call) if call in self._unheard else work(self, *arguments), 0
        except (OSError, OverflowError, ValueError) as failure:
            result, error = 0, getattr(failure, "errno", None) or errno.EINVAL
        answer = struct.pack("=QqiI", self._question, result or 0, -error, result is None)
        try:
            fcntl.ioctl(self._listener, _ANSWER, answer)
        except FileNotFoundError:  # Before Linux 5.19, a signal makes it ask again for what has been done.
            self._unheard = {call: result} if result == 0 and not error else {}

    def on_process(self, pid: int, *_: int) -> Answer:
        target = _signed(pid)
        if self._session_of(abs(target)) != self._leader:
            raise PermissionError(errno.EPERM, "")
        return None

    def _session_of(self, pid: int) -> int:
        return pid if pid == self._leader else os.getsid(pid)

    def rename(self, folder: int, old: int, to_folder: int, new: int, flags: int = 0, *_: int) -> Answer:
        (home, name), (to_home, to_name) = (
            os.path.split(self._text(each).rstrip(b"/")) for each in (old, new)
        )
        with self._own_file(folder, home) as source, self._own_file(to_folder, to_home) as target:
            ends = (os.fsencode(source) + b"/" + name, os.fsencode(target) + b"/" + to_name)
            return system_call(NUMBERS["renameat2"], _HERE, ends[0], _HERE, ends[1], flags & _PLAIN_RENAMES)

    def change_mode(self, folder: int, path: int, mode: int) -> Answer:
        with self._own_file(folder, self._text(path)) as file:
            Path(file).chmod(mode & 0o777)
        return 0

    def change_times(self, folder: int, path: int, times: int, flags: int, *_: int) -> Answer:
        with self._own_file(folder, self._text(path), follow=not flags & _NO_FOLLOW) as file:
            given = self._read(times, 32).ljust(32) if times else 0
            return system_call(NUMBERS["utimensat"], _HERE, os.fsencode(file), given, 0)

    def truncate(self, path: int, length: int, *_: int) -> Answer:
        if length > self._largest:
            raise OSError(errno.EFBIG, "")
        with self._own_file(_HERE, self._text(path)) as file:
            os.truncate(file, length)
        return 0

    def connect(self, descriptor: int, address: int, length: int, *_: int) -> Answer:
        """As `multiprocessing` does, to a socket of its own. Its descriptor becomes the connection."""
        path = self._read(address, min(length, _LONGEST_PATH))[2:].partition(b"\0")[0]
        state = Path(f"/proc/{self._asker}/fdinfo/{_signed(descriptor)}").read_text().split()
        flags = int(state[state.index("flags:") + 1], 8)
        with self._own_file(_HERE, path or b"/") as file, socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            connection.connect(file)
            connection.setblocking(not flags & os.O_NONBLOCK)
            self._hand_over(connection.fileno(), flags, descriptor)
        return 0

    def open(self, path: int, flags: int, *_: int) -> Answer:
        if not (place := self._in_shared_memory(path)):
            return None
        descriptor = os.open(place, flags & (os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC), 0o600)
        try:
            return self._hand_over(descriptor, flags)
        except OSError:
            if flags & os.O_EXCL:  # It will ask again.
                os.unlink(place)  # noqa: PTH108
            raise
        finally:
            os.close(descriptor)

    def link(self, old: int, new: int, *_: int) -> Answer:
        if not ((source := self._in_shared_memory(old)) and (target := self._in_shared_memory(new))):
            return None
        os.link(source, target)
        return 0

    def unlink(self, path: int, *_: int) -> Answer:
        if not (place := self._in_shared_memory(path)):
            return None
        os.unlink(place)  # noqa: PTH108
        return 0

    def _in_shared_memory(self, address: int) -> bytes | None:
        """Where a name in /dev/shm lies for this bot."""
        with suppress(OSError):
            folder, slash, name = self._text(address).rpartition(b"/")
            if folder + slash == _SHARED_MEMORY and name.strip(b"."):
                return self._shared_memory + slash + name
        return None

    @contextmanager
    def _own_file(self, folder: int, path: bytes, *, follow: bool = True) -> Iterator[str]:
        """A name for what the bot means, which stays that file whatever the bot does meanwhile."""
        its = b"/proc/%d/" % self._asker
        start = its + (b"cwd" if _signed(folder) == _HERE else b"fd/%d" % _signed(folder))
        path = its + path.removeprefix(b"/proc/self/") if path.startswith(b"/proc/self/") else path
        whole = os.path.join(start, path) if path else start  # noqa: PTH118
        descriptor = os.open(whole, os.O_PATH | (0 if follow or not path else os.O_NOFOLLOW))
        try:
            file = f"/proc/self/fd/{descriptor}"
            if not any(map(Path(file).readlink().is_relative_to, self._own)):
                raise PermissionError(errno.EACCES, "")
            yield file
        finally:
            os.close(descriptor)

    def _hand_over(self, descriptor: int, flags: int, in_place_of: int | None = None) -> int:
        fields = (in_place_of is not None, descriptor, (in_place_of or 0) & 0xFFFFFFFF, flags & os.O_CLOEXEC)
        request = bytearray(struct.pack("=QIIII", self._question, *fields))
        return int(fcntl.ioctl(self._listener, _ADD_DESCRIPTOR, request))

    def _text(self, address: int) -> bytes:
        return self._read(address, _LONGEST_PATH).partition(b"\0")[0] if address else b""

    def _read(self, address: int, size: int) -> bytes:
        memory = os.open(f"/proc/{self._asker}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, address & (1 << 56) - 1)  # ARM keeps a tag in the top byte.
        finally:
            os.close(memory)


def _signed(argument: int) -> int:
    """As the kernel reads an `int`."""
    return (argument & 0xFFFFFFFF ^ 1 << 31) - (1 << 31)


ON_ITS_PROCESSES = (
    *("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "prlimit64"),
    *("sched_setaffinity", "sched_setattr", "sched_setparam", "sched_setscheduler"),
)
ON_ITS_FILES: dict[str, Callable[..., Answer]] = {
    "chmod": lambda broker, path, mode, *_: broker.change_mode(_HERE, path, mode),
    "fchmod": lambda broker, file, mode, *_: broker.change_mode(file, 0, mode),
    "fchmodat": lambda broker, folder, path, mode, *_: broker.change_mode(folder, path, mode),
    "utimensat": Broker.change_times,
    "truncate": Broker.truncate,
    "rename": lambda broker, old, new, *_: broker.rename(_HERE, old, _HERE, new),
    "renameat": lambda broker, *arguments: broker.rename(*arguments[:4]),
    "renameat2": Broker.rename,
    "connect": Broker.connect,
    "open": Broker.open,
    "openat": lambda broker, _, *rest: broker.open(*rest),
    "link": Broker.link,
    "linkat": lambda broker, _, old, __, new, *rest: broker.link(old, new),
    "unlink": Broker.unlink,
    "unlinkat": lambda broker, _, *rest: broker.unlink(*rest),
}
