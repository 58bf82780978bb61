"""Gives a forked command workers and sittings that are forks too, since importing is most of their life.

Each is a process of its own, with the command's environment, and runs its own module's `main`.
This needs Linux.
"""

import os
import signal
import socket
import threading
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

import trio

from arena.engine.workers import local, worker
from arena.tools.play.web import process, sittings

MAINS = {b"w": worker.main, b"s": process.main}
NAME = "forked-worker"  # As the system lists it.


def install():
    """In the command, before it has threads."""
    ours, theirs = socket.socketpair()
    if not os.fork():
        ours.close()
        _fork_on_request(theirs)
    theirs.close()
    lock = threading.Lock()

    def fork(kind, pipes):
        with lock:
            socket.send_fds(ours, [kind], pipes)
            for pipe in pipes:
                os.close(pipe)
            return int(ours.recv(16))

    local._start_worker, sittings._start_process = (partial(start, partial(fork, kind)) for kind in MAINS)


async def start(fork):
    """`fork` takes over the descriptors of a worker's stdin and stdout, and returns its id."""
    (its_stdin, stdin), (stdout, its_stdout) = os.pipe(), os.pipe()
    return _Worker(fork([its_stdin, its_stdout]), stdin, stdout)


def _fork_on_request(line):
    """Workers keep the command's stderr open, so one that outlives it holds up the test."""
    folder = Path.cwd()
    os.chdir("/")  # It ends just after the command, and is no survivor of the desk's.
    os.setsid()
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    while (request := socket.recv_fds(line, 1, 2))[0]:
        kind, pipes = request[:2]
        if not (pid := os.fork()):
            line.close()
            os.chdir(folder)
            for number, pipe in enumerate(pipes):
                os.dup2(pipe, number)
                os.close(pipe)
            work(kind)
        for pipe in pipes:
            os.close(pipe)
        line.send(b"%d" % pid)
    os._exit(0)


def work(kind):
    try:
        os.setsid()
        Path("/proc/self/comm").write_text(NAME)
        MAINS[kind]()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    os._exit(1)


class _Worker:
    """As much of `trio.Process` as the arena uses. Nobody reaps it, so its number stays its own."""

    def __init__(self, pid, stdin, stdout):
        self._pid = pid
        self.stdin, self.stdout = trio.lowlevel.FdStream(stdin), trio.lowlevel.FdStream(stdout)
        self.stdio = trio.StapledStream(self.stdin, self.stdout)

    def kill(self, number=signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.kill(self._pid, number)

    def terminate(self):
        self.kill(signal.SIGTERM)

    async def wait(self):
        with open(os.pidfd_open(self._pid), "rb") as ending:  # noqa: ASYNC230, PTH123
            await trio.lowlevel.wait_readable(ending)
        return os.waitstatus_to_exitcode(int(Path(f"/proc/{self._pid}/stat").read_text().split()[-1]))  # noqa: ASYNC240
