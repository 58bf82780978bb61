"""What a Dask worker does with a batch: build its bots, and have an arena worker process play it.

A process of its own keeps the clocks clear of Dask's threads, and ends the bots if Dask's worker is killed.
"""

import asyncio
import pickle
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import trio
from distributed import get_worker

import arena
from arena.core.errors import ArenaError
from arena.engine.entrants.roster import Roster
from arena.engine.workers.batch import Batch, BatchRequest
from arena.engine.workers.local import IdleWorkers
from arena.games.registry import open_game
from arena.hosting.building.installer import Installer
from arena.hosting.building.working_copy import WorkingCopy
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.launch import Launch
from arena.hosting.process.pool import Logs
from arena.hosting.sandbox.policy import Sandbox
from arena.hosting.scratch import remove_tree
from arena.hosting.trust import Trust
from arena.records.access import Access
from arena.records.machine import core_count
from arena.records.matches import Match

_ABANDONED_SECONDS = 60


@dataclass
class _Run:
    """What this worker holds for one run."""

    copies: Path
    workers: IdleWorkers = field(default_factory=IdleWorkers)  # A process for each of Dask's threads.
    launches: dict[tuple[str, str], Launch] = field(default_factory=dict)  # By table and entrant.
    batches: int = 0  # Being played.
    last_used: float = 0.0

    def end(self) -> Logs:
        """Only the files that its bots wrote stay."""
        logs = trio.run(self.workers.finish)
        remove_tree(self.copies / ".games")
        for copy in WorkingCopy.all_in(self.copies):
            copy.thin()
        with suppress(OSError):
            self.copies.rmdir()
        return logs


_runs: dict[str, _Run] = {}
_changing_runs = threading.Lock()


class Order(NamedTuple):
    run: str
    batch: Batch  # Without its table's setup, which may hold a deck.
    table_id: str
    origins: Sequence[str]  # By member.
    sandbox: Sandbox
    access: Access
    fields: tuple[Path, ...]  # The folders whose bots are strangers.
    parcels: Mapping[str, bytes]  # By content hash: the table and snapshots that this worker still lacks.


# Dask looks inside containers and dataclasses for futures. Bytes pass through untouched.
pack = pickle.dumps
unpack = pickle.loads


@cache
def release() -> str:
    """The version, with a hash of the code: two checkouts can differ and carry the same number."""
    package = Path(arena.__file__).parent
    files = sorted(path for path in package.rglob("*.py") if "_bundled" not in path.parts)
    return f"{arena.__version__}+{sha256(b''.join(path.read_bytes() for path in files)).hexdigest()[:8]}"


def play(packed_order: bytes) -> bytes:
    """The task. It returns the matches and the receipt."""
    dask_worker: Any = get_worker()
    task = dask_worker.state.tasks[dask_worker.get_current_task()]

    def heartbeat() -> None:
        # Dask does not stop a task that is cancelled or whose client has died. It only marks it.
        if task.state not in ("executing", "long-running", "resumed"):
            raise CancelledError

    order: Order = unpack(packed_order)
    home = Path(dask_worker.local_directory)
    cache_folder = home / "arena-parcels"
    cache_folder.mkdir(exist_ok=True)
    for content_hash, content in order.parcels.items():
        unfinished = cache_folder / f"{content_hash}.{threading.get_ident()}"
        unfinished.write_bytes(content)
        unfinished.replace(cache_folder / content_hash)
    table = unpack((cache_folder / order.table_id).read_bytes())
    batch = replace(order.batch, seating=order.batch.seating._replace(table=table))
    with _using(order.run, home) as run:
        launches = []
        for entrant, origin in zip(batch.seating.members, order.origins, strict=True):
            key = (order.table_id, str(entrant.plain))
            if key not in run.launches:
                bot = Bot(entrant.plain.name, unpack((cache_folder / entrant.version).read_bytes()), origin)
                run.launches[key] = _prepare(bot, order, batch, run.copies, heartbeat)
            launches.append(replace(run.launches[key], entrant=entrant))
        matches: list[Match] = []
        receipt = run.workers.play_blocking(
            BatchRequest(batch, launches, core_count()), matches.extend, heartbeat
        )
        return pack((matches, receipt))


async def finish(name: str) -> bytes:
    """Returns the last logs of a run's bots. Dask calls this on its own event loop."""

    def end() -> Logs:
        with _changing_runs:
            return _runs.pop(name).end() if name in _runs and not _runs[name].batches else []

    return pack(await asyncio.to_thread(end))


@contextmanager
def _using(name: str, home: Path) -> Iterator[_Run]:
    with _changing_runs:
        run = _runs.setdefault(name, _Run(home / f"arena-run-{name}"))
        run.batches += 1
        for other, held in list(_runs.items()):  # Its arena may have been killed. If not, it starts anew.
            if not held.batches and monotonic() > held.last_used + _ABANDONED_SECONDS:
                _runs.pop(other).end()
    try:
        yield run
    finally:
        with _changing_runs:
            run.batches, run.last_used = run.batches - 1, monotonic()


def _prepare(bot: Bot, order: Order, batch: Batch, copies: Path, heartbeat: Heartbeat) -> Launch:
    """A bot that started for the organiser and does not start here lacks its runtime: not its own fault."""
    table, home = batch.seating.table, copies.parent
    open_game(table)
    sandbox = replace(order.sandbox, private=(*order.sandbox.private, str(home), str(Path.home())))
    installer = Installer(
        home / "arena-builds", copies, copies, sandbox, Trust((), order.fields), order.access
    )
    roster = Roster(installer, batch.limits)
    with Supervisor() as supervisor:
        reason = roster.try_out(bot, [table], supervisor, heartbeat).get(table.id)
    if reason:
        raise ArenaError(f"{bot.name} does not start; install what it needs there, then resume: {reason}")
    return roster.launches([bot.entrant], table)[0]
