"""The writer on a real database. Its thread takes real time, so the mock clock moves only when told to."""

import pytest
import trio
from trio.testing import MockClock

from arena.engine.scheduling.rounds import Rounds
from arena.engine.scheduling.schedule import Schedule
from arena.engine.scheduling.stop_rules import Withdrawals
from arena.engine.scheduling.writer import Writer
from arena.records.matches import MatchSummary
from arena.store.database import open_store
from arena.store.matches import read_matches
from arena.store.ratings import stored_rating_rows
from arena.store.tournaments import find_tournament, load_logs, save_tournament
from tests.engine.scheduling.fakes import TABLE, entry, plan, played


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "arena.db", create=True) as opened:
        yield opened


def begin(store, **more):
    """A stored tournament's writer, and its eight matches in schedule order."""
    run = plan("ab", id=0, **more)
    save_tournament(store, run)
    source = Rounds(run, "tournament", Withdrawals)
    seatings = [seating for seating, _ in source.open(range(4))]
    return Writer(store, run), [played(source.batch(each, []), n) for n in range(4) for each in seatings]


def stored_ids(store):
    return [match.id for match in read_matches(store)]


def test_matches_are_stored_five_times_a_second_and_only_settled_rounds_are_rated(store):
    writer, matches = begin(store, seconds=10.0)
    clock = MockClock()

    async def after(seconds):
        clock.jump(seconds)
        await trio.testing.wait_all_tasks_blocked()
        while trio.lowlevel.current_statistics().seconds_to_next_deadline == float("inf"):
            await trio.testing.wait_all_tasks_blocked(0.001)  # It is in its thread, and not asleep.

    async def watch():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(writer.keep_writing)
            await after(0)
            writer.pending.matches += matches
            writer.pending.logs.append((entry("a").entrant, "hello"))
            writer.pending.settled_rounds, writer.pending.seconds = 3, 5.0
            await after(0.19)
            assert stored_ids(store) == []
            await after(0.02)
            assert stored_ids(store) == [match.id for match in matches]
            assert (load_logs(store, 1), find_tournament(store, 1).seconds) == ({("a", "v"): "hello"}, 15.0)
            assert stored_rating_rows(store, TABLE) == []
            await after(2)
            assert [row["matches"] for row in stored_rating_rows(store, TABLE)] == [6, 6]
            nursery.cancel_scope.cancel()

    trio.run(watch, clock=clock)


def test_a_cancelled_flush_still_stores(store):
    writer, matches = begin(store)

    async def flush_cancelled():
        writer.pending.matches += matches
        with trio.CancelScope() as scope:
            scope.cancel()
            await writer.flush()

    trio.run(flush_cancelled)
    assert len(stored_ids(store)) == 8


def test_a_run_reuses_any_tournaments_matches_and_drops_only_its_own(store):
    (first, theirs), (second, ours) = begin(store), begin(store)
    first.pending.matches += theirs[:4]
    trio.run(first.flush)
    second.pending.matches += ours[4:]
    found = trio.run(second.claim, range(1, 3), list(Schedule(plan("ab")).seatings(range(1, 3))))
    assert sorted(found) == list(map(MatchSummary.of, theirs[2:4] + ours[4:6]))
    second.pending.dropped += found
    trio.run(second.flush)
    assert stored_ids(store) == [match.id for match in theirs[:4] + ours[6:]]


def test_an_unrated_run_plays_everything_again(store):
    writer, matches = begin(store)
    writer.pending.matches += matches
    trio.run(writer.flush)
    assert trio.run(Writer(store, plan("ab", id=0)).claim, range(4), []) == []
