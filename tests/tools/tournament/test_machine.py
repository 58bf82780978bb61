"""The database and the machine's limits."""

import resource
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import psutil
import pytest

from arena import UsageError, run_tournament
from arena.core.identity import Deal
from arena.records.seeds import match_seed, run_seed
from arena.store.database import open_store
from tests.support import ROOT, limit, needs, wait_until
from tests.tools.shell_bots import shell_bot, wait_at


def descriptors(most):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def room_for(size):
    # Under a limit on file size, Python would leave cut .pyc files for every later command.
    return {"before": f"import sys; sys.dont_write_bytecode = True; {limit('FSIZE', size)}"}


@pytest.fixture
def pair(desk):
    shell_bot(desk, "one")
    shell_bot(desk, "two", salt=1)
    return desk


def test_two_tournaments_and_a_reader_share_a_new_database(pair, gate):
    shell_bot(pair, "one", start=wait_at(gate))
    deals = [Deal(match_seed(run_seed(seed, None), ("one", "two")), "quick", 20) for seed in (1, 2)]
    gate.shut(*(deal.bot_seed(0) for deal in deals))
    runs = [pair.start(*pair.tournament("--seed", seed, *gate.flags, rounds=50)) for seed in (1, 2)]
    wait_until(pair.stored)
    with closing(sqlite3.connect(pair.db)) as reader:
        reader.execute("BEGIN")  # Held for as long as the runs last.
        seen = reader.execute("SELECT count(*) FROM matches").fetchone()
        assert seen < (200,)
        assert pair.ratings()
        gate.open()
        for run in runs:
            stderr = run.communicate()[1]
            assert run.returncode == 0, stderr
        assert reader.execute("SELECT count(*) FROM matches").fetchone() == seen
    assert pair.query("SELECT count(*) FROM matches GROUP BY tournament") == [(100,), (100,)]
    assert pair.query("SELECT matches FROM ratings") == [(200,), (200,)]
    pair.run("verify")


def test_a_full_disk_is_explained_and_resume_finishes_the_run(pair):
    bulky = "OutbidState.outcome = lambda self, plain=OutbidState.outcome: plain(self)._replace(details=BULK)"
    pair.write_game(top=f"BULK = dict(filler='x' * 5000)\n{bulky}")  # So that few matches fill the disk.
    pair.play("--db", "roomy.db", rounds=120)
    # More than an empty database takes, and too little even though the write-ahead log gets as much again.
    room = (pair.path / "roomy.db").stat().st_size * 2 // 5
    stderr = pair.play(rounds=120, code=1, **room_for(room)).stderr
    assert "the disk is full" in stderr
    assert "arena resume" in stderr
    assert "Traceback" not in stderr
    wait_until(lambda: not pair.survivors())
    assert pair.query("PRAGMA integrity_check") == [("ok",)]
    pair.run("resume", "--jobs", 1)
    assert pair.outcome() == pair.outcome("roomy.db")


def test_a_disk_that_is_full_from_the_start_blames_no_bot(pair):
    for room in (100, 20_000):  # Too little for a bot's copy, and for the database.
        stderr = pair.play(code=1, **room_for(room)).stderr
        assert "free some" in stderr
        assert "Traceback" not in stderr
    pair.play()
    assert [row.matches for row in pair.standings().values()] == [2, 2]


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def test_a_file_that_is_not_ours_is_named_and_left_as_it_was(pair):
    with open_store(pair.db, create=True):
        pass
    ours = pair.db.read_bytes()
    pair.write("marks.db", "name,mark\nana,10\n")
    run_sql(pair.path / "other.db", "CREATE TABLE marks (name)")
    run_sql(pair.write("newer.db", ours), "PRAGMA user_version = 99")
    pair.write("cut.db", ours[:10_000])
    for name, told in {
        "marks.db": "is not an arena database",
        "other.db": "is not an arena database",
        "newer.db": "upgrade arena",
        "cut.db": "is damaged",
    }.items():
        before = (pair.path / name).read_bytes()
        with pytest.raises(UsageError, match=told):
            run_tournament("fika", bots=["random", "greedy"], db=pair.path / name)
        assert [path.name for path in pair.path.glob(name + "*")] == [name]
        assert (pair.path / name).read_bytes() == before


def names_of(processes):
    names = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            names.append(process.name())
    return names


@needs("cc")
def test_fifty_bots_and_ten_million_rounds_start_at_once_with_few_descriptors(desk):
    program = desk.path / "program"
    subprocess.run(["cc", "-o", program, ROOT / "arena/hosting/finding/starters/c/bot.c"], check=True)
    for number in range(50):
        desk.write(f"bots/bot{number}", program.read_bytes())
    command = desk.tournament("--jobs", 2, rounds=10_000_000)
    arena = desk.start(*command, preexec_fn=descriptors(40))
    wait_until(lambda: desk.stored() > 250 or arena.poll() is not None, 200)
    scheduler = psutil.Process(arena.pid)
    # Two workers, each with a guard and two bots. Bubblewrap puts two processes of its own round a bot.
    family = names_of(scheduler.children(recursive=True))
    assert len(family) - family.count("bwrap") <= 8
    assert family.count("bwrap") <= 8
    assert scheduler.memory_info().rss < 200 << 20
    arena.send_signal(signal.SIGINT)
    assert "24,500,000,000 matches" in arena.communicate()[1]
    assert arena.returncode == 130
    assert desk.query("SELECT count(*) FROM faults") == [(0,)]


def test_too_few_descriptors_blame_no_bot(pair):
    stderr = pair.play(code=1, preexec_fn=descriptors(11)).stderr
    assert "ulimit -n" in stderr
    assert "Traceback" not in stderr
