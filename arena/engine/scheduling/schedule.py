"""Who meets whom in each round."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

from arena.core import KeyedChance
from arena.core.identity import digest
from arena.records.matches import Entrant, Table
from arena.records.seating import Lineup, Seating, seatings_of
from arena.records.seeds import is_fresh
from arena.records.tournament import Tournament

MAX_LINEUPS = 500  # With three or more seats, a round samples the line-ups past this many.
ROUNDS_PER_SAMPLE = 12
_CANDIDATE_PATTERNS = 40


class Schedule:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._unsampled = {
            table.id: self._seatings(table, 0) for table in tournament.tables if not self.is_sampled(table)
        }

    def is_sampled(self, table: Table) -> bool:
        return not self._tournament.against and _too_many(len(self._tournament.playing(table)), table.players)

    def matches_a_round(self, table: Table) -> int:
        return len(self._seatings(table, 0) if self.is_sampled(table) else self._unsampled[table.id])

    def seatings(self, rounds: range) -> Iterator[tuple[Seating, range]]:
        """Each seating that plays in these rounds, with the rounds in which it does."""
        for table in self._tournament.tables:
            if table.id in self._unsampled:
                yield from ((seating, rounds) for seating in self._unsampled[table.id])
                continue
            for sample in range(
                rounds.start // ROUNDS_PER_SAMPLE, (rounds.stop - 1) // ROUNDS_PER_SAMPLE + 1
            ):
                first = sample * ROUNDS_PER_SAMPLE
                part = range(max(first, rounds.start), min(first + ROUNDS_PER_SAMPLE, rounds.stop))
                yield from ((seating, part) for seating in self._seatings(table, sample))

    def _seatings(self, table: Table, sample: int) -> list[Seating]:
        run = self._tournament
        removed = {entry.entrant for entry in run.playing(table) if entry.removed}
        return [
            seating
            for members in (self._fixed(table) if run.against else self._round_robin(table, sample))
            if removed.isdisjoint(members)
            and (not run.gauntlet or any(bot in members for bot in run.gauntlet))
            for seating in seatings_of(table, members)
        ]

    def _round_robin(self, table: Table, sample: int) -> Iterator[Lineup]:
        """Late bots add line-ups of their own, and change none of the earlier ones."""
        entries = self._tournament.playing(table)
        for joined in sorted({entry.joined for entry in entries}):
            field = sorted(entry.entrant for entry in entries if entry.joined <= joined)
            newcomers = {entry.entrant for entry in entries if entry.joined == joined}
            chance = KeyedChance(digest("sample", self._tournament.seed, table.id, sample))
            lineups = _lineups(field, table.players, chance)
            yield from (members for members in lineups if not newcomers.isdisjoint(members))

    def _fixed(self, table: Table) -> Iterator[Lineup]:
        """Each bot of the field, with fixed opponents in all the other seats."""
        run = self._tournament
        entrants = sorted(entry.entrant for entry in run.playing(table))
        # First, so that its name does not decide its neighbours. Shared deals keep a round-robin's order,
        # since the two kinds of run can have matches in common.
        first = is_fresh(run.seed)
        for rivals in combinations([bot for bot in entrants if bot in run.against], table.players - 1):
            for bot in entrants:
                if bot not in run.against:
                    yield (bot, *rivals) if first else tuple(sorted((bot, *rivals)))


def _too_many(bots: int, seats: int) -> bool:
    return seats > 2 and comb(bots, seats) > MAX_LINEUPS


def _lineups(field: Sequence[Entrant], seats: int, chance: KeyedChance) -> list[Lineup]:
    if not _too_many(len(field), seats):
        return list(combinations(field, seats))
    ring = chance.shuffled(field, "ring")
    return [
        tuple(sorted(ring[(start + offset) % len(ring)] for offset in pattern))
        for pattern in _patterns(len(ring), seats, chance)
        for start in range(len(ring))
    ]


def _patterns(size: int, seats: int, chance: KeyedChance) -> list[list[int]]:
    """Sets of places on a ring. Turned all the way round, they seat all bots equally, and every pair."""

    def distances(pattern: list[int]) -> set[int]:
        return {min((a - b) % size, (b - a) % size) for a, b in combinations(pattern, 2)}

    def turns_onto_itself(pattern: list[int]) -> bool:
        return any({(place + turn) % size for place in pattern} == set(pattern) for turn in range(1, size))

    unmet, patterns, attempt = set(range(1, size // 2 + 1)), [], 0
    while unmet:
        attempt += 1
        others = [place for place in range(1, size) if place != min(unmet)]
        candidates = (
            [0, min(unmet), *chance.shuffled(others, "pattern", attempt, number)[: seats - 2]]
            for number in range(_CANDIDATE_PATTERNS)
        )
        ranked = sorted(candidates, key=lambda pattern: -len(distances(pattern) & unmet))
        if best := next((pattern for pattern in ranked if not turns_onto_itself(pattern)), None):
            patterns.append(best)
            unmet -= distances(best)
    return patterns
