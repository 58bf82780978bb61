"""One confined process: its own folders, and its start."""

import os
import re
import resource
import shutil
import socket
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from arena.hosting.finding.layout import OUTPUT
from arena.hosting.sandbox import bubblewrap, landlock, seccomp
from arena.hosting.sandbox.broker import Broker
from arena.hosting.sandbox.caps import Caps
from arena.hosting.sandbox.disk import DiskMeter
from arena.hosting.sandbox.policy import CODE_FOLDER, Policy
from arena.hosting.sandbox.spawning import Preparation, start_process
from arena.hosting.scratch import remove_tree

_LINKED = (OUTPUT, "node_modules")  # Large, and not for a bot to write in.
_FOLDER_VARIABLES = ("PATH", "VIRTUAL_ENV")


class Confinement:
    """It runs in a copy of `code`, so what it writes is its own. A build runs `in_place`."""

    def __init__(self, policy: Policy, private: Path, code: Path, *, in_place: bool = False) -> None:
        self._policy = policy
        self._private = private = private.resolve()
        self._original = code
        self.code = code.resolve() if in_place else private / "bot"
        self._temporary, self._shared_memory = private / "tmp", private / "shm"
        self.folders = (self.code, self._temporary, self._shared_memory)
        private.mkdir(0o700)
        try:
            self._temporary.mkdir()
            self._shared_memory.mkdir()
            if not in_place:
                _copy(code, self.code)
            self.disk = DiskMeter(self.folders)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Once its processes have ended."""
        remove_tree(self._private)

    def spawn(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        pipes: Sequence[int],
        caps: Caps | None = None,
        first: Preparation | None = None,
    ) -> "subprocess.Popen[bytes]":
        policy, pipes = self._policy, list(pipes)
        steps: list[Preparation] = [*filter(None, [first]), lambda: _set_limits(caps)]
        with ExitStack() as stack:
            if policy.mechanism == "bubblewrap":
                pipes.append(rules := seccomp.as_file(seccomp.for_bubblewrap()))
                stack.callback(os.close, rules)
                own = dict(zip((CODE_FOLDER, "/tmp", "/dev/shm"), self.folders, strict=True))
                command = bubblewrap.wrap(command, policy, self._original, own, rules, caps)
            elif policy.mechanism == "landlock":
                ruleset = landlock.ruleset(policy, self._original, (self.code, self._temporary))
                stack.callback(os.close, ruleset)
                ours, its = map(stack.enter_context, socket.socketpair())
                program = seccomp.for_landlock(landlock.version() > 1)
                steps += [lambda: landlock.enter(ruleset), lambda: seccomp.enter(program, its)]

            def prepare() -> None:
                for step in steps:
                    step()

            process = start_process(command, self.code, self._as_seen(environment), pipes, prepare)
            if policy.mechanism == "landlock":
                [listener] = socket.recv_fds(ours, 1, 1, socket.MSG_CMSG_CLOEXEC)[1]
                largest = caps.hard_file if caps else 0
                Broker(
                    listener, process.pid, (self.code, self._temporary), self._shared_memory, largest
                ).start()
        return process

    def _as_seen(self, environment: Mapping[str, str]) -> dict[str, str]:
        if self._policy.mechanism == "bubblewrap":
            return {**environment, "HOME": "/tmp", "TMPDIR": "/tmp"}
        seen = {**environment, "HOME": str(self._temporary), "TMPDIR": str(self._temporary)}
        java = f"'-Djava.io.tmpdir={self._temporary}' '-Duser.home={self._temporary}'"  # It reads neither.
        seen["JAVA_TOOL_OPTIONS"] = f"{java} {seen.get('JAVA_TOOL_OPTIONS', '')}"
        for name in seen.keys() & _FOLDER_VARIABLES:
            seen[name] = moved(seen[name], self.code)
        return seen


def moved(folders: str, code: Path) -> str:
    """A list like PATH, with the bot's folder at `code`."""
    return re.sub(rf"(?<![^:]){CODE_FOLDER}(?=/)", lambda _: str(code), folders)


def _copy(original: Path, copy: Path) -> None:
    """Not `copytree`, which turns a full disk into an error of its own."""
    unread = [(str(original), str(copy))]
    for source, target in unread:
        os.mkdir(target)  # noqa: PTH102
        with os.scandir(source) as entries:
            for entry in entries:
                place = f"{target}/{entry.name}"
                if entry.is_symlink():
                    os.symlink(os.readlink(entry), place)  # noqa: PTH115, PTH211
                elif not entry.is_dir():
                    shutil.copy2(entry, place)
                elif entry.name in _LINKED:
                    os.symlink(entry.path, place)  # noqa: PTH211
                else:
                    unread.append((entry.path, place))


def _set_limits(caps: Caps | None) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if caps:
        with suppress(ValueError):  # The arena's own limit is lower.
            resource.setrlimit(resource.RLIMIT_FSIZE, (caps.hard_file, caps.hard_file))
