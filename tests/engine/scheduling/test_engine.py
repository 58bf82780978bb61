from random import Random

import pytest
import trio

from arena.core.errors import ArenaError
from arena.engine.scheduling import engine as engine_module
from arena.engine.scheduling.engine import Engine
from arena.engine.scheduling.rounds import Rounds
from arena.engine.scheduling.stop_rules import Withdrawals
from arena.engine.workers.executor import WorkerLost
from arena.records.matches import MatchSummary
from tests.engine.scheduling.fakes import FakeExecutor, FakeSink, entry, on_mock_clock, plan


class Listening(Withdrawals):
    def __init__(self):
        super().__init__()
        self.heard = []

    def hear(self, match):
        self.heard.append(match)
        return super().hear(match)


def rig(tournament=None, sink=None, **executor):
    parts = (
        Rounds(tournament or plan(), "tournament", Listening),
        FakeExecutor(**executor),
        sink or FakeSink(),
    )
    return Engine(*parts), *parts


async def unbroken(tournament=None, **executor):
    engine, _, _, sink = rig(tournament, **executor)
    await engine.run()
    return sink.matches


@pytest.mark.parametrize("jobs", [1, 2, 7])
@on_mock_clock
async def test_the_stop_rule_hears_every_match_once_in_schedule_order(jobs):
    rng = Random(jobs)
    engine, source, executor, sink = rig(jobs=jobs, seconds=lambda *_: rng.expovariate(1))
    await engine.run()
    assert len(sink.matches) == len(executor.delivered) == engine.effort.new_matches == 24
    assert source.rule.heard == sorted(map(MatchSummary.of, executor.delivered))
    assert source.rule.heard != list(map(MatchSummary.of, executor.delivered))
    assert (executor.most_busy, executor.closed, engine.effort.interrupted) == (jobs, True, False)


@on_mock_clock
async def test_stored_matches_are_heard_and_not_played_again():
    stored = list((await unbroken()).values())[::2]
    engine, source, executor, _ = rig(sink=FakeSink(stored))
    await engine.run()
    assert (len(executor.delivered), len(source.rule.heard), engine.effort.done) == (12, 24, 24)
    assert {match.id for match in stored}.isdisjoint(match.id for match in executor.delivered)


@on_mock_clock
async def test_a_withdrawal_keeps_the_same_matches_however_far_the_workers_ran_ahead():
    narrow = await unbroken(plan(rounds=30), jobs=1, faulty="c", slice_=1)
    engine, _, executor, sink = rig(plan(rounds=30), jobs=12, faulty="c", slice_=30)
    await engine.run()
    assert sink.matches.keys() == narrow.keys()
    assert sum("c" in match.bots for match in narrow.values()) == 10
    assert executor.cancelled and len(executor.delivered) > len(narrow)


@on_mock_clock
async def test_play_waits_for_a_slow_sink(monkeypatch):
    monkeypatch.setattr(engine_module, "MOST_UNWRITTEN", 10)
    engine, _, executor, sink = rig(plan(rounds=20))
    sink.stalled = True
    async with trio.open_nursery() as nursery:
        nursery.start_soon(engine.run)
        await trio.sleep(200)
        assert 10 < len(executor.delivered) <= 10 + executor.jobs * executor.slice
        sink.stalled = False
    assert len(sink.matches) == 120


@on_mock_clock
async def test_no_wave_opens_while_too_many_matches_wait_behind_a_slow_one(monkeypatch):
    monkeypatch.setattr(engine_module, "MOST_UNSETTLED", 10)
    monkeypatch.setattr("arena.engine.scheduling.rounds.WAVE_MATCHES", 1)  # So that a wave has 16 rounds.
    engine, _, _, sink = rig(
        plan("ab", 64),
        seconds=lambda batch, round_: 100 if (round_, batch.seating.rotation) == (0, 0) else 0.01,
    )
    async with trio.open_nursery() as nursery:
        nursery.start_soon(engine.run)
        await trio.sleep(99)
        assert (engine.effort.rounds, engine.effort.settled_rounds) == (16, 0)
    assert len(sink.matches) == 128


