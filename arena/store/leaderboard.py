"""A table's ratings as typed records."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, get_args

from arena.core.errors import UsageError
from arena.ratings.summary import HeadToHead, HistoryPoint, RankBy, SeatScore, Standing
from arena.ratings.tally import Tally
from arena.records.matches import Entrant, Table
from arena.records.tournament import Entry, Status, Tournament
from arena.store.database import Store
from arena.store.labels import version_labels
from arena.store.league.leagues import live_tally
from arena.store.ratings import (
    LAST_RUNS_FIELD,
    Ranking,
    current_tally,
    latest_versions,
    met_elsewhere,
    overall_ranking,
    run_ranking,
    tally_among,
)
from arena.store.tournaments import latest_failures, load_tables


@dataclass(frozen=True)
class Rating:
    """One row. The numbers that need a match are None for a bot that never played."""

    bot: str
    version: str | None
    mu: float | None = None
    sigma: float | None = None
    matches: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    faults: int = 0
    score: float | None = None
    interval: tuple[float, float] | None = None
    inseparable_from_next: bool = False
    status: Status = "rated"
    reason: str | None = None
    mean_move_seconds: float | None = field(default=None, compare=False)
    slowest_move_seconds: float | None = field(default=None, compare=False)
    elo: float | None = None
    elo_interval: tuple[float, float] | None = None
    predicted: bool = False  # Some part of `score` was not played.
    note: str | None = None  # What else a reader must know about this version.
    fixed: bool = False  # A fixed opponent has no place, and its `score` is against the other bots.

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.bot, self.version or "")


@dataclass(frozen=True)
class Leaderboard:
    table: Table
    matches: int  # The rated matches among its rows, from which every figure in it comes.
    ratings: list[Rating]  # The best first, then the fixed opponents, then those that never played.
    head_to_head: list[HeadToHead]
    seats: list[SeatScore]
    history: list[HistoryPoint]
    labels: Mapping[Entrant, str] = field(default_factory=dict, compare=False, repr=False)

    def rows(self, *, with_status: bool) -> list[dict[str, Any]]:
        """The rows of machine-readable output. Times are left out, so that equal runs print alike."""
        names = [column.name for column in fields(Rating) if column.compare]
        names = [name for name in names if with_status or name not in ("status", "reason")]
        return [
            {**self.table.fields(), **{name: getattr(row, name) for name in names}} for row in self.ratings
        ]


def read_leaderboards(
    store: Store,
    *,
    game: str | None = None,
    tournament: Tournament | None = None,
    all_versions: bool = False,
    rank_by: RankBy = "score",
) -> list[Leaderboard]:
    """Every table over all its tournaments, or the tables of one tournament alone."""
    if rank_by not in get_args(RankBy):
        raise UsageError(f"--rank-by must be score, mu or elo, not {rank_by!r}")
    tables = tournament.tables if tournament else load_tables(store).values()
    wanted = [table for table in tables if game in (None, table.game)]
    if tournament:
        return [run_leaderboard(store, table, tournament, rank_by) for table in wanted]
    boards = (_overall(store, table, all_versions, rank_by) for table in wanted)
    return [_labelled(store, board) for board in boards if board]


def run_leaderboard(store: Store, table: Table, run: Tournament, rank_by: RankBy = "score") -> Leaderboard:
    """A row for each entry, from the run's whole schedule."""
    return _labelled(store, _of_entries(table, run_ranking(store, table, run), run, rank_by))


def closing_leaderboard(store: Store, table: Table, run: Tournament) -> Leaderboard:
    """A row for each entry, from all the stored matches among them. A run that gives marks stands alone."""
    field = [entry.entrant for entry in run.playing(table)]
    if run.live or run.against or not met_elsewhere(store, table, run.id, field):
        return run_leaderboard(store, table, run)
    ranking = Ranking(tally_among(store, table, field, save_as=LAST_RUNS_FIELD))
    return _labelled(store, _of_entries(table, ranking, run, "score"))


def _labelled(store: Store, board: Leaderboard) -> Leaderboard:
    return replace(board, labels=version_labels(store))


def field_leaderboard(
    table: Table, tally: Tally, field: Collection[Entrant], rank_by: RankBy = "score"
) -> Leaderboard:
    """A row for each of these entrants, and for no other that the tally knows."""
    summary = tally.summary(field, rank_by)
    ratings = [_rating(standing, None) for standing in summary.standings]
    ratings += [Rating(*entrant) for entrant in sorted(set(field).difference(tally.entrants()))]
    return Leaderboard(table, tally.matches, ratings, summary.pairs, summary.seats, summary.history)


def _of_entries(table: Table, ranking: Ranking, run: Tournament, rank_by: RankBy) -> Leaderboard:
    tally, fixed = ranking
    entries = {entry.entrant: entry for entry in run.entries if entry.table_id == table.id}
    summary = tally.summary(rank_by=rank_by, fixed=fixed)
    ratings = [_rating(standing, entries.pop(standing.entrant, None)) for standing in summary.standings]
    ratings += [
        Rating(
            entrant.name,
            entrant.version or None,
            status=entry.status,
            reason=entry.reason or "has no rated match in this tournament",
        )
        for entrant, entry in sorted(entries.items())
    ]
    return Leaderboard(table, tally.matches, ratings, summary.pairs, summary.seats, summary.history)


def _overall(store: Store, table: Table, all_versions: bool, rank_by: RankBy) -> Leaderboard | None:
    """By default of each name's latest version, and so without the matches of the earlier ones."""
    if not all_versions and (live := live_tally(store, table)) and live.matches:
        return field_leaderboard(table, live, live.entrants(), rank_by)
    tally = current_tally(store, table)
    if not tally.matches:
        return None
    latest = latest_versions(store, table, tally)
    tally, fixed = overall_ranking(store, table, tally, all_versions=all_versions)
    summary = tally.summary(rank_by=rank_by, fixed=fixed)
    ratings = [_rating(standing, None) for standing in summary.standings]
    alone = "has met only versions that have been replaced; --all-versions rates it"
    ratings += [
        Rating(*each, note=alone) for each in sorted(set(latest.values()).difference(tally.entrants(), fixed))
    ]
    failures = latest_failures(store, table.id)
    for index, row in enumerate(ratings):
        if row.bot in failures and latest.get(row.bot) == row.entrant:
            number, reason = failures[row.bot]
            cause = reason.split("\n")[0]
            note = f"is version {row.version}; its later entry in tournament {number} did not start: {cause}"
            ratings[index] = replace(row, note=note)
    return Leaderboard(table, tally.matches, ratings, summary.pairs, summary.seats, summary.history)


def _rating(standing: Standing, entry: Entry | None) -> Rating:
    numbers = {column.name: getattr(standing, column.name) for column in fields(standing)}
    name, version = numbers.pop("entrant")
    status: dict[str, Any] = {"status": entry.status, "reason": entry.reason} if entry else {}
    return Rating(name, version, **numbers, **status)
