"""Noticing a game's code that does not return, whether it loops or sleeps."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from arena.core import referee
from arena.core.errors import Stuck

LOOK_INTERVAL = 0.25
PATIENCE = 30.0
_PATIENCE_AGAIN = 5.0  # With a game that has been stuck before.

# A match that is told as it goes may be waiting for its reader.
_OUTPUT = tuple(f"{Path(__file__).parents[2] / folder}/" for folder in ("cli", "views"))


class GameWatch:
    """Looks at one thread. It counts its looks and not the time, so that a paused arena blames no game."""

    def __init__(self, *, has_failed: bool = False) -> None:
        self.patience = min(PATIENCE, _PATIENCE_AGAIN) if has_failed else PATIENCE
        self.seconds = 0.0  # In one call of the referee.
        self._call: FrameType | None = None

    def look(self, frame: FrameType | None) -> None:
        """Call it every LOOK_INTERVAL, with the thread's innermost frame. Raises Stuck."""
        call = _referees_call(frame)
        self.seconds = self.seconds + LOOK_INTERVAL if call and call is self._call else 0.0
        self._call = call
        if frame and self.seconds > self.patience:
            place = f"in {frame.f_code.co_name}, {frame.f_code.co_filename}:{frame.f_lineno}"
            raise Stuck(f"the game's code ran for {self.patience:g} s without asking a bot ({place})")

    def look_at(self, thread: threading.Thread) -> None:
        self.look(sys._current_frames().get(thread.ident or 0))

    @contextmanager
    def breaking_in(self, meanwhile: Callable[[], None] = lambda: None) -> Iterator[None]:
        """For the main thread: a timer raises Stuck in it. `meanwhile` is called while the game dawdles."""

        def on_timer(_: int, frame: FrameType | None) -> None:
            if self._call and self._call is _referees_call(frame):
                meanwhile()
            self.look(frame)

        before = signal.signal(signal.SIGALRM, on_timer)
        signal.setitimer(signal.ITIMER_REAL, LOOK_INTERVAL, LOOK_INTERVAL)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)
            self._call = None


def _referees_call(frame: FrameType | None) -> FrameType | None:
    call = None
    while frame:
        file = frame.f_code.co_filename
        if call is None and file.startswith(_OUTPUT):
            return None
        call = frame if file == referee.__file__ else call
        frame = frame.f_back
    return call
