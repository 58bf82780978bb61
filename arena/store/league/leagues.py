"""A league is a tournament that never finishes. `pairings` finds the matches of a few bots among millions."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from orjson import loads

from arena.ratings.tally import Tally
from arena.records.access import Access
from arena.records.limits import Limits
from arena.records.matches import Entrant, Match, Table
from arena.records.tournament import Entry, Tournament
from arena.store.bots import storable_path
from arena.store.database import Store, to_json
from arena.store.league.submissions import SubmissionRecord, submissions_with
from arena.store.matches import save_matches
from arena.store.ratings import RESULT_COLUMNS, result_in
from arena.store.tournaments import (
    access_row,
    entry_row,
    load_tables,
    load_tournaments,
    next_turn,
    save_table,
    save_tournament,
)

_PLAIN_SETTINGS = ("default_field", "uploads_an_hour")
_BOT_SETTINGS = ("folders", "with_bots", "against")
_PLACE_COLUMNS = "place, score, low, high, elo, matches"
OF_AN_ENTRANT = "tournament = ? AND table_id = ? AND bot = ? AND version = ?"
IN_A_PAIRING = "tournament = ? AND round >= ? AND round < ?"


class HideRule(NamedTuple):
    """One --hide or --unhide. It means the bot of that name, and every bot at or under that path."""

    word: str
    path: str | None
    hidden: bool


@dataclass(frozen=True)
class LeagueSettings:
    """All that `arena serve` goes on with. The defaults are a new league's."""

    tables: Sequence[Table] = ()
    default_field: bool = True  # `folders` is ./bots, beside which random and greedy play.
    folders: Sequence[str] = ()
    with_bots: Sequence[str] = ()
    against: Sequence[str] = ()
    hiding: Sequence[HideRule] = ()
    uploads_an_hour: int = 20
    close_at: datetime | None = None
    limits: Limits = field(default_factory=lambda: Limits(cores=1))
    access: Access = field(default_factory=Access)


class StoredLeague(NamedTuple):
    run: Tournament
    settings: LeagueSettings


class Place(NamedTuple):
    """Where a version stands, or stood when it was last live."""

    place: int
    score: float
    low: float
    high: float
    elo: float
    matches: int


def league_ids(store: Store) -> list[int]:
    return [number for (number,) in store.execute("SELECT tournament FROM leagues ORDER BY 1")]


def save_league(store: Store, run: Tournament, settings: LeagueSettings) -> None:
    """Its limits and access are stored as any tournament's."""
    row = {
        **{key: getattr(settings, key) for key in _PLAIN_SETTINGS},
        **{key: list(map(storable_path, getattr(settings, key))) for key in _BOT_SETTINGS},
        "tables": [table.id for table in settings.tables],
        "hiding": [
            [storable_path(word), path and storable_path(path), hidden]
            for word, path, hidden in settings.hiding
        ],
        "close_at": settings.close_at,
    }
    with store.writing():
        save_tournament(store, run)
        store.table("leagues").upsert({"tournament": run.id, "settings": to_json(row)}, pk="tournament")


def latest_league(store: Store) -> StoredLeague | None:
    """Even a void one, whose settings hold for the next."""
    found = store.execute("SELECT tournament, settings FROM leagues ORDER BY 1 DESC LIMIT 1").fetchone()
    if not found:
        return None
    [run], row, tables = load_tournaments(store, found[0]), loads(found[1]), load_tables(store)
    settings = LeagueSettings(
        **{key: row[key] for key in (*_PLAIN_SETTINGS, *_BOT_SETTINGS)},
        tables=[tables[table_id] for table_id in row["tables"]],
        hiding=list(map(HideRule._make, row["hiding"])),
        close_at=row["close_at"] and datetime.fromisoformat(row["close_at"]),
        limits=run.limits,
        access=run.access,
    )
    return StoredLeague(run, settings)


def save_access(store: Store, league: int, access: Access) -> None:
    with store.writing():
        store.execute("UPDATE tournaments SET access = ? WHERE id = ?", [to_json(access_row(access)), league])


def first_free_round(store: Store, league: int) -> int:
    return int(store.value("SELECT coalesce(max(round) + 1, 0) FROM matches WHERE tournament = ?", league))


def entries_of(store: Store, league: int, entrant: Entrant) -> dict[str, str | None]:
    """By table: why it failed its check there, or None if it passed."""
    rows = store.execute(
        """SELECT table_id, CASE status WHEN 'failed' THEN reason END FROM entries
           WHERE tournament = ? AND bot = ? AND version = ?""",
        [league, *entrant],
    )
    return dict(rows.fetchall())


