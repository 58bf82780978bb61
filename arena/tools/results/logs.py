"""What one version of a bot wrote to stderr."""

from pathlib import Path
from typing import NamedTuple

from arena.core.errors import UsageError, suggest
from arena.records.matches import Entrant
from arena.records.tournament import Tournament
from arena.store.database import open_store
from arena.store.names import entrants_called, entrants_in_run
from arena.store.tournaments import find_tournament, load_logs, load_tournaments


class BotLog(NamedTuple):
    entrant: Entrant
    tournament: int
    text: str
    failure: str | None  # Why it did not start.


def read_log(db: Path, typed: str, tournament: str | None) -> BotLog:
    """Of the latest version that `typed` can mean, by default in the last tournament that it entered."""
    with open_store(db) as store:
        last = find_tournament(store, tournament or "last")
        runs = [last] if tournament else sorted(load_tournaments(store), key=lambda run: -run.turn)
        run, entrant = _latest(runs, typed)
        failures = (
            each.reason for each in run.entries if each.entrant == entrant and each.status == "failed"
        )
        return BotLog(entrant, run.id, load_logs(store, run.id).get(entrant, ""), next(failures, None))


def _latest(runs: list[Tournament], typed: str) -> tuple[Tournament, Entrant]:
    name, _, version = typed.rpartition("@")
    previous = version.strip().lower() == "previous" and bool(name)
    found: dict[Entrant, Tournament] = {}
    for run in runs:
        for entrant in reversed(entrants_in_run(run, name if previous else typed)):
            found.setdefault(entrant, run)
    if len(found) > previous:
        entrant = list(found)[previous]
        return found[entrant], entrant
    if len(runs) == 1:
        entrants_called(runs[0], typed)
    known = {str(entry.entrant) if name else entry.entrant.name for run in runs for entry in run.entries}
    raise UsageError(f"no tournament has a bot called {typed!r}; {suggest(typed, sorted(known))}")
