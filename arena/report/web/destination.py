"""Writing the page without harming what is there."""

import os
from pathlib import Path

from arena.core import UsageError

SIGNATURE = b'<meta name="generator" content="arena report">'
_HEAD_BYTES = 400


def check_destination(out: Path, db: Path) -> None:
    """Raise UsageError unless `out` is free, empty or an earlier report."""
    target = Path(os.path.realpath(out))
    if str(target) in (os.path.realpath(db) + suffix for suffix in ("", "-wal", "-shm", "-journal")):
        raise UsageError(f"{out} belongs to the database; give --out another path, such as report.html")
    if target.is_dir():
        raise UsageError(f"{out} is a folder; give --out a file, such as {out / 'report.html'}")
    if out.exists() and not _is_replaceable(target):
        raise UsageError(f"{out} is not an earlier report, and was left untouched; give --out another path")
    folder = next(parent for parent in target.parents if parent.exists())
    if not folder.is_dir():
        raise UsageError(f"{folder} is a file, so it cannot hold {out.name}; give --out another path")
    if not os.access(folder, os.W_OK):
        raise UsageError(f"you may not write to {folder}; give --out another path")


def _is_replaceable(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK | os.W_OK)):
        return False
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return not head or (head.startswith(b"<!doctype html>") and SIGNATURE in head)


def write_page(out: Path, page: bytes) -> None:
    """All or nothing, so that a full disk or Ctrl-C leaves the earlier report whole."""
    target = out.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".arena-report-{os.getpid()}")
    try:
        draft.write_bytes(page)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
