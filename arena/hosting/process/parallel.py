"""Running bots from other threads, which a game's code cannot keep from ending."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from time import monotonic
from typing import TypeVar

from arena.core.errors import ArenaError, Stuck
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.stuck import LOOK_INTERVAL, GameWatch

T = TypeVar("T")
R = TypeVar("R")

_WAKE_INTERVAL = 0.05
_GRACE = 0.5  # For a thread that is still in a game's code once the others are told to stop.


def in_parallel(
    work: Callable[[T, Supervisor, Heartbeat], R],
    items: Sequence[T],
    jobs: int,
    heed: Heartbeat = lambda: None,
) -> list[R]:
    """Ctrl-C, an error or a `heed` that raises stops them all at their next heartbeat."""
    stop, waiting = threading.Event(), deque(enumerate(items))
    results: dict[int, R] = {}
    errors: list[BaseException] = []

    def heartbeat() -> None:
        if stop.is_set():
            raise CancelledError

    def serve() -> None:
        try:
            while not stop.is_set():
                try:
                    index, item = waiting.popleft()
                except IndexError:
                    return
                results[index] = work(item, supervisor, heartbeat)
        except BaseException as error:
            errors.append(error)
            stop.set()

    with Supervisor() as supervisor:
        crew = {
            threading.Thread(target=serve, daemon=True): GameWatch() for _ in range(min(jobs, len(items)))
        }
        try:
            for thread in crew:
                thread.start()
            _await(crew, stop, heed)
        except Stuck as stuck:
            raise ArenaError(f"the game's code failed, through no bot's fault: {stuck}") from None
        finally:
            stop.set()
            _let_go(crew)
    if errors:
        raise errors[0]
    return [results[index] for index in range(len(items))]


def _await(crew: dict[threading.Thread, GameWatch], stop: threading.Event, heed: Heartbeat) -> None:
    look_due = 0.0
    while (alive := [thread for thread in crew if thread.is_alive()]) and not stop.is_set():
        alive[0].join(_WAKE_INTERVAL)
        heed()
        if monotonic() >= look_due:
            look_due = monotonic() + LOOK_INTERVAL
            for thread in alive:
                crew[thread].look_at(thread)


def _let_go(crew: dict[threading.Thread, GameWatch]) -> None:
    """Wait for the threads, but not for one that is stuck. The supervisor ends its bots."""
    for thread, watch in crew.items():
        watch.patience = float("inf")
        while thread.is_alive() and watch.seconds < _GRACE:
            thread.join(LOOK_INTERVAL)
            watch.look_at(thread)
