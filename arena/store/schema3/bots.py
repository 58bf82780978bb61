"""Bots and their snapshots."""

from sqlite_utils import Database


def upgrade(db: Database) -> None:
    pass
