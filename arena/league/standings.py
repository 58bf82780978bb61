"""The leaderboards of the live bots, kept up to date within a small share of the time."""

from dataclasses import dataclass, field, replace
from time import thread_time

import trio

from arena.league.async_store import AsyncStore
from arena.league.pairings import Earlier, Pairing
from arena.ratings.tally import Tally
from arena.records.matches import Entrant, Table
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.leaderboard import Leaderboard, Rating, field_leaderboard
from arena.store.league.leagues import Place, fold_pairing, pairings_among, save_places
from arena.store.ratings import save_league_ratings

_LOOK_INTERVAL = 0.25
_SHORTEST_PAUSE = 1.0
_PAUSE_IN_COSTS = 20
_LONGEST_PAUSE = 15.0
_REFOLD_PAUSE_IN_COSTS = 100


@dataclass
class _Working:
    """One table's. `tally` may for a while hold matches against bots that have left, or lack a returner's."""

    table: Table
    tally: Tally
    live: set[Entrant] = field(default_factory=set)
    unfolded: list[range] = field(default_factory=list)
    folded: set[int] = field(
        default_factory=set
    )  # The first rounds of pairings that a refold has just taken.
    changed: bool = False
    lost_a_bot: bool = False
    exact: bool = True  # It is the fold of the live bots' matches, in schedule order.
    refold_due: float = 0.0


class Standings:
    def __init__(self, db: AsyncStore, run: Tournament) -> None:
        self.boards = {table.id: field_leaderboard(table, Tally(table.players), ()) for table in run.tables}
        self.revision = 0  # Of the boards.
        self.refreshes = 0  # Of their figures.
        self.resting = False
        self._db = db
        self._run = run
        self._tables = {table.id: _Working(table, Tally(table.players)) for table in run.tables}

    @property
    def is_current(self) -> bool:
        return all(each.exact and not each.changed for each in self._tables.values())

    def entrants(self) -> set[Entrant]:
        return {entrant for working in self._tables.values() for entrant in working.live}

    def entrants_at(self, table: Table) -> set[Entrant]:
        return set(self._tables[table.id].live)

    def results_of(self, table: Table, entrant: Entrant) -> Earlier:
        pairs = self.boards[table.id].head_to_head
        return {pair.opponent: (pair.matches, pair.score) for pair in pairs if pair.bot == entrant}

    def enter(self, table: Table, entrant: Entrant) -> None:
        """It has a row at once, and figures when it has played."""
        working, board = self._tables[table.id], self.boards[table.id]
        if entrant in working.live:
            return
        working.live.add(entrant)
        working.changed, working.exact = True, False
        self.boards[table.id] = replace(board, ratings=[*board.ratings, Rating(*entrant)])
        self.revision += 1

    def leave(self, entrant: Entrant) -> None:
        for table_id, working in self._tables.items():
            if entrant in working.live:
                working.live.remove(entrant)
                working.changed, working.lost_a_bot, working.exact = True, True, False
                self.boards[table_id] = _only_live(self.boards[table_id], working.live)
        self.revision += 1

    def add(self, pairing: Pairing, rounds: range) -> None:
        working = self._tables[pairing.table.id]
        if working.live.issuperset(pairing.members):
            working.unfolded.append(rounds)
            working.changed, working.exact = True, False

    async def keep_fresh(self) -> None:
        due = 0.0
        while True:
            await trio.sleep(_LOOK_INTERVAL)
            if not self.is_current and (self.resting or trio.current_time() >= due):
                cost = await self.refresh(exactly=self.resting)
                due = trio.current_time() + min(max(_PAUSE_IN_COSTS * cost, _SHORTEST_PAUSE), _LONGEST_PAUSE)

    async def close(self) -> None:
        """Store the ratings of exactly the matches that there are."""
        self.resting = True
        for working in self._tables.values():
            working.exact = False
        await self.refresh(exactly=True)

    async def refresh(self, *, exactly: bool) -> float:
        """Returns the CPU seconds that the leaderboards took, apart from folding matches."""
        cost = 0.0
        for working in self._tables.values():
            is_due = working.lost_a_bot and trio.current_time() >= working.refold_due
            refold = not working.exact and (exactly or is_due)
            if not (refold or working.changed):
                continue
            live, unfolded = frozenset(working.live), working.unfolded
            working.unfolded, working.changed = [], False
            if refold:
                working.exact, working.lost_a_bot = True, False
                unfolded = []  # The refold takes those of them whose bots are still live.
                seconds = await self._db.run(self._refold, working, live)
                working.refold_due = trio.current_time() + _REFOLD_PAUSE_IN_COSTS * seconds
            board, seconds = await self._db.run(self._summarise, working, live, unfolded)
            newcomers = [Rating(*entrant) for entrant in sorted(working.live - live)]
            board = replace(board, ratings=board.ratings + newcomers)
            self.boards[working.table.id] = _only_live(board, working.live)
            self.revision, self.refreshes, cost = self.revision + 1, self.refreshes + 1, cost + seconds
        return cost

    def _refold(self, store: Store, working: _Working, live: frozenset[Entrant]) -> float:
        began = thread_time()
        pairings = pairings_among(store, self._run.id, working.table, live)
        working.tally, working.folded = Tally(working.table.players), {rounds.start for rounds in pairings}
        for rounds in pairings:
            fold_pairing(store, self._run.id, rounds, working.tally)
        return thread_time() - began

    def _summarise(
        self, store: Store, working: _Working, live: frozenset[Entrant], unfolded: list[range]
    ) -> tuple[Leaderboard, float]:
        for rounds in unfolded:
            if rounds.start not in working.folded:
                fold_pairing(store, self._run.id, rounds, working.tally)
        began = thread_time()
        board = field_leaderboard(working.table, working.tally, live)
        places = [
            (row.entrant, Place(place, row.score, *row.interval, row.elo, row.matches))
            for place, row in enumerate(board.ratings, 1)
            if row.score is not None and row.elo is not None and row.interval
        ]
        save_places(store, self._run.id, working.table, places)
        save_league_ratings(store, self._run.id, working.table, working.tally, live, resting=self.resting)
        return board, thread_time() - began


def _only_live(board: Leaderboard, live: set[Entrant]) -> Leaderboard:
    return replace(
        board,
        ratings=[row for row in board.ratings if row.entrant in live],
        head_to_head=[pair for pair in board.head_to_head if pair.bot in live and pair.opponent in live],
    )
