"""What the engine asks of a place that plays batches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from arena.engine.workers.batch import Batch, Receipt
from arena.hosting.process.pool import Logs
from arena.records.matches import Match

Deliver = Callable[[Sequence[Match]], None]


class WorkerLost(Exception):
    """A worker died. What it had not delivered can be played again."""


class Executor(Protocol):
    async def capacity(self) -> int:
        """How many batches it can play at once, just now."""

    async def play(self, batch: Batch, deliver: Deliver) -> Receipt:
        """Deliver the batch's matches in order. Cancelling ends its bots."""

    async def finish(self) -> Logs:
        """After the last batch: let the idle bots exit by themselves, and return what they wrote."""

    async def close(self) -> None:
        """End whatever still runs, at once."""


@contextmanager
def ungrouped() -> Iterator[None]:
    """Raise a nursery's first error as itself, since any others only follow from it."""
    try:
        yield
    except BaseExceptionGroup as group:
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        raise error from error.__cause__
