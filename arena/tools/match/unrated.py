"""What a single match and a comparison share: named bots, stored beside their unrated matches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from arena.engine.entrants.preparation import seat_bots
from arena.engine.entrants.roster import Roster
from arena.engine.entrants.workspace import Workspace
from arena.engine.scheduling.writer import Writer
from arena.records.matches import Table
from arena.records.settings import AnyPath, Settings
from arena.records.tournament import Entry, Tournament
from arena.store.bots import save_bot
from arena.store.database import check_destination, open_store
from arena.store.tournaments import save_table


@contextmanager
def open_unrated(
    typed: Sequence[AnyPath], table: Table, rounds: int, settings: Settings
) -> Iterator[tuple[Tournament, Roster, Writer]]:
    """The plan, whose entries are the named bots in order: built, known to start, and stored."""
    check_destination(settings.db)
    with (
        seat_bots(typed, table, settings, "trial") as (roster, seats),
        open_store(settings.db, create=True) as store,
        Workspace(settings.db).keeping_output(roster.installer.copies, settings.say),
    ):
        with store.writing():
            save_table(store, table)
            for seat in reversed(seats):
                save_bot(store, roster.bots[seat])
        entries = [Entry(table.id, seat, roster.bots[seat].origin) for seat in seats]
        plan = Tournament(settings.seed, [table], rounds, limits=settings.limits, entries=entries)
        yield plan, roster, Writer(store, plan)
