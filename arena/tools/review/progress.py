"""How far a review has come."""

import threading
from collections.abc import Callable
from time import monotonic

from arena.engine.scheduling.source import Progress

OnProgress = Callable[[Progress], None]

_INTERVAL = 0.1
_FEWEST_FOR_A_PACE = 10


class DecisionCounter:
    def __init__(self, total: int, on_progress: OnProgress | None) -> None:
        self._total = total
        self._on_progress = on_progress
        self._known: dict[str, int] = {}
        self._judged = 0
        self._began = self._due = 0.0
        self._lock = threading.Lock()

    def set_known(self, table_id: str, count: int) -> None:
        """So many of a table's decisions had been judged before."""
        self._known[table_id] = count

    def step(self) -> None:
        """One more is judged. Any thread may say so."""
        with self._lock:
            now = monotonic()
            self._began = self._began or now  # A judge's start is no guide to its pace.
            self._judged += 1
            done = min(sum(self._known.values()) + self._judged, self._total)
            if self._on_progress and (now >= self._due or done == self._total):
                self._due = now + _INTERVAL
                left = (now - self._began) / self._judged * (self._total - done)
                self._on_progress(
                    Progress(done, self._total, left if self._judged >= _FEWEST_FOR_A_PACE else None)
                )
