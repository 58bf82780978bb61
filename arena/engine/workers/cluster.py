"""Playing batches on Dask workers. This side runs with the engine; `remote` runs on the workers."""

import logging
import platform
import secrets
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic, sleep
from typing import Any, Self

import trio
from distributed import Client

from arena.core.errors import ArenaError, UsageError
from arena.engine.entrants.roster import Roster
from arena.engine.workers import remote
from arena.engine.workers.batch import Batch, Receipt
from arena.engine.workers.executor import Deliver, WorkerLost
from arena.hosting.process.pool import Logs
from arena.records.limits import MAX_CORES
from arena.records.matches import Match
from arena.records.settings import Say

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 15
NO_WORKER_SECONDS = 120
_CENSUS_INTERVAL = 0.5
_POLL_INTERVAL = 0.01


def _installed_release() -> Callable[[], str]:
    def ask() -> str:  # A nested function travels by value, so it also runs where arena is missing.
        try:
            from arena.engine.workers.remote import release
        except ImportError:
            return "none"
        return release()

    return ask


class Cluster:
    """A connection to a Dask scheduler that has at least one fit worker."""

    def __init__(self, address: str, say: Say) -> None:
        self.address = address
        self.threads: dict[str, int] = {}  # By worker, for those that have our release.
        self._say = say
        self._unfit: set[str] = set()
        self._release = remote.release()
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self.client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(
                f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`, "
                "and give its address, such as tcp://127.0.0.1:8786"
            ) from None

    def __enter__(self) -> Self:
        try:
            deadline = monotonic() + FIRST_WORKER_SECONDS
            while not self.count_workers(strict=True):
                if monotonic() > deadline:
                    raise UsageError(
                        f"the scheduler at {self.address} has had no workers for {FIRST_WORKER_SECONDS} s; "
                        f"start some with `dask worker {self.address}`"
                    )
                sleep(0.2)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.client.close(timeout=2)
        except OSError:
            self._say(f"Warning: the scheduler at {self.address} did not answer our goodbye.")

    def count_workers(self, *, strict: bool = False) -> int:
        """Take a census. A worker with another release stops a run from starting, or is left idle."""
        try:
            if self.client.status != "running":
                raise OSError("the connection has closed")
            present: dict[str, int] = self.client.nthreads(callback_timeout=CONNECT_SECONDS)
            new = [worker for worker in present if worker not in self.threads and worker not in self._unfit]
            problems = self._examine(new) if new else {}
        except OSError as error:
            raise ArenaError(
                f"lost the Dask scheduler at {self.address} ({error or 'no answer'}); "
                "what was stored is safe: start it again, then run `arena resume --cluster ADDRESS`"
            ) from None
        for worker, problem in problems.items():
            if problem:
                self._unfit.add(worker)
                told = f"the worker {worker} has {problem}; install the same on both, and restart it"
                if strict:
                    raise UsageError(told)
                self._say(f"Warning: {told}")
        known = (self.threads.keys() | problems.keys()) - self._unfit
        self.threads = {worker: threads for worker, threads in present.items() if worker in known}
        return sum(self.threads.values())

    def _examine(self, workers: list[str]) -> dict[str, str | None]:
        """How each differs from us. Its Python comes first, since our code would crash another."""
        problems: dict[str, str | None] = {}
        versions, ours = self.client.get_versions()["workers"], platform.python_version()
        for worker in versions.keys() & workers:
            theirs = versions[worker]["host"]["python"].split(".")[:3]
            if theirs[:2] != ours.split(".")[:2]:
                problems[worker] = f"Python {'.'.join(theirs)}, and this is {ours}"
        if alike := [worker for worker in workers if worker in versions and worker not in problems]:
            releases = self.client.run(
                _installed_release(), workers=alike, on_error="ignore", callback_timeout=3 * CONNECT_SECONDS
            )
            for worker, release in releases.items():
                differs = release != self._release
                problems[worker] = (
                    f"arena version {release}, and this is {self._release}" if differs else None
                )
        return problems

    def __call__(self, roster: Roster) -> "ClusterExecutor":
        return ClusterExecutor(self, roster)

    def warm_up_with(self, roster: Roster) -> None:
        """Its workers start the bots anew."""


class ClusterExecutor:
    """Keeps one batch in flight for each worker thread."""

    def __init__(self, cluster: Cluster, roster: Roster) -> None:
        self._cluster = cluster
        self._roster = roster
        self._run = secrets.token_hex(6)
        self._held: defaultdict[str, set[str]] = defaultdict(set)  # The content hashes that each worker has.
        self._busy: Counter[str] = Counter()
        self._rotations: dict[str, int] = {}  # That of each worker's last finished batch.
        self._cores = MAX_CORES  # For each match. The first batch tells.
        self._strays_due = 0.0
        self._last_staffed = monotonic()

    async def capacity(self) -> int:
        if monotonic() > self._strays_due:
            await trio.to_thread.run_sync(self._cluster.count_workers, abandon_on_cancel=True)
            self._strays_due = monotonic() + _CENSUS_INTERVAL
        if self._cluster.threads:
            self._last_staffed = monotonic()
        elif monotonic() - self._last_staffed > NO_WORKER_SECONDS:
            raise ArenaError(
                f"the cluster has had no workers for {NO_WORKER_SECONDS} s; what was stored is safe: start "
                f"some, then run `arena resume --cluster {self._cluster.address}`"
            )
        return sum(self._places().values())

    async def play(self, batch: Batch, deliver: Deliver) -> Receipt:
        self._cores = batch.limits.cores or 1
        if not (places := self._places()):
            raise WorkerLost("the last worker left")
        rotation = batch.seating.rotation
        worker = min(
            places, key=lambda each: (self._busy[each] / places[each], self._rotations.get(each) != rotation)
        )
        order = self._order(batch, worker)
        with warnings.catch_warnings(action="ignore"):  # Dask frowns on a large bot.
            future = self._cluster.client.submit(
                remote.play, remote.pack(order), pure=False, workers=[worker]
            )
        self._busy[worker] += 1
        try:
            while not future.done() and worker in self._cluster.threads:  # noqa: ASYNC110 (Dask is not trio)
                await trio.sleep(_POLL_INTERVAL)
            matches, receipt = await trio.to_thread.run_sync(_result, future, worker, abandon_on_cancel=True)
        except WorkerLost:
            self._held.pop(worker, None)
            raise
        finally:
            self._busy[worker] -= 1
            future.release()
        self._held[worker].update(order.parcels)
        self._rotations[worker] = rotation
        deliver(matches)
        return receipt

    async def finish(self) -> Logs:
        ask = partial(self._cluster.client.run, remote.finish, self._run, on_error="ignore")
        if workers := [worker for worker in self._rotations if worker in self._cluster.threads]:
            with suppress(OSError):  # The matches are in, and that is what counts.
                ask = partial(ask, workers=workers, callback_timeout=6 * CONNECT_SECONDS)
                answers = await trio.to_thread.run_sync(ask, abandon_on_cancel=True)
                return [log for answer in answers.values() for log in remote.unpack(answer)]
        return []

    async def close(self) -> None:
        """A worker stops a batch as soon as its future is released, and ends its idle bots soon after."""

    def _places(self) -> dict[str, int]:
        """How many matches each worker plays at once."""
        return {worker: max(threads // self._cores, 1) for worker, threads in self._cluster.threads.items()}

    def _order(self, batch: Batch, worker: str) -> remote.Order:
        table = batch.seating.table
        bots = [self._roster.bots[entrant] for entrant in batch.seating.members]
        needed = {table.id: table, **{bot.snapshot.version: bot.snapshot for bot in bots}}
        return remote.Order(
            self._run,
            replace(batch, seating=batch.seating._replace(table=replace(table, setup={}))),
            table.id,
            [bot.origin for bot in bots],
            self._roster.installer.sandbox,
            self._roster.access,
            self._roster.installer.trust.fields,
            {key: remote.pack(content) for key, content in needed.items() if key not in self._held[worker]},
        )


def _result(future: Any, worker: str) -> tuple[list[Match], Receipt]:
    if not future.done():
        raise WorkerLost(f"the worker {worker} left")
    try:
        outcome: tuple[list[Match], Receipt] = remote.unpack(future.result(CONNECT_SECONDS))
    except ArenaError as error:
        raise ArenaError(f"on the worker {worker}: {error}") from None
    except Exception as error:
        raise WorkerLost(f"the worker {worker} failed: {type(error).__name__}: {error}") from None
    return outcome
