"""The schema, as migrations. Never edit a released one: add another. See docs/reference/database.md."""

from sqlite_utils import Database, Migrations

from arena.store.migrations.borrowings import record_borrowings
from arena.store.migrations.schema3 import bots, league, ratings, runs, tables

APPLICATION_ID = 0x4152454E  # "AREN"
SCHEMA_VERSION = 3

migrations = Migrations("arena")


@migrations()
def m001_first_schema(db: Database) -> None:
    db.table("tables").create(
        {
            "id": str,
            "game": str,
            "variant": str,
            "options": str,
            "rules_version": int,
            "players": int,
            "move_time": float,
            "setup": str,
            "revision": int,
        },
        pk="id",
        defaults={"revision": 0},
    )
    db.table("files").create({"hash": str, "content": bytes}, pk="hash")
    db.table("snapshots").create(
        {"version": str, "script": str, "files": str, "executables": str}, pk="version"
    )
    db.table("bots").create(
        {"name": str, "version": str, "origin": str, "first_used": str, "last_used": str},
        pk=("name", "version"),
        foreign_keys=[("version", "snapshots", "version")],
    )
    db.table("tournaments").create(
        {
            "id": int,
            "created": str,
            "finished": str,
            "seed": str,
            "rounds": int,
            "duration": float,
            "seconds": float,
            "gauntlet": str,
            "limits": str,
            "sandbox": str,
            "folders": str,
            "arena_version": str,
        },
        pk="id",
    )
    of_a_run = [("tournament", "tournaments", "id"), ("table_id", "tables", "id")]
    db.table("entries").create(
        {
            "tournament": int,
            "table_id": str,
            "bot": str,
            "version": str,
            "origin": str,
            "joined": int,
            "status": str,
            "reason": str,
        },
        pk=("tournament", "table_id", "bot", "version"),
        foreign_keys=of_a_run,
    )
    db.table("matches").create(
        {
            "id": str,
            "table_id": str,
            "kind": str,
            "tournament": int,
            "seed": str,
            "round": int,
            "lineup": str,
            "rotation": int,
            "bots": str,
            "versions": str,
            "ranks": str,
            "scores": str,
            "offenders": str,
            "rated": int,
            "asked": str,
            "thinking": str,
            "choices": str,
            "details": str,
        },
        pk="id",
        foreign_keys=of_a_run,
    )
    db.table("matches").create_index(["tournament", "round", "lineup", "rotation"])
    db.table("faults").create(
        {
            "match": str,
            "seat": int,
            "kind": str,
            "message": str,
            "request_id": int,
            "request": str,
            "reply": str,
            "seconds": float,
            "cpu_seconds": float,
            "stderr": str,
        },
        pk=("match", "seat"),
        foreign_keys=[("match", "matches", "id")],
    )
    db.table("logs").create(
        {"tournament": int, "bot": str, "version": str, "stderr": str},
        pk=("tournament", "bot", "version"),
        foreign_keys=of_a_run[:1],
    )
    counts = dict.fromkeys(("matches", "wins", "draws", "losses", "faults"), int)
    db.table("ratings").create(
        {"table_id": str, "bot": str, "version": str, "mu": float, "sigma": float, **counts},
        pk=("table_id", "bot", "version"),
        foreign_keys=of_a_run[1:],
    )
    db.table("tallies").create(
        {"table_id": str, "scope": int, "tournament": int, "round": int, "format": int, "state": bytes},
        pk=("table_id", "scope"),
    )
    db.create_view(
        "leaderboard",
        """
        SELECT game, variant, players, bot, version, round(mu, 2) AS mu, round(sigma, 2) AS sigma,
               matches, wins, draws, losses, faults, table_id
        FROM ratings JOIN tables ON tables.id = table_id
        ORDER BY game, table_id, ratings.mu DESC
        """,
    )
    db.create_view(
        "seats",
        """
        SELECT matches.id AS match, tournament, game, round, seat.key AS seat, seat.value AS bot,
               json_extract(versions, seat.fullkey) AS version,
               json_extract(ranks, seat.fullkey) AS rank,
               json_extract(scores, seat.fullkey) AS score,
               CASE WHEN json_extract(ranks, seat.fullkey) > 0 THEN 'loss'
                    WHEN (SELECT count(*) FROM json_each(ranks) WHERE value = 0) > 1 THEN 'draw'
                    ELSE 'win' END AS result,
               (SELECT faults.kind FROM faults
                WHERE faults.match = matches.id AND faults.seat = seat.key) AS fault,
               rated, table_id
        FROM matches JOIN tables ON tables.id = table_id, json_each(bots) AS seat
        """,
    )


@migrations()
def m002_whole_schedules_and_reviews(db: Database) -> None:
    for table, column, kind in (
        ("snapshots", "layout", str),
        ("tournaments", "gauntlets", str),
        ("tournaments", "against", str),
        ("tournaments", "deals_to_withdraw", int),
        ("tournaments", "void", int),
        ("tournaments", "turn", int),
        ("entries", "removed", int),
        ("entries", "turn", int),
        ("matches", "replaced_by", int),
        ("matches", "experiment", int),
        ("tallies", "field", str),
    ):
        db.table(table).add_column(column, kind)
    db.execute("UPDATE tournaments SET deals_to_withdraw = 1, void = 0, turn = id")
    db.execute("UPDATE entries SET removed = 0, turn = tournament")
    db.table("borrowed").create(
        {"tournament": int, "match": str},
        pk=("tournament", "match"),
        foreign_keys=[("tournament", "tournaments", "id")],
    )
    db.table("borrowed").create_index(["match"])
    record_borrowings(db)
    db.table("experiments").create(
        {"id": int, "kind": str, "created": str, "finished": str, "seed": str, "table_id": str, "plan": str},
        pk="id",
        foreign_keys=[("table_id", "tables", "id")],
    )
    db.table("labels").create({"bot": str, "label": str, "version": str}, pk=("bot", "label"))
    db.table("reviews").create(
        {"match": str, "seat": int, "judge": str, "playing": str, "opinions": str},
        pk=("match", "seat", "judge"),
    )
    _add_league(db)


def _add_league(db: Database) -> None:
    db.table("leagues").create(
        {"tournament": int, "next_round": int},
        pk="tournament",
        foreign_keys=[("tournament", "tournaments", "id")],
    )
    db.table("members").create({"name": str, "token_hash": str, "added": str, "removed": str}, pk="name")
    db.table("members").create_index(["token_hash"], unique=True)
    db.table("submissions").create(
        {
            "id": int,
            "bot": str,
            "origin": str,
            "received": str,
            "status": str,
            "version": str,
            "reason": str,
            "log": str,
            "pace": float,
        },
        pk="id",
    )
    db.table("submissions").create_index(["bot"])
    db.table("submissions").create_index(["status"])
    db.table("uploads").create(
        {"submission": int, "content": bytes},
        pk="submission",
        foreign_keys=[("submission", "submissions", "id")],
    )
    entrant = {"tournament": int, "table_id": str, "bot": str, "version": str}
    db.table("bouts").create({**entrant, "round": int, "stop": int}, pk=(*entrant, "round"))
    figures = {"place": int, "elo": float, "low": float, "high": float, "matches": int}
    db.table("places").create({**entrant, **figures}, pk=tuple(entrant))


@migrations()
def m003_access_and_whole_leagues(db: Database) -> None:
    for part in (tables, runs, bots, league, ratings):
        part.upgrade(db)
