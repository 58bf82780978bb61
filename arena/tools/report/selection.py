"""A few of the matches behind a leaderboard: each pair's, each kind of fault's, and each bot's losses."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, groupby
from operator import itemgetter
from sqlite3 import Row
from typing import NamedTuple

from orjson import loads

from arena.records.matches import Entrant
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.matches import PLAYABLE, entrants_in, of_tournament

Pair = frozenset[Entrant]

# Rated, or left unrated only because every seat faulted.
_STANDING = f"""(rated OR (NOT {PLAYABLE} AND replaced_by IS NULL
    AND tournament IN (SELECT id FROM tournaments WHERE NOT void)))"""
_IN_THE_SCHEDULE = """(tournament = :tournament
    OR EXISTS (SELECT 1 FROM borrowed WHERE tournament = :tournament AND borrowed.match = id))"""
_PLAYED_IN_IT = "tournament = :tournament AND rated"


class Scope(NamedTuple):
    """The matches that one leaderboard counts."""

    table_id: str
    field: frozenset[Entrant]  # Nobody else sat in them.
    runs: Sequence[Tournament]
    whole_schedule: bool  # Of its one run. Otherwise each match belongs to the run that played it.


class Meeting(NamedTuple):
    """Just enough of a match to list it."""

    id: str
    entrants: Sequence[Entrant]
    ranks: Sequence[int]
    scores: Sequence[int]
    offenders: Sequence[int]


class FaultCount(NamedTuple):
    """One bot's faults of one kind."""

    entrant: Entrant
    kind: str
    rated: int
    unrated: int  # In matches where every seat faulted.
    example: Meeting


def first_meetings(
    store: Store, scope: Scope, pairs: Collection[Pair], most: int
) -> dict[Pair, list[Meeting]]:
    """Up to `most` matches for each pair: the first of the latest tournament, then of earlier ones."""
    found: dict[Pair, list[Meeting]] = {pair: [] for pair in pairs}
    for run in reversed(scope.runs):
        field = {entry.entrant for entry in run.entries if entry.table_id == scope.table_id}
        wanted = {pair for pair, meetings in found.items() if len(meetings) < most and pair <= field}
        if not wanted:
            continue
        for _, played in groupby(_rated(store, scope, run), key=itemgetter("round")):
            added = False
            for meeting in map(_meeting, played):
                for pair in wanted.intersection(map(frozenset, combinations(meeting.entrants, 2))):
                    found[pair].append(meeting)
                    added = True
                    if len(found[pair]) == most:
                        wanted.remove(pair)
            # A pair that misses a whole round has stopped meeting, as when one of the two is withdrawn.
            if not wanted or (not added and all(found[pair] for pair in wanted)):
                break
    return found


def first_losses(store: Store, scope: Scope, most: int) -> dict[Entrant, list[list[Meeting]]]:
    """For each bot, a list for each line-up that beat it, of up to `most` losses."""
    losses: dict[Entrant, dict[str, list[Meeting]]] = defaultdict(lambda: defaultdict(list))
    for run in scope.runs:
        for row in _rated(store, scope, run):
            meeting = _meeting(row)
            for seat, entrant in enumerate(meeting.entrants):
                if meeting.ranks[seat]:
                    kept = losses[entrant][row["lineup"]]
                    kept += [meeting] * (len(kept) < most)
    return {entrant: list(by_lineup.values()) for entrant, by_lineup in losses.items()}


def fault_counts(store: Store, scope: Scope, avoid: frozenset[Entrant] = frozenset()) -> list[FaultCount]:
    """By bot, the commonest kind first. The example is the first that none of `avoid` played, if any."""
    counts: dict[tuple[Entrant, str], Counter[bool]] = defaultdict(Counter)
    first: dict[tuple[Entrant, str], Meeting] = {}
    rows = store.rows(
        f"""SELECT id, bots, versions, ranks, scores, offenders, seat, faults.kind, {PLAYABLE} AS counted
            FROM faults CROSS JOIN matches ON id = match
            WHERE table_id = :table AND {_IN_THE_SCHEDULE if scope.whole_schedule else _STANDING}
            ORDER BY round, lineup, rotation, tournament""",
        {"tournament": scope.runs[0].id, "table": scope.table_id},
    )
    for row in rows:
        if scope.field.issuperset(entrants := entrants_in(row)):
            key = entrants[row["seat"]], row["kind"]
            counts[key][bool(row["counted"])] += 1
            if key not in first or (avoid.isdisjoint(entrants) and not avoid.isdisjoint(first[key].entrants)):
                first[key] = _meeting(row)
    found = (FaultCount(*key, count[True], count[False], first[key]) for key, count in counts.items())
    return sorted(found, key=lambda each: (each.entrant, -each.rated - each.unrated))


def _rated(store: Store, scope: Scope, run: Tournament) -> Iterator[Row]:
    held = f"{of_tournament} WHERE {PLAYABLE}" if scope.whole_schedule else f"matches WHERE {_PLAYED_IN_IT}"
    rows = store.rows(
        f"""SELECT round, lineup, rotation, id, bots, versions, ranks, scores, offenders
            FROM {held} AND table_id = :table ORDER BY round, lineup, rotation""",
        {"tournament": run.id, "table": scope.table_id},
    )
    return (row for row in rows if scope.field.issuperset(entrants_in(row)))


def _meeting(row: Row) -> Meeting:
    return Meeting(row["id"], entrants_in(row), *map(loads, (row["ranks"], row["scores"], row["offenders"])))
