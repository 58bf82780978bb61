"""Ratings, folded from the matches in schedule order.

A saved tally marks how far the fold has come, so that reading costs only the matches after it. Storing or
dropping an earlier match discards the tally. The `ratings` table is written together with it, and holds
the rows of `arena ratings`.
"""

from collections.abc import Collection, Mapping
from itertools import groupby
from operator import itemgetter
from sqlite3 import Row
from typing import Any, NamedTuple

from orjson import loads

from arena.ratings.tally import RatedMatch, Tally
from arena.records.matches import Entrant, Table
from arena.records.tournament import Tournament
from arena.store.connection import Store, to_json
from arena.store.matches import PLAYABLE, entrants_in, of_tournament
from arena.store.tournaments import entrants_by_recency, first_entered, load_tables, load_tournaments

# A tally's scope is one tournament's id, or one of these.
ALL_TOURNAMENTS = 0
# These hold only the matches within a field: as it stands, and as it stood before its newest member came,
# which is where the next version starts from.
LAST_RUNS_FIELD = (-1, -2)
_LATEST_VERSIONS = (-3, -4)

Mark = tuple[int, int]  # A tournament and a round. A tally holds all the matches before its mark.
_THE_END: Mark = (1 << 62, 0)
RESULT_COLUMNS = "seed, round, lineup, rotation, bots, versions, ranks, offenders, asked, thinking"
_SAVE_TALLY = "INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?)"


class Folded(NamedTuple):
    tally: Tally
    mark: Mark
    field: frozenset[Entrant] | None = None


class Ranking(NamedTuple):
    """What a leaderboard is made from."""

    tally: Tally
    fixed: Collection[Entrant] = ()  # The opponents that the scores are against. If none, the whole field.


def current_tally(store: Store, table: Table, scope: int = ALL_TOURNAMENTS) -> Tally:
    """Of all a table's rated matches, or of one tournament's."""
    with store.atomic():
        scope = _simplest(store, table, scope)
        return fold(store, table, scope, _sound_tally(store, table, scope)).tally


def tally_among(
    store: Store,
    table: Table,
    field: Collection[Entrant],
    *,
    save_as: tuple[int, int] | None = None,
    end: Mark = _THE_END,
) -> Tally:
    """Of the rated matches in which only these entrants sat."""
    with store.atomic():
        revision, first = _revision(store, table), first_entered(store, table.id)
        members = frozenset(field).intersection(first)
        if len(members) == len(first):
            return current_tally(store, table)
        saved = filter(
            None, (_sound_tally(store, table, scope) for scope in (*LAST_RUNS_FIELD, *_LATEST_VERSIONS))
        )
        fitting = [each._replace(field=members) for each in saved if _serves(each, members, first)]
        folded = max(
            fitting, key=lambda each: each.mark, default=Folded(Tally(table.players), (0, 0), members)
        )
        rows = []
        newest = (max((first[entrant] for entrant in members), default=0), 0)
        for kind, stop in ((1, min(newest, end)), (0, end)):
            if folded.mark <= stop:
                folded = fold(store, table, ALL_TOURNAMENTS, folded, stop)
                rows += [_tally_row(table, save_as[kind], folded)] if save_as else []
    if rows:
        with store.writing():
            if _revision(store, table) == revision:
                store.conn.executemany(_SAVE_TALLY, rows)
    return folded.tally


def run_tally_among(store: Store, table: Table, tournament: int, field: Collection[Entrant]) -> Tally:
    """Of one tournament's matches in which only these entrants sat."""
    return fold(store, table, tournament, Folded(Tally(table.players), (0, 0), frozenset(field))).tally


def latest_versions(store: Store, table: Table, tally: Tally) -> dict[str, Entrant]:
    """By name, the version entered last of those that have played, unless a league has let it go."""
    played = set(tally.entrants()) - _departed_from_leagues(store, table)
    return {each.name: each for each in entrants_by_recency(store, table.id) if each in played}


def _departed_from_leagues(store: Store, table: Table) -> set[Entrant]:
    """The versions that were entered at this table only by leagues, and are no longer live."""
    rows = store.execute(
        """SELECT bot, version FROM entries WHERE table_id = ? GROUP BY bot, version
           HAVING min(tournament IN (SELECT tournament FROM leagues))
           EXCEPT SELECT bot, version FROM submissions WHERE status = 'live'""",
        [table.id],
    )
    return set(map(Entrant._make, rows))


