"""Reading stored results as typed records."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from arena.core import Seat, UsageError
from arena.core.errors import suggest
from arena.core.text import loose_name
from arena.engine.entrants.finder import Finder
from arena.engine.entrants.workspace import Workspace
from arena.games.registry import game_name
from arena.ratings.summary import RankBy
from arena.records.defaults import DB
from arena.records.matches import Entrant, Match, labels_of, result_of
from arena.records.params import split_typed, with_values
from arena.records.seeds import is_fresh
from arena.records.settings import AnyPath
from arena.store import matches as stored
from arena.store.bots import stored_versions
from arena.store.database import Store, open_store
from arena.store.labels import version_labels
from arena.store.leaderboard import Leaderboard, read_leaderboards
from arena.store.league.leagues import league_ids
from arena.store.ratings import current_tally, latest_versions
from arena.store.tournaments import find_tournament, load_tables, load_tournaments


def read_ratings(
    game: str = "all",
    *,
    tournament: int | str | None = None,
    all_versions: bool = False,
    rank_by: RankBy = "score",
    db: AnyPath = DB,
) -> list[Leaderboard]:
    """One leaderboard for each table. See `arena ratings`."""
    with open_store(Path(db)) as store:
        run = None if tournament is None else find_tournament(store, tournament)
        return read_leaderboards(
            store, game=stored_game(store, game), tournament=run, all_versions=all_versions, rank_by=rank_by
        )


def read_matches(
    game: str = "all", *, tournament: int | str | None = None, db: AnyPath = DB
) -> Iterator[Match]:
    """Stored matches, one at a time, in schedule order. See `arena export`."""
    with open_store(Path(db)) as store:
        run = None if tournament is None else find_tournament(store, tournament).id
        yield from stored.read_matches(store, tournament=run, game=stored_game(store, game))


def stored_game(store: Store, typed: str) -> str | None:
    """None for `all`. A game with stored results need not be installed any more."""
    if loose_name(typed) == "all":
        return None
    names = (
        table.game for table in load_tables(store).values() if loose_name(table.game) == loose_name(typed)
    )
    return next(names, None) or game_name(typed)


def list_tournaments(db: Path) -> list[dict[str, Any]]:
    workspace = Workspace(db)
    with open_store(db) as store:
        return [
            {
                "id": run.id,
                "status": "finished"
                if run.finished
                else "running"
                if workspace.is_running(run.id)
                else "unfinished",
                "created": run.created,
                "finished": run.finished,
                "games": [table.game for table in run.tables],
                "bots": list(dict.fromkeys(entry.entrant.name for entry in run.entries)),
                "rounds": run.rounds,
                "matches": stored.count_matches(store, run.id),
                "seed": run.seed,
                "sandbox": not run.access.trusted,
                "trusted": sorted(map(str, run.access.trusted)),
                "deals": "fresh" if is_fresh(run.seed) else "shared",
                "against": [entrant.name for entrant in run.against],
                "void": run.void,
                "league": run.id in league_ids(store),
            }
            for run in load_tournaments(store)
        ]


def search_matches(
    db: Path,
    game: str,
    tournament: str | None,
    bot: str | None,
    opponent: str | None,
    result: str | None,
    fault: str | None,
    table: str | None = None,
    *,
    backwards: bool = False,
) -> Generator[Match, None, None]:
    """`result` and `fault` are those of `bot`. Without a bot, `fault` is anyone's."""
    if result and not bot:
        raise UsageError("--result needs to know whose result; add --bot NAME")
    with open_store(db) as store:
        ours, theirs = (None if typed is None else stored_entrants(store, typed) for typed in (bot, opponent))

        def fits(match: Match, seat: Seat) -> bool:
            rivals = (
                entrant for other, entrant in enumerate(match.entrants) if other != seat or ours is None
            )
            kinds = [found.kind for found in match.faults if found.seat == seat]
            return (
                (ours is None or match.entrants[seat] in ours)
                and (theirs is None or not theirs.isdisjoint(rivals))
                and result in (None, result_of(match.ranks, seat))
                and (fault is None or (bool(kinds) and fault in ("any", *kinds)))
            )

        counts = _counted_at(store, table, tournament)
        matches = stored.read_matches(
            store,
            tournament=None if tournament is None else find_tournament(store, tournament).id,
            game=stored_game(store, game),
            bot=next((entrant.name for entrant in ours or theirs or ()), None),
            faulty=fault is not None,
            backwards=backwards,
        )
        with closing(matches):  # Before the database is, if the caller has had enough.
            for match in matches:
                if counts(match) and any(fits(match, seat) for seat in range(match.table.players)):
                    yield match


def _counted_at(store: Store, typed: str | None, tournament: str | None) -> Callable[[Match], bool]:
    """Whether a match is among those behind that table's leaderboard."""
    if typed is None:
        return lambda _: True
    tables = load_tables(store)
    found = [table for table in tables.values() if table.id.startswith(typed.strip().lower())]
    if len(found) != 1:
        listed = "".join(f"\n  {table.id}  {table.title}" for table in tables.values())
        raise UsageError(f"--table {typed!r} names no single table; choose from{listed}")
    [table] = found
    if tournament is not None:
        return lambda match: match.table.id == table.id and len(match.faults) < table.players
    shown = set(latest_versions(store, table, current_tally(store, table)).values())
    return lambda match: match.table.id == table.id and match.rated and shown.issuperset(match.entrants)


def stored_labels(db: Path) -> dict[Entrant, str]:
    """With a version's label, or else the version wherever a name has had more than one."""
    with open_store(db) as store:
        entrants = [version.entrant for version in stored_versions(store)]
        return dict(zip(entrants, labels_of(entrants, version_labels(store)), strict=True))


def stored_entrants(store: Store, typed: str) -> set[Entrant]:
    """Every version of a name, or the one version that NAME@VERSION means."""
    versions = stored_versions(store)
    is_whole = os.path.lexists(typed) or any(version.entrant.name == typed for version in versions)
    bot, values = (typed, {}) if is_whole else split_typed(typed)
    path, wanted = os.path.normpath(Path(bot).absolute()), with_values(bot, values)
    fitting = [
        entrant.name
        for entrant, origin, _ in versions
        if loose_name(entrant.name) == loose_name(wanted) or (origin == path and entrant.params == values)
    ]
    if fitting:
        name = wanted if wanted in fitting else min(fitting, key=len)  # Not a copy, such as mine-2.
        return {version.entrant for version in versions if version.entrant.name == name}
    if "@" in typed:
        return {Finder(store, lambda _: None).find(typed).entrant}
    names = sorted({version.entrant.name for version in versions})
    raise UsageError(f"no bot called {typed!r} has played; {suggest(typed, names)}")
