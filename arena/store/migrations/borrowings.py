"""What a migration has to work out from the older rows. Like the migrations, it never changes."""

from collections import Counter
from collections.abc import Iterator
from math import comb
from typing import Any

from orjson import loads
from sqlite_utils import Database

# The rules of schema 1.
_FAULTS_IN_A_ROW = 10
_MAX_LINEUPS = 500


def record_borrowings(db: Database) -> None:
    """Schema 1 did not record which of a run's matches another run had played first."""
    sharing = db.query(
        """SELECT DISTINCT run.*, table_id, players FROM tournaments AS run
           JOIN entries ON tournament = run.id JOIN tables ON tables.id = table_id
           WHERE seed IN (SELECT seed FROM tournaments GROUP BY seed HAVING count(*) > 1)"""
    )
    for run in list(sharing):
        borrowed = [(run["id"], row["id"]) for row in _schedule(db, run) if row["tournament"] != run["id"]]
        db.conn.executemany("INSERT INTO borrowed VALUES (?, ?)", borrowed)


def _schedule(db: Database, run: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The stored matches of one run at one table, whoever played them."""
    field = _field(db, run["id"], run["table_id"])
    sampled = run["players"] > 2 and comb(len(field), run["players"]) > _MAX_LINEUPS
    lenders = [  # A sample of line-ups follows from the whole field.
        str(other)
        for (other,) in db.execute("SELECT id FROM tournaments WHERE seed = ?", [run["seed"]]).fetchall()
        if not sampled or _field(db, other, run["table_id"]) == field
    ]
    rows = db.query(
        f"""SELECT id, tournament, bots, versions, offenders FROM matches
            WHERE tournament IN ({", ".join(lenders)}) AND table_id = :table_id
            AND round < coalesce(:rounds, (SELECT max(round) + 1 FROM matches WHERE tournament = :id))
            ORDER BY round, lineup, rotation""",
        run,
    )
    streaks: Counter[str] = Counter()
    for row in rows:
        seats = [
            f"{bot}@{version}"
            for bot, version in zip(loads(row["bots"]), loads(row["versions"]), strict=True)
        ]
        if run["gauntlet"] in (None, *seats) and all(
            entrant in field and streaks[entrant] < _FAULTS_IN_A_ROW for entrant in seats
        ):
            yield row
            for seat, entrant in enumerate(seats):
                streaks[entrant] = streaks[entrant] + 1 if seat in loads(row["offenders"]) else 0


def _field(db: Database, tournament: int, table_id: str) -> dict[str, int]:
    rows = db.execute(
        """SELECT bot || '@' || version, joined FROM entries
           WHERE tournament = ? AND table_id = ? AND status != 'failed'""",
        [tournament, table_id],
    )
    return dict(rows.fetchall())
