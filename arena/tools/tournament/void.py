"""Taking a tournament out of the ratings, and bringing it back."""

from pathlib import Path

from arena.engine.entrants.workspace import Workspace
from arena.records.defaults import DB
from arena.records.settings import AnyPath
from arena.store.database import check_destination, open_store
from arena.store.ratings import ALL_TOURNAMENTS, refresh_ratings
from arena.store.schedules import set_void
from arena.store.tournaments import find_tournament


def void_tournament(tournament: int | str, *, undo: bool = False, db: AnyPath = DB) -> int:
    """Returns how many matches leave the ratings, or come back. See `arena void`."""
    with open_store(Path(db)) as store:
        run = find_tournament(store, tournament)
        check_destination(store.path)
        with Workspace(store.path).holding(run.id):
            changed = set_void(store, run, not undo)
            for table in run.tables:
                refresh_ratings(store, table, ALL_TOURNAMENTS)
    return changed
