"""Dicy Cards: what a position is worth, from the tables that benchmarks/training/dicy_cards writes.

The log-odds that the mover wins a two-player race are a dot product of two short vectors: one for the
points that the two seats still need, and one for their hands. A hand is a mask of active cards.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from math import exp
from operator import add, mul, sub
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import ZipFile

from arena.games.dicy_cards import CARDS, TARGET_SCORE

TABLES = Path(__file__).with_name("tables.zip")
HANDS = 32
FULL = HANDS - 1
CERTAIN = 1000  # The stored chances of a last turn are out of this.

Vector: TypeAlias = Sequence[float]
Duel: TypeAlias = Callable[[int, int], float]  # From two seats' hands to the chance that the first wins.


def hand_of(cards: Sequence[str], active: Sequence[str]) -> int:
    return sum(1 << cards.index(card) for card in active)


def cards_key(cards: Sequence[str], hand: int = FULL) -> str:
    """Names the cards of a hand in the tables, whatever set they belong to."""
    order = list(CARDS)
    return "".join(f"{order.index(card):x}" for place, card in enumerate(cards) if hand >> place & 1)


def hand_features(cards: Sequence[str], hand: int, solitaire: Sequence[Vector]) -> list[float]:
    """How the table for `random` sees a hand. `solitaire` has each hand's worth over several horizons."""
    active = [card for place, card in enumerate(cards) if hand >> place & 1]
    return [
        *(worth[hand] / 100 for worth in solitaire),
        *(card in active for card in CARDS),
        *(card in cards for card in CARDS),
    ]


def count_pair(hand: int, rival_hand: int) -> int:
    """Numbers the 36 pairs of hand sizes."""
    return hand.bit_count() * 6 + rival_hand.bit_count()


class Tables:
    """All that is stored for one variant."""

    def __init__(self, variant: str) -> None:
        with ZipFile(TABLES) as archive:
            self.stored: Mapping[str, Any] = json.loads(archive.read(f"{variant}.json"))
        self.race_vector = cache(self._race_vector)
        self.estimator = lru_cache(maxsize=1)(lambda cards: Estimator(self, cards))

    def _race_vector(self, seat: int, need: int, rival_need: int) -> Vector:
        """Interpolated between the grid's points."""
        grid = self.stored["race"][seat]
        corners = [
            (share * rival_share * self.stored["unit"], grid[own][rival])
            for own, share in self._neighbours(need)
            for rival, rival_share in self._neighbours(rival_need)
        ]
        return weighted_sum(*zip(*corners, strict=True))

    def _neighbours(self, need: int) -> list[tuple[int, float]]:
        needs = self.stored["needs"]
        above = bisect_left(needs, need)
        if needs[above] == need:
            return [(above, 1.0)]
        share = (need - needs[above - 1]) / (needs[above] - needs[above - 1])
        return [(above - 1, 1 - share), (above, share)]


class Estimator:
    """The worth of positions with one set of five cards."""

    def __init__(self, tables: Tables, cards: tuple[str, ...]) -> None:
        self.cards = cards
        self._race_vector = tables.race_vector
        self._stored = tables.stored
        self._last_turn = [self._stored["last_turn"][cards_key(cards, hand)] for hand in range(HANDS)]
        self._hands_vector = cache(self._look_up if "hands" in self._stored else self._compose)
        self._hand_vector = cache(self._from_features)

    def position_value(self, seat: int, mover: int, scores: Sequence[int], hands: Sequence[int]) -> float:
        """The share of its rivals that `seat` can expect to beat; with two players, its chance to win.

        `mover` is about to roll. At the end of a round it is the number of players.
        """
        rivals = [rival for rival in range(len(scores)) if rival != seat]
        chances = (self.duel(seat, rival, mover, scores)(hands[seat], hands[rival]) for rival in rivals)
        return sum(chances) / len(rivals)

    def duel(self, seat: int, rival: int, mover: int, scores: Sequence[int]) -> Duel:
        """The chance that `seat` ends above `rival`, for any two hands."""
        early, late = sorted((seat, rival))
        if seat != (late if early < mover <= late else early):
            reverse = self._movers_duel(rival, seat, mover, scores)
            return lambda hand, rival_hand: 1 - reverse(rival_hand, hand)
        return self._movers_duel(seat, rival, mover, scores)

    def _movers_duel(self, seat: int, rival: int, mover: int, scores: Sequence[int]) -> Duel:
        """`seat` would be the next of the two to roll."""
        lead = scores[seat] - scores[rival]
        if max(scores) >= TARGET_SCORE and rival < mover:
            if seat < mover:
                return lambda hand, rival_hand: _final(lead or hand.bit_count() - rival_hand.bit_count())
            return lambda hand, rival_hand: self._catches_up(hand, rival_hand, -lead)

        # A third seat in front shortens the race of these two.
        shortest = max(TARGET_SCORE - max(scores), 1)
        need, rival_need = (min(shortest + max(behind, 0), TARGET_SCORE) for behind in (-lead, lead))
        race, hands = self._race_vector(int(seat > rival), need, rival_need), self._hands_vector
        return lambda hand, rival_hand: 1 / (1 + exp(-sum(map(mul, race, hands(hand, rival_hand)))))

    def _catches_up(self, hand: int, rival_hand: int, deficit: int) -> float:
        chances: Vector = self._last_turn[hand][rival_hand.bit_count()]  # Active cards break a tie.
        return 1.0 if deficit < 0 else chances[deficit] / CERTAIN if deficit < len(chances) else 0.0

    def _look_up(self, hand: int, rival_hand: int) -> Vector:
        return tuple(map(float, self._stored["hands"][hand * HANDS + rival_hand]))

    def _compose(self, hand: int, rival_hand: int) -> Vector:
        both = map(add, self._hand_vector("mover", hand), self._hand_vector("rival", rival_hand))
        return tuple(map(add, both, self._stored["counts"][count_pair(hand, rival_hand)]))

    def _from_features(self, role: str, hand: int) -> Vector:
        features = hand_features(self.cards, hand, self._stored["solitaire"][cards_key(self.cards)])
        return weighted_sum(features, self._stored[role])


class LeadEstimator(Estimator):
    """Values in points: the lead, and what the two hands are worth in a race that is otherwise even."""

    def duel(self, seat: int, rival: int, mover: int, scores: Sequence[int]) -> Duel:
        lead, need = scores[seat] - scores[rival], TARGET_SCORE - max(scores)
        if need <= 0:
            return lambda hand, rival_hand: lead
        early, late = sorted((seat, rival))
        first = late if early < mover <= late else early
        hands, race = self._hands_vector, partial(self._race_vector, int(first == late))
        half = TARGET_SCORE // 2
        a_point = sum(map(mul, map(sub, race(half - 5, half), race(half + 5, half)), hands(FULL, FULL))) / 10
        # Cards are worth less as the match runs out of turns to use them in.
        even = [weight * min(need / half, 1) / a_point for weight in race(half, half)]
        if first == seat:
            return lambda hand, rival_hand: lead + sum(map(mul, even, hands(hand, rival_hand)))
        return lambda hand, rival_hand: lead - sum(map(mul, even, hands(rival_hand, hand)))


def weighted_sum(weights: Vector, vectors: Sequence[Vector]) -> Vector:
    # Thousands of these are cached, and the garbage collector passes over tuples of floats.
    return tuple([sum(map(mul, weights, column)) for column in zip(*vectors, strict=True)])


def _final(lead: int) -> float:
    return 0.5 if lead == 0 else float(lead > 0)
