"""What a Dask worker does with a batch: build its bots, and have an arena worker process play it.

A process of its own keeps the clocks clear of Dask's threads, and ends the bots if Dask's worker is killed.
"""

import os
import pickle
import select
import subprocess
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from distributed import get_worker

import arena
from arena.core.errors import ArenaError
from arena.core.records import Match
from arena.games.registry import game_target, open_game
from arena.hosting.install import Bot, Launch, Workshop
from arena.hosting.sandbox import Sandbox
from arena.hosting.warden import Warden
from arena.tournament import worker
from arena.tournament.admission import Patrol, try_out
from arena.tournament.batch import Batch, Receipt

_PATROL_INTERVAL = 0.1

_this_thread = threading.local()
_launches: dict[tuple[str, str, str], Launch] = {}  # By run, table and entrant.


class Order(NamedTuple):
    run: str
    batch: Batch  # Without its table's setup, which may hold a deck.
    table_id: str
    origins: Sequence[str]  # By member.
    sandbox: Sandbox | None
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

    def patrol() -> None:
        # Dask does not stop a task that is cancelled or whose client has died. It only marks it.
        if task.state not in ("executing", "long-running", "resumed"):
            raise CancelledError

    order: Order = unpack(packed_order)
    home = Path(dask_worker.local_directory)
    shelf = home / "arena-parcels"
    shelf.mkdir(exist_ok=True)
    for content_hash, content in order.parcels.items():
        unfinished = shelf / f"{content_hash}.{threading.get_ident()}"
        unfinished.write_bytes(content)
        unfinished.replace(shelf / content_hash)
    table = unpack((shelf / order.table_id).read_bytes())
    batch = replace(order.batch, seating=order.batch.seating._replace(table=table))
    launches = []
    for entrant, origin in zip(batch.seating.members, order.origins, strict=True):
        key = (order.run, order.table_id, str(entrant))
        if key not in _launches:
            bot = Bot(entrant.name, unpack((shelf / entrant.version).read_bytes()), origin)
            _launches[key] = _prepare(bot, order, batch, home, patrol)
        launches.append(_launches[key])
    return pack(_relay(worker.frame((batch, launches)), patrol))


def _prepare(bot: Bot, order: Order, batch: Batch, home: Path, patrol: Patrol) -> Launch:
    """A bot that started for the organiser and does not start here lacks its runtime: not its own fault."""
    table, sandbox = batch.seating.table, order.sandbox
    open_game(table)
    if sandbox:
        sandbox = replace(sandbox, hidden=(*sandbox.hidden, str(home)))
        sandbox.require()
    workshop = Workshop(home / "arena-builds", home / f"arena-run-{order.run}", sandbox)
    with Warden() as warden:
        reason = try_out(bot, [table], workshop, batch.limits, warden, patrol).get(table.id)
    if reason:
        raise ArenaError(f"{bot.name} does not start; install what it needs there, then resume: {reason}")
    return workshop.launch(bot, game_target(table.game))


def _relay(request: bytes, patrol: Patrol) -> tuple[list[Match], Receipt]:
    process: subprocess.Popen[bytes] | None = getattr(_this_thread, "process", None)
    if process is None or process.poll() is not None:
        process = _this_thread.process = subprocess.Popen(
            worker.COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
    assert process.stdin and process.stdout
    matches: list[Match] = []
    buffer = bytearray()
    try:
        process.stdin.write(request)
        process.stdin.flush()
        while True:
            patrol()
            if select.select([process.stdout], [], [], _PATROL_INTERVAL)[0]:
                data = os.read(process.stdout.fileno(), 1 << 16)
                if not data:
                    raise ChildProcessError(f"its arena process ended with code {process.wait()}")
                buffer += data
            for message in worker.unframe(buffer):
                if isinstance(message, Receipt):
                    return matches, message
                matches += message
    except BaseException:
        process.kill()  # Its guard ends its bots.
        process.communicate()
        raise
