"""Ratings, the view of them, and the deals that reports have shown."""

from sqlite_utils import Database


def upgrade(db: Database) -> None:
    """Ratings follow from the matches. The store works them out anew, once every migration is through."""
    db.execute("DELETE FROM tallies")
    db.execute("DELETE FROM ratings")
    db.table("tallies").transform(drop={"format"})
    db.table("ratings").add_column("score", float)
    db.table("ratings").add_column("place", int)
    db.execute("DROP VIEW leaderboard")
    db.create_view(
        "leaderboard",
        """
        SELECT game, variant, players, bot, version, round(mu, 2) AS mu, round(sigma, 2) AS sigma,
               matches, wins, draws, losses, faults, table_id, score, place
        FROM ratings JOIN tables ON tables.id = table_id
        ORDER BY game, table_id, place IS NULL, place, ratings.score DESC, ratings.mu DESC, bot, version
        """,
    )
    db.table("shown_deals").create(
        {"seed": str, "game": str, "feedback": int, "entered": str}, pk=("seed", "game", "feedback")
    )
