"""Tournaments, their tables, their entries and their bots' logs."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

import orjson

from arena.core import UsageError
from arena.records.access import Access
from arena.records.limits import Limits
from arena.records.matches import Entrant, Table
from arena.records.tournament import Entry, Tournament
from arena.store.bots import storable_path
from arena.store.connection import Store, to_json

_EDITED = "edited since it joined\n"  # Starts the stored reason of an entry that is `edited`.


def save_table(store: Store, table: Table) -> None:
    row = {**table.fields(), "options": to_json(table.options), "setup": to_json(table.setup)}
    row["id"] = row.pop("table")
    store.table("tables").insert(row, ignore=True)
    if table.shown:
        store.execute("UPDATE tables SET shown = ? WHERE id = ?", [to_json(table.shown), table.id])


def load_tables(store: Store) -> dict[str, Table]:
    """By id, in the order in which they were first used."""
    return {
        row["id"]: Table(
            **{
                column: row[column] for column in ("game", "variant", "rules_version", "players", "move_time")
            },
            **{column: orjson.loads(row[column]) for column in ("options", "setup", "shown")},
        )
        for row in store.rows("SELECT * FROM tables ORDER BY rowid")
    }


def save_tournament(store: Store, tournament: Tournament) -> None:
    """Store it with its entries, giving it an id if it is new."""
    row = {
        **{key: getattr(tournament, key) for key in _PLAIN_COLUMNS},
        "live": tournament.live,
        "gauntlet": to_json([list(entrant) for entrant in tournament.gauntlet]),
        "against": to_json([list(entrant) for entrant in tournament.against]),
        "limits": to_json(asdict(tournament.limits)),
        "access": to_json(access_row(tournament.access)),
        "folders": to_json([storable_path(folder) for folder in tournament.folders]),
    }
    with store.writing():
        for table in tournament.tables:
            save_table(store, table)
        turn = next_turn(store)
        row["turn"] = tournament.turn = tournament.turn or turn
        tournament.entries = [replace(entry, turn=entry.turn or turn) for entry in tournament.entries]
        if tournament.id:
            store.table("tournaments").update(tournament.id, row)
        else:
            tournament.id = store.table("tournaments").insert({**row, "void": 0}).last_rowid or 0
        store.execute("DELETE FROM entries WHERE tournament = ?", [tournament.id])
        store.table("entries").insert_all(entry_row(tournament.id, entry) for entry in tournament.entries)


def access_row(access: Access) -> dict[str, Any]:
    return {
        "allowed": list(map(storable_path, access.allowed)),
        "trusted": list(map(list, sorted(access.trusted))),
        "strict": access.strict,
        "fields": list(map(storable_path, access.fields)),
    }


def access_of(row: Mapping[str, Any]) -> Access:
    trusted = frozenset(map(Entrant._make, row["trusted"]))
    return Access(tuple(row["allowed"]), trusted, row["strict"], tuple(row["fields"]))


def stored_fields(store: Store) -> list[str]:
    """All that any run has named as a folder of bots."""
    rows = store.execute(
        """SELECT value FROM tournaments, json_each(access, '$.fields')
           UNION SELECT value FROM experiments, json_each(plan, '$.access.fields')"""
    )
    return [field for (field,) in rows]


def entry_row(tournament: int, entry: Entry) -> dict[str, Any]:
    return {
        "tournament": tournament,
        "table_id": entry.table_id,
        "bot": entry.entrant.name,
        "version": entry.entrant.version,
        "origin": storable_path(entry.origin),
        "joined": entry.joined,
        "status": entry.status,
        "reason": _EDITED + (entry.reason or "") if entry.edited else entry.reason,
        "removed": entry.removed,
        "turn": entry.turn,
    }


_PLAIN_COLUMNS = (
    "created",
    "finished",
    "seed",
    "rounds",
    "duration",
    "seconds",
    "arena_version",
)


def save_seconds(store: Store, tournament: int, seconds: float) -> None:
    store.execute("UPDATE tournaments SET seconds = ? WHERE id = ?", [seconds, tournament])


def next_turn(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(turn), 0) + 1 FROM entries"))


def enter_again(store: Store, tournament: int) -> None:
    """The same run was asked for again: it is now the last, and so are its bots' versions."""
    with store.writing():
        given = {"turn": next_turn(store), "id": tournament}
        store.execute("UPDATE tournaments SET turn = :turn WHERE id = :id", given)
        store.execute("UPDATE entries SET turn = :turn WHERE tournament = :id", given)


def load_tournaments(
    store: Store, only: int | None = None, *, seed: str | None = None, besides: int = 0
) -> list[Tournament]:
    rows = store.query(
        """SELECT * FROM tournaments
           WHERE id = coalesce(:only, id) AND seed = coalesce(:seed, seed) AND id != :besides ORDER BY id""",
        {"only": only, "seed": seed, "besides": besides},
    )
    tables = load_tables(store)
    return [_tournament(store, row, tables) for row in list(rows)]


