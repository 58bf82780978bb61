"""Choosing where a run's matches are played. It changes no result."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Protocol

from arena.core.errors import UsageError
from arena.engine.entrants.roster import Roster
from arena.engine.workers.executor import Executor
from arena.engine.workers.local import LocalMachine
from arena.records.settings import Settings


class MakeExecutor(Protocol):
    def __call__(self, roster: Roster) -> Executor: ...

    def warm_up_with(self, roster: Roster) -> None:
        """Where it can, have the processes that answer the roster's first `hello` play on."""


@contextmanager
def connect(settings: Settings) -> Iterator[MakeExecutor]:
    """A cluster is reached before anything is built or stored, so that a wrong address leaves nothing."""
    if settings.cluster is None:
        with closing(LocalMachine()) as machine:
            yield machine
        return
    try:
        from arena.engine.workers.cluster import Cluster
    except ModuleNotFoundError as error:
        raise UsageError(
            f"--cluster needs Dask ({error}); "
            "install arena's `cluster` extra, as with pip install '.[cluster]' in its checkout"
        ) from None
    with Cluster(settings.cluster, settings.say) as cluster:
        yield cluster
