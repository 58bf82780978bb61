"""The database from trio: each connection works in a thread, one job at a time."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import trio

from arena.store.database import Store

T = TypeVar("T")
Rest = TypeVarTuple("Rest")


class AsyncStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = trio.CapacityLimiter(1)

    async def run(self, job: Callable[[Store, *Rest], T], *arguments: *Rest) -> T:
        return await trio.to_thread.run_sync(lambda: job(self._store, *arguments), limiter=self._turn)
