"""Finding the stored league that a command goes on with, or starting one."""

from collections.abc import Sequence

from arena.core.records import Entrant, Table
from arena.core.settings import Settings
from arena.core.tournament import Tournament
from arena.store.database import Store
from arena.store.league import latest_league, save_league


def open_league(
    store: Store, settings: Settings, tables: Sequence[Table], against: Sequence[Entrant]
) -> Tournament:
    """Matches under other limits say little about these, so other limits start another league."""
    run = Tournament(settings.seed, list(tables), None, limits=settings.limits, access=settings.access)
    with store.writing():
        last = latest_league(store)
        if last and _conditions(last) == _conditions(run):
            last.limits, last.access, run = run.limits, run.access, last
        run.against = sorted(against)
        save_league(store, run)
    if last and last is not run:
        settings.say(
            f"League {last.id} had other limits, so league {run.id} starts with no matches. "
            "The live versions carry over."
        )
    run.tables, run.entries = list(tables), []  # A league's entries are looked up one at a time.
    return run


def _conditions(run: Tournament) -> object:
    """Showing the sandbox one more runtime, for a late member, changes nothing for the others."""
    return (
        run.limits.startup_time,
        run.limits.memory,
        run.limits.max_line,
        run.limits.cores,
    )
