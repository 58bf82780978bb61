"""A league's engine on trio's mock clock, with a real database and bots that only take time."""

import random
from collections import Counter

import trio
from trio.testing import MockClock

from arena.engine.scheduling.engine import Engine
from arena.engine.workers.batch import Receipt
from arena.games.registry import make_table
from arena.league.async_store import AsyncStore
from arena.league.fair_executor import FairExecutor
from arena.league.matchmaker import Rest
from arena.league.opening import open_league
from arena.league.pairings import Pairings
from arena.league.recorder import Recorder
from arena.league.standings import Standings
from arena.records.matches import Entrant, Match, match_id
from arena.records.tournament import Entry
from arena.store.league.leagues import LeagueSettings, first_free_round, save_entries

TABLE = make_table("fika")


class AtOnce(AsyncStore):
    """A mock clock would jump ahead while a thread works."""

    async def run(self, job, *arguments):
        return job(self._store, *arguments)


class Simulated:
    def __init__(self, store, workers=2, rest=Rest(fewest=150, most=300)):  # noqa: B008
        self.run = open_league(store, LeagueSettings([TABLE]), [])
        self.pairings = Pairings(self.run, first_free_round(store, self.run.id), rest)
        self.standings = Standings(AtOnce(store), self.run)
        self.recorder = Recorder(AtOnce(store), self.run, self.pairings, self.standings.add)
        self._store = store
        self.workers = workers
        self.seconds = {}  # That each name takes in a match.
        self.spent = Counter()
        self.seen = []  # Each round and rotation that was played.
        self.dealt = set()  # The same, with their seeds.
        self.broken_rounds = set()
        self.notes = {}  # That each name writes in a match.
        self.has_process = set()  # Of each entrant that has played since the workers last ended.

    def enter(self, name, seconds=0.005, seems=None, version="v1"):
        self.seconds[name] = seconds
        save_entries(self._store, self.run, [Entry(TABLE.id, Entrant(name, version), "")])
        self.pairings.enter(TABLE, Entrant(name, version), seems or seconds)
        self.standings.enter(TABLE, Entrant(name, version))

    def leave(self, name, version="v1"):
        self.pairings.leave(Entrant(name, version))
        self.standings.leave(Entrant(name, version))

    def during(self, story):
        async def main():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(
                    Engine(self.pairings, FairExecutor(self, self.pairings), self.recorder).run
                )
                with trio.fail_after(10_000):
                    await story()
                nursery.cancel_scope.cancel()

        trio.run(main, clock=MockClock(autojump_threshold=0))

    async def until_rest(self):
        while not self.pairings.resting or self.pairings.finished:  # noqa: ASYNC110
            await trio.sleep(0.5)

    async def capacity(self):
        return self.workers

    async def play(self, batch, deliver):
        began, seating = trio.current_time(), batch.seating
        self.has_process.update(seating.members)
        for round_ in batch.rounds:
            if round_ in self.broken_rounds and seating.rotation:
                return Receipt(error="the game broke")
            entrants = [seating.members[index] for index in seating.order(round_)]
            times = [self.seconds[each.name] for each in entrants]
            await trio.sleep(sum(times))
            self.spent.update(dict(zip((each.name for each in entrants), times, strict=True)))
            self.seen.append((round_, seating.rotation))
            self.dealt.add((batch.seed, round_, seating.rotation))
            ranks = random.Random(2 * round_ + seating.rotation).choice([[0, 1], [1, 0]])
            place = (batch.tournament, batch.seed, round_, seating.lineup, seating.rotation)
            number = match_id(TABLE, batch.seed, round_, entrants, "tournament")
            thinking = [[int(1e6 * each)] * 2 for each in times]
            notes = {(seat, 1): self.notes[name] for seat, (name, _) in enumerate(entrants) if self.notes}
            result = (ranks, [0, 0], [1, 1], thinking, [])
            deliver([Match(number, TABLE, "tournament", *place, entrants, *result, notes=notes)])
            if trio.current_time() > began + 1:
                break
        return Receipt(logs=[(each, f"{round_}\n") for each in seating.members])

    async def finish(self):
        self.has_process.clear()
        return []

    async def close(self):
        pass
