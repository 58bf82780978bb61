"""Running the engine from blocking code, with Ctrl-C as a request to stop at a safe moment."""

import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import trio

from arena.engine.scheduling.engine import Engine
from arena.engine.scheduling.source import Effort
from arena.engine.workers.executor import ungrouped

_LOOK_INTERVAL = 0.05


def run_engine(engine: Engine, stop: threading.Event | None = None) -> Effort:
    """To the end, or until Ctrl-C or `stop`. trio gets a thread, so the caller's may be running asyncio."""
    stop = stop or threading.Event()

    async def run_until_stopped() -> None:
        async def watch() -> None:
            while not stop.is_set():  # noqa: ASYNC110 (a signal handler sets it)
                await trio.sleep(_LOOK_INTERVAL)
            nursery.cancel_scope.cancel()

        with ungrouped():
            async with trio.open_nursery() as nursery:
                nursery.start_soon(watch)
                await engine.run()
                nursery.cancel_scope.cancel()

    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(trio.run, run_until_stopped)
            while not running.done():
                try:
                    wait([running], _LOOK_INTERVAL)
                except KeyboardInterrupt:
                    stop.set()
        finally:
            stop.set()  # Whatever ends the wait, the thread must not play on.
    running.result()
    return engine.effort


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """In the block, the first signal that would raise KeyboardInterrupt sets the event instead."""
    requested = threading.Event()

    def request(*_: object) -> None:
        if requested.is_set():
            raise KeyboardInterrupt
        requested.set()

    numbers = [
        number
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        if signal.getsignal(number) is signal.default_int_handler
        and threading.current_thread() is threading.main_thread()
    ]
    try:
        for number in numbers:
            signal.signal(number, request)
        yield requested
    finally:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