@on_mock_clock
async def test_cancelling_ends_the_batches_and_stores_what_they_delivered():
    engine, _, executor, sink = rig()
    sink.stalled = True
    with trio.move_on_after(4.5) as scope:
        await engine.run()
    assert scope.cancelled_caught and trio.current_time() == 4.5
    assert (executor.busy, executor.cancelled, executor.closed) == (0, 2, True)
    assert engine.effort.interrupted
    assert len(sink.matches) == 8
    await rig(sink=sink)[0].run()
    assert sink.matches == await unbroken()


@on_mock_clock
async def test_a_lost_workers_matches_are_played_again():
    losses = [WorkerLost("gone")] * 2

    def seconds(batch, round_):
        if round_ == 1 and losses:
            raise losses.pop()
        return 1

    engine, _, executor, sink = rig(seconds=seconds)
    await engine.run()
    assert sink.matches == await unbroken()
    assert (len(executor.delivered), engine.effort.unplayed) == (24, 0)
    assert [batch.rounds[0] for batch in executor.batches if batch.wary] == [1, 1]


def deadly(rounds):
    def seconds(batch, round_):
        if round_ in rounds:
            raise WorkerLost("gone")
        return 1

    return seconds


@on_mock_clock
async def test_a_match_that_keeps_killing_workers_is_passed_over():
    engine, _, _, sink = rig(plan("ab"), seconds=deadly([2]))
    await engine.run()
    assert sorted(match.round for match in sink.matches.values()) == [0, 0, 1, 1, 3, 3]
    assert (engine.effort.unplayed, engine.effort.errors) == (2, ["gone"])


@on_mock_clock
async def test_a_run_in_which_nothing_can_be_played_stops_with_the_cause():
    engine, _, executor, sink = rig(plan("ab", 10**6), seconds=deadly(range(1, 10**6)))
    with pytest.raises(ArenaError, match=r"20 matches in a row .* gone; mend that, then run `arena resume`"):
        await engine.run()
    assert (len(sink.matches), executor.closed) == (2, True)


@pytest.mark.parametrize("moment", [0, 2.5, 11.5])
@on_mock_clock
async def test_a_bot_that_enters_during_the_run_plays_as_if_it_had_been_there(moment):
    engine, source, executor, sink = rig()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(engine.run)
        await trio.sleep(moment)
        source.enter([entry("d")])
    assert sink.matches == await unbroken(plan("abcd"))
    assert len(executor.delivered) == len(source.rule.heard) == engine.effort.done == 48


@on_mock_clock
async def test_a_duration_ends_on_a_whole_round_near_the_time():
    engine, _, _, sink = rig(plan(rounds=None, duration=100.0, seconds=40.0))
    await engine.run()
    assert 60 <= trio.current_time() <= 66  # A round takes 3 s.
    assert len(sink.matches) == 6 * engine.effort.rounds


@on_mock_clock
async def test_progress_counts_up_to_the_total():
    seen = []
    await Engine(Rounds(plan(), "tournament", Withdrawals), FakeExecutor(), FakeSink(), seen.append).run()
    assert {progress.total for progress in seen} == {24}
    assert [progress.done for progress in seen] == sorted(progress.done for progress in seen)
    assert (seen[0].done, seen[-1].done, seen[-1].seconds_left) == (0, 24, 0)


@pytest.mark.parametrize("jobs", [2, 4])
@on_mock_clock
async def test_workers_keep_to_their_rotations_so_that_their_bots_need_no_new_process(jobs):
    rng, playing, shares = Random(jobs), [0, 0], []

    class Counting(FakeExecutor):
        async def play(self, batch, deliver):
            playing[batch.seating.rotation] += 1
            shares.append(max(playing))
            receipt = await super().play(batch, deliver)
            playing[batch.seating.rotation] -= 1
            return receipt

    executor = Counting(jobs, lambda *_: rng.uniform(1, 2), slice_=4)
    await Engine(Rounds(plan("abcdefgh"), "tournament", Listening), executor, FakeSink()).run()
    assert len(shares) >= 56
    assert set(shares[:48]) <= set(range(1, jobs // 2 + 1))
