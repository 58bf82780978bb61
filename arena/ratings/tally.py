"""A fold over one table's rated matches, in space that does not grow with their number."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple, Self
from zlib import crc32

import orjson

from arena.ratings.elo import say_in_the_scale
from arena.ratings.intervals import share_with_interval
from arena.ratings.pairs import Pairs
from arena.ratings.points import Played, Points
from arena.ratings.scores import Scores
from arena.ratings.skill import Skill, rate
from arena.ratings.summary import (
    HeadToHead,
    HistoryPoint,
    PlayedScore,
    RankBy,
    SeatScore,
    Standing,
    Summary,
    Totals,
)
from arena.ratings.sums import SeatedSums
from arena.records.matches import Entrant

HISTORY_POINTS = 64


class RatedMatch(NamedTuple):
    lineup: str  # The same for all rotations of one line-up.
    entrants: Sequence[Entrant]  # By seat, as are ranks, asked and thinking.
    ranks: Sequence[int]
    offenders: Sequence[int]  # The seats that faulted.
    asked: Sequence[int]
    thinking: Sequence[Sequence[int]]  # Microseconds: in all, and for the slowest move.


@dataclass(slots=True)
class _Record(Skill):
    """One entrant's totals."""

    number: int = 0
    last_match: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    faults: int = 0
    finished: int = 0  # Matches that it played to their end.
    moves: int = 0
    microseconds: int = 0
    slowest_move: int = 0

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def only_forfeits(self) -> bool:
        """It need not have faulted in every match: another such bot may have faulted first."""
        return not self.finished and 2 * self.faults >= self.matches


_values_of = attrgetter(*(each.name for each in fields(_Record)))


