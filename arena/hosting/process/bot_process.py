"""One running bot: its pipes, its log, and its answer to the line that it was last sent."""

import errno
import fcntl
import os
import select
import subprocess
import termios
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from arena.hosting.process.causes import tail_of
from arena.hosting.process.containment.process_tree import ProcessTree
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.launch import Launch
from arena.hosting.sandbox.caps import Caps
from arena.hosting.sandbox.denials import SHOW_RUNTIME
from arena.hosting.wire.codec import BadLine
from arena.hosting.wire.lines import LineReader
from arena.records.limits import Limits

Trouble = Literal["ended", "timeout", "memory"]

_CHUNK = 65536
_BOTS_OWN_ERRORS = (errno.ENOEXEC, errno.EACCES, errno.ENOENT)


class CannotRun(Exception):
    """The bot's program is not one that this machine can run."""


class BotProcess:
    def __init__(
        self,
        launch: Launch,
        limits: Limits,
        supervisor: Supervisor,
        on_stderr: Callable[[bytes], None],
        *inherited: int,
    ) -> None:
        self.launch = launch
        self.reader = LineReader(limits.max_line)
        self.answer: bytes | BadLine | Trouble | None = None
        self.seconds = 0.0  # On its clock, for the last answer.
        self.cpu_seconds: float | None = None  # For a move that timed out.
        self.queued_seconds = 0.0  # Of that move, spent waiting for a core.
        self.excess: BadLine | Trouble | None = None  # The limit that it was ended for.
        self.unsent = b""
        self.stderr_tail = b""
        self.matches = 0
        self._supervisor = supervisor
        self._on_stderr = on_stderr
        self._descriptors: list[int] = []
        self._relatives: list[int] = []
        caps = Caps.of_bot(limits) if launch.policy else None
        cores = supervisor.cores(limits.cores) if limits.cores else frozenset()
        try:
            # We keep the bot's end of its input too, to see how much it has yet to read.
            self._unread, self.stdin = self._pipe()
            self.stdout, its_stdout = self._pipe()
            self.stderr, its_stderr = self._pipe()
            self._process = self._spawn((self._unread, its_stdout, its_stderr, *inherited), cores, caps)
        except BaseException:
            self._close(*self._descriptors)
            raise
        self._close(its_stdout, its_stderr)
        self.pid = self._process.pid
        self.tree = ProcessTree(self.pid, supervisor, limits, caps, cores)
        for descriptor in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(descriptor, False)
        self._output = select.poll()
        for descriptor in (self.stdout, self.stderr):
            self._output.register(descriptor, select.POLLIN)
        self._only_stdout = [(self.stdout, select.POLLIN)]

    def send(self, data: bytes = b"") -> None:
        """Write what the pipe takes now, and keep the rest."""
        data = self.unsent + data
        try:
            self.unsent = data[os.write(self.stdin, data) :]
        except BlockingIOError:
            self.unsent = data

    def prompt_line(self, milliseconds: int) -> bytes | None:
        """Its answer, if that is all it writes and comes this soon, in one piece. Nothing else is lost."""
        if self.reader.unfinished or self._output.poll(milliseconds) != self._only_stdout:
            return None
        return self.reader.sole_line(os.read(self.stdout, _CHUNK))

    def read_stdout(self) -> None:
        if data := os.read(self.stdout, _CHUNK):
            self.reader.feed(data)
            self.take_line()
        else:
            self.answer = "ended"

    def take_line(self) -> None:
        try:
            self.answer = self.reader.next_line()
        except BadLine as bad:
            self.answer = bad

    def read_stderr(self) -> bool:
        """False once there is nothing more to read."""
        try:
            data = os.read(self.stderr, _CHUNK)
        except BlockingIOError:
            return False
        if data:
            self.stderr_tail = tail_of(self.stderr_tail + data)
            self._on_stderr(data)
        return bool(data)

    def has_output(self) -> bool:
        return any(descriptor == self.stdout for descriptor, _ in self._output.poll(0))

    def has_unread_input(self) -> bool:
        return bool(self.unsent) or any(fcntl.ioctl(self._unread, termios.FIONREAD, bytes(4)))

    def exit_code(self, patience: float = 0.0) -> int | None:
        if patience:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        return self._process.poll()

    def end_input(self) -> None:
        if self.exit_code() is None:  # Once it has exited, nothing leads to its children.
            self._relatives = self.tree.members()
            self.tree.resume()
        if self.unsent:
            self.send()
        self.unsent = b""
        self._close(self.stdin)

    def survey(self) -> None:
        """End it if it has passed a limit."""
        if self.exit_code() is None and (excess := self.tree.survey()):
            self.excess = excess
            self.kill()

    def kill(self) -> None:
        self._supervisor.kill(self._process, self._relatives)
        self.tree.paused = False  # There is nothing left to resume.

    def close(self) -> None:
        """End the bot and its children, keeping the last of its stderr."""
        self.kill()
        for _ in range(32):  # Bounded, in case a child that got away still writes.
            if not self.read_stderr():
                break
        self._close(*self._descriptors)

    def _spawn(
        self, pipes: Sequence[int], cores: frozenset[int], caps: Caps | None
    ) -> "subprocess.Popen[bytes]":
        launch = self.launch
        try:
            return self._supervisor.spawn(
                launch.command,
                launch.folder,
                launch.environment,
                pipes,
                cores=cores,
                policy=launch.policy,
                caps=caps,
            )
        except OSError as error:
            if error.errno in _BOTS_OWN_ERRORS and error.filename != launch.folder:
                if (
                    launch.policy
                    and launch.command[0][0] == "/"
                    and not launch.policy.shows(Path(launch.command[0]).resolve())
                ):
                    raise CannotRun(f"cannot run {launch.command[0]!r}; {SHOW_RUNTIME}") from None
                raise CannotRun(
                    f"cannot run {launch.command[0]!r}: {error.strerror}; build it for this machine, "
                    "or give it a #! line"
                ) from None
            raise

    def _pipe(self) -> tuple[int, int]:
        ends = os.pipe()
        self._descriptors += ends
        return ends

    def _close(self, *descriptors: int) -> None:
        for descriptor in descriptors:
            self._descriptors.remove(descriptor)
            os.close(descriptor)
