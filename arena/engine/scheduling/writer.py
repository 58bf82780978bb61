"""The engine's sink. It works in a thread, so that SQLite and the ratings never hold up the matches."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import trio

from arena.records.experiment import Experiment
from arena.records.matches import Entrant, Match, MatchSummary, RunKind
from arena.records.seating import Seating
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.experiments import own_matches, played_in
from arena.store.ratings import refresh_ratings
from arena.store.schedules import claim_matches, drop_scheduled, save_scheduled
from arena.store.tournaments import append_logs, save_seconds

_WRITE_INTERVAL = 0.2
_RATING_INTERVAL = 2.0


@dataclass
class Changes:
    matches: list[Match] = field(default_factory=list)
    dropped: list[MatchSummary] = field(default_factory=list)
    logs: list[tuple[Entrant, str]] = field(default_factory=list)
    settled_rounds: int = 0  # No match before this round will be added or dropped.
    seconds: float = 0.0  # Since the engine started.


class Sink(Protocol):
    pending: Changes

    async def claim(self, rounds: range, seatings: Sequence[tuple[Seating, range]]) -> list[MatchSummary]:
        """Those of these matches that need not be played again. From now on they are this run's too."""

    async def keep_writing(self) -> None: ...

    async def flush(self) -> Changes:
        """Store what is pending, even if cancelled meanwhile, and return it."""


class Writer:
    def __init__(self, store: Store, tournament: Tournament) -> None:
        """A `tournament` with no id is an unrated run."""
        self.pending = Changes()
        self._store = store
        self._tournament = tournament
        self._turn = trio.CapacityLimiter(1)

    async def claim(self, rounds: range, seatings: Sequence[tuple[Seating, range]]) -> list[MatchSummary]:
        if not self._tournament.id:
            return []
        await self.flush()
        return await trio.to_thread.run_sync(
            claim_matches, self._store, self._tournament, rounds, seatings, limiter=self._turn
        )

    async def keep_writing(self) -> None:
        rated_rounds, rating_due = 0, trio.current_time() + _RATING_INTERVAL
        while True:
            await trio.sleep(_WRITE_INTERVAL)
            settled_rounds, began = (await self.flush()).settled_rounds, trio.current_time()
            if self._tournament.id and settled_rounds > rated_rounds and began > rating_due:
                await trio.to_thread.run_sync(self._rate, settled_rounds, limiter=self._turn)
                # Another run at the same table can force a fold from the start each time, so back off.
                pause = max(_RATING_INTERVAL, 10 * (trio.current_time() - began))
                rated_rounds, rating_due = settled_rounds, trio.current_time() + pause

    async def flush(self) -> Changes:
        changes, self.pending = self.pending, replace(self.pending, matches=[], dropped=[], logs=[])
        if changes.matches or changes.dropped or changes.logs:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(self._write, changes, limiter=self._turn)
        return changes

    def _write(self, changes: Changes) -> None:
        with self._store.writing():
            self._save(changes)
        self._store.checkpoint()

    def _save(self, changes: Changes) -> None:
        store, run = self._store, self._tournament
        save_scheduled(store, run, changes.matches)
        drop_scheduled(store, run, changes.dropped)
        if run.id:
            append_logs(store, run, changes.logs)
            save_seconds(store, run.id, run.seconds + changes.seconds)

    def _rate(self, settled_rounds: int) -> None:
        for table in self._tournament.tables:
            refresh_ratings(self._store, table, self._tournament.id, settled_rounds)


class ExperimentWriter(Writer):
    """For unrated matches that are kept for the experiment's own `resume`, and for no other run."""

    def __init__(self, store: Store, plan: Experiment, kind: RunKind) -> None:
        super().__init__(store, Tournament(plan.seed, [plan.table], plan.rounds))
        self._experiment = plan.id
        self._kind = kind

    async def claim(self, rounds: range, seatings: Sequence[tuple[Seating, range]]) -> list[MatchSummary]:
        return await trio.to_thread.run_sync(
            played_in, self._store, self._experiment, self._kind, rounds, limiter=self._turn
        )

    def _save(self, changes: Changes) -> None:
        super()._save(changes)
        own_matches(self._store, self._experiment, changes.matches)
