"""Running a balance's jobs on several cores."""

import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from os import _exit
from threading import Thread
from typing import Any

from arena.core.errors import ArenaError
from arena.tools.decks.table import Table

Call = tuple[Any, ...]  # A function of jobs.py, and its arguments after the table.
Map = Callable[[Iterable[Call]], Iterator[Any]]

_table: Table


@contextmanager
def workers(table: Table, setup: Mapping[str, Any], jobs: int) -> Iterator[Map]:
    """Gives a function that makes calls, and yields their results in order."""
    if jobs == 1:
        yield lambda calls: (function(table, *arguments) for function, *arguments in calls)
        return
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start, (setup,))
    try:
        yield lambda calls: pool.map(_call, calls)
    except BrokenProcessPool:
        raise ArenaError("a worker was ended, perhaps for lack of memory; try a lower --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(setup: Mapping[str, Any]) -> None:
    global _table
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and without a traceback.
    Thread(target=_end_with_parent, daemon=True).start()
    _table = Table(setup)


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        _exit(1)


def _call(call: Call) -> Any:
    function, *arguments = call
    return function(_table, *arguments)
