"""The opinions that one review has to hand, backed by the database where it can be written."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from arena.core import Seat
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Entrant, Table
from arena.records.settings import Say, Settings
from arena.store.database import Store, open_store
from arena.tools.review.judging import PlayedSeat
from arena.tools.review.storage import judge_key, load_opinions, save_opinions


class OpinionCache:
    """Any thread may `put`. Each seat is stored as soon as it is judged, so a stopped review loses little."""

    def __init__(self, store: Store | None, say: Say) -> None:
        self._store = store
        self._say = say
        self._held: dict[tuple[str, Seat, str], list[Opinion]] = {}
        self._saving = store is not None
        self._lock = threading.Lock()

    def get(self, case: PlayedSeat, judge: Entrant, table: Table) -> list[Opinion] | None:
        key = (case.match.id, case.seat, judge_key(judge, table.move_time))
        if key not in self._held and self._store and (found := load_opinions(self._store, *case, key[2])):
            self._held[key] = found[1]
        return self._held.get(key)

    def put(self, case: PlayedSeat, judge: Entrant, table: Table, opinions: list[Opinion]) -> None:
        with self._lock:
            self._held[case.match.id, case.seat, judge_key(judge, table.move_time)] = opinions
            if not (self._store and self._saving):
                return
            if trouble := save_opinions(self._store, *case, judge, table.move_time, opinions):
                self._saving = False
                self._say(f"Warning: this review will not be kept in {self._store.path}: {trouble}.")


@contextmanager
def open_cache(settings: Settings, stored: bool) -> Iterator[OpinionCache]:
    if stored:
        with open_store(settings.db) as store:
            yield OpinionCache(store, settings.say)
    else:
        yield OpinionCache(None, settings.say)
