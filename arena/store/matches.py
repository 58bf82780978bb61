"""Matches: the truth from which all else can be rebuilt."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from functools import lru_cache
from itertools import chain
from sqlite3 import Row
from typing import Any, NamedTuple

from orjson import loads

from arena.core import UsageError
from arena.core.errors import ArenaError
from arena.records.matches import Entrant, Fault, Match, MatchSummary, Table
from arena.store.connection import Store, to_json
from arena.store.labels import version_labels
from arena.store.tournaments import load_tables

_IN_A_RUN = ("round", "lineup", "rotation")
_UNRATED_ORDER = ("min(rowid) OVER (PARTITION BY kind, seed, lineup)", "round", "rotation")
_COLUMNS = (
    *("id", "table_id", "kind", "tournament", "seed", "round", "lineup", "rotation", "bots", "versions"),
    *("ranks", "scores", "offenders", "rated", "asked", "thinking", "choices", "details"),
    *("worded", "notes"),
)
_FAULT_COLUMNS = [column.name for column in fields(Fault)]
_INSERT_FAULT = (
    f"INSERT INTO faults (match, {', '.join(_FAULT_COLUMNS)}) VALUES (:match, :{', :'.join(_FAULT_COLUMNS)})"
)
# For FROM: the whole schedule of :tournament, whichever run first played a match.
of_tournament = """(SELECT * FROM matches WHERE tournament = :tournament UNION ALL
    SELECT matches.* FROM borrowed CROSS JOIN matches ON id = match
    WHERE borrowed.tournament = :tournament)"""
# A match in which every seat faulted says nothing about any.
PLAYABLE = "(offenders = '[]' OR json_array_length(offenders) < json_array_length(bots))"
SUMMARY_COLUMNS = "round, lineup, rotation, id, table_id, seed, bots, versions, ranks, offenders, scores"
_HAS_BOT = "EXISTS (SELECT 1 FROM json_each(bots) WHERE value = :bot)"


class FaultGroup(NamedTuple):
    """One bot's faults of one kind at one table, with the first as an example."""

    table_id: str
    entrant: Entrant
    kind: str
    total: int
    match_id: str
    message: str


def save_matches(store: Store, matches: Sequence[Match]) -> None:
    """A tournament's match is stored once. An unrated one replaces an earlier playing."""
    with store.writing():
        delete_matches(store, [match.id for match in matches if match.tournament is None])
        insert = (
            f"INSERT OR IGNORE INTO matches ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
        )
        store.conn.executemany(insert, (_row(match) for match in matches if not match.faults))
        for match in matches:
            if match.faults and store.conn.execute(insert, _row(match)).rowcount:
                faults = [{"match": match.id, **asdict(fault)} for fault in match.faults]
                store.conn.executemany(_INSERT_FAULT, faults)
        outdate_ratings(store, ((match.table.id, match.tournament, match.round) for match in matches))


def delete_matches(store: Store, ids: Sequence[str]) -> None:
    for statement in ("DELETE FROM faults WHERE match = ?", "DELETE FROM matches WHERE id = ?"):
        store.conn.executemany(statement, zip(ids))


def outdate_ratings(
    store: Store, changes: Iterable[tuple[str, int | None, int]], *, overall: bool = True
) -> None:
    """Discard the tallies that have gone past a changed round: that run's, and those of all runs."""
    earliest: dict[tuple[str, int], int] = {}
    for table_id, tournament, round_ in changes:
        if tournament is not None:
            earliest[table_id, tournament] = min(round_, earliest.get((table_id, tournament), round_))
    for (table_id, tournament), round_ in earliest.items():
        store.conn.execute("UPDATE tables SET revision = revision + 1 WHERE id = ?", [table_id])
        store.conn.execute(
            """DELETE FROM tallies WHERE table_id = :table AND (scope = :run OR (:overall AND scope <= 0))
               AND (tournament, round) > (:run, :round)""",
            {"table": table_id, "run": tournament, "round": round_, "overall": overall},
        )


def discard_tallies(store: Store, table_id: str) -> None:
    store.conn.execute("UPDATE tables SET revision = revision + 1 WHERE id = ?", [table_id])
    store.conn.execute("DELETE FROM tallies WHERE table_id = ?", [table_id])


