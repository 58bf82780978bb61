"""What was handed in to a league, by upload or in a watched folder, and what became of it."""

import os
import shutil
from dataclasses import dataclass
from typing import IO, Any, Literal

from arena.records.matches import Entrant
from arena.records.tournament import UPLOADED, now
from arena.store.bots import storable_path
from arena.store.database import Store

SubmissionStatus = Literal["checking", "live", "rejected", "replaced", "retired"]

_COLUMNS = "id, bot, origin, received, status, version, reason, pace, member"
_IS_UPLOAD = f"origin GLOB '{UPLOADED}*'"


@dataclass(frozen=True)
class SubmissionRecord:
    """A row of `submissions`, without its log."""

    id: int
    bot: str
    origin: str
    received: str
    status: SubmissionStatus
    version: str | None
    reason: str | None  # Of a live one: why it sits out.
    pace: float | None  # Seconds that a match took it in its check.
    member: int | None  # Who uploaded it.

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.bot, self.version or "")

    @property
    def is_upload(self) -> bool:
        return self.origin.startswith(UPLOADED)

    @property
    def file_name(self) -> str:
        return self.origin.rpartition("/")[2]


def _select(store: Store, where: str, *parameters: Any) -> list[SubmissionRecord]:
    return [
        SubmissionRecord(*row)
        for row in store.execute(f"SELECT {_COLUMNS} FROM submissions {where}", parameters)
    ]


def find_submission(store: Store, number: int) -> SubmissionRecord | None:
    return next(iter(_select(store, "WHERE id = ?", number)), None)


def submissions_with(store: Store, status: SubmissionStatus) -> list[SubmissionRecord]:
    return _select(store, "WHERE status = ? ORDER BY id", status)


def submissions_of(store: Store, name: str) -> list[SubmissionRecord]:
    """The latest first."""
    return _select(store, "WHERE bot = ? ORDER BY id DESC", name)


def uploads_of(store: Store, member: int) -> list[SubmissionRecord]:
    """The latest first."""
    where = "WHERE bot = (SELECT name FROM members WHERE id = ?) AND member = ? ORDER BY id DESC"
    return _select(store, where, member, member)


def latest_submissions(store: Store) -> list[SubmissionRecord]:
    """Of each name."""
    return _select(store, "WHERE id IN (SELECT max(id) FROM submissions GROUP BY bot) ORDER BY bot")


def first_submissions(store: Store) -> list[SubmissionRecord]:
    """From each origin, in the order in which they came."""
    return _select(store, "WHERE id IN (SELECT min(id) FROM submissions GROUP BY bot, origin) ORDER BY id")


def check_log(store: Store, number: int) -> str:
    return store.value("SELECT log FROM submissions WHERE id = ?", number) or ""


def add_submission(
    store: Store, name: str, origin: str, member: int | None = None, content: IO[bytes] | None = None
) -> SubmissionRecord:
    """An upload's `content` is kept until its check is over, so that a kill loses nothing."""
    row = {
        "bot": name,
        "origin": storable_path(origin),
        "received": now(),
        "status": "checking",
        "member": member,
    }
    with store.writing():
        number = store.table("submissions").insert(row).last_rowid or 0
        if content:
            size = content.seek(0, os.SEEK_END)
            content.seek(0)
            store.execute("INSERT INTO uploads VALUES (?, zeroblob(?))", [number, size])
            with store.conn.blobopen("uploads", "content", number) as blob:
                shutil.copyfileobj(content, blob)
        return _select(store, "WHERE id = ?", number)[0]


def copy_upload(store: Store, number: int, target: IO[bytes]) -> None:
    with store.conn.blobopen("uploads", "content", number, readonly=True) as blob:
        shutil.copyfileobj(blob, target)


def settle_submission(store: Store, checked: SubmissionRecord, log: str) -> None:
    """Store the end of its check. If it goes live, it replaces the version that was."""
    if checked.status == "live":
        store.execute(
            "UPDATE submissions SET status = 'replaced', reason = ? WHERE bot = ? AND status = 'live'",
            [f"replaced by version {checked.version}", checked.bot],
        )
    fields = {name: getattr(checked, name) for name in ("status", "version", "reason", "pace")}
    store.table("submissions").update(checked.id, {**fields, "log": log})
    store.execute("DELETE FROM uploads WHERE submission = ?", [checked.id])


def note_sitting_out(store: Store, number: int, reason: str | None) -> None:
    with store.writing():
        store.execute("UPDATE submissions SET reason = ? WHERE id = ? AND status = 'live'", [reason, number])


def retire_submissions(store: Store, name: str, member: int | None, reason: str) -> int:
    """That owner's live version, and any upload that would take its place. Returns how many there were."""
    theirs = "bot = :name AND member IS :member"
    waiting = f"SELECT id FROM submissions WHERE {theirs} AND status = 'checking'"
    given = {"name": name, "member": member, "reason": reason}
    with store.writing():
        store.execute(f"DELETE FROM uploads WHERE submission IN ({waiting})", given)
        return store.execute(
            f"""UPDATE submissions SET reason = :reason,
                    status = CASE status WHEN 'live' THEN 'retired' ELSE 'rejected' END
                WHERE {theirs} AND status IN ('live', 'checking')""",
            given,
        ).rowcount


def forget_submission(store: Store, number: int) -> None:
    store.execute("DELETE FROM submissions WHERE id = ?", [number])


def forget_unfinished_folder_bots(store: Store, name: str | None) -> None:
    """Those, or that one, whose last check failed or never ended. What is on disk gets another."""
    with store.writing():
        store.execute(
            f"""DELETE FROM submissions WHERE NOT {_IS_UPLOAD} AND status IN ('checking', 'rejected')
                AND bot = coalesce(?, bot)""",
            [name],
        )
