"""Tournaments and experiments."""

from typing import Any

from orjson import dumps, loads
from sqlite_utils import Database


def upgrade(db: Database) -> None:
    db.execute("ALTER TABLE tournaments RENAME COLUMN sandbox TO access")
    for run in list(db.query("SELECT * FROM tournaments")):
        # Schema 1 had room for one.
        gauntlet = loads(run["gauntlets"] or "[]") or (
            [run["gauntlet"].rsplit("@", 1)] if run["gauntlet"] else []
        )
        access = _access(loads(run["access"] or "null"), loads(run["folders"]))
        values = (gauntlet, _limits(loads(run["limits"])), access)
        db.execute(
            """UPDATE tournaments SET gauntlet = ?, limits = ?, access = ?, against = coalesce(against, '[]')
               WHERE id = ?""",
            [*(dumps(value).decode() for value in values), run["id"]],
        )
    db.table("tournaments").transform(drop={"gauntlets", "deals_to_withdraw"})
    for column in ("worded", "notes"):  # Notes can be long, and a query reads no further than it must.
        db.table("matches").add_column(column, str)
    db.execute("CREATE INDEX replaced_matches ON matches (id) WHERE replaced_by")
    for number, stored in db.execute("SELECT id, plan FROM experiments").fetchall():
        plan = loads(stored)
        plan |= {"limits": _limits(plan["limits"]), "access": _access(plan.pop("sandbox"), [])}
        db.execute("UPDATE experiments SET plan = ? WHERE id = ?", [dumps(plan).decode(), number])


def _limits(old: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in old.items() if name != "lenient"}


def _access(sandbox: list[str] | None, folders: list[str]) -> dict[str, Any]:
    """Nobody has given --trust, so a run that had no sandbox goes on confined too."""
    return {"allowed": sandbox or [], "trusted": [], "strict": sandbox is not None, "fields": folders}
