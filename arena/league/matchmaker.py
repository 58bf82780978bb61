"""Who should meet next at one table. No I/O and no clock.

It keeps a Bradley-Terry fit of the live bots with its covariance. A pair of bots whose order is in doubt has
a weight, and the next match is the one that takes most off the weighted variance of those pairs' gaps.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, islice, permutations
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from arena.ratings.elo import ELO_A_STRENGTH
from arena.ratings.strengths import Matrix, curvature, expected_shares, fit, laplacian
from arena.records.matches import Entrant
from arena.records.seating import Lineup

Mask = NDArray[numpy.bool_]

PROVISIONAL_MATCHES = 150

_LEAST_WEIGHT = 0.002  # Even of a pair whose order is clear, so that the ratings' scale firms up too.
_WELL_MET = 32
_MOST_TRIED = 200


class Rest(NamedTuple):
    """When a bot has played enough. Only matches among live bots count."""

    fewest: int = 400
    most: int = 6_000
    apart: float = 3.0  # Standard errors between two bots, at which their order is known.
    level: float = 10.0  # The standard error of their gap, in Elo, at which it matters no more.


class Choice(NamedTuple):
    members: Lineup
    has_newcomer: bool


class Matchmaker:
    def __init__(self, players: int, fixed: Collection[str] = (), rest: Rest | None = None) -> None:
        """With the names of `fixed` opponents, a line-up is one other bot and some of them."""
        self.entrants: list[Entrant] = []
        self._players = players
        self._fixed = fixed
        self._rest = rest or Rest()
        self._played: Matrix = numpy.zeros((0, 0))
        self._points: Matrix = numpy.zeros((0, 0))
        self._strengths: Matrix = numpy.zeros(0)
        self._booked: dict[Lineup, int] = {}
        self._outlook: tuple[Matrix, Mask] | None = None

    def enter(self, entrant: Entrant, earlier: Mapping[Entrant, tuple[int, float]] | None = None) -> None:
        """`earlier` has its matches and its score against each rival, from before a restart."""
        self.entrants.append(entrant)
        self._played, self._points = numpy.pad(self._played, (0, 1)), numpy.pad(self._points, (0, 1))
        self._strengths = numpy.pad(self._strengths, (0, 1))
        for index, rival in enumerate(self.entrants[:-1]):
            matches, score = (earlier or {}).get(rival, (0, 0.0))
            self._played[-1, index] = self._played[index, -1] = matches
            self._points[-1, index], self._points[index, -1] = matches * score, matches * (1 - score)
        self._outlook = None

    def leave(self, entrant: Entrant) -> None:
        """Its matches leave with it, as they leave the leaderboard."""
        staying = [index for index, other in enumerate(self.entrants) if other != entrant]
        self.entrants.remove(entrant)
        both = numpy.ix_(staying, staying)
        self._played, self._points = self._played[both], self._points[both]
        self._strengths = self._strengths[staying]
        self._outlook = None

    def book(self, members: Lineup, matches: int) -> None:
        """These are under way, so that the next choice is another."""
        self._booked[members] = matches
        self._outlook = None

    def record(self, members: Lineup, ranks: Sequence[Sequence[int]]) -> None:
        """End a booking. Each match has its ranks in the order of `members`."""
        self._booked.pop(members, None)
        self._outlook = None
        if ranks and set(members) <= set(self.entrants):
            table, indexes = numpy.array(ranks), [self.entrants.index(member) for member in members]
            for (a, first), (b, second) in permutations(enumerate(indexes), 2):
                self._played[first, second] += len(ranks)
                self._points[first, second] += (1 + numpy.sign(table[:, b] - table[:, a])).sum() / 2

    def has_unplayed(self, members: Lineup) -> bool:
        """Whether one of them has no match, played or under way."""
        return not self._planned()[[self.entrants.index(member) for member in members]].sum(axis=1).all()

    def choose(self, waiting: Collection[Entrant] = ()) -> Choice | None:
        """None if all is settled, apart from what is under way and from the bots that are `waiting`."""
        free = numpy.array([entrant not in waiting for entrant in self.entrants], dtype=bool)
        if free.sum() < self._players:
            return None
        gains, wanting = self._outlook = self._outlook or self._look_ahead()
        fixed = numpy.array([entrant.name in self._fixed for entrant in self.entrants])
        allowed = numpy.outer(free, free) & ~numpy.eye(len(free), dtype=bool)
        if self._fixed:
            allowed &= numpy.outer(~fixed, fixed)
        fillers = free & fixed if self._fixed else free
        for first, second, is_new in islice(self._pairs(gains, wanting, allowed), _MOST_TRIED):
            members = self._filled([first, second], gains, fillers)
            if members and members not in self._booked:
                return Choice(members, is_new)
        return None

    def _pairs(self, gains: Matrix, wanting: Mask, allowed: Mask) -> Iterator[tuple[int, int, bool]]:
        """The best first: those of the bots that have played least, with rivals that are new to them."""
        planned = self._planned()
        matches = planned.sum(axis=1) / (self._players - 1)
        for index in numpy.argsort(matches, kind="stable"):
            if matches[index] >= PROVISIONAL_MATCHES:
                break
            order = numpy.lexsort((-gains[index], planned[index] >= _WELL_MET))
            yield from ((int(index), int(rival), True) for rival in order if allowed[index, rival])
        useful = allowed & wanting[:, None]
        for first, second in numpy.argwhere(useful)[
            numpy.argsort(-gains[useful], kind="stable")[:_MOST_TRIED]
        ]:
            yield int(first), int(second), False

    def _filled(self, seated: list[int], gains: Matrix, fillers: Mask) -> Lineup | None:
        while len(seated) < self._players:
            others = [int(index) for index in numpy.flatnonzero(fillers) if index not in seated]
            if not others:
                return None
            seated.append(others[int(gains[seated][:, others].sum(axis=0).argmax())])
        return tuple(sorted(self.entrants[index] for index in seated))

    def _planned(self) -> Matrix:
        planned = self._played.copy()
        numbers = {entrant: index for index, entrant in enumerate(self.entrants)}
        for members, matches in self._booked.items():
            for a, b in combinations((numbers[member] for member in members if member in numbers), 2):
                planned[a, b] += matches
                planned[b, a] += matches
        return planned

    def _look_ahead(self) -> tuple[Matrix, Mask]:
        """What a match of each pair would gain, and which bots have yet to settle."""
        self._strengths = fit(self._played, self._points, self._strengths)
        shares, planned, rest = expected_shares(self._strengths), self._planned(), self._rest
        information = shares * (1 - shares)
        covariance = numpy.linalg.inv(curvature(planned, shares)).astype(numpy.float64)
        variances = _of_gaps(covariance) + numpy.eye(len(shares))
        errors = abs(self._strengths[:, None] - self._strengths) / numpy.sqrt(variances)
        in_doubt = (errors < rest.apart) & (variances > (rest.level / ELO_A_STRENGTH) ** 2)
        numpy.fill_diagonal(in_doubt, False)
        weights = (in_doubt * numpy.exp(-(errors**2) / 2) + _LEAST_WEIGHT) / variances
        gains = information * _of_gaps(covariance @ laplacian(weights) @ covariance)
        matches = planned.sum(axis=1) / (self._players - 1)
        return gains, (matches < rest.fewest) | (in_doubt.any(axis=1) & (matches < rest.most))


def _of_gaps(covariance: Matrix) -> Matrix:
    """The variance of each difference."""
    own = numpy.diag(covariance)
    variances: Matrix = own[:, None] + own - 2 * covariance
    return variances
