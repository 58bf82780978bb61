"""Ratings and the view of them."""

from sqlite_utils import Database


def upgrade(db: Database) -> None:
    pass
