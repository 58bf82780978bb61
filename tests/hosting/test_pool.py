"""Processes that last, through a worker's own `play_batch`."""

import json
from collections import Counter
from dataclasses import replace
from itertools import combinations

import psutil
import pytest

from arena import Limits
from arena.engine.workers.batch import Batch, play_batch
from arena.games.registry import open_game
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.containment.usage import HAS_PROC
from arena.hosting.process.pool import Pool, Room
from arena.records.limits import MIB
from arena.records.seating import seatings_of
from tests.hosting.hosted import PATIENT, launch_of, short_table
from tests.support import wait_until

ROOMY = Room(100, 1 << 40, 1000)
TABLE = short_table()


class Club:
    def __init__(self, folder, supervisor):
        self.folder, self.supervisor, self.pool = folder, supervisor, Pool()
        self.pool.room = ROOMY
        self.launches, self.starts, self.logs = {}, 0, []
        self.served = []  # The process, and the deal.

    def add(self, *names, **code):
        for name in names:
            tell = f"print(json.dumps(['{name}', os.getpid()]), file=open('served', 'a'))"
            self.launches[name] = launch_of(self.folder, name, {"start": tell, **code})

    def play(self, pair, rotation=0, rounds=(0, 1), seed=None, limits=PATIENT, **more):
        launches, matches = [self.launches[name] for name in pair], []
        seating = seatings_of(TABLE, tuple(launch.entrant for launch in launches))[rotation]
        batch = Batch("tournament", 1, seed or "".join(pair), limits, seating, rounds, lasting=True)
        told = self.folder / "served"

        def deliver(match):
            matches.append(match)
            self.served += [(json.loads(line)[1], match.deal) for line in told.read_text().splitlines()]
            told.unlink()

        while batch.rounds:
            before = len(matches)
            receipt = play_batch(
                replace(batch, **more),
                launches,
                open_game(TABLE),
                self.supervisor,
                self.pool,
                deliver,
                self.pool.tend,
            )
            assert receipt.error is None
            batch = replace(batch, rounds=batch.rounds[len(matches) - before :])
            self.starts += receipt.starts
            self.logs += receipt.logs
        return [(match.choices, match.faults) for match in matches]

    def round_robin(self, **how):
        pairs = combinations(sorted(self.launches), 2)
        return [self.play(pair, rotation, **how) for pair in pairs for rotation in (0, 1)]

    def settle(self):
        wait_until(lambda: self.pool.tend() or not self.pool.settling)
        return [psutil.Process(lease.process.pid) for lease in self.pool.idle]


@pytest.fixture
def club(tmp_path):
    with Supervisor() as supervisor:
        opened = Club(tmp_path, supervisor)
        yield opened
        opened.pool.end(opened.pool.idle)


@pytest.mark.parametrize("cores", [None, 1])
def test_a_process_serves_many_opponents_sees_no_deal_twice_and_changes_no_result(club, cores):
    club.add(*"abcd")
    lasting = club.round_robin(limits=Limits(startup_time=60, cores=cores))
    assert club.starts == 8
    assert (len(club.served), max(Counter(club.served).values())) == (48, 1)
    club.pool.end(club.pool.idle)
    assert club.play("bd", 1, lasting=False) == lasting[9]
    assert club.pool.idle == []


def test_deals_that_two_line_ups_share_take_a_new_process_and_later_rounds_do_not(club):
    club.add(*"abc")
    club.play("ab", seed="same")
    club.play("ac", seed="same")
    assert club.starts == 4
    club.play("ab", 1, rounds=(2, 3), seed="same")
    assert club.starts == 4
    club.play("ab", 1, rounds=(1,), seed="same")
    assert max(Counter(club.served).values()) == 1
    assert Counter(lease.player.launch.entrant.name for lease in club.pool.idle) == {"a": 2, "b": 2, "c": 1}


def test_idle_processes_stand_still_and_their_last_words_are_kept(club):
    spin = "if not os.fork():\n while True: pass"
    club.add("a", top=spin, end="print('ended', file=sys.stderr)")
    club.add("b", top="import atexit; atexit.register(print, 'bye', file=sys.stderr)")
    club.play("ab")
    idle = club.settle()
    idle += idle[0].children()
    wait_until(lambda: [process.status() for process in idle] == [psutil.STATUS_STOPPED] * 3)
    club.play("ab", rounds=(2,))
    club.pool.end(club.pool.idle)
    logs = club.logs + club.pool.take_logs()
    assert club.starts == 2
    assert "".join(text for bot, text in logs if bot.name == "a") == "ended\n" * 3
    assert [text for bot, text in logs if bot.name == "b"] == ["bye\n"]


@pytest.mark.parametrize("room", [{"processes": 3}, {"memory": 70 * MIB}, {"tasks": 3}])
def test_the_idle_are_bounded(club, room):
    club.add(*"abcd", top="ballast = b'x' * (20 << 20)")
    club.pool.room = ROOMY._replace(**room)
    club.play("ab")
    club.play("cd")
    assert "".join(lease.player.launch.entrant.name for lease in club.pool.idle) in ("bcd", "cd")


def test_an_idle_process_that_dies_costs_its_bot_nothing(club):
    club.add(*"ab")
    club.play("ab")
    club.settle()[0].kill()
    assert [faults for _, faults in club.play("ab", rounds=(2, 3))] == [[], []]
    assert club.starts == 3


@pytest.mark.skipif(not HAS_PROC, reason="needs /proc")
def test_a_process_is_not_stopped_with_a_lock_in_its_hands(club):
    club.add("a", end="import fcntl; fcntl.flock(lock := open('model', 'w'), fcntl.LOCK_EX)")
    club.add("b")
    club.play("ab", rounds=(0,))
    wait_until((club.folder / "model").exists)
    club.settle()
    assert [lease.player.launch.entrant.name for lease in club.pool.idle] == ["b"]


def test_a_leak_from_match_to_match_is_no_fault(club):
    club.add("a", top="leak = []", act="if message['id'] == 1: leak.append(b'x' * (12 << 20))")
    club.add("b")
    limits = Limits(startup_time=60, memory=64 * MIB)
    played = [club.play("ab", rounds=(round_,), limits=limits) for round_ in range(8)]
    assert [faults for [(_, faults)] in played] == [[]] * 8
    assert 2 < club.starts < 9
