"""A worker process: batches come in on stdin, matches and receipts go out on stdout.

It stops, and ends its bots, as soon as its stdin closes. So it also learns that the arena was killed.
"""

import gc
import os
import pickle
import select
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import IO, Any

from arena.core import Game
from arena.engine.workers.batch import BatchRequest, Hello, Receipt, play_batch
from arena.games.registry import open_game
from arena.hosting.process.containment.outage import HostFailure
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.greeting import greet
from arena.hosting.process.host import Host
from arena.hosting.process.pool import Lease, Pool, Room
from arena.hosting.process.stuck import GameWatch
from arena.records.matches import Match

COMMAND = (sys.executable, "-P", "-m", "arena.engine.workers.worker")

_LENGTH = struct.Struct("<I")
_DELIVERY_INTERVAL = 0.1
_TENDING_INTERVAL = 0.05
_LONGEST_REST = 10.0  # With no batch for this long, the run has paused or gone, and its bots are ended.


def frame(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(body)) + body


def unframe(buffer: bytearray) -> Iterator[Any]:
    """Take the whole messages off the front of `buffer`."""
    while len(buffer) >= _LENGTH.size and len(buffer) >= (
        end := _LENGTH.size + _LENGTH.unpack_from(buffer)[0]
    ):
        message = pickle.loads(buffer[_LENGTH.size : end])
        del buffer[:end]
        yield message


class _Dismissed(BaseException):
    """Not an Exception, so that it is never taken for a game's error."""


class _Outbox:
    """Sends matches a few at a time, since each message wakes the engine."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._matches: list[Match] = []
        self._due = 0.0

    def deliver(self, match: Match) -> None:
        self._matches.append(match)
        self.heartbeat()

    def deliver_at_once(self, match: Match) -> None:
        self._due = 0.0
        self.deliver(match)

    def heartbeat(self) -> None:
        if monotonic() >= self._due:
            self.flush()
            _heed_dismissal()

    def flush(self, *more: object) -> None:
        messages = [self._matches, *more] if self._matches else more
        self._matches, self._due = [], monotonic() + _DELIVERY_INTERVAL
        try:
            self._pipe.write(b"".join(map(frame, messages)))
            self._pipe.flush()
        except BrokenPipeError:
            raise _Dismissed from None


def _heed_dismissal() -> None:
    if select.select([sys.stdin], [], [], 0)[0]:
        raise _Dismissed


class _Worker:
    def __init__(self, outbox: _Outbox, supervisor: Supervisor) -> None:
        self._outbox = outbox
        self._supervisor = supervisor
        self._pool = Pool()
        self._games: dict[str, Game] = {}
        self._was_stuck = False

    def serve(self) -> None:
        buffer = bytearray()
        while data := self._await_input():
            buffer += data
            for request in unframe(buffer):
                if request:
                    self._pool.room = self._pool.room or Room.for_one_of(request.workers)
                act = self._greet if isinstance(request, Hello) else self._play
                receipt = act(request) if request else Receipt()
                # An orphan that cannot be traced may be a helper that an idle bot needs, so they go together.
                if not request or self._supervisor.unclaimed_orphans():
                    self._end_bots()
                    receipt.logs += self._pool.take_logs()
                self._outbox.flush(receipt)

    def _await_input(self) -> bytes:
        pool, rest_ends = self._pool, monotonic() + _LONGEST_REST
        while pool.idle and not select.select([sys.stdin], [], [], _TENDING_INTERVAL)[0]:
            pool.tend()
            if monotonic() > rest_ends:
                self._end_bots()
        return os.read(sys.stdin.fileno(), 1 << 16)

    def _play(self, request: BatchRequest) -> Receipt:
        batch, table, outbox = request.batch, request.batch.seating.table, self._outbox
        if table.id not in self._games:
            self._games[table.id] = open_game(table)
        deliver = outbox.deliver_at_once if batch.wary else outbox.deliver
        with GameWatch(has_failed=self._was_stuck).breaking_in(_heed_dismissal):
            receipt = play_batch(
                batch,
                request.launches,
                self._games[table.id],
                self._supervisor,
                self._pool,
                deliver,
                self._heartbeat,
            )
        self._was_stuck |= receipt.stuck
        return receipt

    def _greet(self, hello: Hello) -> Receipt:
        table, launch, limits, _ = hello
        try:
            with Host(table, [launch], limits, self._supervisor, self._heartbeat) as host:
                greeting, [player] = greet(host), host.players
                if player.process and greeting.is_ready_for(table):
                    host.release()
                    self._pool.keep(Lease(player, player.process, table, limits))
        except (HostFailure, OSError) as failure:
            return Receipt(error=str(failure))
        return Receipt(greeting=greeting)

    def _heartbeat(self) -> None:
        self._pool.tend()
        self._outbox.heartbeat()

    def _end_bots(self) -> None:
        self._pool.end(self._pool.idle)
        self._supervisor.end_orphans()


def main() -> None:
    outbox = _Outbox(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # A game's `print` must not reach the engine's pipe.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    with Supervisor() as supervisor, suppress(_Dismissed):
        supervisor.adopt_orphans()
        try:
            _Worker(outbox, supervisor).serve()
        finally:
            supervisor.end_all()
    sys.stdout.flush()
    os._exit(0)  # Nothing is left to clean up, and the engine is waiting.


if __name__ == "__main__":
    main()
