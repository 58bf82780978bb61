"""The points that each pair of entrants, and each seat, took from each deal.

Against every other seat, a match gives 2 points for finishing ahead and 1 for finishing level.
"""

from collections.abc import Collection, Sequence
from itertools import combinations, count, groupby
from operator import itemgetter

from arena.ratings.pairs import Meetings, Pairs
from arena.ratings.scores import Scores
from arena.ratings.sums import Pair, SeatedSums, group_of, stream_of

# A match: its line-up, and by seat the entrants' numbers and their ranks.
Played = tuple[str, Sequence[int], Sequence[int]]


class Points:
    def __init__(self, players: int) -> None:
        self.players = players
        self.pairs = Pairs()
        self.seats = [SeatedSums() for _ in range(players)]
        self._seat_pairs = list(combinations(range(players), 2))

    def add_round(self, seed: str, round_: int, matches: Sequence[Played]) -> None:
        whole: list[Played] = []
        partial: list[Played] = []
        for _, lineup in groupby(matches, itemgetter(0)):
            rotations = list(lineup)
            (partial if len(rotations) < self.players else whole).extend(rotations)
        stream = stream_of(seed)
        if whole:
            self._add_deal(stream, round_, whole, is_whole=True)
        if partial:
            self._add_deal(stream, round_, partial, is_whole=False)
            self._add_tilts(partial)

    def scores(self, forfeiters: Collection[int] = (), says: Sequence[float] = ()) -> Scores:
        sums = {pair: met.sums.fair() for pair, met in self.pairs.items()}
        return Scores(sums, {pair: met.stream for pair, met in self.pairs.items()}, forfeiters, says)

    def _add_deal(self, stream: int, round_: int, matches: Sequence[Played], is_whole: bool) -> None:
        group = group_of(stream, round_)
        seat_points = [0] * self.players
        pair_points: dict[Pair, list[int]] = {}
        for _, numbers, ranks in matches:
            for first, second in self._seat_pairs:
                if numbers[first] > numbers[second]:
                    first, second = second, first
                points = 2 if ranks[first] < ranks[second] else 1 if ranks[first] == ranks[second] else 0
                seat_points[first] += points
                seat_points[second] += 2 - points
                pair_points.setdefault((numbers[first], numbers[second]), []).append(points)
        for (a, b), earned in pair_points.items():
            earlier = self.pairs.with_earlier(b)
            met = earlier.get(a) or earlier.setdefault(a, Meetings(stream))
            if stream < met.stream:
                met.stream = stream
            for points in earned:
                met.by_points[points] += 1
            (met.sums.whole if is_whole else met.sums.partial).add_deal(group, sum(earned), 2 * len(earned))
        stake = 2 * (self.players - 1) * len(matches)
        for sums, points in zip(self.seats, seat_points, strict=True):
            (sums.whole if is_whole else sums.partial).add_deal(group, points, stake)

    def _add_tilts(self, partial: Sequence[Played]) -> None:
        """Over all rotations, two entrants' seat numbers have the same sum. Track how far they differ."""
        change = 0
        for _, numbers, _ in partial:
            for (a, seat_of_a), (b, seat_of_b) in combinations(sorted(zip(numbers, count())), 2):
                sums = self.pairs.with_earlier(b)[a].sums
                change -= abs(sums.tilt)
                sums.tilt += seat_of_a - seat_of_b
                change += abs(sums.tilt)
        for sums in self.seats:
            sums.tilt += change  # A seat's score is fair only while every pair is seated evenly.
