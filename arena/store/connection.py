"""An open database, and waiting for its locks."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import orjson
from sqlite_utils import Database

from arena.core.errors import ArenaError

_BUSY_SECONDS = 600
_ONE_WAIT = 0.2  # SQLite waits in C, where no signal handler runs.
_QUIET_WAIT = 2.0
_CHECKPOINT_INTERVAL = 1.0

T = TypeVar("T")

# Commands set this, to be told of a long wait for a lock.
on_long_wait: Callable[[str], None] = lambda _: None  # noqa: E731


class Locked(ArenaError):
    """Another program held the database for longer than we could wait."""


class Store(Database):
    """Any thread may use it, but only one at a time."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        super().__init__(connection, execute_plugins=False)
        self.path = path
        self.hurry = threading.Event()  # Once set, a long wait for a lock is given up.
        self._checkpoint_due = 0.0

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that waits for its turn at the start. A later wait could only fail."""
        if self.conn.in_transaction:
            yield
            return
        self.patiently(lambda: self.conn.execute("BEGIN IMMEDIATE"))
        with self.conn:
            yield

    def patiently(self, step: Callable[[], T]) -> T:
        """Try it until the database is free."""
        began, told = time.monotonic(), False
        self.conn.execute(f"PRAGMA busy_timeout = {_ONE_WAIT * 1000:.0f}")
        try:
            while True:
                try:
                    return step()
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                        raise
                waited = time.monotonic() - began
                if waited > _BUSY_SECONDS or (waited > _QUIET_WAIT and self.hurry.is_set()):
                    raise Locked(
                        f"another program has locked {self.path}. What was stored before is safe; close that "
                        "program, then try again or run `arena resume`"
                    )
                if waited > _QUIET_WAIT and not told:
                    on_long_wait(f"Waiting for another program that has locked {self.path}. Ctrl-C gives up.")
                    told = True
                time.sleep(0.02)  # Some statements, such as a change of journal mode, do not wait at all.
        finally:
            self.conn.execute(f"PRAGMA busy_timeout = {_QUIET_WAIT * 5000:.0f}")

    def checkpoint(self) -> None:
        """Bring the file itself up to date, now and then, for whoever copies it without its `-wal`."""
        if time.monotonic() >= self._checkpoint_due:
            self.conn.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            self._checkpoint_due = time.monotonic() + _CHECKPOINT_INTERVAL

    def rows(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> sqlite3.Cursor:
        """Rows to be read by column name. It is quicker than `query`, which makes a dict of each."""
        cursor = self.conn.cursor()
        cursor.row_factory = sqlite3.Row
        return cursor.execute(sql, parameters)

    def value(self, sql: str, *parameters: Any) -> Any:
        row = self.execute(sql, parameters).fetchone()
        return row and row[0]


def to_json(value: Any) -> str:
    return orjson.dumps(value).decode()