class Tally:
    def __init__(self, players: int) -> None:
        self.players = players
        self.matches = 0
        self._records: dict[Entrant, _Record] = {}
        self._points = Points(players)
        self._history: list[list[float]] = []  # Every entrant's mu, after each `_stride` matches.
        self._stride = 1
        self._worked_out: Scores | None = None

    def add_round(self, seed: str, round: int, results: Sequence[RatedMatch]) -> None:
        """Add matches of one deal, in schedule order."""
        self._worked_out = None
        self._points.add_round(seed, round, [self._add_match(result) for result in results])

    def entrants(self) -> list[Entrant]:
        """Everyone who has played, the latest to do so last."""
        return sorted(self._records, key=lambda entrant: self._records[entrant].last_match)

    def totals(self) -> list[Totals]:
        """Of everyone who has played."""
        return list(map(self._totals, self._records))

    def scores(
        self,
        shown: Collection[Entrant] | None = None,
        fixed: Collection[Entrant] = (),
        rank_by: RankBy = "score",
    ) -> dict[Entrant, float]:
        """The scores of `summary` and in its order, without the cost of their intervals."""
        scores, named = self._scores(), self._numbered(self._records if shown is None else shown)
        field, sides = sorted(named), self._opposite_sides(named, fixed)
        figures = found = {
            number: scores.played_share(number, sides[number]) if sides else scores.score(number, field)
            for number in field
        }
        if rank_by == "elo":
            figures = {number: elo for number, (elo, _) in scores.elos(field).items()}
        elif rank_by == "mu":
            figures = dict.fromkeys(field, 0)

        def place(number: int) -> tuple[bool, float, float, Entrant]:
            entrant = named[number]
            return entrant in fixed, -figures[number], -self._records[entrant].mu, entrant

        return {named[number]: found[number] for number in sorted(field, key=place)}

    def is_against(self, fixed: Collection[Entrant]) -> bool:
        """Whether every match was of one bot against some of these."""
        numbers = self._numbered(fixed).keys()
        if not numbers:
            return False
        others = {record.number for record in self._records.values()} - numbers
        scores = self._scores()
        return not any(scores.met(each, others) for each in others) and all(
            scores.met(each, others) for each in numbers
        )

    def marks(self, bots: Iterable[Entrant], opponents: Iterable[Entrant]) -> dict[Entrant, PlayedScore]:
        """Each bot's score against those of the opponents that it met. A bot that met none is left out."""
        scores, named = self._scores(), self._numbered(opponents)
        marks = {}
        for number, bot in self._numbered(bots).items():
            if met := scores.met(number, named):
                against = {named[other]: scores.observed(number, other) for other in met}
                marks[bot] = PlayedScore(*scores.played_score(number, met), against)
        return marks

    def is_better(self, bot: Entrant, rival: Entrant, opponents: Iterable[Entrant]) -> bool:
        """Whether the results show it at the 95% level, against those of the opponents that both met.

        Their own matches count if either is one of the opponents. Deals that both played are paired.
        """
        if bot == rival or bot not in self._records or rival not in self._records:
            return False
        numbers = self._records[bot].number, self._records[rival].number
        return self._scores().is_better_against(*numbers, self._numbered(opponents))

    def summary(
        self,
        shown: Collection[Entrant] | None = None,
        rank_by: RankBy = "score",
        fixed: Collection[Entrant] = (),
    ) -> Summary:
        """The tables for these entrants, or for all. Scores are against the shown entrants.

        Give `fixed` only where `is_against` holds. A score is then as it was played, and they stand last.
        """
        standings = self._standings(self.scores(shown, fixed, rank_by), fixed)
        ranked = [row.entrant for row in standings]
        return Summary(standings, self._head_to_head(ranked), self._seat_scores(), self._history_of(ranked))

    def dump(self) -> bytes:
        """Lines of JSON: the totals, and then the pairs. A change to them needs a migration of `tallies`."""
        pairs = b"\n".join(self._points.pairs.lines())
        totals = {
            "players": self.players,
            "matches": self.matches,
            "records": [[*entrant, _values_of(record)] for entrant, record in self._records.items()],
            "seats": [sums.to_json() for sums in self._points.seats],
            "history": self._history,
            "stride": self._stride,
            "check": crc32(pairs),  # They are read later, when damage could no longer be handled.
        }
        return b"\n".join((orjson.dumps(totals), pairs))

    @classmethod
    def load(cls, dumped: bytes) -> Self:
        """The tally that `dump` saved. Raises ValueError for anything else."""
        totals, _, pairs = dumped.partition(b"\n")
        try:
            saved = orjson.loads(totals)
            if saved["check"] != crc32(pairs):
                raise ValueError("the tally is damaged")
            tally = cls(saved["players"])
            tally.matches, tally._history, tally._stride = saved["matches"], saved["history"], saved["stride"]
            for name, version, values in saved["records"]:
                tally._records[Entrant(name, version)] = _Record(*values)
            tally._points.seats = [SeatedSums.from_json(sums) for sums in saved["seats"]]
            tally._points.pairs = Pairs(pairs.split(b"\n") if pairs else ())
        except (KeyError, TypeError) as error:
            raise ValueError("the tally is damaged") from error
        return tally

    def _add_match(self, result: RatedMatch) -> Played:
        lineup, entrants, ranks, offenders, asked, thinking = result
        self.matches += 1
        sole_winner = ranks.count(0) == 1
        records = []
        for seat, entrant in enumerate(entrants):
            record = self._records.get(entrant)
            if record is None:
                record = self._records[entrant] = _Record(number=len(self._records))
            records.append(record)
            record.last_match = self.matches
            if ranks[seat]:
                record.losses += 1
            elif sole_winner:
                record.wins += 1
            else:
                record.draws += 1
            if not offenders or (self.players > 2 and seat not in offenders):
                record.finished += 1
            microseconds, slowest = thinking[seat]
            record.moves += asked[seat]
            record.microseconds += microseconds
            if slowest > record.slowest_move:
                record.slowest_move = slowest
        for seat in offenders:
            records[seat].faults += 1
        rate(records, ranks)
        if self.matches % self._stride == 0:
            self._history.append([record.mu for record in self._records.values()])
            if len(self._history) == HISTORY_POINTS:
                self._history = self._history[1::2]
                self._stride *= 2
        return lineup, [record.number for record in records], ranks

    def _forfeiters(self) -> set[int]:
        """The entrants that only forfeit, if any other does not."""
        numbers = {record.number for record in self._records.values() if record.only_forfeits}
        return numbers if len(numbers) < len(self._records) else set()

    def _scores(self) -> Scores:
        if self._worked_out is None:
            says = [say_in_the_scale(each.faults, each.matches) for each in self._records.values()]
            self._worked_out = self._points.scores(self._forfeiters(), says)
        return self._worked_out

    def _numbered(self, entrants: Iterable[Entrant]) -> dict[int, Entrant]:
        return {self._records[entrant].number: entrant for entrant in entrants if entrant in self._records}

    def _totals(self, entrant: Entrant) -> Totals:
        record = self._records[entrant]
        results = record.wins, record.draws, record.losses
        return Totals(entrant, record.mu, record.sigma, sum(results), *results, record.faults)

    def _opposite_sides(
        self, named: Mapping[int, Entrant], fixed: Collection[Entrant]
    ) -> dict[int, list[int]]:
        """For a fixed opponent the other bots that it met, and for any other bot the fixed opponents."""
        if not fixed:
            return {}
        staff = self._numbered(fixed)
        others = [number for number in named if number not in staff]
        return {number: self._scores().met(number, others if number in staff else staff) for number in named}

    def _standings(self, ranked: Mapping[Entrant, float], fixed: Collection[Entrant]) -> list[Standing]:
        scores, named = self._scores(), self._numbered(ranked)
        field, sides = sorted(named), self._opposite_sides(named, fixed)
        elos = scores.elos(field)

        def is_separate(bot: int, below: int) -> bool:
            if not sides:
                return scores.is_better(bot, below, list(named))
            return named[below] in fixed or scores.is_better_against(bot, below, sides[bot])

        inseparable = {bot for bot, below in pairwise(named) if not is_separate(bot, below)}
        standings = []
        for entrant in ranked:
            record = self._records[entrant]
            standings.append(
                Standing(
                    **vars(self._totals(entrant)),
                    score=ranked[entrant],
                    interval=scores.played_score(record.number, sides[record.number])[1]
                    if sides
                    else scores.score_interval(record.number, field),
                    inseparable_from_next=record.number in inseparable,
                    mean_move_seconds=record.microseconds / max(record.moves, 1) / 1e6,
                    slowest_move_seconds=record.slowest_move / 1e6,
                    elo=elos[record.number][0],
                    elo_interval=elos[record.number][1],
                    predicted=not sides and bool(scores.unplayed(record.number, field)),
                    fixed=entrant in fixed,
                )
            )
        return standings

    def _head_to_head(self, ranked: Sequence[Entrant]) -> list[HeadToHead]:
        named = {self._records[entrant].number: entrant for entrant in ranked}
        rows = []
        for (a, b), met in self._points.pairs.items():
            if a in named and b in named:
                losses, draws, wins = met.by_points
                matches = wins + draws + losses
                score, (low, high) = share_with_interval(met.sums.fair())
                rows += [
                    HeadToHead(named[a], named[b], matches, wins, draws, losses, score, (low, high)),
                    HeadToHead(
                        named[b], named[a], matches, losses, draws, wins, 1 - score, (1 - high, 1 - low)
                    ),
                ]
        place = {entrant: index for index, entrant in enumerate(ranked)}
        return sorted(rows, key=lambda row: (place[row.bot], place[row.opponent]))

    def _seat_scores(self) -> list[SeatScore]:
        if not self.matches:
            return []
        rows = []
        for seat, seated in enumerate(self._points.seats):
            sums = seated.fair()
            matches = sum(sums.stake.values()) // (2 * (self.players - 1))
            rows.append(SeatScore(seat, matches, *share_with_interval(sums)))
        return rows

    def _history_of(self, ranked: Sequence[Entrant]) -> list[HistoryPoint]:
        points = {self._stride * index: mus for index, mus in enumerate(self._history, 1)}
        if self.matches:
            points[self.matches] = [record.mu for record in self._records.values()]
        numbers = {entrant: self._records[entrant].number for entrant in ranked}
        return [
            HistoryPoint(
                matches, {entrant: mus[number] for entrant, number in numbers.items() if number < len(mus)}
            )
            for matches, mus in points.items()
        ]
