"""Leagues, members and uploads."""

from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from pathlib import PurePath
from typing import Any

from orjson import dumps, loads
from sqlite_utils import Database

from arena.ratings.tally import RatedMatch, Tally
from arena.records.matches import Entrant

_UPLOADED = "origin GLOB 'upload:*'"
_DEFAULT_FIELD = {"random", "greedy"}
_BUILT_IN = {*_DEFAULT_FIELD, "expert", "mcts"}


def upgrade(db: Database) -> None:
    db.execute("ALTER TABLE bouts RENAME TO pairings")
    db.table("places").add_column("score", float)
    _score_places(db)
    _number_members(db)
    _mark_finals(db)
    db.table("leagues").add_column("settings", str)
    db.table("leagues").transform(drop={"next_round"})
    for league, against in db.execute(
        "SELECT id, against FROM leagues JOIN tournaments ON id = tournament"
    ).fetchall():
        settings = _settings(db, league, {name for name, _ in loads(against)})
        db.execute("UPDATE leagues SET settings = ? WHERE tournament = ?", [dumps(settings).decode(), league])


def _score_places(db: Database) -> None:
    """Schema 2 kept only a version's Elo. Its score is worked out from its matches in that league."""
    for league, table_id, players in db.execute(
        "SELECT DISTINCT tournament, table_id, players FROM places JOIN tables ON id = table_id"
    ).fetchall():
        tally = Tally(players)
        rows = db.execute(
            """SELECT seed, round, lineup, bots, versions, ranks, offenders, asked, thinking FROM matches
               WHERE tournament = ? AND table_id = ? ORDER BY round, lineup, rotation""",
            [league, table_id],
        )
        for (seed, round_), played in groupby(rows, itemgetter(0, 1)):
            results = [
                RatedMatch(lineup, list(map(Entrant, loads(bots), loads(versions))), *map(loads, by_seat))
                for _, _, lineup, bots, versions, *by_seat in played
            ]
            tally.add_round(seed, round_, results)
        for entrant, mark in tally.marks(tally.entrants(), tally.entrants()).items():
            db.execute(
                """UPDATE places SET score = ?, low = ?, high = ?
                   WHERE (tournament, table_id, bot, version) = (?, ?, ?, ?)""",
                [mark.score, *mark.interval, league, table_id, *entrant],
            )
    db.execute("DELETE FROM places WHERE score IS NULL")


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
    # A name that was given out again kept its row. The only trace of the removal is the reason of the upload
    # that it retired, which ends with the date. Uploads up to then belong to no member of today.
    db.execute(
        f"""UPDATE submissions AS own SET member = (SELECT id FROM members WHERE name = own.bot)
            WHERE {_UPLOADED} AND NOT EXISTS (
                SELECT 1 FROM submissions AS last
                WHERE last.bot = own.bot AND last.reason GLOB 'the organiser removed this member on *'
                AND (own.id <= last.id
                     OR own.status = 'rejected' AND date(own.received) <= substr(last.reason, -10)))"""
    )


def _mark_finals(db: Database) -> None:
    """A final holds uploads, and leaves out no member who had handed in by then and is still in play."""
    db.table("tournaments").add_column("live", int, not_null_default=0)
    db.execute(
        f"""UPDATE tournaments SET live = 1
            WHERE id NOT IN (SELECT tournament FROM leagues)
            AND id IN (SELECT tournament FROM entries WHERE {_UPLOADED})
            AND NOT EXISTS (
                SELECT 1 FROM submissions WHERE status IN ('live', 'replaced') AND received < created
                AND member IN (SELECT member FROM submissions WHERE status = 'live')
                AND bot NOT IN (SELECT bot FROM entries WHERE tournament = tournaments.id))"""
    )


def _settings(db: Database, league: int, opponents: set[str]) -> dict[str, Any]:
    """Schema 2 stored no deadline and no hidden bots, and what is once shown cannot be taken back."""
    own = list(db.query(f"SELECT bot, origin, status FROM submissions WHERE NOT {_UPLOADED} ORDER BY id"))
    live = {row["bot"]: _as_typed(row["bot"], row["origin"]) for row in own if row["status"] == "live"}
    field = [typed for name, typed in live.items() if name not in opponents]
    folders = [str(PurePath(typed).parent) for typed in field if PurePath(typed).parent.name == "bots"][:1]
    is_default = live.keys() >= _DEFAULT_FIELD and (bool(folders) or set(field) <= _BUILT_IN)
    if is_default:
        field = [
            each for each in field if each not in _DEFAULT_FIELD and str(PurePath(each).parent) not in folders
        ]
    has_members = db.table("members").count > 0
    [took_uploads] = db.execute(
        "SELECT json_extract(access, '$.strict') FROM tournaments WHERE id = ?", [league]
    ).fetchone()
    hidden = dict.fromkeys((row["bot"], row["origin"]) for row in own if row["bot"] not in _DEFAULT_FIELD)
    return {
        "tables": _tables(db, league),
        "default_field": is_default,
        "folders": folders if is_default else [],
        "with_bots": field,
        "against": [typed for name, typed in live.items() if name in opponents],
        "hiding": [[name, origin, True] for name, origin in hidden if has_members],
        "uploads_an_hour": 20,
        "close_at": datetime.now(UTC).isoformat() if has_members and not took_uploads else None,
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
