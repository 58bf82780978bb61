"""Leagues, members and uploads."""

from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

from orjson import dumps, loads
from sqlite_utils import Database

_UPLOADED = "origin GLOB 'upload:*'"
_DEFAULT_FIELD = {"random", "greedy"}
_BUILT_IN = {*_DEFAULT_FIELD, "expert", "mcts"}


def upgrade(db: Database) -> None:
    db.execute("ALTER TABLE bouts RENAME TO pairings")
    db.table("places").add_column("score", float)
    db.execute("UPDATE places SET low = NULL, high = NULL")  # They were the Elo's, and are now the score's.
    _number_members(db)
    db.table("leagues").add_column("settings", str)
    db.table("leagues").transform(drop={"next_round"})
    for league, against in db.execute(
        "SELECT id, against FROM leagues JOIN tournaments ON id = tournament"
    ).fetchall():
        settings = _settings(db, league, {name for name, _ in loads(against)})
        db.execute("UPDATE leagues SET settings = ? WHERE tournament = ?", [dumps(settings).decode(), league])


def _number_members(db: Database) -> None:
    members = list(db.query("SELECT * FROM members ORDER BY added"))
    db.table("members").drop()
    db.table("members").create(
        {"id": int, "name": str, "token_hash": str, "added": str, "removed": str}, pk="id"
    )
    db.table("members").insert_all(members)
    db.table("members").create_index(["token_hash"], unique=True)
    db.execute("CREATE UNIQUE INDEX idx_members_name ON members (name) WHERE removed IS NULL")
    db.execute("ALTER TABLE submissions ADD COLUMN member INTEGER REFERENCES members (id)")
    db.execute(f"UPDATE submissions SET member = (SELECT id FROM members WHERE name = bot) WHERE {_UPLOADED}")


def _settings(db: Database, league: int, opponents: set[str]) -> dict[str, Any]:
    """Schema 2 stored no deadline and no hidden bots, so uploads close now and the organiser's bots hide."""
    own = list(db.query(f"SELECT bot, origin, status FROM submissions WHERE NOT {_UPLOADED} ORDER BY id"))
    live = {row["bot"]: _as_typed(row["bot"], row["origin"]) for row in own if row["status"] == "live"}
    field = [typed for name, typed in live.items() if name not in opponents]
    folders = [str(PurePath(typed).parent) for typed in field if PurePath(typed).parent.name == "bots"][:1]
    is_default = live.keys() >= _DEFAULT_FIELD and (bool(folders) or set(field) <= _BUILT_IN)
    if is_default:
        field = [
            each for each in field if each not in _DEFAULT_FIELD and str(PurePath(each).parent) not in folders
        ]
    names = dict.fromkeys(row["bot"] for row in own if row["bot"] not in _DEFAULT_FIELD)
    return {
        "tables": _tables(db, league),
        "default_field": is_default,
        "folders": folders if is_default else [],
        "with_bots": field,
        "against": [typed for name, typed in live.items() if name in opponents],
        "hiding": [[name, None, True] for name in names],
        "uploads_an_hour": 20,
        "close_at": datetime.now(UTC).isoformat() if db.table("members").count else None,
        "assumed": True,
    }


def _as_typed(name: str, origin: str) -> str:
    plain, colon, values = name.partition(":")
    return name if plain in _BUILT_IN else origin + colon + values


def _tables(db: Database, league: int) -> list[str]:
    """The version that was entered last was tried at every table of its day. A game has one."""
    rows = db.execute(
        """SELECT game, table_id FROM entries JOIN tables ON id = table_id
           WHERE (tournament, bot, version) =
               (SELECT tournament, bot, version FROM entries WHERE tournament = ? ORDER BY turn DESC LIMIT 1)
           ORDER BY turn, entries.rowid""",
        [league],
    )
    return list(dict(rows.fetchall()).values())
