"""Which cores a table's bots run on, under --cores. Only Linux can keep a process to some cores."""

import errno
import os
import random
import socket
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, product

from arena.hosting.process.containment.usage import threads

CAN_PIN = hasattr(os, "sched_setaffinity")

_OTHER_RUNS = 4  # A core with more claims than this is as crowded as any.


def claim_cores(wanted: int, run: int, claims: ExitStack) -> frozenset[int]:
    """The cores that the `run`'s other tables use least, and of those, that other runs use least.

    They are held until `claims` closes or this process ends.
    """
    if not CAN_PIN:
        return frozenset()
    allowed, cores = sorted(os.sched_getaffinity(0)), set[int]()
    for sharers in count():
        for strangers, core in product(range(_OTHER_RUNS + 1), allowed):
            names = [f"{core}-run-{run}-{sharers}", f"{core}-{strangers}"]
            if core not in cores and _claim(names[: 1 if strangers == _OTHER_RUNS else 2], claims):
                cores.add(core)
            if len(cores) == min(wanted, len(allowed)):
                return frozenset(cores)
    raise AssertionError


def some_cores(wanted: int) -> frozenset[int]:
    """For work that is on no clock, and need not have them to itself."""
    allowed = sorted(os.sched_getaffinity(0)) if CAN_PIN else []
    return frozenset(random.sample(allowed, min(wanted, len(allowed))))


def _claim(names: Iterable[str], claims: ExitStack) -> bool:
    """All or none. An abstract socket's name is a lock that all users share, and that leaves no file."""
    with ExitStack() as held:
        for name in names:
            try:
                held.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0arena-core-{name}")
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    return False
                if error.errno == errno.EMFILE:
                    raise
        claims.push(held.pop_all())
    return True


@contextmanager
def on_cores(cores: frozenset[int]) -> Iterator[None]:
    """Keep this thread to the cores, so that a child inherits them from its first instruction."""
    if not cores:
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def bring_back(members: Iterable[int], cores: frozenset[int]) -> None:
    """Return the threads that have moved themselves to other cores."""
    for thread in (thread for member in members for thread in threads(member)):
        with suppress(OSError):
            if not os.sched_getaffinity(thread) <= cores:
                os.sched_setaffinity(thread, cores)
