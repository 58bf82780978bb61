"""Playing batches in this machine's worker processes."""

import subprocess
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import trio

from arena.core.errors import ArenaError
from arena.engine.entrants.roster import Roster
from arena.engine.workers import worker
from arena.engine.workers.batch import Batch, BatchRequest, Hello, Receipt
from arena.engine.workers.executor import Deliver, WorkerLost, ungrouped
from arena.hosting.process.containment.supervisor import Heartbeat
from arena.hosting.process.greeting import Greeting
from arena.hosting.process.launch import Launch
from arena.hosting.process.pool import Logs
from arena.records.limits import Limits
from arena.records.matches import Table
from arena.records.seating import Lineup

_STOP_SECONDS = 0.6
_HEARTBEAT_INTERVAL = 0.1
_UNUSED = -1  # In place of a rotation, for a worker that has played none.


class LocalMachine:
    """Its worker processes serve a run from the first `hello` on."""

    def __init__(self) -> None:
        self._idle = IdleWorkers()

    def __call__(self, roster: Roster) -> "LocalExecutor":
        return LocalExecutor(roster.jobs, roster.launches, self._idle)

    def warm_up_with(self, roster: Roster) -> None:
        def greet(table: Table, launch: Launch, limits: Limits, heartbeat: Heartbeat) -> Greeting:
            hello = Hello(table, launch, limits, roster.jobs)
            try:
                receipt = self._idle.play_blocking(hello, lambda _: None, heartbeat)
            except WorkerLost as lost:
                raise ArenaError(f"{lost} as {launch.entrant.name} was being started; try again") from None
            if receipt.greeting is None:
                raise ArenaError(f"{launch.entrant.name} could not be started: {receipt.error}")
            return receipt.greeting

        roster.greeter = greet

    def close(self) -> None:
        """trio gets a thread, since the caller's may be running asyncio."""
        with ThreadPoolExecutor(1) as thread:
            thread.submit(trio.run, self._idle.close).result()


class LocalExecutor:
    def __init__(
        self, jobs: int, launches: Callable[[Lineup, Table], Sequence[Launch]], idle: "IdleWorkers"
    ) -> None:
        self._jobs = jobs
        self._launches = launches
        self._idle = idle

    async def capacity(self) -> int:
        return self._jobs

    async def play(self, batch: Batch, deliver: Deliver) -> Receipt:
        launches = self._launches(batch.seating.members, batch.seating.table)
        return await self._idle.play(BatchRequest(batch, launches, self._jobs), deliver)

    async def finish(self) -> Logs:
        return await self._idle.finish()

    async def close(self) -> None:
        await self._idle.close()


class IdleWorkers:
    """Worker processes between their batches. Several threads may share them."""

    def __init__(self) -> None:
        self._rotations: dict[trio.Process, int] = {}  # That of each one's last batch.
        self._lock = threading.Lock()

    def play_blocking(self, request: BatchRequest | Hello, deliver: Deliver, heartbeat: Heartbeat) -> Receipt:
        async def keep_beating() -> None:
            while True:
                heartbeat()
                await trio.sleep(_HEARTBEAT_INTERVAL)

        async def play() -> Receipt:
            with ungrouped():
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(keep_beating)
                    receipt = await self.play(request, deliver)
                    nursery.cancel_scope.cancel()
            return receipt

        return trio.run(play)

    async def play(self, request: BatchRequest | Hello, deliver: Deliver) -> Receipt:
        """In a worker that last played this rotation, if one is idle: its bots have not seen these deals."""
        rotation = request.batch.seating.rotation if isinstance(request, BatchRequest) else _UNUSED
        with self._lock:
            idle = self._rotations
            process = max(
                reversed(idle), key=lambda each: (idle[each] == rotation, idle[each] == _UNUSED), default=None
            )
            if process:
                del idle[process]
        process = process or await _start_worker()
        try:
            receipt = await _relay(process, worker.frame(request), deliver)
        except BaseException:
            await _stop_worker(process)
            raise
        with self._lock:
            self._rotations[process] = rotation
        return receipt

    async def finish(self) -> Logs:
        """End them, after their bots have had a moment to exit."""
        logs: Logs = []

        async def finish_one(process: trio.Process) -> None:
            try:
                with suppress(WorkerLost):
                    receipt = await _relay(process, worker.frame(None), lambda _: None)
                    logs.extend(receipt.logs)
            finally:
                await _stop_worker(process)

        await self._with_each(finish_one)
        return logs

    async def close(self) -> None:
        await self._with_each(_stop_worker)

    async def _with_each(self, end: Callable[[trio.Process], Awaitable[None]]) -> None:
        with self._lock:
            processes, self._rotations = self._rotations, {}
        async with trio.open_nursery() as nursery:
            for process in processes:
                nursery.start_soon(end, process)


async def _start_worker() -> trio.Process:
    # In a session of its own, so that Ctrl-C reaches only the arena, which stops it in good order.
    return await trio.lowlevel.open_process(
        worker.COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    )


async def _relay(process: trio.Process, request: bytes, deliver: Deliver) -> Receipt:
    assert process.stdin and process.stdout
    buffer = bytearray()
    try:
        await process.stdin.send_all(request)
    except trio.BrokenResourceError:
        pass
    else:
        async for data in process.stdout:
            buffer += data
            for message in worker.unframe(buffer):
                if isinstance(message, Receipt):
                    return message
                deliver(message)
    raise WorkerLost(f"a worker process ended with code {await process.wait()}")


async def _stop_worker(process: trio.Process) -> None:
    assert process.stdio
    with trio.CancelScope(shield=True):
        await process.stdio.aclose()
        with trio.move_on_after(_STOP_SECONDS):
            await process.wait()
        process.kill()  # If it is stuck in a game's code. Its guard then ends its bots.
        await process.wait()
