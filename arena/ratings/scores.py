"""Scores that do not depend on whom a bot happened to meet, or how often."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from math import sqrt
from typing import TYPE_CHECKING

from arena.ratings.elo import BY_COIN, duel_lead, in_elo, tempered
from arena.ratings.intervals import Interval, share_with_interval
from arena.ratings.sums import DealSums, Pair

if TYPE_CHECKING:
    from arena.ratings.margins import Margins
    from arena.ratings.strengths import Strengths, Vector

# No number of deals shows how two bots that never met would do. A prediction is given two standard errors:
# one of its own, and one in proportion to the predicted edge, which all predictions share.
MATCH_UP_ERROR = 0.05
EDGE_ERROR = 0.15

# A pair's share counts in full from this many matches, or from half as many as the busiest pair has. Below
# that the fit tops it up, or a few lucky matches against one bot could outweigh thousands against another.
ENOUGH_MATCHES = 100

_OUTWEIGHS_THE_PRIOR = 1e5

_Edge = tuple[int, int, float]  # A bot, an opponent, and a weight on the bot's share against it.


class Scores:
    """Entrants are numbers here. `pairs` holds the lower number's points against the higher.

    Forfeiters are entrants that never finished a match. Beating one shows no strength, so they stay out of
    the fit that predicts. `says` has each entrant's weight in the Elo scale; without it they are equal.
    """

    def __init__(
        self,
        pairs: Mapping[Pair, DealSums],
        streams: Mapping[Pair, int],
        forfeiters: Collection[int] = (),
        says: Sequence[float] = (),
    ) -> None:
        self._pairs, self._streams = pairs, streams
        self._rows = {pair: row for row, pair in enumerate(pairs)}
        self._shares = {pair: sums.share for pair, sums in pairs.items()}
        entrants = max((higher + 1 for _, higher in pairs), default=0)
        self._opponents: list[set[int]] = [set() for _ in range(entrants)]
        for a, b in pairs:
            self._opponents[a].add(b)
            self._opponents[b].add(a)
        self.forfeiters = frozenset(forfeiters)
        most = max(says, default=1.0)
        self._says = [say / most for say in says] or [1.0] * entrants
        self._matches = {pair: sums.matches for pair, sums in pairs.items()}
        self._enough = min(ENOUGH_MATCHES, max(self._matches.values(), default=0) / 2)

    def score(self, bot: int, field: Sequence[int]) -> float:
        """Its mean share in an even round-robin of the field. Alone: against all that it has met."""
        opponents = self._opponents_in(bot, field)
        unplayed = self.unplayed(bot, opponents)
        total = sum(self._topped_up(bot, other, unplayed.get(other, 0)) for other in opponents)
        # So that equal results are equal numbers, in whatever order they were added up.
        return round(total / len(opponents), 12)

    def score_interval(self, bot: int, field: Sequence[int]) -> Interval:
        """It trusts the fit only for pairs that never met, so it holds for special match-ups too."""
        opponents = self._opponents_in(bot, field)
        met = self.met(bot, opponents)
        if unmet := [other for other in opponents if other not in self._opponents[bot]]:
            predicted = sum(self._predicted(bot, other) for other in unmet)
            fitted = [other for other in unmet if self.forfeiters.isdisjoint((bot, other))]
            weights, variance = self._strengths.sensitivity(bot, fitted)
            rows, direct = self._terms([(bot, other, 1.0) for other in met])
            weights[rows] += direct
            variance += len(unmet) * MATCH_UP_ERROR**2 + (EDGE_ERROR * (predicted - len(unmet) / 2)) ** 2
            mean = (predicted + sum(self.observed(bot, other) for other in met)) / len(opponents)
            low, high = _around(mean, self._margins.of(slice(None), weights, variance), len(opponents))
        else:
            low, high = self.played_score(bot, met)[1]
        score = self.score(bot, field)
        return min(low, score), max(high, score)

    def played_share(self, bot: int, opponents: Sequence[int]) -> float:
        """The plain mean of its shares against these, all of whom it has met."""
        return round(sum(self.observed(bot, other) for other in opponents) / len(opponents), 12)

    def played_score(self, bot: int, opponents: Sequence[int]) -> tuple[float, Interval]:
        """`played_share`, with its interval."""
        if len(opponents) == 1:
            return self._duel(bot, opponents[0])
        score = self.played_share(bot, opponents)
        margin = self._margins.of(*self._terms([(bot, other, 1.0) for other in opponents]))
        return score, _around(score, margin, len(opponents))

    def unplayed(self, bot: int, field: Iterable[int]) -> dict[int, float]:
        """For each opponent that it has not met enough, the part of its share that is predicted."""
        parts = {}
        for other in field:
            weight = self._weight(_pair(bot, other))
            is_plain = weight > 0 and not self.forfeiters.isdisjoint((bot, other))  # More would add nothing.
            if other != bot and weight < 1 and not is_plain:
                parts[other] = 1 - weight
        return parts

    def elos(self, field: Sequence[int]) -> dict[int, tuple[float, Interval]]:
        """Each one's rating, with its interval. A bot at 0 would take half the points from this field."""

        def margin(weights: "Vector", variance: float) -> tuple[float, float]:
            return self._margins.of(slice(None), weights * (1 - BY_COIN), variance)

        if len(field) < 2:
            leads = dict.fromkeys(field, (0.0, 0.0, 0.0))
        elif len(self._opponents) == 2:
            duels = {bot: self._duel(bot, 1 - bot) for bot in field}
            leads = {
                bot: (duel_lead(share), duel_lead(low), duel_lead(high))
                for bot, (share, (low, high)) in duels.items()
            }
        else:
            leads = self.elo_fit(self._shares).leads(list(field), margin)
        return {bot: (in_elo(lead), (in_elo(low), in_elo(high))) for bot, (lead, low, high) in leads.items()}

    def elo_fit(self, shares: Mapping[Pair, float]) -> "Strengths":
        """Pairs weigh as they do in a score, so a long sweep counts for no more than any other pair."""
        from arena.ratings.strengths import Strengths

        results = {
            (a, b): (
                tempered(shares[a, b]),
                _OUTWEIGHS_THE_PRIOR * self._weight((a, b)) * min(self._says[a], self._says[b]),
            )
            for a, b in self._pairs
        }
        return Strengths(len(self._opponents), results, self._says)

    def is_better(self, bot: int, rival: int, field: Sequence[int]) -> bool:
        """Whether the results show it, like for like: head to head, and against opponents that both met.

        Each of these counts by its deals. After a round-robin that is the difference of the two scores.
        """
        common = self._opponents[bot] & self._opponents[rival]
        met = rival in self._opponents[bot]
        if met or not common.isdisjoint(field):
            common = common.intersection(field)
        return self._leads(bot, rival, common, head_to_head=met)

    def is_better_against(self, bot: int, rival: int, opponents: Collection[int]) -> bool:
        """As `is_better`, where only results against these opponents may count."""
        common = (self._opponents[bot] & self._opponents[rival]).intersection(opponents)
        counts = rival in self._opponents[bot] and (bot in opponents or rival in opponents)
        return self._leads(bot, rival, common, head_to_head=counts)

    def met(self, bot: int, others: Iterable[int]) -> list[int]:
        return [other for other in others if other in self._opponents[bot]]

    def observed(self, bot: int, opponent: int) -> float:
        return self._shares[bot, opponent] if bot < opponent else 1 - self._shares[opponent, bot]

    def _opponents_in(self, bot: int, field: Sequence[int]) -> list[int]:
        return [other for other in field if other != bot] or sorted(self._opponents[bot])

    def _topped_up(self, bot: int, opponent: int, unplayed: float) -> float:
        if opponent not in self._opponents[bot]:
            return self._predicted(bot, opponent)
        share = self.observed(bot, opponent)
        if not unplayed:
            return share
        # By no more than luck explains, since the fit cannot see a special match-up.
        luck = 1 / sqrt(self._matches[_pair(bot, opponent)])  # Two standard errors, at their largest.
        return share + min(max(unplayed * (self._predicted(bot, opponent) - share), -luck), luck)

    def _weight(self, pair: Pair) -> float:
        return min(1.0, self._matches.get(pair, 0) / self._enough)

    def _duel(self, bot: int, opponent: int) -> tuple[float, Interval]:
        share, (low, high) = share_with_interval(self._pairs[_pair(bot, opponent)])
        return (share, (low, high)) if bot < opponent else (1 - share, (1 - high, 1 - low))

    def _predicted(self, bot: int, opponent: int) -> float:
        if self.forfeiters.isdisjoint((bot, opponent)):
            return self._strengths.share(bot, opponent)
        return (1 + (opponent in self.forfeiters) - (bot in self.forfeiters)) / 2

    def _leads(self, bot: int, rival: int, common: Collection[int], head_to_head: bool) -> bool:
        if not common:
            return head_to_head and self._duel(bot, rival)[1][0] > 0.5
        edges: list[_Edge] = [(bot, rival, 2.0 * self._deals(bot, rival))] if head_to_head else []
        for other in sorted(common):
            deals = min(self._deals(bot, other), self._deals(rival, other))
            edges += [(bot, other, deals), (rival, other, -deals)]
        lead = sum(weight * (self.observed(a, b) - 0.5) for a, b, weight in edges)
        return lead > 0 and lead > self._margins.of(*self._terms(edges), bots=2).below

    def _terms(self, edges: Sequence[_Edge]) -> tuple[list[int], list[float]]:
        """The pairs' rows, and the weights on the shares that are stored there."""
        rows = [self._rows[_pair(bot, opponent)] for bot, opponent, _ in edges]
        return rows, [weight if bot < opponent else -weight for bot, opponent, weight in edges]

    def _deals(self, bot: int, opponent: int) -> int:
        return self._pairs[_pair(bot, opponent)].deals

    # These two load numpy, which is slow. A table of two bots does without.

    @cached_property
    def _margins(self) -> "Margins":
        from arena.ratings.margins import Margins

        return Margins(list(self._pairs.values()), [self._streams[pair] for pair in self._pairs])

    @cached_property
    def _strengths(self) -> "Strengths":
        from arena.ratings.strengths import Strengths

        results = {
            pair: (self._shares[pair], matches if self.forfeiters.isdisjoint(pair) else 0)
            for pair, matches in self._matches.items()
        }
        return Strengths(len(self._opponents), results)


def _around(score: float, margin: tuple[float, float], opponents: int) -> Interval:
    return max(0.0, score - margin[0] / opponents), min(1.0, score + margin[1] / opponents)


def _pair(bot: int, opponent: int) -> Pair:
    return (bot, opponent) if bot < opponent else (opponent, bot)
