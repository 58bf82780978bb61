"""Every version of every bot that has played, with its files."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import orjson

from arena.core.errors import ArenaError
from arena.hosting.finding.layout import Layout
from arena.hosting.finding.snapshot import Bot, Snapshot
from arena.records.matches import Entrant
from arena.records.tournament import now
from arena.store.connection import Store, to_json

_HOW_IT_IS_BUILT = ("sources", "parts", "manifest")


class Version(NamedTuple):
    entrant: Entrant
    origin: str
    first_used: str


def storable_path(path: str) -> str:
    """SQLite takes only valid Unicode, and a file's name need not be."""
    return os.fsencode(path).decode(errors="replace")


def save_bot(store: Store, bot: Bot) -> None:
    snapshot = bot.snapshot
    with store.writing():
        if not store.value("SELECT 1 FROM snapshots WHERE version = ?", snapshot.version):
            contents = ((snapshot.hashes[path], content) for path, content in snapshot.files.items())
            store.conn.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", contents)
            store.table("snapshots").insert(
                {
                    "version": snapshot.version,
                    "script": snapshot.script,
                    "files": to_json(snapshot.hashes),
                    "executables": to_json(sorted(snapshot.executables)),
                }
            )
        # How a version is built never changes. The rest is no part of it, so the latest stands.
        first = store.value("SELECT layout FROM snapshots WHERE version = ?", snapshot.version)
        kept = {key: value for key, value in orjson.loads(first or "{}").items() if key in _HOW_IT_IS_BUILT}
        layout = to_json(asdict(snapshot.layout) | kept)
        store.table("snapshots").update(snapshot.version, {"layout": layout})
        store.conn.executemany(
            """INSERT INTO bots VALUES (:name, :version, :origin, :now, :now)
               ON CONFLICT (name, version) DO UPDATE SET origin = :origin, last_used = :now""",
            [
                {**entrant._asdict(), "origin": storable_path(bot.origin), "now": now()}
                for entrant in dict.fromkeys((bot.entrant, bot.entrant.plain))
            ],
        )


def load_bot(store: Store, entrant: Entrant) -> Bot:
    row = store.rows(
        """SELECT origin, script, files, executables, layout FROM bots JOIN snapshots USING (version)
           WHERE name IN (?, ?) AND version = ? ORDER BY length(name) DESC""",
        [entrant.plain.name, *entrant],  # A tuning's trials have no row of their own.
    ).fetchone()
    if row:
        files = {
            path: store.value("SELECT content FROM files WHERE hash = ?", content_hash) or b""
            for path, content_hash in orjson.loads(row["files"]).items()
        }
        layout = Layout(**orjson.loads(row["layout"]))
        snapshot = Snapshot(row["script"], files, frozenset(orjson.loads(row["executables"])), layout)
        bot = Bot(entrant.name, snapshot, row["origin"])
        if bot.entrant == entrant:
            return bot
    raise ArenaError(f"the files of {entrant} are missing from {store.path} or changed; restore a copy of it")


def stored_versions(store: Store) -> list[Version]:
    """The most recently used first."""
    rows = store.rows("SELECT * FROM bots ORDER BY last_used DESC")
    return [Version(Entrant(row["name"], row["version"]), row["origin"], row["first_used"]) for row in rows]


def stored_names(store: Store) -> dict[str, str]:
    """For each bot whose results are stored under another name than it is given today, that name."""
    return {row["name"]: row["stored"] for row in store.rows("SELECT * FROM aliases")}


def class_folders(store: Store) -> list[Path]:
    """The folders that runs have taken their fields from."""
    rows = store.rows("SELECT DISTINCT value FROM tournaments, json_each(folders)")
    return [Path(row["value"]) for row in rows]
