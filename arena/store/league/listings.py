"""The matches that a league's page lists for one version of a bot."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orjson import loads

from arena.records.matches import Entrant, Table
from arena.store.database import Store
from arena.store.league.leagues import IN_A_PAIRING, OF_AN_ENTRANT
from arena.store.matches import entrants_in

_COLUMNS = "matches.id, bots, versions, ranks, scores, offenders"
_RANK = "json_extract(ranks, '$[' || {}.key || ']')"


class ListedMatch(NamedTuple):
    id: str
    entrants: Sequence[Entrant]
    ranks: Sequence[int]
    scores: Sequence[int]
    offenders: Sequence[int]


def latest_matches(
    store: Store, league: int, table: Table, entrant: Entrant, rivals: int, each: int
) -> list[ListedMatch]:
    """A few of its last pairing with each of its last rivals. A fault or a loss leads."""
    listed: list[ListedMatch] = []
    met = {entrant}
    for span, lineup in _pairings(store, league, table, entrant):
        if met.issuperset(lineup):
            continue
        worst = store.rows(
            f"""SELECT {_COLUMNS} FROM matches, json_each(bots) AS seat
                WHERE {IN_A_PAIRING} AND seat.value = ?
                ORDER BY seat.key IN (SELECT value FROM json_each(offenders)) DESC,
                    {_RANK.format("seat")} DESC, round DESC, rotation LIMIT 1""",
            [league, *span, entrant.name],
        ).fetchall()
        last = store.rows(
            f"SELECT {_COLUMNS} FROM matches WHERE {IN_A_PAIRING} ORDER BY round DESC, rotation LIMIT ?",
            [league, *span, each],
        )
        listed += list({row["id"]: _listed(row) for row in (*worst, *last)}.values())[:each]
        met.update(lineup)
        if len(met) > rivals:
            break
    return listed


def losses_to(
    store: Store, league: int, table: Table, entrant: Entrant, rival: str, most: int
) -> list[ListedMatch]:
    """The latest matches in which it ended behind any version of that rival."""
    listed: list[ListedMatch] = []
    for span, lineup in _pairings(store, league, table, entrant):
        if rival in (name for name, _ in lineup):
            rows = store.rows(
                f"""SELECT {_COLUMNS} FROM matches, json_each(bots) AS own, json_each(bots) AS other
                    WHERE {IN_A_PAIRING} AND own.value = ? AND other.value = ?
                        AND {_RANK.format("own")} > {_RANK.format("other")}
                    ORDER BY round DESC, rotation LIMIT ?""",
                [league, *span, entrant.name, rival, most - len(listed)],
            )
            listed += map(_listed, rows)
        if len(listed) == most:
            break
    return listed


def _pairings(
    store: Store, league: int, table: Table, entrant: Entrant
) -> Iterator[tuple[tuple[int, int], Sequence[Entrant]]]:
    """The rounds and the line-up of each, the latest first."""
    query = f"SELECT round, stop FROM pairings WHERE {OF_AN_ENTRANT} ORDER BY round DESC"
    for span in store.execute(query, [league, table.id, *entrant]).fetchall():
        first = f"SELECT bots, versions FROM matches WHERE {IN_A_PAIRING} LIMIT 1"
        for row in store.rows(first, [league, *span]).fetchall():
            yield span, entrants_in(row)


def _listed(row: sqlite3.Row) -> ListedMatch:
    return ListedMatch(row["id"], entrants_in(row), *map(loads, row[3:]))
