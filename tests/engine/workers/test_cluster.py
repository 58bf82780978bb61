"""A real Dask scheduler and workers, on loopback, each in a folder of its own."""

import json
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec

import pytest

import arena
from tests.support import ROOT, Desk, needs, wait_until

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="needs the `cluster` extra")

FIKA = ("tournament", "--game", "fika", "--seed", 1)
FAREWELL = "import atexit; atexit.register(print, 'bye', file=sys.stderr)"
REACH = """
    reached = ["variable"] * ("ON_A_WORKER" in os.environ)
    for path, mode in (({notes!r}, "r"), ({mark!r}, "a")):
        try:
            open(path, mode).close()
            reached.append(mode)
        except OSError:
            pass
    print("reached", reached, file=sys.stderr)
"""


class Farm(Desk):
    def __init__(self, path):
        super().__init__(path)
        # Dask watches itself many times a second, which costs more than these tests' matches.
        self.env["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
        self.env["DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL"] = "1s"
        self.env["DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__GIL__ENABLED"] = "False"
        self.env["DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL"] = "10s"
        self.env["DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL"] = "10s"
        self.staff = []
        _, self.log = self.dask(
            "scheduler",
            "--port",
            "0",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            "address.json",
        )
        file = path / "address.json"
        self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]

    def dask(self, *arguments, env=None):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        log = self.path / f"dask-{len(self.started)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                command, cwd=self.path, env={**self.env, **(env or {})}, stdout=output, stderr=output
            )
        self.started.append(process)
        return process, log

    def add_workers(self, count=1, **env):
        flags = ("--nthreads", "1", "--no-nanny", "--local-directory", str(self.path))
        env["ON_A_WORKER"] = "1"
        workers = [self.dask("worker", self.address, *flags, env=env) for _ in range(count)]
        self.staff += [process for process, _ in workers]
        wait_until(lambda: all("Registered to" in log.read_text() for _, log in workers))

    def kill_worker(self):
        def removals():
            return self.log.read_text().count("Remove worker")

        before = removals()
        self.staff.pop().kill()
        wait_until(lambda: removals() > before)


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    """Dask is slow to start, so the tests share the scheduler, and whatever workers are left."""
    with Farm(tmp_path_factory.mktemp("farm")) as opened:
        yield opened


@pytest.fixture
def staffed(farm):
    farm.add_workers(2 - len(farm.staff))
    return farm


@pytest.fixture
def unstaffed(farm):
    while farm.staff:
        farm.kill_worker()
    yield farm
    while farm.staff:
        farm.kill_worker()


def results(desk, db):
    return desk.export("--db", db), desk.ratings("--db", db)