def _row(match: Match) -> tuple[Any, ...]:
    offenders = [fault.seat for fault in match.faults]
    return (
        *(match.id, match.table.id, match.kind, match.tournament, match.seed),
        *(match.round, match.lineup, match.rotation),
        *map(to_json, (match.bots, match.versions, match.ranks, match.scores, offenders)),
        match.rated,
        *map(to_json, (match.asked, match.thinking, match.choices)),
        None if match.details is None else to_json(match.details),
        to_json(match.worded) if match.worded else None,
        to_json([[*move, note] for move, note in match.notes.items()]) if match.notes else None,
    )


def _match(store: Store, row: Row, tables: Mapping[str, Table], labels: Mapping[Entrant, str]) -> Match:
    try:
        match = Match(
            **{
                column: row[column]
                for column in (
                    "id",
                    "kind",
                    "tournament",
                    "seed",
                    "round",
                    "lineup",
                    "rotation",
                    "replaced_by",
                )
            },
            **{column: loads(row[column]) for column in ("ranks", "scores", "asked", "thinking", "choices")},
            table=tables[row["table_id"]],
            entrants=entrants_in(row),
            faults=[],
            labels=labels,
            counts=bool(row["rated"]),
            details=row["details"] and loads(row["details"]),
            worded=loads(row["worded"] or "[]"),
            notes={(seat, request_id): note for seat, request_id, note in loads(row["notes"] or "[]")},
        )
        offenders = loads(row["offenders"])
    except (ValueError, TypeError, KeyError):
        raise ArenaError(f"the stored match {row['id']} is damaged; restore a copy of {store.path}") from None
    if offenders:
        rows = store.rows(
            f"SELECT {', '.join(_FAULT_COLUMNS)} FROM faults WHERE match = ? ORDER BY seat", [match.id]
        )
        match.faults = [Fault(**fault) for fault in rows]
    return match


def read_matches(
    store: Store,
    *,
    tournament: int | None = None,
    game: str | None = None,
    bot: str | None = None,
    faulty: bool = False,
    replaced_too: bool = False,
    backwards: bool = False,
) -> Generator[Match, None, None]:
    """One tournament's whole schedule; or all tournaments' matches, then each `match` and `compare`."""
    conditions = {
        "table_id IN (SELECT id FROM tables WHERE game = :game)": game is not None,
        "(replaced_by IS NULL OR rated)": tournament is None and not replaced_too,
        _HAS_BOT: bot is not None,
        "offenders != '[]'": faulty,
    }
    where = "".join(f" AND {condition}" for condition, wanted in conditions.items() if wanted)
    parameters = {"tournament": tournament, "game": game, "bot": bot}

    def order(*terms: str) -> str:
        return "ORDER BY " + ", ".join(term + " DESC" * backwards for term in terms)

    def scheduled() -> Iterator[Row]:
        query = f"SELECT * FROM matches WHERE tournament IS NOT NULL{where} {order('tournament', *_IN_A_RUN)}"
        yield from store.rows(query, parameters)

    def unrated() -> Iterator[Row]:
        """No index has their order, so only their numbers are sorted."""
        query = f"SELECT rowid FROM matches WHERE tournament IS NULL{where} {order(*_UNRATED_ORDER)}"
        for number in store.execute(query, parameters):
            yield from store.rows("SELECT * FROM matches WHERE rowid = ?", number)

    with store.atomic():
        tables, labels = load_tables(store), version_labels(store)
        if tournament is not None:
            void = store.value("SELECT void FROM tournaments WHERE id = ?", tournament)
            query = f"SELECT * FROM {of_tournament} WHERE 1{where} {order(*_IN_A_RUN)}"
            for row in store.rows(query, parameters):
                match = _match(store, row, tables, labels)
                match.counts = not void
                yield match
            return
        for row in chain(unrated(), scheduled()) if backwards else chain(scheduled(), unrated()):
            yield _match(store, row, tables, labels)


