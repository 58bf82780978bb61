"""A real Dask scheduler and workers, on loopback, each in a folder of its own."""

import json
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import arena
from tests.support import ROOT, Desk, wait_until

pytest.importorskip("distributed")

FIKA = ("tournament", "--game", "fika", "--seed", 1)
FAREWELL = "import atexit; atexit.register(print, 'bye', file=sys.stderr)"
# While the file is there, the bot marks that it is in mid-match, and waits.
PAUSE = """
    while os.path.exists({gate!r}):
        open({gate!r} + "-" + str(os.getpid()), "w").close()
        time.sleep(0.02)
"""


class Farm(Desk):
    def __init__(self, path):
        super().__init__(path)
        self.dask(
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

    def add_workers(self, count=1, env=None):
        flags = ("--nthreads", "1", "--no-nanny", "--local-directory", str(self.path))
        workers = [self.dask("worker", self.address, *flags, env=env) for _ in range(count)]
        wait_until(lambda: all("Registered to" in log.read_text() for _, log in workers))
        return [process for process, _ in workers]

    def bots(self):
        return [process for process in self.survivors() if "launcher.py" in " ".join(process.cmdline())]


@pytest.fixture
def farm(tmp_path_factory):
    opened = Farm(tmp_path_factory.mktemp("farm"))
    yield opened
    opened.close()


def results(desk, db):
    return desk.export("--db", db), desk.ratings("--db", db)


def waiting_bots(gate):
    return len(list(gate.parent.glob(gate.name + "-*")))


def test_a_cluster_gives_the_results_of_a_local_run(desk, farm):
    farm.add_workers(2)
    desk.bot("wild", act="choice = 999")
    desk.bot("bots/built/main.py", top=f"assert open('made').read()\n{FAREWELL}")
    desk.write("bots/built/bot.toml", 'build = "pwd > made"')
    deck = desk.write("deck.toml", desk.run("dice-girls", "deck").stdout)
    run = ("tournament", "--game", "dice-girls", "--option", f"deck={deck}", "--seed", 1, "--rounds", 4)
    run += ("--deals", "fresh")
    desk.run(*run, "--db", "local.db")
    assert "wild was withdrawn" in desk.run(*run, "--db", "far.db", "--cluster", farm.address).stdout
    assert results(desk, "far.db") == results(desk, "local.db")
    assert list(farm.path.glob("**/arena-builds/*/made")), "the workers build the bots themselves"
    assert "bye" in desk.run("logs", "built", "--db", "far.db").stdout


def test_workers_die_and_join_and_ctrl_c_leaves_no_bot(desk, farm):
    gate = desk.write("gate", "")
    desk.bot("mine", act=PAUSE.format(gate=str(gate)))
    run = (*FIKA, "--rounds", 6, "--move-time", 600, "--bot", "mine", "--bot", "random")
    first, _ = farm.add_workers(2)
    process = desk.start(*run, "--cluster", farm.address)
    wait_until(lambda: waiting_bots(gate) == 2)
    first.kill()
    farm.add_workers()
    wait_until(lambda: waiting_bots(gate) == 3)
    process.send_signal(signal.SIGINT)
    assert f"arena resume --tournament 1 --cluster {farm.address}" in process.communicate()[1]
    assert process.returncode == 130
    wait_until(lambda: not farm.bots())

    process = desk.start("resume", "--cluster", farm.address)
    wait_until(lambda: waiting_bots(gate) == 5)
    process.kill()
    wait_until(lambda: not farm.bots())

    gate.unlink()
    desk.run("resume", "--cluster", farm.address)
    desk.run(*run, "--db", "local.db")
    assert results(desk, desk.db) == results(desk, "local.db")
    assert len(desk.export()) == 12
    assert not farm.bots()


def test_a_worker_without_a_bots_runtime_costs_the_bot_nothing(desk, farm):
    farm.add_workers(env={"BROKEN": "1"})
    desk.bot("mine", top='assert "BROKEN" not in os.environ')
    run = desk.run(*FIKA, "--rounds", 1, "--cluster", farm.address, code=1)
    assert "mine does not start" in run.stderr
    with closing(sqlite3.connect(desk.db)) as connection:
        assert connection.execute("SELECT count(*) FROM faults").fetchone() == (0,)


def test_no_workers_or_another_version_is_refused(desk, farm, monkeypatch):
    monkeypatch.setattr("arena.workers.cluster.FIRST_WORKER_SECONDS", 0.5)
    with pytest.raises(arena.UsageError, match="has had no workers"):
        arena.run_tournament("fika", cluster=farm.address, db=desk.db)
    other = farm.path / "other" / "arena"
    shutil.copytree(ROOT / "arena", other)
    init = other / "__init__.py"
    init.write_text(init.read_text().replace(f'"{arena.__version__}"', '"0.0.1"'))
    farm.add_workers(env={"PYTHONPATH": str(other.parent)})
    assert "has arena version 0.0.1" in desk.run(*FIKA, "--cluster", farm.address, code=2).stderr
    assert list(desk.path.iterdir()) == []


def test_an_unreachable_scheduler_or_a_missing_extra_is_refused(desk):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert "no Dask scheduler answers" in desk.run(*FIKA, "--cluster", address, code=2).stderr
        stub = desk.write(
            "without/distributed.py", "raise ModuleNotFoundError(\"No module named 'distributed'\")"
        )
        run = desk.run(*FIKA, "--cluster", address, env={"PYTHONPATH": str(stub.parent)}, code=2)
    assert "`cluster` extra" in run.stderr


def test_a_worker_on_another_python_is_refused_before_it_is_sent_any_code(desk, farm, monkeypatch):
    farm.add_workers()
    monkeypatch.setattr("platform.python_version", lambda: "3.99.1")
    monkeypatch.delattr("distributed.Client.run")
    with pytest.raises(arena.UsageError, match=rf"has Python 3\.{sys.version_info[1]}\..*this is 3\.99\.1"):
        arena.run_tournament("fika", cluster=farm.address, db=desk.db)
