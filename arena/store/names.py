"""From what a user types to the entrants of a stored run, whose files may have changed or gone."""

import os
from pathlib import Path

from arena.core.errors import UsageError, suggest
from arena.core.text import loose_name
from arena.records.matches import Entrant
from arena.records.tournament import Tournament


def entrants_in_run(run: Tournament, typed: str) -> list[Entrant]:
    """Those that a name, a path or NAME@VERSION means, the latest last."""
    entries = sorted(run.entries, key=lambda entry: entry.joined)
    path = os.path.normpath(Path(typed).absolute())
    name, _, version = typed.rpartition("@")
    for fitting in (
        (entry for entry in entries if entry.entrant.name == typed),
        (entry for entry in entries if entry.origin == path),
        (entry for entry in entries if loose_name(entry.entrant.name) == loose_name(typed)),
        (
            entry
            for entry in entries
            if loose_name(entry.entrant.name) == loose_name(name)
            and entry.entrant.version.startswith(version.strip().lower() or "?")
        ),
    ):
        if found := list(dict.fromkeys(entry.entrant for entry in fitting)):
            return found
    return []


def entrants_called(run: Tournament, typed: str) -> list[Entrant]:
    """As `entrants_in_run`, where there must be one."""
    if found := entrants_in_run(run, typed):
        return found
    known = sorted({str(entry.entrant) if "@" in typed else entry.entrant.name for entry in run.entries})
    raise UsageError(f"tournament {run.id} has no bot called {typed!r}; {suggest(typed, known)}")