def find_match(store: Store, prefix: str) -> Match:
    """The one match whose id starts with `prefix`."""
    start = prefix.strip().lower().encode(errors="replace").decode()
    rows = store.rows(
        "SELECT * FROM matches WHERE id >= :start AND id < :start || 'g' LIMIT 9", {"start": start}
    ).fetchall()
    if len(rows) == 1 and start:
        return _match(store, rows[0], load_tables(store), version_labels(store))
    if len(rows) > 1:
        listed = ", ".join(row["id"] for row in rows[:8]) + (", ..." if len(rows) > 8 else "")
        raise UsageError(f"more than one match starts with {prefix!r}: {listed}; type more of the id")
    nearest = store.rows(
        """SELECT * FROM (SELECT id FROM matches WHERE id < :start ORDER BY id DESC LIMIT 2)
           UNION SELECT * FROM (SELECT id FROM matches WHERE id >= :start ORDER BY id LIMIT 2)""",
        {"start": start},
    )
    candidates = ", ".join(row["id"] for row in nearest)
    hint = f"the nearest are {candidates}, and " if candidates else ""
    raise UsageError(f"no match has an id that starts with {prefix!r}; {hint}`arena matches` lists them")


def summary_of(row: Row) -> MatchSummary:
    place = (row[column] for column in ("round", "lineup", "rotation", "id", "table_id", "seed"))
    return MatchSummary._make(
        [*place, entrants_in(row), *(loads(row[column]) for column in ("ranks", "offenders", "scores"))]
    )


def entrants_in(row: Row) -> Sequence[Entrant]:
    return _entrants(row["bots"], row["versions"])


@lru_cache(maxsize=8192)
def _entrants(bots: str, versions: str) -> Sequence[Entrant]:
    return tuple(Entrant(*pair) for pair in zip(loads(bots), loads(versions), strict=True))


def results_of_versions(store: Store, name: str) -> Iterable[Row]:
    """How often each result occurred, in matches with this name's code. A tuning's trials are left out."""
    return store.rows(
        f"""SELECT table_id, bots, versions, ranks, offenders, count(*) AS times FROM matches
           WHERE instr(bots, ?) AND kind != 'tune' AND (rated OR tournament IS NULL) AND {PLAYABLE}
           GROUP BY 1, 2, 3, 4, 5""",
        [to_json(name)[:-1]],
    )


def count_matches(store: Store, tournament: int) -> int:
    """Of its whole schedule."""
    borrowed = store.value("SELECT count(*) FROM borrowed WHERE tournament = ?", tournament)
    return count_played(store, tournament) + int(borrowed)


def count_played(store: Store, tournament: int) -> int:
    return int(store.value("SELECT count(*) FROM matches WHERE tournament = ?", tournament))


def rounds_begun(store: Store, tournament: int, entrant: Entrant | None = None) -> int:
    """By anyone, or by this entrant."""
    rows = store.rows(
        f"SELECT round, bots, versions FROM {of_tournament} ORDER BY round DESC", {"tournament": tournament}
    )
    return next((row["round"] + 1 for row in rows if entrant is None or entrant in entrants_in(row)), 0)


def fault_groups(store: Store, tournament: int | None = None) -> list[FaultGroup]:
    """The faults of one tournament's whole schedule, or all that count."""
    held = """tournament = :tournament
              OR EXISTS (SELECT 1 FROM borrowed WHERE tournament = :tournament AND borrowed.match = id)"""
    standing = "rated OR (replaced_by IS NULL AND tournament IN (SELECT id FROM tournaments WHERE NOT void))"
    rows = store.rows(
        f"""SELECT table_id, json_extract(bots, '$[' || seat || ']') AS bot,
                  json_extract(versions, '$[' || seat || ']') AS version, faults.kind, count(*) AS total,
                  id, message, min(printf('%012d%s%03d', round, lineup, rotation))
           FROM faults CROSS JOIN matches ON id = match WHERE {standing if tournament is None else held}
           GROUP BY bot, version, table_id, faults.kind ORDER BY bot, version, count(*) DESC""",
        {"tournament": tournament},
    )
    return [
        FaultGroup(
            row["table_id"],
            Entrant(row["bot"], row["version"]),
            row["kind"],
            row["total"],
            row["id"],
            row["message"],
        )
        for row in rows
    ]
