"""The deals that pages have shown. Whoever has seen one could write a bot that knows its cards."""

from collections.abc import Iterable
from pathlib import Path
from sqlite3 import SQLITE_READONLY, OperationalError

from orjson import loads

from arena.core.errors import UsageError
from arena.hosting.trust import Trust
from arena.records.matches import Entrant
from arena.records.seeds import is_fresh
from arena.records.tournament import Entry, Tournament
from arena.store.database import Store, to_json
from arena.store.tournaments import load_tournaments, stored_fields


def record_shown(store: Store, deals: Iterable[tuple[str, str]], *, feedback: bool) -> None:
    """Each is a run's seed and a game. It is stored with the bots that were entered before anyone saw it."""
    rows = []
    for seed, game in set(deals):
        entered = {entry.entrant for run in load_tournaments(store, seed=seed) for entry in run.entries}
        rows.append((seed, game, feedback, to_json(sorted(map(list, entered)))))
    try:
        with store.writing():
            store.conn.executemany("INSERT OR REPLACE INTO shown_deals VALUES (?, ?, ?, ?)", rows)
    except OperationalError as error:
        if error.sqlite_errorcode & 0xFF != SQLITE_READONLY:  # No run can be added to such a file either.
            raise


def refuse_shown_deals(store: Store, run: Tournament) -> None:
    """Raise UsageError if a bot of this run could have been written with its deals in sight.

    Feedback pages are for other people, so they bar every new version. A report may be an author's own, so
    it bars only those that were handed in.
    """
    games = {table.id: table.game for table in run.tables}
    trust = Trust(
        fields=tuple(Path(field).resolve() for field in (*stored_fields(store), *run.access.fields))
    )
    rows = store.execute("SELECT game, feedback, entered FROM shown_deals WHERE seed = ?", [run.seed])
    for game, feedback, saved in rows.fetchall():
        entered = [Entrant(*each) for each in loads(saved)]
        known, names = {(each.version, str(each.params)) for each in entered}, {each.name for each in entered}
        barred = {
            entry.entrant.name
            for entry in run.playing()
            if games[entry.table_id] == game and not entry.removed and entry.entrant not in run.against
            if (entry.entrant.version, str(entry.entrant.params)) not in known
            # Otherwise its name gives it deals of its own.
            if run.against or not is_fresh(run.seed) or entry.entrant.name in names
            if feedback or _was_handed_in(entry, run, trust)
        }
        if barred:
            listed = ", ".join(sorted(barred)[:8]) + ", ..." * (len(barred) > 8)
            raise UsageError(
                f"{'feedback pages have' if feedback else 'a report has'} shown these deals, and these bots "
                f"are new or changed since: {listed}. To mark everyone on deals that nobody has seen, "
                "start a new tournament with no --seed and no --extend"
            )


def _was_handed_in(entry: Entry, run: Tournament, trust: Trust) -> bool:
    """To a league, in an archive, or in a folder of bots other than ./bots, unless it is trusted."""
    is_trusted = any(each.version == entry.entrant.version for each in run.access.trusted)
    return not (is_trusted or trust.is_own(entry.origin))
