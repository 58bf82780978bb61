"""Runs `arena` in a fork of a process that has imported it, since importing takes most of a short command.

Each command still has a process, a folder, an environment and pipes of its own, as do its workers.
"""

import atexit
import gc
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from importlib import import_module
from importlib.metadata import distributions
from importlib.util import module_from_spec, spec_from_file_location
from multiprocessing.connection import Connection
from pathlib import Path

READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "HOME", "LD_")  # By the interpreter, or as arena is imported.
_NOT_PRELOADED = ("arena.rl", "kit_path", "starters")  # Importing them does something.
_LARGE = ("numpy", "pandas", "scipy", "distributed", "starlette", "hypercorn")  # Few commands need them.
_idle = []


def run(arguments, folder, environment, typed, timeout):
    """The exit code, stdout and stderr. Of the interpreter's own variables, only PYTHONPATH may vary."""
    try:
        server = _idle.pop()
    except IndexError:
        server = _Server(environment)
    result = server.run(arguments, folder, environment, typed, timeout)
    _idle.append(server)
    return result


class _Server:
    """It runs one command at a time."""

    def __init__(self, environment):
        # With no more than these, it is no desk's process.
        own = [name for name in environment if name.startswith(READ_AT_START) and name != "PYTHONPATH"]
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                cwd="/",
                env={name: environment[name] for name in own},
                pass_fds=[theirs.fileno()],
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            )
        self._line = Connection(os.dup(self._socket.fileno()))
        atexit.register(self._close)
        if not self._socket.recv(1):
            raise RuntimeError(f"arena does not load:\n{self._process.communicate()[1].decode()}")

    def run(self, arguments, folder, environment, typed, timeout):
        (its_stdin, stdin), (stdout, its_stdout), (stderr, its_stderr) = os.pipe(), os.pipe(), os.pipe()
        socket.send_fds(self._socket, [b"."], [its_stdin, its_stdout, its_stderr])
        for descriptor in (its_stdin, its_stdout, its_stderr):
            os.close(descriptor)
        self._line.send((arguments, folder, environment))
        pid = self._line.recv()
        with ThreadPoolExecutor() as threads, ExitStack() as on_failure:
            on_failure.callback(os.kill, pid, signal.SIGKILL)
            threads.submit(_write, stdin, typed)
            outputs = [threads.submit(_read, descriptor) for descriptor in (stdout, stderr)]
            if not self._line.poll(timeout):
                raise subprocess.TimeoutExpired(arguments, timeout)
            on_failure.pop_all()
            return self._line.recv(), *(output.result() for output in outputs)

    def _close(self):
        with self._process, self._socket, self._line:
            self._process.kill()


def _write(descriptor, text):
    with suppress(BrokenPipeError), os.fdopen(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with os.fdopen(descriptor) as pipe:
        return pipe.read()


def _preload(name):
    with suppress(ImportError):
        for module in pkgutil.iter_modules(getattr(import_module(name), "__path__", []), f"{name}."):
            if not module.name.endswith(_NOT_PRELOADED):
                _preload(module.name)


def _warm_up():
    """What each command would work out anew, and would find the same."""
    from typer.main import get_command

    from arena.cli import app
    from arena.games import registry
    from arena.hosting.sandbox.choice import mechanism
    from arena.store.database import empty_database
    from arena.tools.report.page import environment

    for name, command in get_command(app).commands.items():
        command.make_context(name, [], resilient_parsing=True)  # typer loads its parsers only now.
    for game in registry.game_names():
        registry.open_game(registry.make_table(game))
    for template in environment().list_templates():
        environment().get_template(template)
    empty_database()
    mechanism()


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
        while pipes := socket.recv_fds(tests, 1, 3)[1]:
            request = line.recv()
            if not (pid := os.fork()):
                return pipes, *request
            for pipe in pipes:
                os.close(pipe)
            line.send(pid)
            line.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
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
    pipes, arguments, folder, environment = _serve(int(sys.argv[1]))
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
