"""Writing pages without harming what is there."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from arena.core import UsageError
from arena.core.identity import digest
from arena.core.text import printable

SIGNATURE = b'<meta name="generator" content="arena report">'
_HEAD_BYTES = 400
_STEM_BYTES = 200
_UNFIT_FOR_A_FILE = re.compile(r'[/\\:*?"<>|]|^\.')


def check_destination(out: Path, db: Path, flag: str = "--out") -> None:
    """Raise UsageError unless `out` is free, empty or an earlier report."""
    target = Path(os.path.realpath(out))
    if str(target) in (os.path.realpath(db) + suffix for suffix in ("", "-wal", "-shm", "-journal")):
        raise UsageError(f"{out} belongs to the database; give {flag} another path")
    if target.is_dir():
        remedy = f"a file, such as {out / 'report.html'}" if flag == "--out" else "another path"
        raise UsageError(f"{out} is a folder; give {flag} {remedy}")
    if out.exists() and not _is_replaceable(target):
        raise UsageError(f"{out} is not an earlier report, and was left untouched; give {flag} another path")
    folder = next(parent for parent in target.parents if parent.exists())
    if not folder.is_dir():
        raise UsageError(f"{folder} is a file, so it cannot hold {out.name}; give {flag} another path")
    if not os.access(folder, os.W_OK):
        raise UsageError(f"you may not write to {folder}; give {flag} another path")


def page_files(folder: Path, labels: Sequence[str]) -> list[Path]:
    """A file for each, which any system can hold and none confuses with another."""
    stems = [
        _UNFIT_FOR_A_FILE.sub("_", printable(label)).encode()[:_STEM_BYTES].decode(errors="ignore")
        for label in labels
    ]
    alike = Counter(map(_folded, stems))
    return [
        folder / f"{stem if alike[_folded(stem)] == 1 else f'{stem}-{digest(label)[:6]}'}.html"
        for stem, label in zip(stems, labels, strict=True)
    ]


def other_reports(folder: Path, besides: Collection[Path]) -> list[Path]:
    ours = {path.resolve() for path in besides}
    found = (path for path in folder.glob("*.html") if path.resolve() not in ours)
    return sorted(path for path in found if _is_replaceable(path) and path.stat().st_size)


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFD", stem).casefold()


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
