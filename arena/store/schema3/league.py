"""Leagues, members and uploads."""

from sqlite_utils import Database


def upgrade(db: Database) -> None:
    pass