def overall_ranking(
    store: Store, table: Table, whole: Tally, *, all_versions: bool = False, save_up_to: Mark | None = None
) -> Ranking:
    """Among each name's latest version, and so without the matches of the earlier ones.

    If they have met only the fixed opponents of the table's last tournament, the scores are against those.
    """

    def among(field: Collection[Entrant]) -> Tally:
        if len(field) == len(whole.entrants()):
            return whole
        return tally_among(
            store, table, field, save_as=save_up_to and _LATEST_VERSIONS, end=save_up_to or _THE_END
        )

    field = set(whole.entrants() if all_versions else latest_versions(store, table, whole).values())
    tally = among(field)
    last = store.value(
        """SELECT id FROM tournaments WHERE NOT void AND id NOT IN (SELECT tournament FROM leagues)
           AND id IN (SELECT tournament FROM entries WHERE table_id = ?) ORDER BY turn DESC""",
        table.id,
    )
    for run in load_tournaments(store, last) if last else ():
        if tally.is_against(run.against):
            dropped = run.dropped_opponents()
            return _against(run, among(field.difference(dropped)) if dropped else tally)
    return Ranking(tally)


def run_ranking(store: Store, table: Table, run: Tournament) -> Ranking:
    """From the run's whole schedule. Against fixed opponents, a score is the mark."""
    if dropped := run.dropped_opponents():
        field = {entry.entrant for entry in run.playing(table)}.difference(dropped)
        tally = run_tally_among(store, table, run.id, field)
    else:
        tally = current_tally(store, table, run.id)
    return _against(run, tally)


def _against(run: Tournament, tally: Tally) -> Ranking:
    return Ranking(tally, run.against if tally.is_against(run.against) else ())


def _serves(saved: Folded, field: frozenset[Entrant], first: Mapping[Entrant, int]) -> bool:
    """Whether the two fields differ only in entrants that came after the tally's mark."""
    return all((first.get(entrant, 0), 0) >= saved.mark for entrant in field ^ (saved.field or frozenset()))


def met_elsewhere(store: Store, table: Table, tournament: int, field: Collection[Entrant]) -> bool:
    """Whether these entrants have a rated match among them that is not in this tournament's schedule."""
    rows = store.rows(
        """SELECT bots, versions FROM matches WHERE tournament IN (
               SELECT tournament FROM entries WHERE table_id = :table AND tournament != :run
               AND (bot, version) IN (SELECT bot, version FROM entries WHERE tournament = :run)
               GROUP BY tournament HAVING count(*) >= :players)
           AND table_id = :table AND rated
           AND NOT EXISTS (SELECT 1 FROM borrowed WHERE tournament = :run AND match = id)""",
        {"table": table.id, "run": tournament, "players": table.players},
    )
    members = frozenset(field)
    return any(members.issuperset(entrants_in(row)) for row in rows)


def refresh_ratings(store: Store, table: Table, tournament: int, before_round: int | None = None) -> None:
    """Save the fold up to a round of this tournament, or to the very end."""
    end = _THE_END if before_round is None else (tournament, before_round)
    for scope in {ALL_TOURNAMENTS, _simplest(store, table, tournament)}:
        with store.atomic():
            revision = _revision(store, table)
            saved = _sound_tally(store, table, scope)
            folded = fold(store, table, scope, saved, end)
        row = None if saved and saved.mark == folded.mark else _tally_row(table, scope, folded)
        # Even with no new match, another version may have become the latest.
        ranking = None if scope else overall_ranking(store, table, folded.tally, save_up_to=end)
        rows = ranking and rating_rows(table, ranking)
        with store.writing():
            if _revision(store, table) != revision:
                return  # Another run has written meanwhile, and will save its own fold.
            if row:
                store.execute(_SAVE_TALLY, row)
            if rows is not None:
                _store_changed(store, table, rows)


def refresh_all_ratings(store: Store) -> None:
    for table in load_tables(store).values():
        refresh_ratings(store, table, ALL_TOURNAMENTS)


def save_league_ratings(
    store: Store, league: int, table: Table, tally: Tally, live: Collection[Entrant], *, resting: bool
) -> None:
    """The live versions' ratings. A table that other runs share has the pooled ones, which can take long."""
    void = {number for (number,) in store.execute("SELECT id FROM tournaments WHERE void")}
    if set(_tournaments_at(store, table)) - void == {league}:
        rows = rating_rows(table, Ranking(tally), live)
        with store.writing():
            _store_changed(store, table, rows)
    elif resting:
        refresh_ratings(store, table, ALL_TOURNAMENTS)