def find_tournament(store: Store, typed: str | int) -> Tournament:
    """By its id, or `last`."""
    known = [str(number) for (number,) in store.execute("SELECT id FROM tournaments ORDER BY id")]
    wanted = str(typed).strip().lower()
    if not known:
        raise UsageError(f"{store.path} holds no tournament yet; run `arena tournament` first")
    if wanted not in (*known, "last"):
        raise UsageError(f"unknown tournament {typed!r}; choose from {', '.join(known[-10:])} or last")
    last = store.value("SELECT id FROM tournaments ORDER BY turn DESC")
    return load_tournaments(store, last if wanted == "last" else int(wanted))[0]


def _tournament(store: Store, row: Mapping[str, Any], tables: Mapping[str, Table]) -> Tournament:
    entries = [
        Entry(
            each["table_id"],
            _entrant(each),
            each["origin"],
            each["joined"],
            each["status"],
            (each["reason"] or "").removeprefix(_EDITED) or None,
            bool(each["removed"]),
            each["turn"],
            (each["reason"] or "").startswith(_EDITED),
        )
        for each in store.rows("SELECT * FROM entries WHERE tournament = ? ORDER BY rowid", [row["id"]])
    ]
    return Tournament(
        **{key: row[key] for key in ("id", "turn", *_PLAIN_COLUMNS)},
        tables=[tables[table_id] for table_id in dict.fromkeys(entry.table_id for entry in entries)],
        limits=Limits(**orjson.loads(row["limits"])),
        access=access_of(orjson.loads(row["access"])),
        folders=orjson.loads(row["folders"]),
        gauntlet=[Entrant(*pair) for pair in orjson.loads(row["gauntlet"])],
        against=[Entrant(*pair) for pair in orjson.loads(row["against"])],
        void=bool(row["void"]),
        live=bool(row["live"]),
        entries=entries,
    )


def entrants_by_recency(store: Store, table_id: str | None = None) -> list[Entrant]:
    """Everyone who has been admitted to a tournament that is not void, the latest last."""
    rows = store.rows(
        """SELECT bot, entries.version FROM entries
           LEFT JOIN bots ON bots.name = bot AND bots.version = entries.version
           WHERE status != 'failed' AND (:table IS NULL OR table_id = :table)
           AND tournament IN (SELECT id FROM tournaments WHERE NOT void)
           GROUP BY bot, entries.version ORDER BY max(turn), max(joined), first_used""",
        {"table": table_id},
    )
    return [_entrant(row) for row in rows]


def first_entered(store: Store, table_id: str) -> dict[Entrant, int]:
    """The first tournament of each entrant of a table."""
    rows = store.rows(
        """SELECT bot, version, min(tournament) AS first FROM entries
           WHERE table_id = ? AND status != 'failed' GROUP BY bot, version""",
        [table_id],
    )
    return {_entrant(row): row["first"] for row in rows}


def latest_failures(store: Store, table_id: str) -> dict[str, tuple[int, str]]:
    """By name, the tournament and the reason, where a bot's latest entry at a table did not start."""
    rows = store.rows(
        """SELECT bot, tournament, status, reason FROM entries
           WHERE table_id = ? AND tournament IN (SELECT id FROM tournaments WHERE NOT void)
           ORDER BY turn, joined, status != 'failed'""",
        [table_id],
    )
    latest = {row["bot"]: row for row in rows}
    return {
        name: (row["tournament"], row["reason"]) for name, row in latest.items() if row["status"] == "failed"
    }


def file_hashes(store: Store, version: str) -> tuple[str, ...]:
    """Sorted, and without the files' names. Nothing for a version that never started."""
    files = store.value("SELECT files FROM snapshots WHERE version = ?", version)
    return tuple(sorted(orjson.loads(files or "{}").values()))


def append_logs(store: Store, tournament: Tournament, logs: Iterable[tuple[Entrant, str]]) -> None:
    run = {"run": tournament.id, "size": tournament.limits.log_size}
    store.conn.executemany(
        """INSERT INTO logs VALUES (:run, :name, :version, substr(:text, -:size))
           ON CONFLICT (tournament, bot, version) DO UPDATE SET stderr = substr(stderr || :text, -:size)""",
        [{**run, **entrant._asdict(), "text": text} for entrant, text in logs],
    )


def load_logs(store: Store, tournament: int) -> dict[Entrant, str]:
    """A bot that played none of its matches anew has the log of the run that did play them."""
    rows = store.rows(
        """SELECT bot, version, stderr FROM logs WHERE tournament = :run OR (
               (bot, version) IN (SELECT bot, version FROM entries WHERE tournament = :run)
               AND tournament IN (SELECT matches.tournament FROM borrowed CROSS JOIN matches ON id = match
                                  WHERE borrowed.tournament = :run))
           ORDER BY tournament = :run, tournament""",
        {"run": tournament},
    )
    return {_entrant(row): row["stderr"] for row in rows}


def _entrant(row: Mapping[str, Any]) -> Entrant:
    return Entrant(row["bot"], row["version"])
