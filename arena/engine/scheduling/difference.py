"""The stop rule of a comparison against a field."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb
from statistics import fmean

from arena.engine.scheduling.stop_rules import FAULTS_IN_A_ROW
from arena.ratings.sequential import SequentialTest
from arena.records.matches import Entrant, MatchSummary, points_of


class UntilDifference:
    """Tests NEW's score less OLD's, on deals that both play against the same opponents.

    A test takes shares from 0 to 1, so a difference d stands as (1 + d) / 2. Each group of opponents has
    deals of its own, and a round has one for each. So the test is read only after whole rounds: there its
    bets are fair for the mean difference, however that varies between the opponents.
    """

    def __init__(
        self, new: Entrant, old: Entrant, opponents: Sequence[Entrant], seats: int, margin: float
    ) -> None:
        self.test = SequentialTest(margin / 2)
        self.new_score = SequentialTest()
        self.by_opponent = {opponent: SequentialTest(margin / 2) for opponent in opponents}
        self.new_by_opponent = {opponent: SequentialTest() for opponent in opponents}
        self.deals_a_round = comb(len(opponents), seats - 1)
        self.matches = 0
        self.faults: Counter[Entrant] = Counter()
        self._streaks = dict.fromkeys((new, old), 0)
        self._new, self._old = new, old
        self._a_round = 2 * seats * self.deals_a_round
        self._round = -1
        self._heard: list[MatchSummary] = []

    @property
    def both_faulted(self) -> int:
        """In how many of its matches in a row, each."""
        return min(self._streaks.values())

    def hear(self, match: MatchSummary) -> bool:
        self.faults.update(match.entrants[seat] for seat in match.offenders)
        for seat, entrant in enumerate(match.entrants):
            if entrant in self._streaks:
                self._streaks[entrant] = self._streaks[entrant] + 1 if seat in match.offenders else 0
        if match.round != self._round:
            self._round, self._heard = match.round, []
        self._heard.append(match)
        if len(self._heard) == self._a_round:
            self._add_round()
        return self.bars(match.table_id, match.entrants)

    def bars(self, table_id: str, members: Sequence[Entrant]) -> bool:
        return self.both_faulted >= FAULTS_IN_A_ROW or self.test.verdict != "undecided"

    def _add_round(self) -> None:
        self.matches += len(self._heard)
        deals: dict[str, dict[tuple[Entrant, Entrant], list[float]]] = defaultdict(lambda: defaultdict(list))
        for match in self._heard:
            side = self._new if self._new in match.entrants else self._old
            for seat, points in points_of(match.ranks, match.entrants.index(side)).items():
                deals[match.seed][side, match.entrants[seat]].append(points)
        for points_by_pair in deals.values():
            met = [opponent for side, opponent in points_by_pair if side == self._new]
            new, old = (
                [fmean(points_by_pair[side, each]) for each in met] for side in (self._new, self._old)
            )
            self.test.add(_as_share(fmean(new) - fmean(old)))
            self.new_score.add(round(fmean(new), 9))
            for opponent, ours, theirs in zip(met, new, old, strict=True):
                self.by_opponent[opponent].add(_as_share(ours - theirs))
                self.new_by_opponent[opponent].add(round(ours, 9))


def _as_share(difference: float) -> float:
    return round((1 + difference) / 2, 9)
