"""Ctrl-C as a request to stop, which is heard at a safe moment."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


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
