"""The policy as a Landlock ruleset, which needs no package and no root.

It uses only what the first version has, so that every kernel confines alike. `seccomp.py` closes the rest.
"""

import errno
import os
import stat
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from arena.hosting.sandbox.kernel import libc, system_call
from arena.hosting.sandbox.policy import Policy

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_ALL = (1 << 13) - 1
_MAKE_DEVICES = 1 << 6 | 1 << 11
_REFER = 1 << 13  # To move a file to another folder. The first version always refuses that.
_SET_NO_NEW_PRIVS = 38
_CAPABILITIES_VERSION = 0x20080522

_DEVICES = ("null", "zero", "full", "random", "urandom")
_OF_THE_MACHINE = ("cpuinfo", "meminfo", "stat", "loadavg", "uptime", "filesystems", "sys/vm")
# Not the whole folder, whose `net` lists the user's connections.
_OF_ITSELF = ("auxv", "cmdline", "maps", "smaps", "smaps_rollup", "stat", "statm", "status")


def version() -> int:
    """Raises NotImplementedError where there is no Landlock."""
    try:
        return system_call(_CREATE_RULESET, 0, 0, 1)
    except OSError as error:
        raise NotImplementedError from error


def ruleset(policy: Policy, original: Path, own: Sequence[Path]) -> int:
    """A descriptor, for `enter`."""
    handled = _ALL | (_REFER if version() > 1 else 0)
    rules = system_call(_CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    try:
        for path in (*policy.readable, str(original)):
            for part, rights in _around(path, policy.hidden):
                _allow(rules, part, rights)
        for folder in own:
            _allow(rules, folder, handled & ~_MAKE_DEVICES)
        for name in _DEVICES:
            _allow(rules, f"/dev/{name}", _READ_FILE | _WRITE_FILE)
        for name in _OF_THE_MACHINE:
            _allow(rules, f"/proc/{name}", _READ)
    except BaseException:
        os.close(rules)
        raise
    return rules


def enter(rules: int) -> None:
    """In the new process. Root gives up its capabilities too."""
    for name in _OF_ITSELF:
        _allow(rules, f"/proc/self/{name}", _READ_FILE)
    if libc.prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or libc.capset(
        struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24)
    ):
        raise OSError(errno.EPERM, "cannot give up privileges")
    system_call(_RESTRICT_SELF, rules, 0)


def _around(path: str, hidden: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Rules only add, so a folder that holds a hidden one is opened piece by piece."""
    if path in hidden:
        return
    if not any(folder.startswith(f"{path}/") for folder in hidden):
        yield path, _READ
        return
    yield path, _READ_DIR
    for inner in Path(path).iterdir():
        if not inner.is_symlink():
            yield from _around(str(inner), hidden)


def _allow(rules: int, path: str | Path, rights: int) -> None:
    with suppress(FileNotFoundError, PermissionError):
        descriptor = os.open(path, os.O_PATH | os.O_CLOEXEC)
        try:
            if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                rights &= _EXECUTE | _WRITE_FILE | _READ_FILE
            system_call(_ADD_RULE, rules, 1, struct.pack("=Qi", rights, descriptor), 0)
        finally:
            os.close(descriptor)
