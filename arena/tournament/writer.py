"""The one writer. It works in a thread, so that SQLite and the ratings never hold up the scheduler."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import TypeVar

import trio

from arena.core.records import Entrant, Match
from arena.store.database import Store
from arena.store.matches import Sketch, drop_matches, save_matches
from arena.store.ratings import refresh_ratings
from arena.store.tournaments import Tournament, append_logs, save_seconds

T = TypeVar("T")

_WRITE_INTERVAL = 0.2
_RATING_INTERVAL = 2.0


@dataclass
class Changes:
    matches: list[Match] = field(default_factory=list)
    dropped: list[Sketch] = field(default_factory=list)
    logs: list[tuple[Entrant, str]] = field(default_factory=list)
    settled_rounds: int = 0  # No match before this round will be added or dropped.


class Writer:
    def __init__(self, store: Store, tournament: Tournament) -> None:
        self.pending = Changes()
        self._store = store
        self._tournament = tournament
        self._turn = trio.CapacityLimiter(1)
        self._rated_rounds = 0
        self._rating_due = monotonic() + _RATING_INTERVAL

    async def read(self, query: Callable[[Store], T]) -> T:
        return await trio.to_thread.run_sync(query, self._store, limiter=self._turn)

    async def keep_writing(self) -> None:
        while True:
            await trio.sleep(_WRITE_INTERVAL)
            settled_rounds = await self.flush()
            if self._tournament.id and settled_rounds > self._rated_rounds and monotonic() > self._rating_due:
                await trio.to_thread.run_sync(self._rate, settled_rounds, limiter=self._turn)

    async def flush(self) -> int:
        changes, self.pending = self.pending, Changes(settled_rounds=self.pending.settled_rounds)
        if changes.matches or changes.dropped or changes.logs:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(self._write, changes, limiter=self._turn)
        return changes.settled_rounds

    def _write(self, changes: Changes) -> None:
        with self._store.writing():
            save_matches(self._store, changes.matches)
            drop_matches(self._store, changes.dropped)
            if self._tournament.id:
                append_logs(self._store, self._tournament, changes.logs)
                save_seconds(self._store, self._tournament)

    def _rate(self, settled_rounds: int) -> None:
        began = monotonic()
        for table in self._tournament.tables:
            refresh_ratings(self._store, table, self._tournament.id, settled_rounds)
        self._rated_rounds = settled_rounds
        # Another run at the same table can force a fold from the start each time, so back off.
        self._rating_due = monotonic() + max(_RATING_INTERVAL, 10 * (monotonic() - began))