def _store_changed(store: Store, table: Table, rows: list[dict[str, Any]]) -> None:
    key = itemgetter("table_id", "bot", "version")
    stale = {key(row): row for row in stored_rating_rows(store, table)}
    changed = [row for row in rows if stale.pop(key(row), None) != row]
    store.conn.executemany(
        "DELETE FROM ratings WHERE table_id = ? AND bot = ? AND version = ?", [*stale, *map(key, changed)]
    )
    store.table("ratings").insert_all(changed)


def _tally_row(table: Table, scope: int, folded: Folded) -> list[Any]:
    field = None if folded.field is None else to_json(sorted(map(list, folded.field)))
    return [table.id, scope, *folded.mark, folded.tally.dump(), field]


def saved_tally(store: Store, table: Table, scope: int) -> Folded | None:
    """Raises ValueError if it is damaged."""
    row = store.rows(
        """SELECT CAST(state AS BLOB) AS state, tournament, round, field FROM tallies
           WHERE table_id = ? AND scope = ?""",
        [table.id, scope],
    ).fetchone()
    if row is None:
        return None
    field = row["field"] and frozenset(map(Entrant._make, loads(row["field"])))
    return Folded(Tally.load(row["state"]), (row["tournament"], row["round"]), field)


def _sound_tally(store: Store, table: Table, scope: int) -> Folded | None:
    try:
        return saved_tally(store, table, scope)
    except ValueError:  # It is only a cache.
        return None


def fold(store: Store, table: Table, scope: int, start: Folded | None, end: Mark = _THE_END) -> Folded:
    """Add the matches from `start` up to `end`: if `start` has a field, only those within it."""
    tally, mark, field = start or Folded(Tally(table.players), (0, 0))
    matches = (
        f"{of_tournament} WHERE {PLAYABLE}"
        if scope > 0
        else "matches WHERE tournament = :tournament AND rated"
    )
    for tournament in [scope] if scope > 0 else _tournaments_at(store, table):
        if not mark[0] <= tournament <= end[0]:
            continue
        rows = store.rows(
            f"""SELECT {RESULT_COLUMNS}
                FROM {matches} AND round >= :first AND round < :stop AND table_id = :table
                ORDER BY round, lineup, rotation""",
            {
                "tournament": tournament,
                "first": mark[1] if tournament == mark[0] else 0,
                "stop": end[1] if tournament == end[0] else 1 << 62,
                "table": table.id,
            },
        )
        for (seed, round_), played in groupby(rows, key=itemgetter("seed", "round")):
            if results := [
                result_in(row) for row in played if field is None or field.issuperset(entrants_in(row))
            ]:
                tally.add_round(seed, round_, results)
            mark = (tournament, round_ + 1)
    return Folded(tally, mark, field)


def result_in(row: Row) -> RatedMatch:
    lists = map(loads, (row["ranks"], row["offenders"], row["asked"], row["thinking"]))
    return RatedMatch(row["lineup"], entrants_in(row), *lists)


def rating_rows(
    table: Table, ranking: Ranking, shown: Collection[Entrant] | None = None
) -> list[dict[str, Any]]:
    columns = ("mu", "sigma", "matches", "wins", "draws", "losses", "faults")
    totals = {each.entrant: each for each in ranking.tally.totals()}
    return [
        {
            "table_id": table.id,
            "bot": entrant.name,
            "version": entrant.version,
            **{column: getattr(totals[entrant], column) for column in columns},
            "score": score,
            "place": None if entrant in ranking.fixed else place,
        }
        for place, (entrant, score) in enumerate(ranking.tally.scores(shown, ranking.fixed).items(), 1)
    ]


def stored_rating_rows(store: Store, table: Table) -> list[dict[str, Any]]:
    return list(store.table("ratings").rows_where("table_id = ?", [table.id]))


def saved_scopes(store: Store, table: Table) -> list[int]:
    rows = store.execute("SELECT scope FROM tallies WHERE table_id = ?", [table.id])
    return [scope for (scope,) in rows]


def _tournaments_at(store: Store, table: Table) -> list[int]:
    rows = store.execute("SELECT DISTINCT tournament FROM entries WHERE table_id = ? ORDER BY 1", [table.id])
    return [tournament for (tournament,) in rows]


def _simplest(store: Store, table: Table, scope: int) -> int:
    """A table's only tournament needs no tally of its own."""
    void = store.value("SELECT void FROM tournaments WHERE id = ?", scope)
    return ALL_TOURNAMENTS if _tournaments_at(store, table) == [scope] and not void else scope


def _revision(store: Store, table: Table) -> int:
    return int(store.value("SELECT revision FROM tables WHERE id = ?", table.id))
