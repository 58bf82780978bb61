"""Freeing the working copies and builds that no unfinished run needs."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.engine.entrants.workspace import TRIAL, Workspace
from arena.hosting.building.installer import remove_builds
from arena.hosting.scratch import abandoned, remove_tree, try_lock
from arena.records.defaults import DB
from arena.records.settings import AnyPath
from arena.store.database import open_if_there
from arena.store.tournaments import load_tournaments


@dataclass(frozen=True)
class Cleaning:
    freed: int  # Bytes.
    kept_for: list[int]  # The tournaments that are unfinished.


def clean(db: AnyPath = DB) -> Cleaning:
    """Remove what lies beside the database, unless a run still needs it. See `arena clean`."""
    workspace = Workspace(Path(db))
    # Listed before the database is read, so that a run that begins meanwhile is known to be unfinished.
    names = {path.stem.removeprefix("tournament-") for path in workspace.root.glob("tournament-*")}
    with open_if_there(Path(db)) as store:
        unfinished = [run for run in load_tournaments(store) if not (run.finished or run.void)]
    kept, dead = [run.id for run in unfinished], abandoned()
    before = _size([workspace.root, *dead])
    for number in {int(name) for name in names if name.isdecimal()} - set(kept):
        with try_lock(workspace.lock_of(number)) as held:
            if held:
                remove_tree(workspace.copies_of(number))
    for folder in (*dead, *abandoned(workspace.root, TRIAL), *workspace.root.glob("output-*")):
        remove_tree(folder)
    needed = {entry.entrant.version for run in unfinished for entry in run.playing()}
    needed |= {copy.name.removesuffix(".part").rpartition("-")[2] for copy in workspace.root.glob("*-*/*")}
    for version in {path.stem.partition("-")[0] for path in workspace.builds.glob("*")} - needed:
        remove_builds(workspace.builds, version)
    return Cleaning(max(before - _size([workspace.root, *dead]), 0), kept)


def _size(folders: Iterable[Path]) -> int:
    total = 0
    for parent, _, files in (step for folder in folders for step in os.walk(folder)):
        for name in files:
            with suppress(OSError):
                total += Path(parent, name).lstat().st_size
    return total
