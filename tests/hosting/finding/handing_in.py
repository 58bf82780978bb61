"""Folders and archives, described as dicts."""

import atexit
import io
import os
import tarfile
import zipfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from arena.engine.entrants.finder import Finder
from arena.engine.entrants.naming import as_field
from arena.engine.entrants.preparation import open_roster
from arena.games.registry import make_table
from arena.hosting.finding import starters
from arena.records.limits import Limits
from arena.records.settings import make_settings
from arena.store.database import open_if_there
from tests.support import bot_source

BOT = bot_source()
PDF = b"%PDF-1.4"
_kept_open = ExitStack()


class Link(str):
    """A symbolic link to this target."""


def starter(name):
    return (Path(starters.__file__).parent / name).read_text()


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def lay_out(folder, files):
    """A name that ends in / is an empty folder."""
    for name, content in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content)
        elif not name.endswith("/"):
            path.write_bytes(as_bytes(content))
    return folder


def age(path, seconds):
    os.utime(path, (path.stat().st_mtime - seconds,) * 2)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name, (2024, 5, 6, 7, 8, 10))
            info.external_attr = (0o120777 if isinstance(content, Link) else 0o644) << 16
            archive.writestr(info, as_bytes(content), method)
    return packed.getvalue()


def tarred(files, compression="gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, Link):
                info.type, info.linkname = tarfile.SYMTYPE, content
            elif name.endswith("/"):
                info.type = tarfile.DIRTYPE
            else:
                info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


@cache
def _no_results():
    store = _kept_open.enter_context(open_if_there(Path(os.devnull, "arena.db")))
    atexit.register(_kept_open.close)
    return store


def finder(*, trusted=False, store=None):
    return Finder(store or _no_results(), lambda _: None, trusts=lambda _: trusted)


def field_of(path, **how):
    """A folder's submissions, by name."""
    return {each.location.name: each for each in as_field(finder(**how).in_folder(path))}


def reasons_of(path, *, sandbox=False, memory=2 << 30):
    """Why each bot of a folder does not start, or None if it does."""
    limits = Limits(startup_time=120, memory=memory)
    settings = make_settings(
        path.parent / "results" / "arena.db", None, sandbox=sandbox, trust=[path], limits=limits
    )
    with open_roster(settings, [], "scratch") as roster:
        entries = roster.admit(list(field_of(path, trusted=not sandbox).values()), [make_table("fika")])
    return {entry.entrant.name: entry.reason for entry in entries}
