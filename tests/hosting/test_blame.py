"""Whose fault it is, on a busy or failing machine."""

import errno
import sys

import pytest

from arena import Limits
from arena.hosting.process.containment import outage, usage
from arena.hosting.process.containment import strays as census
from arena.hosting.process.containment import supervisor as supervisor
from arena.hosting.process.containment.cores import CAN_PIN, on_cores, some_cores
from arena.hosting.process.containment.outage import HostFailure
from arena.hosting.process.containment.usage import ThreadTimes
from arena.hosting.process.stopwatch import Stopwatch
from arena.records.limits import MIB
from tests.hosting.hosted import Bench

THINK = """
import threading
def think():
    until = time.thread_time() + 0.25
    while time.thread_time() < until: pass
"""
HOARD = f"{sys.executable} -S -c 'import time; hoard = b\"x\" * (80 << 20); time.sleep(60)'"


@pytest.mark.skipif(not CAN_PIN, reason="needs Linux")
@pytest.mark.parametrize(
    "how",
    [
        "t = threading.Thread(target=think); t.start(); t.join()",
        "os.wait() if os.fork() else os._exit(think() or 0)",
    ],
    ids=["thread", "child"],
)
def test_waiting_for_a_core_is_given_back_wherever_a_bot_thinks(tmp_path, how):
    thinker = {"top": THINK, "act": f"if message['id'] == 1: {how}"}
    hog = {"top": "if not os.fork():\n while time.process_time() < 1: pass\n os._exit(0)"}
    with on_cores(some_cores(1)), Bench(tmp_path, thinker, hog, move_time=0.4) as table:
        faults = table.play()
    # On a machine so busy that five times the limit is not enough, it has still been given that.
    assert all(fault.seconds >= 5 * 0.4 for fault in faults)


def test_waiting_behind_its_own_threads_earns_a_bot_nothing():
    watch = Stopwatch([], cores=2)
    watch.note({thread: ThreadTimes(0.25, 0.75) for thread in range(8)}, 2.0)
    assert (watch.queued, watch.work) == (0.75, 1.0)
    watch.note({9: ThreadTimes(0.5, 0.25)}, 2.5)  # The others have ended, and what they had stays counted.
    assert (watch.queued, watch.running, watch.work) == (1.0, 2.5, 1.25)


EAGER_READER = """
import queue, threading
lines, real = queue.Queue(), sys.stdin
threading.Thread(target=lambda: [*map(lines.put, real), lines.put("")], daemon=True).start()
sys.stdin = iter(lines.get, "")
"""


def test_work_after_the_end_is_not_the_next_matchs(tmp_path):
    learner = {"end": "time.sleep(1)", "start": "matches += 1", "top": "matches = 0"}
    learner["act"] = "time.sleep(1.2 * (message['id'] == 1 < matches))"
    with Bench(tmp_path, learner, {}, move_time=2) as table:
        assert (table.play(2), table.host.starts) == ([], 2)


def test_a_bot_that_reads_ahead_as_it_works_after_the_end_is_asked_again_in_a_new_process(tmp_path):
    with Bench(tmp_path, {"top": EAGER_READER, "end": "time.sleep(600)"}, {}, move_time=1) as table:
        assert (table.play(2), table.host.starts) == ([], 3)


@pytest.mark.parametrize("command", [f"{HOARD} &", f"setsid {HOARD} &"], ids=["plain", "own-session"])
@pytest.mark.parametrize("has_proc", [usage.HAS_PROC, False], ids=["native", "as-on-macos"])
def test_a_helper_in_the_background_counts_against_the_memory(tmp_path, monkeypatch, command, has_proc):
    if command.startswith("setsid") and sys.platform != "linux":
        pytest.skip("needs setsid")
    for module in (usage, census, supervisor):
        monkeypatch.setattr(module, "HAS_PROC", has_proc)
    starter = {"act": f"os.system({command!r}); time.sleep(60)"}
    with Bench(tmp_path, starter, {}, limits=Limits(startup_time=60, memory=50 * MIB)) as table:
        [fault] = table.play()
    assert (fault.seat, fault.kind, "50 MiB of memory" in fault.message) == (0, "crash", True)


def test_one_scan_serves_every_bot(monkeypatch):
    scans, taken = [], census.Strays({1: "a", 2: "b"})
    taken.candidates = lambda: scans.append(1) or []
    monkeypatch.setattr(census, "monotonic", lambda: 1.0)
    assert [taken.members(leader) for leader in (1, 2, 1)] == [[], [], []]
    assert len(scans) == 1


def test_a_crash_on_a_full_disk_is_nobodys_loss_and_a_claim_of_one_is(tmp_path, monkeypatch):
    def no_room(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with Bench(tmp_path, {"act": "raise OSError(28, 'No space left on device')"}, {}) as table:
        assert [fault.kind for fault in table.play()] == ["crash"]
        monkeypatch.setattr(outage.tempfile, "TemporaryFile", no_room)
        with pytest.raises(HostFailure, match="the disk is full"):
            table.play()


def test_a_bot_that_the_kernel_ends_for_want_of_memory_is_not_charged(tmp_path, monkeypatch):
    kills = outage.out_of_memory_kills()
    monkeypatch.setattr("arena.hosting.process.host.out_of_memory_kills", lambda: kills)
    with Bench(tmp_path, {"act": "os.kill(os.getpid(), 9)"}, {}) as table:
        assert ["SIGKILL" in fault.message for fault in table.play()] == [True]
        kills += 1
        with pytest.raises(HostFailure, match="ran out of memory"):
            table.play()
