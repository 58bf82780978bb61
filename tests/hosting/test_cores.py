"""--cores. The bots report what they got, in CPU time, so that a busy machine changes nothing."""

import json
import os
from contextlib import ExitStack

import pytest

from arena import Limits, UsageError
from arena.hosting.process.containment.cores import CAN_PIN, claim_cores
from arena.records.settings import make_settings
from arena.records.tournament import Tournament
from tests.hosting.hosted import Bench

pinning = pytest.mark.skipif(not CAN_PIN or len(os.sched_getaffinity(0)) < 2, reason="needs two cores")

# It counts only while it runs. The rival looks at the count before and after a nap of its own.
PONDER = """
import mmap
count = mmap.mmap(os.open({file!r}, os.O_RDWR), 8)
def ponder():
    for number in range(1, 10**8):
        count[:] = number.to_bytes(8, "big")
        time.sleep(0.002)
"""
WATCH = """
if message["id"] == 3:
    time.sleep(0.1)
    before = open({file!r}, "rb").read()
    for _ in range({looks}):
        time.sleep(0.05)
        if moved := open({file!r}, "rb").read() != before:
            break
    print(json.dumps(moved), file=sys.stderr)
"""
PONDERERS = {
    "thread": "import threading; threading.Thread(target=ponder, daemon=True).start()",
    "child": "if not os.fork(): ponder()",
    "daemon": "if not os.fork():\n os.setsid()\n if not os.fork(): ponder()\n os._exit(0)\nos.wait()",
}


@pytest.mark.parametrize("way", PONDERERS)
@pytest.mark.parametrize("cores", [None, 1])
def test_a_bot_stands_still_outside_its_turn(tmp_path, way, cores):
    (file := tmp_path / "count").write_bytes(bytes(8))
    ponderer = {"top": PONDER.format(file=str(file)) + PONDERERS[way], "hello": "time.sleep(0.06)"}
    watcher = {"act": WATCH.format(file=str(file), looks=3 if cores else 1000)}
    with Bench(tmp_path, ponderer, watcher, limits=Limits(cores=cores, startup_time=60)) as table:
        assert table.play() == []
        assert json.loads(table.log(1)) == (cores is None)


@pinning
def test_threads_and_children_share_the_tables_core_and_are_brought_back_to_it(tmp_path):
    report = "print(sorted(os.sched_getaffinity(0)), file=sys.stderr)"
    escape = f"""
    if message["id"] == 1:
        {report}
        os.sched_setaffinity(0, range(os.cpu_count()))
        while len(os.sched_getaffinity(0)) > 1: time.sleep(0.01)
        {report}
    """
    with Bench(tmp_path, {"act": escape}, {"top": report}, limits=Limits(cores=1)) as table:
        assert table.play() == []
        first, *others = (table.log(0) + table.log(1)).splitlines()
    assert len(json.loads(first)) == 1
    assert others == [first, first]
    assert len(os.sched_getaffinity(0)) > 1


@pytest.mark.parametrize("escape", ["", "os.sched_setaffinity(0, range(os.cpu_count()))" * CAN_PIN])
def test_more_processes_buy_no_more_work(tmp_path, escape):
    gang = f"""
    for _ in range(4):
        if not os.fork():
            while time.process_time() < 0.15:
                {escape or "pass"}
            os._exit(0)
    for _ in range(4): os.wait()
    """
    with Bench(tmp_path, {"act": gang}, {}, limits=Limits(cores=1), move_time=0.3) as table:
        assert [(fault.seat, fault.kind, fault.request_id) for fault in table.play()] == [(0, "timeout", 1)]


def test_a_bot_that_is_woken_again_and_again_is_ruled_out(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CGROUP", "none")  # Nothing wakes a frozen cgroup.
    ponder = """
    import threading
    def ponder():
        while time.process_time() < 2: pass
    open("pid", "w").write(str(os.getpid()))
    threading.Thread(target=ponder).start()
    """
    wake = """
    import signal
    try:
        while True: os.kill(int(open("pid").read()), signal.SIGCONT); time.sleep(0.005)
    except ProcessLookupError:
        pass
    """
    with Bench(tmp_path, {"top": ponder}, {"act": wake}, limits=Limits(cores=1)) as table:
        [fault] = table.play()
    assert (fault.seat, fault.kind, "outside its turn" in fault.message) == (0, "crash", True)


@pinning
def test_a_runs_tables_get_cores_of_their_own_whatever_other_runs_hold():
    allowed = os.sched_getaffinity(0)
    with ExitStack() as claims:
        claim_cores(1, -os.getpid(), claims)
        first = [claim_cores(1, os.getpid(), claims) for _ in allowed]
        assert set().union(*first) == allowed
        assert claim_cores(len(allowed) + 1, os.getpid(), claims) == allowed


def test_the_jobs_follow_the_cores_also_in_a_resumed_run(monkeypatch):
    monkeypatch.setattr("arena.records.settings.core_count", lambda: 8)
    said = []
    stored = Tournament("1", [], 1, limits=Limits(cores=4))
    assert make_settings("db", said.append, limits=Limits(cores=3)).jobs == 2
    assert make_settings("db", said.append).for_run(stored).jobs == 2
    assert make_settings("db", said.append, jobs=1).for_run(stored).jobs == 1
    assert said == []
    assert make_settings("db", said.append, limits=Limits(cores=3), jobs=3).jobs == 3
    assert make_settings("db", said.append, limits=Limits(cores=9)).jobs == 1
    assert "--jobs 3 with --cores 3 is more than the 8 cores" in said[0]
    assert "a bot gets 8" in said[1]


@pytest.mark.parametrize("cores", [-1, 1025, 1.5])
def test_cores_out_of_range_are_refused(cores):
    with pytest.raises(UsageError, match="--cores must be from 1 to 1024"):
        Limits(cores=cores)
