"""Tables."""

from sqlite_utils import Database


def upgrade(db: Database) -> None:
    db.execute("ALTER TABLE tables ADD COLUMN shown TEXT NOT NULL DEFAULT '{}'")
