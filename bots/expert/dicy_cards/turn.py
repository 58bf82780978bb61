"""Dicy Cards: one turn, searched over every throw of the dice."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import inf
from operator import itemgetter

from arena.games.dicy_cards import CARDS

from .dice import KEEPS, NUMBER, ROLL_COUNT, SETS, WITH_ONE_MORE, points_by_roll
from .value import FULL, Duel, Estimator

CARD_POINTS = 3  # What an active card counts as in a turn's `bonus`, which is paid for each point.

_KEEP_NUMBERS = range(ROLL_COUNT, len(SETS))
_CHANCE_STEPS = [(number, *larger) for number, larger in zip(_KEEP_NUMBERS, WITH_ONE_MORE, strict=True)]
_CHOICE_STEPS = [(number, WITH_ONE_MORE[number - ROLL_COUNT]) for number in reversed(_KEEP_NUMBERS)]


@cache
def bits(hand: int) -> list[int]:
    return [1 << place for place in range(5) if hand >> place & 1]


@cache
def keeps_within(dice: tuple[int, ...]) -> list[int]:
    return sorted({NUMBER[keep] for size in range(6) for keep in combinations(dice, size)})


@cache
def _scale(card: str) -> tuple[list[int], "itemgetter[tuple[float, ...]]"]:
    """The points that the card can score, and what spreads their values over the rolls, after a failure's."""
    points = sorted(set(points_by_roll(card)) - {0})
    return points, itemgetter(*([0, *points].index(scored) for scored in points_by_roll(card)))


class Turn:
    """The values of the mover's choices. It remembers its work, since a reroll changes only hand and dice."""

    def __init__(
        self, estimator: Estimator, seat: int, scores: Sequence[int], hands: Sequence[int], bonus: float = 0.0
    ) -> None:
        self._bonus = bonus
        self._estimator, self._seat, self._scores, self._hands = estimator, seat, scores, hands
        self._rivals = [rival for rival in range(len(scores)) if rival != seat]
        self._duels: dict[tuple[int, int], Duel] = {}
        self._rolls: dict[int, Sequence[float]] = {}
        self._keeps: dict[tuple[int, int], list[float]] = {}
        self.skip = self._endings(FULL, [0], "thaw", self._rivals)[0]

    def score(self, hand: int, bit: int, points: Sequence[int]) -> list[float]:
        """The value of scoring each number of points with one card of the hand."""
        card = CARDS[self._estimator.cards[bit.bit_length() - 1]]
        return self._endings(hand ^ bit, points, card.effect, card.affected(self._seat, len(self._scores)))

    def keeps(self, hand: int, rerolls: int) -> list[float]:
        """By the number of the dice kept: the value of throwing the rest, with `rerolls` more to follow."""
        rerolls = max(min(rerolls, hand.bit_count() - 1), 0)  # Spending the last card only leads to a skip.
        if (hand, rerolls) not in self._keeps:
            values = [*self._without_rerolls(hand), *[-inf] * len(KEEPS)]
            if rerolls:
                for bit in bits(hand):
                    deeper = self.keeps(hand ^ bit, rerolls - 1)
                    values[ROLL_COUNT:] = _larger(values[ROLL_COUNT:], deeper[ROLL_COUNT:])
                _offer_best_keeps(values)
            for keep, a, b, c, d, e, f in _CHANCE_STEPS:
                values[keep] = (values[a] + values[b] + values[c] + values[d] + values[e] + values[f]) / 6
            self._keeps[hand, rerolls] = values
        return self._keeps[hand, rerolls]

    def _without_rerolls(self, hand: int) -> Sequence[float]:
        """By roll: the value of the best score or a skip."""
        if hand not in self._rolls:
            best: Sequence[float] = ()
            for bit in bits(hand):
                points, spread = _scale(self._estimator.cards[bit.bit_length() - 1])
                values = self.score(hand, bit, points)
                if max(values) > self.skip:
                    by_roll = spread([self.skip, *_larger(values, [self.skip] * len(values))])
                    best = _larger(best, by_roll) if best else by_roll
            self._rolls[hand] = best or [self.skip] * ROLL_COUNT
        return self._rolls[hand]

    def _endings(
        self, hand: int, points: Sequence[int], effect: str | None, affected: Sequence[int]
    ) -> list[float]:
        values = [self._bonus * (scored + CARD_POINTS * hand.bit_count()) for scored in points]
        share = 1 / len(self._rivals)
        for rival in self._rivals:
            duels = [self._duels.get((rival, scored)) or self._duel(rival, scored) for scored in points]
            replies = _replies(self._hands[rival], effect if rival in affected else None)
            values = [
                value + share * min([duel(hand, reply) for reply in replies])
                for value, duel in zip(values, duels, strict=True)
            ]
        return values

    def _duel(self, rival: int, points: int) -> Duel:
        scores = list(self._scores)
        scores[self._seat] += points
        duel = self._duels[rival, points] = self._estimator.duel(self._seat, rival, self._seat + 1, scores)
        return duel


@cache
def _replies(hand: int, effect: str | None) -> list[int]:
    """The hands that a seat may choose between, if it must freeze or thaw."""
    free = {"freeze": hand, "thaw": FULL ^ hand, None: 0}[effect]
    return [hand ^ bit for bit in bits(free)] or [hand]


def _offer_best_keeps(values: list[float]) -> None:
    """Raise every set of dice to the value of the best keep within it."""
    for keep, larger in _CHOICE_STEPS:
        value = values[keep]
        for number in larger:
            if value > values[number]:
                values[number] = value


def _larger(first: Sequence[float], second: Sequence[float]) -> list[float]:
    return [a if a > b else b for a, b in zip(first, second, strict=True)]
