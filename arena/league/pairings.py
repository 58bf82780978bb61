"""The league as a source for the engine: whose turn it is, and for how many deals.

A pairing is one line-up over a few rounds, which no other pairing has. So no deal is ever used again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from arena.engine.scheduling.source import Effort, Progress
from arena.engine.workers.batch import Batch
from arena.league.matchmaker import Choice, Matchmaker, Rest
from arena.records.matches import Entrant, Match, MatchSummary, Table
from arena.records.seating import Lineup, Seating, seatings_of
from arena.records.tournament import Tournament

MOST_DEALS = 32
FIRST_DEALS = 4  # Of a bot's first pairing, so that all are soon on the table.
SLOW_MATCH = 2.0  # Seconds. Slower line-ups leave a worker to the others.

_SEATING_SECONDS = 0.8  # What one rotation of a pairing should take.
_OVERRUN_SECONDS = 10.0
_ALLOWED_DEBT = 10.0
_FAIR_SHARES = 2  # A bot may take this many even shares of the time before it owes any.
_QUICK_MATCH = 0.1
_MOST_DEPARTED = 100  # Workers keep bots' processes, even of versions that will never play again.

Earlier = Mapping[Entrant, tuple[int, float]]


@dataclass(eq=False)
class Pairing:
    table: Table
    members: Lineup
    rounds: range
    played: defaultdict[int, list[Match]] = field(default_factory=lambda: defaultdict(list))  # By round.
    seconds: float = 0.0

    def whole_deals(self) -> list[Match]:
        """The matches of the deals that were played in every seating."""
        deals = (self.played[round_] for round_ in sorted(self.played))
        return [match for deal in deals if len(deal) == self.table.players for match in deal]


class Pairings:
    """It is its own stop rule, which cuts a pairing short when a bot turns out slower than it seemed."""

    def __init__(self, run: Tournament, first_round: int, rest: Rest | None = None) -> None:
        self.workers = 1
        self.next_round = first_round
        self.finished: list[Pairing] = []  # For the sink to take.
        self.idle = True  # Nothing more is worth starting, until something changes.
        self.generation = 0  # It rises when the workers must give up the processes that they keep.
        self._run = run
        self._fixed = {entrant.name for entrant in run.against}
        self._makers = {table.id: Matchmaker(table.players, self._fixed, rest) for table in run.tables}
        self._turns = list(run.tables)  # The one that has waited longest first.
        self._open: dict[tuple[str, Lineup], Pairing] = {}
        self._paces: dict[tuple[str, Entrant], float] = {}  # Seconds of a match that are owed to this bot.
        self._debts: dict[str, float] = {}  # By name, so that sending a slow bot again clears nothing.
        self._departed: set[tuple[str, Entrant]] = set()  # In this generation.
        self._cut: set[tuple[str, Lineup]] = set()

    def enter(self, table: Table, entrant: Entrant, pace: float, earlier: Earlier | None = None) -> None:
        if (table.id, entrant) in self._departed:  # Its old processes stand in a folder that is deleted.
            self._begin_generation()
        self._makers[table.id].enter(entrant, earlier)
        self._paces[table.id, entrant] = pace
        self._debts[entrant.name] = 0.0 if pace < _QUICK_MATCH else self._debts.get(entrant.name, 0.0)
        self.idle = False

    def leave(self, entrant: Entrant) -> None:
        for table_id, maker in self._makers.items():
            if self._paces.pop((table_id, entrant), None) is not None:
                maker.leave(entrant)
                self._departed.add((table_id, entrant))
        if len(self._departed) >= _MOST_DEPARTED:
            self._begin_generation()
        self.idle = False

    def _begin_generation(self) -> None:
        self.generation += 1
        # One that has a pairing to finish may yet get a process in a new worker.
        self._departed = {each for each in self._departed if self.playing_since(each[1]) is not None}

    @property
    def resting(self) -> bool:
        return self.idle and not self._open

    def playing_since(self, entrant: Entrant) -> int | None:
        """The first round of its earliest pairing that is under way."""
        starts = (pairing.rounds.start for pairing in self._open.values() if entrant in pairing.members)
        return min(starts, default=None)

    def is_slow(self, table: Table, members: Lineup) -> bool:
        return self._pace(table, members) > SLOW_MATCH

    def slow_workers(self) -> int:
        """How many workers slow line-ups may hold. One is kept free, unless slow bots are common."""
        slow = sum(pace > SLOW_MATCH / 2 for pace in self._paces.values())
        return self.workers if 3 * slow >= len(self._paces) else max(self.workers - 1, 1)

    def take(self, batch: Batch, matches: Sequence[Match]) -> None:
        if pairing := self._pairing_of(batch):
            for match in matches:
                pairing.played[match.round].append(match)
            if sum(map(len, pairing.played.values())) == len(pairing.rounds) * pairing.table.players:
                self._close(pairing)

    def charge(self, batch: Batch, matches: Sequence[Match], seconds: float) -> None:
        """For a batch that has ended. Each bot pays for its own thinking, and an even part of the rest."""
        table, members = batch.seating.table, batch.seating.members
        if pairing := self._pairing_of(batch):
            pairing.seconds += seconds
        thinking = dict.fromkeys(members, 0.0)
        for match in matches:
            for entrant, (microseconds, _) in zip(match.entrants, match.thinking, strict=True):
                thinking[entrant] += microseconds / 1e6
        shared = max(seconds - sum(thinking.values()), 0.0) / len(members)
        credit = seconds * min(_FAIR_SHARES / max(len(self._debts), 1), 0.5)
        for name, debt in self._debts.items():
            cost = sum(thinking[member] + shared for member in members if member.name == name)
            self._debts[name] = max(debt + cost - credit, 0.0)
        for member in members:
            if matches and (table.id, member) in self._paces:
                # Without a good part of the shared time, one slow start would keep a pair's pairings tiny.
                pace = (thinking[member] + shared / 4) / len(matches)
                self._paces[table.id, member] = max(pace, (pace + self._paces[table.id, member]) / 2)

    @property
    def rule(self) -> "Pairings":
        return self

    def hear(self, match: MatchSummary) -> bool:
        late = [
            pairing
            for pairing in self._open.values()
            if pairing.seconds > _OVERRUN_SECONDS and len(pairing.rounds) > 1 and pairing.whole_deals()
        ]
        for pairing in late:
            self._cut.add((pairing.table.id, pairing.members))
            self._close(pairing)
        return bool(late)

    def bars(self, table_id: str, members: Sequence[Entrant]) -> bool:
        return (table_id, tuple(members)) in self._cut

    def next_wave(self, effort: Effort) -> range:
        self._cut.clear()
        for pairing in list(self._open.values()):
            if pairing.rounds.stop <= effort.settled_rounds:  # Some of its matches could not be played.
                self._close(pairing)
        return range(0) if self.idle else range(self.next_round, self.next_round + MOST_DEALS * self.workers)

    def open(self, wave: range) -> Iterator[tuple[Seating, range]]:
        """One pairing, and more while the workers would otherwise have to share its few deals."""
        while chosen := self._choose():
            table, members = chosen
            most = FIRST_DEALS if self._makers[table.id].has_unplayed(members) else MOST_DEALS
            deals = min(max(int(_SEATING_SECONDS / max(self._pace(table, members), 1e-6)), 1), most)
            pairing = Pairing(table, members, range(self.next_round, self.next_round + deals))
            self._open[table.id, members], self.next_round = pairing, pairing.rounds.stop
            self._makers[table.id].book(members, deals * table.players)
            self._turns.append(self._turns.pop(self._turns.index(table)))
            yield from ((seating, pairing.rounds) for seating in seatings_of(table, members))
            if len(self._open) * table.players >= self.workers:
                return
        self.idle = True

    def batch(self, seating: Seating, rounds: Sequence[int]) -> Batch:
        run, seed = self._run, self._run.seed_for(seating.members)
        return Batch("tournament", run.id, seed, run.limits, seating, rounds, lasting=True)

    def progress(self, effort: Effort, queued: int) -> Progress:
        return Progress(effort.done, None, None)

    def _choose(self) -> tuple[Table, Lineup] | None:
        """Those who owe time wait while anyone who owes less has a match to play."""
        limit = _ALLOWED_DEBT
        while True:
            indebted = {name for name, debt in self._debts.items() if debt > limit}
            choices: list[tuple[Table, Choice]] = []
            for table in self._turns:
                if choice := self._makers[table.id].choose(self._waiting(table, indebted)):
                    choices.append((table, choice))
            if choices:
                table, choice = max(choices, key=lambda each: each[1].has_newcomer)
                return table, choice.members
            if not indebted:
                return None
            limit = 2 * min(self._debts[name] for name in indebted)

    def _waiting(self, table: Table, indebted: Collection[str]) -> set[Entrant]:
        slow_seatings = sum(
            pairing.table.players
            for pairing in self._open.values()
            if self.is_slow(pairing.table, pairing.members)
        )
        no_room = slow_seatings >= self.slow_workers()
        return {
            entrant
            for entrant in self._makers[table.id].entrants
            if (entrant.name in indebted and entrant.name not in self._fixed)
            or (no_room and self._paces[table.id, entrant] > SLOW_MATCH / table.players)
        }

    def _pace(self, table: Table, members: Lineup) -> float:
        return sum(self._paces.get((table.id, member), 0.0) for member in members)

    def _pairing_of(self, batch: Batch) -> Pairing | None:
        pairing = self._open.get((batch.seating.table.id, batch.seating.members))
        return pairing if pairing and batch.rounds[0] in pairing.rounds else None

    def _close(self, pairing: Pairing) -> None:
        del self._open[pairing.table.id, pairing.members]
        ranks = [
            [match.ranks[match.entrants.index(member)] for member in pairing.members]
            for match in pairing.whole_deals()
            if match.rated
        ]
        # A line-up in which everyone always faults must come to rest too.
        ranks += [[0] * len(pairing.members)] * (len(pairing.whole_deals()) - len(ranks))
        self._makers[pairing.table.id].record(pairing.members, ranks)
        self.finished.append(pairing)
        self.idle = False
