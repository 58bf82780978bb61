"""The system calls that a confined process may not make, as a filter for the kernel."""

import ctypes
import errno
import os
import socket
import struct
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from arena.hosting.sandbox.broker import ON_ITS_FILES, ON_ITS_PROCESSES
from arena.hosting.sandbox.kernel import ARCHITECTURE, NUMBERS, system_call

_ALLOW, _ASK_BROKER, _FAIL, _KILL = 0x7FFF0000, 0x7FC00000, 0x00050000, 0x80000000
_PRETEND = _FAIL  # With no error number, the call does nothing and succeeds.
_REFUSE, _LACK, _UNSUPPORTED = _FAIL | errno.EPERM, _FAIL | errno.ENOSYS, _FAIL | errno.EOPNOTSUPP
_NO_NETWORK = _FAIL | errno.ENETUNREACH
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_SET_FILTER, _UNINTERRUPTED = 1, 32
_WITH_LISTENER = 8 | 4  # And without the guards against speculation by which old kernels slow it.

_NEW_USER_NAMESPACE = 0x10000000
_TYPE_INTO_TERMINAL = (0x5412, 0x541C)
_SET_OWNER, _SET_OWNER_EX, _SET_LEASE, _NOTIFY = 8, 15, 1024, 1026


class _If(NamedTuple):
    argument: int
    value: int
    verdict: int
    mask: int = 0xFFFFFFFF
    unless: bool = False


_Rule = Sequence[_If | int]  # The first test that holds decides. The last item is the verdict otherwise.


def _each(names: str | Sequence[str], *rule: _If | int) -> dict[str, _Rule]:
    return dict.fromkeys(names.split() if isinstance(names, str) else names, rule)


def _always() -> dict[str, _Rule]:
    return {
        # The user's keys, which no namespace hides, and parts of the kernel that only an attack needs.
        **_each("add_key keyctl request_key bpf perf_event_open userfaultfd syslog", _LACK),
        **_each("setns unshare", _REFUSE),
        **_each("clone", _If(0, 0, _ALLOW, _NEW_USER_NAMESPACE), _REFUSE),
        # It would fill a disk between two looks. The C library writes the blocks instead.
        **_each("fallocate", _UNSUPPORTED),
        # These would tell it which of the files that all bots share another one has opened.
        **_each("inotify_add_watch fanotify_init", _LACK),
        # F_SETOWN aims a signal at any process, and a lease holds up whoever opens the file.
        **_each(
            "fcntl", *(_If(1, n, _REFUSE) for n in (_SET_OWNER, _SET_OWNER_EX, _SET_LEASE, _NOTIFY)), _ALLOW
        ),
        # Only those of terminals and pipes. A file system's can change a file that is open for reading.
        **_each(
            "ioctl",
            *(_If(1, request, _REFUSE) for request in _TYPE_INTO_TERMINAL),
            _If(1, 0x5400, _ALLOW, 0xFF00),
            _FAIL | errno.ENOTTY,
        ),
        **_each("close_range faccessat2 epoll_pwait2", _ALLOW),
    }


@cache
def for_bubblewrap() -> bytes:
    families = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)  # Not vsock's host.
    return _compile(_always() | _each("socket", *(_If(0, each, _ALLOW) for each in families), _NO_NETWORK))


@cache
def for_landlock(moves_files: bool) -> bytes:
    """All that namespaces would do, and Landlock does not. Its first version cannot move files."""

    def opening(flags: int) -> _Rule:
        return (
            _If(
                flags, os.O_TRUNC, _REFUSE, os.O_ACCMODE | os.O_TRUNC
            ),  # It empties a file that it only reads.
            _If(flags, os.O_ACCMODE, _REFUSE, os.O_ACCMODE),
            _If(flags, os.O_DIRECTORY, _ALLOW, os.O_DIRECTORY),
            _If(flags, 0, _ALLOW, os.O_EXCL | os.O_NOFOLLOW),
            _ASK_BROKER,  # So the C library opens a semaphore, or shared memory.
        )

    return _compile(
        {
            **_always(),
            **_each(list(ON_ITS_FILES), _ASK_BROKER),
            **_each(ON_ITS_PROCESSES, _If(0, 0, _ALLOW), _ASK_BROKER),
            **_each("rename renameat renameat2", _ALLOW if moves_files else _ASK_BROKER),
            "open": opening(1),
            "openat": opening(2),
            # Only sockets that must connect first, which the broker decides. A datagram goes to any address.
            **_each(
                "socket socketpair",
                _If(0, socket.AF_UNIX, _NO_NETWORK, unless=True),
                *(_If(1, each, _ALLOW, 0xF) for each in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET)),
                _NO_NETWORK,
            ),
            # Its processes stay in one session, by which they are known.
            **_each("setsid", _PRETEND),
            **_each("chown fchown lchown fchownat utime utimes futimesat setpriority ioprio_set", _PRETEND),
            **_each("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr", _UNSUPPORTED),
            **_each("getxattr lgetxattr", _UNSUPPORTED),
            # These go by a number or a name that all processes share.
            **_each("shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl", _LACK),
            **_each("mq_open mq_unlink migrate_pages move_pages", _LACK),
        }
    )


def _compile(rules: Mapping[str, _Rule]) -> bytes:
    """Classic BPF, over the call's number, its architecture and the low halves of its arguments."""
    assert ARCHITECTURE
    code = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, ARCHITECTURE), (_RETURN, 0, 0, _KILL), (_LOAD, 0, 0, 0)]
    for name, rule in rules.items():
        block = []
        for step in rule:
            if isinstance(step, _If):
                block += [(_LOAD, 0, 0, 16 + 8 * step.argument), (_AND, 0, 0, step.mask)]
                block += [(_IF_EQUAL, int(step.unless), int(not step.unless), step.value)]
            block.append((_RETURN, 0, 0, step.verdict if isinstance(step, _If) else step))
        code += [(_IF_EQUAL, 0, len(block), NUMBERS[name]), *block] if name in NUMBERS else []
    # Every later call, such as io_uring's, is one that programs know how to do without.
    code += [
        (_IF_AT_LEAST, 0, 1, NUMBERS["pidfd_send_signal"]),
        (_RETURN, 0, 0, _LACK),
        (_RETURN, 0, 0, _ALLOW),
    ]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in code)


def knows_this_machine() -> bool:
    return ARCHITECTURE is not None and struct.calcsize("P") == 8


def as_file(program: bytes) -> int:
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(program)
    return reading


def enter(program: bytes, to_broker: socket.socket) -> None:
    """In the new process. It sends the descriptor on which the kernel will put its questions."""
    buffer = ctypes.create_string_buffer(program)
    described, listener = struct.pack("HP", len(program) // 8, ctypes.addressof(buffer)), None
    with suppress(OSError):  # The second flag came with Linux 5.19.
        listener = system_call(NUMBERS["seccomp"], _SET_FILTER, _WITH_LISTENER | _UNINTERRUPTED, described)
    if listener is None:
        listener = system_call(NUMBERS["seccomp"], _SET_FILTER, _WITH_LISTENER, described)
    socket.send_fds(to_broker, [b"."], [listener])