def test_an_unreachable_scheduler_or_a_missing_extra_is_refused(desk, monkeypatch):
    monkeypatch.setattr("arena.engine.workers.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(arena.UsageError, match="no Dask scheduler answers"):
            arena.run_tournament("fika", cluster=address, db=desk.db)
        stub = desk.write(
            "without/distributed.py", "raise ModuleNotFoundError(\"No module named 'distributed'\")"
        )
        run = desk.run(*FIKA, "--cluster", address, env={"PYTHONPATH": str(stub.parent)}, code=2)
    assert "`cluster` extra" in run.stderr


def test_no_workers_or_another_version_is_refused(desk, unstaffed, monkeypatch):
    monkeypatch.setattr("arena.engine.workers.cluster.FIRST_WORKER_SECONDS", 0.1)
    with pytest.raises(arena.UsageError, match="has had no workers"):
        arena.run_tournament("fika", cluster=unstaffed.address, db=desk.db)
    other = unstaffed.path / "other" / "arena"
    shutil.copytree(ROOT / "arena", other)
    init = other / "__init__.py"
    init.write_text(init.read_text().replace(f'"{arena.__version__}"', '"0.0.1"'))
    unstaffed.add_workers(PYTHONPATH=str(other.parent))
    assert "has arena version 0.0.1" in desk.run(*FIKA, "--cluster", unstaffed.address, code=2).stderr
    assert list(desk.path.iterdir()) == []


def test_a_cluster_gives_the_results_of_a_local_run(desk, staffed):
    desk.bot("wild", act="choice = 999")
    desk.bot("bots/built/main.py", top=f"assert open('made').read()\n{FAREWELL}")
    desk.write("bots/built/bot.toml", 'build = "echo yes > made"')
    deck = desk.write("deck.toml", desk.run("dice-girls", "deck").stdout)
    run = ("tournament", "--game", "dice-girls", "--option", f"deck={deck}", "--seed", 1, "--rounds", 3)
    run += ("--variant", "basic", "--bots", "bots", "--bot", "random", "--move-time", 60)
    desk.run(*run, "--db", "local.db", "--jobs", 1)
    assert "wild was withdrawn" in desk.run(*run, "--db", "far.db", "--cluster", staffed.address).stdout
    assert results(desk, "far.db") == results(desk, "local.db")
    assert list(staffed.path.glob("**/arena-builds/*/made")), "the workers build the bots themselves"
    assert "bye" in desk.run("logs", "built", "--db", "far.db").stdout


@needs("sandbox")
def test_a_bot_on_a_worker_is_confined_unless_it_is_trusted(desk, staffed):
    notes = staffed.write("notes.txt", "the worker's own")
    for name in ("stranger", "friend"):
        desk.bot(name, start=REACH.format(notes=str(notes), mark=str(staffed.path / name)))
    run = (*FIKA, "--rounds", 1, "--bots", "bots", "--move-time", 60, "--cluster", staffed.address)
    desk.run(*run, "--trust", "friend")
    told = {
        (bot, line) for bot, log in desk.query("SELECT bot, stderr FROM logs") for line in log.splitlines()
    }
    assert told == {("stranger", "reached []"), ("friend", "reached ['variable', 'r', 'a']")}
    assert [(staffed.path / name).exists() for name in ("stranger", "friend")] == [False, True]


def test_workers_die_and_join_and_ctrl_c_leaves_no_bot(desk, staffed, gate):
    def ever_held():
        held.update(gate.waiting(staffed))
        return len(held)

    held = set()
    gate.shut()
    desk.bot("mine", act=gate.code)
    run = (*FIKA, "--rounds", 3, "--move-time", 600, "--bot", "mine", "--bot", "random", *gate.flags)
    process = desk.start(*run, "--cluster", staffed.address)
    wait_until(lambda: ever_held() == 2)
    staffed.kill_worker()
    staffed.add_workers()
    wait_until(lambda: ever_held() == 3)
    process.send_signal(signal.SIGINT)
    assert f"arena resume --tournament 1 --cluster {staffed.address}" in process.communicate()[1]
    assert process.returncode == 130
    wait_until(lambda: not staffed.python_bots())

    process = desk.start("resume", "--cluster", staffed.address)
    wait_until(lambda: ever_held() == 5)
    process.kill()
    wait_until(lambda: not staffed.python_bots())

    gate.open()
    desk.run("resume", "--cluster", staffed.address)
    desk.run(*run, "--db", "local.db", "--jobs", 1)
    assert results(desk, desk.db) == results(desk, "local.db")
    assert len(desk.export()) == 6
    assert not staffed.python_bots()


def test_a_worker_without_a_bots_runtime_costs_the_bot_nothing(desk, staffed):
    desk.bot("mine", top='assert "ON_A_WORKER" not in os.environ')
    run = desk.run(*FIKA, "--rounds", 1, "--trust", "mine", "--cluster", staffed.address, code=1)
    assert "mine does not start" in run.stderr
    with closing(sqlite3.connect(desk.db)) as connection:
        assert connection.execute("SELECT count(*) FROM faults").fetchone() == (0,)


def test_a_worker_on_another_python_is_refused_before_it_is_sent_any_code(desk, staffed, monkeypatch):
    monkeypatch.setattr("platform.python_version", lambda: "3.99.1")
    monkeypatch.delattr("distributed.Client.run")
    with pytest.raises(arena.UsageError, match=rf"has Python 3\.{sys.version_info[1]}\..*this is 3\.99\.1"):
        arena.run_tournament("fika", cluster=staffed.address, db=desk.db)
