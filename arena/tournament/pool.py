"""Where batches are played: the interface, and the worker processes of this machine."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import trio

from arena.core.records import Entrant, Match
from arena.games.registry import game_target
from arena.hosting.install import Bot, InstallError, Launch, Workshop
from arena.tournament import worker
from arena.tournament.admission import lost_runtime
from arena.tournament.batch import Batch, Receipt

_STOP_SECONDS = 0.6


class WorkerLost(Exception):
    """A worker died. What it had not delivered can be played again."""


class Pool(Protocol):
    async def capacity(self) -> int:
        """How many batches it can play at once, just now."""

    async def play(self, batch: Batch, deliver: Callable[[Sequence[Match]], None]) -> Receipt:
        """Deliver the batch's matches in order. Cancelling ends its bots."""

    async def close(self) -> None: ...


class LocalPool:
    def __init__(self, jobs: int, workshop: Workshop, bots: Mapping[Entrant, Bot]) -> None:
        self._jobs = jobs
        self._workshop = workshop
        self._bots = bots
        self._launches: dict[tuple[Entrant, str], Launch] = {}
        self._idle: list[trio.Process] = []

    async def capacity(self) -> int:
        return self._jobs

    async def play(self, batch: Batch, deliver: Callable[[Sequence[Match]], None]) -> Receipt:
        launches = [self._launch(entrant, batch.seating.table.game) for entrant in batch.seating.members]
        process = self._idle.pop() if self._idle else await _start_worker()
        try:
            receipt = await _converse(process, worker.frame((batch, launches)), deliver)
        except BaseException:
            await _stop_worker(process)
            raise
        self._idle.append(process)
        return receipt

    async def close(self) -> None:
        async with trio.open_nursery() as nursery:
            while self._idle:
                nursery.start_soon(_stop_worker, self._idle.pop())

    def _launch(self, entrant: Entrant, game: str) -> Launch:
        if (entrant, game) not in self._launches:
            try:
                launch = self._workshop.launch(self._bots[entrant], game_target(game))
            except InstallError as error:
                raise lost_runtime(entrant, str(error)) from None
            self._launches[entrant, game] = launch
        return self._launches[entrant, game]


async def _start_worker() -> trio.Process:
    # In a session of its own, so that Ctrl-C reaches only the scheduler, which stops it in good order.
    return await trio.lowlevel.open_process(
        worker.COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    )


async def _converse(
    process: trio.Process, request: bytes, deliver: Callable[[Sequence[Match]], None]
) -> Receipt:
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
