"""An executor around another, which keeps slow line-ups from holding every worker."""

from collections.abc import Sequence
from contextlib import AsyncExitStack

import trio

from arena.engine.workers.batch import Batch, Receipt
from arena.engine.workers.executor import Deliver, Executor
from arena.hosting.process.pool import Logs
from arena.league.pairings import Pairings
from arena.records.matches import Match


class FairExecutor:
    """It also tells the pairings what was played, and how long that took."""

    def __init__(self, executor: Executor, pairings: Pairings) -> None:
        self._executor = executor
        self._pairings = pairings
        self._all = trio.CapacityLimiter(1)
        self._slow = trio.CapacityLimiter(1)
        self._has_workers = False
        self._generation = pairings.generation  # Of the idle workers.

    async def capacity(self) -> int:
        workers = await self._executor.capacity()
        self._all.total_tokens = self._pairings.workers = max(workers, 1)
        self._slow.total_tokens = self._pairings.slow_workers()
        if self._has_workers and self._pairings.resting:  # A league at rest holds no processes.
            self._has_workers = False
            await self._executor.finish()
        return workers and workers + self._slow.statistics().tasks_waiting

    async def play(self, batch: Batch, deliver: Deliver) -> Receipt:
        played: list[Match] = []

        def take(matches: Sequence[Match]) -> None:
            played.extend(matches)
            deliver(matches)
            self._pairings.take(batch, matches)

        async with AsyncExitStack() as stack:
            if self._pairings.is_slow(batch.seating.table, batch.seating.members):
                await stack.enter_async_context(self._slow)
            await stack.enter_async_context(self._all)
            generation, logs = self._pairings.generation, []
            if generation != self._generation:
                self._generation = generation
                logs = await self._executor.finish()
            began = trio.current_time()
            try:
                receipt = await self._executor.play(batch, take)
            finally:
                self._has_workers = True
                self._pairings.charge(batch, played, trio.current_time() - began)
            if generation != self._generation:  # This ends the worker that has just become idle.
                logs += await self._executor.finish()
            receipt.logs += logs
        return receipt

    async def finish(self) -> Logs:
        return await self._executor.finish()

    async def close(self) -> None:
        await self._executor.close()
