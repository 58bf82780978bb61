"""Opening the database safely."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from arena.core.errors import ArenaError, UsageError
from arena.store.connection import Locked, Store, to_json
from arena.store.migrations.schema import APPLICATION_ID, SCHEMA_VERSION, migrations
from arena.store.ratings import refresh_all_ratings

__all__ = ["Locked", "Store", "check_destination", "open_if_there", "open_store", "to_json"]

_PRIVATE = 0o600  # It holds the bots' code and the seeds. SQLite gives its side files the same mode.
_IDENTITY = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"


@contextmanager
def open_store(path: Path, *, create: bool = False) -> Iterator[Store]:
    """The database at `path`, migrated. SQLite's errors, from the caller's block too, get a remedy."""
    try:
        if create:
            check_destination(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():  # Opening one that is there would drop this process's locks on it.
                path.touch(_PRIVATE)
        elif _is_blank(path):
            raise UsageError(f"there are no results at {path}; run `arena tournament` first, or give --db")
        with closing(_connect(path)) as connection, _prepared(connection, path, create) as store:
            yield store
    except sqlite3.Error as error:
        raise _explained(error, path) from error


@contextmanager
def open_if_there(path: Path) -> Iterator[Store]:
    """For looking things up before a run is sure to start: no file reads as an empty database."""
    if _is_blank(path):
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript("".join(empty_database()))
            yield Store(connection, path)
    else:
        with open_store(path) as store:
            yield store


@cache
def empty_database() -> list[str]:
    """As SQL. It is made once, since migrating takes longer than a short run plays."""
    with closing(sqlite3.connect(":memory:")) as connection:
        with (store := Store(connection, Path())).writing():
            migrations.apply(store)
        _begin, *statements, _commit = connection.iterdump()
        return statements


def _is_blank(path: Path) -> bool:
    return not path.exists() or (path.is_file() and path.stat().st_size == 0)


def check_destination(path: Path) -> None:
    """Raise UsageError unless results could be written at `path`."""
    nearest = next(place for place in (path, *path.absolute().parents) if os.path.lexists(place))
    if nearest != path and not nearest.is_dir():
        raise UsageError(f"{nearest} is a file, so it cannot hold {path.name}; give --db another path")
    if not os.access(nearest, os.W_OK):
        raise UsageError(f"you may not write to {nearest}; give --db another path")


def _connect(path: Path) -> sqlite3.Connection:
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not a file; give --db the path of one, such as {path / 'arena.db'}")
    # Where its side files cannot be made, a finished database can still be read.
    frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    address = path.absolute().as_uri() + ("?immutable=1" if frozen else "")
    return sqlite3.connect(address, uri=True, check_same_thread=False)


@contextmanager
def _prepared(connection: sqlite3.Connection, path: Path, create: bool) -> Iterator[Store]:
    store = Store(connection, path)
    owner, version, objects = store.patiently(lambda: store.execute(_IDENTITY).fetchone())
    # SQLite takes a file of one byte for an empty database.
    if owner != APPLICATION_ID and (
        owner or version or objects or (path.exists() and path.stat().st_size == 1)
    ):
        raise _not_ours(path)
    if version > SCHEMA_VERSION:
        raise UsageError(
            f"{path} comes from a newer arena (schema {version}, and this one reads up to {SCHEMA_VERSION}); "
            "upgrade arena, or give --db another path"
        )
    try:
        if version < SCHEMA_VERSION:
            _migrate(store)
            for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm"), Path(f"{path}-work")):
                with suppress(OSError):
                    file.chmod(file.stat().st_mode & stat.S_IRWXU)
    except sqlite3.OperationalError as error:
        if create or error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise
    else:
        if create:
            store.patiently(store.enable_wal)
        store.execute("PRAGMA synchronous = NORMAL")
        store.execute("PRAGMA foreign_keys = ON")
        yield store
        return
    # An older file that we may not change is read from a migrated copy, which SQLite deletes.
    with closing(sqlite3.connect("", check_same_thread=False)) as scratch:
        connection.backup(scratch)
        _migrate(store := Store(scratch, path))
        store.execute("PRAGMA query_only = ON")
        yield store


def _migrate(store: Store) -> None:
    with store.writing():
        for statement in () if store.table_names() else empty_database():
            store.execute(statement)
        migrations.apply(store)
        refresh_all_ratings(store)  # Here, so that no migration depends on how today's code rates.
        store.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        store.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _not_ours(path: Path) -> UsageError:
    return UsageError(f"{path} is not an arena database, and was left untouched; give --db another path")


def _explained(error: sqlite3.Error, path: Path) -> ArenaError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_NOTADB:
        return _not_ours(path)
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return UsageError(f"cannot use {path} ({error}); check its permissions, or give --db another path")
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return ArenaError(
            f"cannot write {path}: the disk is full or failing ({error}). What was stored is safe; "
            "free some space, then run `arena resume`"
        )
    if code == sqlite3.SQLITE_CORRUPT:
        return UsageError(f"{path} is damaged ({error}); restore a copy, or give --db another path")
    return ArenaError(f"cannot use {path} ({error}); close other programs that change it, and try again")