def save_entries(store: Store, run: Tournament, entries: Sequence[Entry]) -> None:
    """As the latest of all entries."""
    with store.writing():
        turn = next_turn(store)
        for table in run.tables:
            save_table(store, table)
        rows = (entry_row(run.id, replace(entry, turn=turn)) for entry in entries)
        store.table("entries").insert_all(rows, replace=True)


def withdraw_all_but_live(store: Store, league: int) -> None:
    """Give each entry whose version has been replaced or retired that reason."""
    its = "FROM submissions WHERE submissions.bot = entries.bot AND submissions.version = entries.version"
    with store.writing():
        store.execute(
            f"""UPDATE entries SET status = 'withdrawn',
                    reason = (SELECT reason {its} AND status != 'rejected' ORDER BY id DESC)
                WHERE tournament = ? AND status = 'rated'
                AND NOT EXISTS (SELECT 1 {its} AND status = 'live')""",
            [league],
        )


def save_pairing(store: Store, league: int, matches: Sequence[Match]) -> range:
    """Whole deals of one line-up, in the order of their rounds. Returns those rounds."""
    rounds = range(matches[0].round, matches[-1].round + 1)
    save_matches(store, matches)
    store.conn.executemany(
        "INSERT OR IGNORE INTO pairings VALUES (?, ?, ?, ?, ?, ?)",
        [(league, matches[0].table.id, *each, rounds.start, rounds.stop) for each in matches[0].entrants],
    )
    return rounds


def pairings_among(store: Store, league: int, table: Table, live: Collection[Entrant]) -> list[range]:
    """In schedule order."""
    seats: Counter[tuple[int, int]] = Counter()
    for entrant in live:
        query = f"SELECT round, stop FROM pairings WHERE {OF_AN_ENTRANT}"
        seats.update(store.execute(query, [league, table.id, *entrant]))
    return [range(*rounds) for rounds, count in sorted(seats.items()) if count == table.players]


def fold_pairing(store: Store, league: int, rounds: range, tally: Tally) -> None:
    rows = store.rows(
        f"""SELECT {RESULT_COLUMNS} FROM matches WHERE {IN_A_PAIRING} AND rated
            ORDER BY round, lineup, rotation""",
        [league, rounds.start, rounds.stop],
    ).fetchall()
    for (seed, round_), played in groupby(rows, key=itemgetter("seed", "round")):
        tally.add_round(seed, round_, list(map(result_in, played)))


def save_places(store: Store, league: int, table: Table, places: Iterable[tuple[Entrant, Place]]) -> None:
    rows = [(league, table.id, *entrant, *place) for entrant, place in places]
    with store.writing():
        store.conn.executemany(
            f"""INSERT OR REPLACE INTO places (tournament, table_id, bot, version, {_PLACE_COLUMNS})
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            rows,
        )


def places_of(store: Store, league: int, table: Table, name: str) -> dict[str, Place]:
    """By version."""
    rows = store.execute(
        f"""SELECT version, {_PLACE_COLUMNS} FROM places
           WHERE tournament = ? AND table_id = ? AND bot = ?""",
        [league, table.id, name],
    )
    return {version: Place(*figures) for version, *figures in rows}


def log_of(store: Store, league: int, upload: SubmissionRecord) -> str:
    """Empty if an earlier owner of the name had that very version, since the two share one log."""
    query = """SELECT stderr FROM logs WHERE tournament = ? AND bot = ? AND version = ? AND NOT EXISTS (
        SELECT 1 FROM submissions WHERE bot = logs.bot AND version = logs.version AND member IS NOT ?)"""
    return store.value(query, league, *upload.entrant, upload.member) or ""


def is_sole_owner(store: Store, member: int, entrant: Entrant) -> bool:
    """As for a log, a version that two owners of a name have had is neither's."""
    owners = store.execute("SELECT DISTINCT member FROM submissions WHERE bot = ? AND version = ?", entrant)
    return [owner for (owner,) in owners] == [member]


def live_tally(store: Store, table: Table) -> Tally | None:
    """Of the matches among the live versions, if a league is all that counts at this table."""
    with store.atomic():
        runs = store.execute(
            """SELECT id FROM tournaments
               WHERE NOT void AND id IN (SELECT tournament FROM entries WHERE table_id = ?)""",
            [table.id],
        ).fetchall()
        if len(runs) != 1 or runs[0][0] not in league_ids(store):
            return None
        live = [record.entrant for record in submissions_with(store, "live")]
        tally = Tally(table.players)
        for rounds in pairings_among(store, runs[0][0], table, live):
            fold_pairing(store, runs[0][0], rounds, tally)
        return tally
