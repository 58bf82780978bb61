"""Runs `arena` in a fork of a process that has imported it, since importing takes most of a short command.

Each command still has a process, a folder, an environment and pipes of its own, as do its workers.
"""

import atexit
import gc
import io
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from importlib import import_module
from importlib.metadata import distributions
from importlib.util import module_from_spec, spec_from_file_location
from multiprocessing.connection import Connection
from pathlib import Path

READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "HOME", "LD_")  # By the interpreter, or as arena is imported.
USUAL_PATH = os.environ["PATH"]
LANDLOCK_PATH = f"{Path(__file__).parent / 'hosting/sandbox/refusing'}{os.pathsep}{USUAL_PATH}"
_NOT_PRELOADED = ("arena.rl", "kit_path", "starters")  # Importing them does something.
_LARGE = ("pandas", "scipy", "distributed")  # Few commands need them.


class Fork:
    """As much of `subprocess.Popen` as the tests use. Of `READ_AT_START`, only PYTHONPATH may vary."""

    def __init__(self, arguments, folder, environment, stderr=None, before=""):
        """`stderr` is a file to write in, in place of a pipe. The code `before` runs first."""
        (its_stdin, stdin), (stdout, its_stdout) = os.pipe(), os.pipe()
        ours, its_stderr = (None, os.dup(stderr.fileno())) if stderr else os.pipe()
        self.args, self.returncode = arguments, None
        self.stdin, self.stdout, self.stderr = (
            os.fdopen(stdin, "w"),
            os.fdopen(stdout),
            ours and os.fdopen(ours),
        )
        self._server, pipes = server_for(environment), [its_stdin, its_stdout, its_stderr]
        self.pid = self._server.ask((arguments, folder, environment, before), pipes)

    def poll(self):
        if self.returncode is None:
            self.returncode = self._server.ask(self.pid)
        return self.returncode

    def wait(self, timeout=300):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.02)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self, typed="", timeout=300):
        with ThreadPoolExecutor() as threads, ExitStack() as on_failure:
            on_failure.callback(self.kill)
            threads.submit(_write, self.stdin, typed)
            outputs = [threads.submit(_read, pipe) for pipe in (self.stdout, self.stderr)]
            texts = tuple(output.result(timeout) for output in outputs)
            self.wait(timeout)
            return texts

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for pipe in filter(None, (self.stdin, self.stdout, self.stderr)):
            with suppress(BrokenPipeError):
                pipe.close()
        self.wait()


class _Server:
    def __init__(self, environment):
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                cwd="/",
                env=dict(environment),
                pass_fds=[theirs.fileno()],
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            )
        self._line, self._lock = Connection(os.dup(self._socket.fileno())), threading.Lock()
        atexit.register(self._close)
        if not self._socket.recv(1):
            raise RuntimeError(f"arena does not load:\n{self._process.communicate()[1].decode()}")

    def ask(self, request, pipes=()):
        """For a command with its pipes, its process's id. For that id, its exit code or None.

        A command whose arguments are None is a worker.
        """
        with self._lock:
            socket.send_fds(self._socket, [b"."], pipes)
            for descriptor in pipes:
                os.close(descriptor)
            self._line.send(request)
            return self._line.recv()

    def _close(self):
        with self._process, self._socket, self._line:
            self._process.kill()


_server = cache(_Server)


def server_for(environment):
    own = {name: value for name, value in environment.items() if name.startswith(READ_AT_START)}
    own.pop("PYTHONPATH", None)  # With no more than these, the server is no desk's process.
    return _server(frozenset(own.items()) | {("PATH", USUAL_PATH)})


def _write(pipe, text):
    with suppress(BrokenPipeError), pipe:
        pipe.write(text)


def _read(pipe):
    with pipe or io.StringIO() as opened:
        return opened.read()


def _preload(name):
    with suppress(ImportError):
        for module in pkgutil.iter_modules(getattr(import_module(name), "__path__", []), f"{name}."):
            if not module.name.endswith(_NOT_PRELOADED):
                _preload(module.name)


def _warm_up():
    """What each command would work out anew, and would find the same."""
    from rich.console import Console
    from rich.table import Table
    from typer.main import get_command

    from arena.cli import app
    from arena.games import registry
    from arena.hosting.finding.folders import built_in
    from arena.hosting.process.containment.cgroups import new_cgroup
    from arena.hosting.sandbox.choice import mechanism
    from arena.hosting.sandbox.policy import Sandbox
    from arena.store.database import empty_database
    from arena.tools.report.page import environment

    for name, command in get_command(app).commands.items():
        command.make_context(name, ["--db", "x"], resilient_parsing=True)  # typer loads its parsers only now.
    for game in registry.game_names():
        registry.open_game(registry.make_table(game))
    for template in environment().list_templates():
        environment().get_template(template)
    empty_database()
    for os.environ["PATH"] in (LANDLOCK_PATH, USUAL_PATH):
        mechanism()
    built_in()
    if cgroup := new_cgroup(f"warm-{os.getpid()}", for_caps=True):
        cgroup.remove()
    Sandbox().policy(mechanism())
    Console(file=io.StringIO()).print(Table("a"))


def _module_at(path):
    spec = spec_from_file_location(path.stem, path)
    spec.loader.exec_module(module := module_from_spec(spec))
    return module


def _games_in(plugins):
    found = (each.entry_points.select(group="arena.games") for each in distributions(path=[plugins]))
    return {point.name: point for points in found for point in points}


def _serve(descriptor):
    """Returns in each fork, with what it is to run."""
    with socket.socket(fileno=descriptor) as tests, Connection(os.dup(descriptor)) as line:
        tests.send(b".")
        while (received := socket.recv_fds(tests, 1, 3))[0]:
            request = line.recv()
            if not (pipes := received[1]):
                has_ended, status = os.waitpid(request, os.WNOHANG)
                line.send(os.waitstatus_to_exitcode(status) if has_ended else None)
            elif pid := os.fork():
                for pipe in pipes:
                    os.close(pipe)
                line.send(pid)
            else:
                return pipes, *request
    sys.exit()


def _leave(code):
    """As the last step of an ordinary exit, without freeing every module first."""
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    os._exit(code)


def _main():
    code = 1
    atexit.register(lambda: _leave(code))
    sys.modules.update(dict.fromkeys(_LARGE))
    _preload("arena")
    for name in _LARGE:
        del sys.modules[name]
    _warm_up()
    workers = _module_at(Path(__file__).with_name("forked_workers.py"))
    gc.freeze()
    pipes, arguments, folder, environment, before = _serve(int(sys.argv[1]))
    for number, pipe in enumerate(pipes):
        os.dup2(pipe, number)
        os.close(pipe)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    if plugins := environment.get("PYTHONPATH"):
        sys.path[:0] = plugins.split(os.pathsep)
        import_module("arena.games.registry")._entry_points().update(_games_in(plugins))
    exec(before, {name: import_module(name) for name in ("os", "resource", "signal")})
    if arguments is None:
        workers.work(b"w")
    if sys.platform == "linux":
        workers.install()
    sys.argv[:] = ["arena", *arguments]
    try:
        sys.exit(import_module("arena.__main__").main())
    except SystemExit as ending:
        code = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
        raise


if __name__ == "__main__":
    _main()
