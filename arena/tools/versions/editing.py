"""Labelling, comparing and restoring a bot's stored versions."""

import os
import re
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

from arena.core.decoding import decode
from arena.core.errors import UsageError, suggest
from arena.core.text import loose_name
from arena.engine.entrants.finder import Finder, Submission
from arena.hosting.finding.copying import write_snapshot
from arena.hosting.scratch import scratch_folder
from arena.records.matches import Entrant
from arena.store.bots import save_bot, stored_versions
from arena.store.database import Store, open_if_there, open_store
from arena.store.labels import delete_label, labelled, labels_of_bot, save_label
from arena.tools.versions.listing import stored_name

_LABEL = re.compile(r"\w[\w.+-]{0,63}")
_RESERVED = ("current", "previous")
_LARGEST_DIFFED = 1 << 20


def _find(store: Store, name: str, version: str) -> Submission:
    finder = Finder(store, lambda _: None)
    found = finder.find(name if loose_name(version) == "current" else f"{name}@{version}")
    if found.params:
        raise UsageError(
            "a version is a bot's files, whatever its values; leave out the part from the colon on"
        )
    return found


def tag_version(db: Path, name: str, version: str, label: str) -> Entrant:
    """The files on disk are stored for it, if they have not played yet."""
    if not _LABEL.fullmatch(label) or loose_name(label) in _RESERVED:
        raise UsageError(
            "a label is up to 64 letters, digits, `.`, `+`, `-` and `_`, other than current and previous, "
            f"such as v2 or tuned; not {label!r}"
        )
    with open_if_there(db) as store:
        bot = _find(store, name, version).bot
    with open_store(db, create=True) as store, store.writing():
        if (taken := labelled(store, bot.name, label)) and taken[1] != bot.entrant.version:
            raise UsageError(
                f"{bot.name}@{taken[0]} is version {taken[1]} already; choose another label, or --untag it"
            )
        if bot.entrant not in (each.entrant for each in stored_versions(store)):
            save_bot(store, bot)
        if not taken:
            save_label(store, bot.entrant, label)
    return bot.entrant


def untag_version(db: Path, name: str, label: str) -> Entrant:
    with open_store(db) as store:
        name = stored_name(store, name)
        with store.writing():
            if not (found := labelled(store, name, label)):
                raise UsageError(
                    f"{name} has no label {label!r}; {suggest(label, labels_of_bot(store, name))}"
                )
            delete_label(store, name, found[0])
    return Entrant(name, found[1])


def diff_versions(db: Path, name: str, first: str, second: str) -> Iterator[str]:
    """The lines of a unified diff."""
    with open_if_there(db) as store:
        old, new = (_find(store, name, version).bot for version in (first, second))
    for path in sorted({*old.snapshot.files, *new.snapshot.files}):
        contents = [bot.snapshot.files.get(path) for bot in (old, new)]
        if contents[0] == contents[1]:
            continue
        titles = [
            "/dev/null" if content is None else f"{bot.entrant}/{path}"
            for bot, content in zip((old, new), contents, strict=True)
        ]
        before, after = (_lines(content or b"") for content in contents)
        if before is None or after is None:
            yield f"{titles[0]} and {titles[1]} differ, and are too large or not text"
        elif before == after and None not in contents:
            yield f"{titles[0]} and {titles[1]} differ only in their encoding or line endings"
        else:
            yield from (f"--- {titles[0]}", f"+++ {titles[1]}")
            yield from list(unified_diff(before, after, lineterm=""))[2:]
    if old.snapshot.script != new.snapshot.script:
        yield f"The file that is run: {old.snapshot.script or 'none'}, then {new.snapshot.script or 'none'}"


def _lines(content: bytes) -> list[str] | None:
    """None for a file that is too large, or is no text."""
    text = decode(content) if len(content) <= _LARGEST_DIFFED else ""
    return text.splitlines() if not content or (text and "\0" not in text) else None


def restore_version(db: Path, name: str, version: str, target: Path) -> tuple[Entrant, Path]:
    """As one file if it was one and `target` has its ending, else as a folder. Returns what is to be run."""
    with open_store(db) as store:
        bot = _find(store, name, version).bot
    snapshot = bot.snapshot
    is_file = bot.is_script and len(snapshot.files) == 1 and target.suffix == Path(snapshot.script).suffix
    if os.path.lexists(target) and (
        is_file or target.is_symlink() or not target.is_dir() or any(target.iterdir())
    ):
        raise UsageError(f"{target} is there already, and nothing is written over; give --to a new path")
    if bot.is_script and not is_file and target.suffix and target.suffix == Path(snapshot.script).suffix:
        raise UsageError(
            f"that version has several files; give --to a folder, such as {target.with_suffix('')}"
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent, ".arena-restore-") as scratch:
        write_snapshot(snapshot, scratch / "bot", verbatim=True)
        if is_file:
            os.link(scratch / "bot" / snapshot.script, target)  # Unlike a rename, it replaces nothing.
        else:
            (scratch / "bot").rename(target)
    return bot.entrant, target / snapshot.script if bot.is_script and not is_file else target
