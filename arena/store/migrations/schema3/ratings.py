"""Ratings, the view of them, and the deals that reports have shown."""

from itertools import groupby
from operator import itemgetter

from orjson import loads
from sqlite_utils import Database

from arena.ratings.tally import RatedMatch, Tally
from arena.records.matches import Entrant


def upgrade(db: Database) -> None:
    db.execute("DELETE FROM tallies WHERE format != 3 OR scope = 0")
    db.table("tallies").transform(drop={"format"})
    db.table("ratings").add_column("score", float)
    rated = "SELECT id, players FROM tables WHERE id IN (SELECT table_id FROM ratings)"
    for table_id, players in db.execute(rated).fetchall():
        _rate_anew(db, table_id, players)
    db.execute("DROP VIEW leaderboard")
    db.create_view(
        "leaderboard",
        """
        SELECT game, variant, players, bot, version, round(mu, 2) AS mu, round(sigma, 2) AS sigma,
               matches, wins, draws, losses, faults, table_id, score
        FROM ratings JOIN tables ON tables.id = table_id
        ORDER BY game, table_id, ratings.score DESC, ratings.mu DESC, bot, version
        """,
    )
    db.table("shown_deals").create(
        {"seed": str, "game": str, "feedback": int, "entered": str}, pk=("seed", "game", "feedback")
    )


def _rate_anew(db: Database, table_id: str, players: int) -> None:
    """Ratings follow from the matches, so they are worked out by the code of the day."""
    tally, mark = Tally(players), (0, 0)
    rows = db.execute(
        """SELECT tournament, round, seed, lineup, bots, versions, ranks, offenders, asked, thinking
           FROM matches WHERE table_id = ? AND rated ORDER BY tournament, round, lineup, rotation""",
        [table_id],
    )
    for (tournament, round_, seed), played in groupby(rows, itemgetter(0, 1, 2)):
        results = [
            RatedMatch(lineup, list(map(Entrant, loads(bots), loads(versions))), *map(loads, by_seat))
            for _, _, _, lineup, bots, versions, *by_seat in played
        ]
        tally.add_round(seed, round_, results)
        mark = (tournament, round_ + 1)
    db.execute("INSERT INTO tallies VALUES (?, 0, ?, ?, ?, NULL)", [table_id, *mark, tally.dump()])
    db.execute("DELETE FROM ratings WHERE table_id = ?", [table_id])
    scores = tally.scores()
    for each in tally.totals():
        counts = each.matches, each.wins, each.draws, each.losses, each.faults
        db.execute(
            "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [table_id, *each.entrant, each.mu, each.sigma, *counts, scores[each.entrant]],
        )
