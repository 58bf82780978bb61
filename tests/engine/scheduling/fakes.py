"""An executor and a sink that only keep records, on trio's mock clock."""

from dataclasses import replace
from functools import wraps

import trio
from trio.testing import MockClock

from arena.engine.scheduling.writer import Changes
from arena.engine.workers.batch import Receipt
from arena.records.matches import Entrant, Fault, Match, MatchSummary, Table, match_id
from arena.records.tournament import Entry, Tournament

TABLE = Table("game", "variant", {}, 1, 2, 1.0, {})


def on_mock_clock(test):
    @wraps(test)
    def run(**fixtures):
        trio.run(lambda: test(**fixtures), clock=MockClock(autojump_threshold=0))

    return run


def entry(name):
    return Entry(TABLE.id, Entrant(name, "v"), name)


def plan(names="abc", rounds=4, **more):
    return Tournament("seed", [TABLE], rounds, entries=list(map(entry, names)), **{"id": 1, **more})


def played(batch, round_, faulty=()):
    """The earlier name wins, unless it is one of `faulty`."""
    seating = batch.seating
    entrants = tuple(seating.members[index] for index in seating.order(round_))
    merits = [(entrant.name in faulty, entrant.name) for entrant in entrants]
    return Match(
        *(match_id(TABLE, batch.seed, round_, entrants, batch.kind), TABLE, batch.kind, batch.tournament),
        *(batch.seed, round_, seating.lineup, seating.rotation, entrants),
        *([sorted(merits).index(merit) for merit in merits], [0, 0], [1, 1], [[1, 1]] * 2, [0, 0]),
        [Fault(seat, "crash", "fell") for seat, entrant in enumerate(entrants) if entrant.name in faulty],
    )


class FakeExecutor:
    """A match takes `seconds(batch, round)`, which may also raise. A batch ends after `slice_` matches."""

    def __init__(self, jobs=2, seconds=lambda batch, round_: 1, faulty=(), slice_=3):
        self.jobs, self.seconds, self.faulty, self.slice = jobs, seconds, faulty, slice_
        self.batches, self.delivered = [], []
        self.busy = self.most_busy = self.cancelled = 0
        self.closed = False

    async def capacity(self):
        return self.jobs

    async def play(self, batch, deliver):
        self.batches.append(batch)
        self.busy += 1
        self.most_busy = max(self.most_busy, self.busy)
        try:
            for round_ in batch.rounds[: self.slice]:
                await trio.sleep(self.seconds(batch, round_))
                self.delivered.append(played(batch, round_, self.faulty))
                deliver(self.delivered[-1:])
        except trio.Cancelled:
            self.cancelled += 1
            raise
        finally:
            self.busy -= 1
        return Receipt()

    async def finish(self):
        return []

    async def close(self):
        await trio.lowlevel.checkpoint()
        self.closed = True


class FakeSink:
    def __init__(self, matches=()):
        self.pending = Changes()
        self.matches = {match.id: match for match in matches}
        self.stalled = False

    async def claim(self, rounds, seatings):
        await self.flush()
        return [MatchSummary.of(match) for match in self.matches.values() if match.round in rounds]

    async def keep_writing(self):
        while True:
            await trio.sleep(0.2)
            if not self.stalled:
                await self.flush()

    async def flush(self):
        changes, self.pending = self.pending, replace(self.pending, matches=[], dropped=[], logs=[])
        self.matches |= {match.id: match for match in changes.matches}
        for summary in changes.dropped:
            del self.matches[summary.id]
        return changes
