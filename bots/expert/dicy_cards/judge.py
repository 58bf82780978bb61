"""Dicy Cards: the worth of every legal action, from a search of the whole turn."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import sqrt
from typing import Any

from arena.games.dicy_cards import TARGET_SCORE, DicyView
from arena.sdk import Request

from ..chances import DECIDED, Opinion, openness
from .strategy import freeze_or_thaw, kept_number
from .turn import Turn, keeps_within
from .value import Estimator, LeadEstimator, Tables, hand_of

ALL_REROLLS = 4
HAIR = 1e-6

# In an open match. The first two cover the errors against the solution. More seats have no solution.
NOISE = 0.007
RANDOM_NOISE = 0.02
CROWD_NOISE = 0.025


def make_judge(hello: Mapping[str, Any], effort: float = 1.0) -> Callable[[Request], Opinion]:
    """Its search is whole at any effort."""
    return Judge(hello["variant"], hello["players"]).opinion


class Judge:
    def __init__(self, variant: str, players: int) -> None:
        self._tables = Tables(variant)
        self._noise = CROWD_NOISE if players > 2 else RANDOM_NOISE if variant == "random" else NOISE
        self._turn = lru_cache(maxsize=2)(Turn)
        self._in_points = lru_cache(maxsize=1)(lambda cards: LeadEstimator(self._tables, cards))

    def opinion(self, request: Request) -> Opinion:
        view: DicyView = request.view
        cards = tuple(view["cards"])
        values = [min(max(value, 0), 1) for value in self._values(request, self._tables.estimator(cards))]
        leads = self._values(request, self._in_points(cards)) if openness(max(values)) < DECIDED else None
        if request.players == 2 and view["turn"] == 1 and max(view["scores"]) >= TARGET_SCORE:
            return Opinion(values, 0.0, leads)  # The last turn needs no table.
        return Opinion(values, self._noise * sqrt(max(map(openness, values))), leads)

    def _values(self, request: Request, estimator: Estimator) -> list[float]:
        view: DicyView = request.view
        hands = [hand_of(view["cards"], active) for active in view["active"]]
        if request.decision in ("freeze", "thaw"):
            return freeze_or_thaw(request, estimator, hands)

        hand, hands[request.seat] = hands[request.seat], 0
        turn = self._turn(estimator, request.seat, tuple(view["scores"]), tuple(hands))
        if request.decision == "reroll":
            by_keep = turn.keeps(hand, ALL_REROLLS)
            return [by_keep[kept_number(view["dice"], action["dice"])] for action in request.legal]

        def value(action: Any) -> float:
            if action["do"] == "skip":
                return turn.skip
            bit = hand_of(view["cards"], [action["card"]])
            if action["do"] == "score":
                return turn.score(hand, bit, [action["points"]])[0]
            if bit == hand:  # It ends in a skip too, and a review should name the plain one.
                return turn.skip - HAIR
            by_keep = turn.keeps(hand ^ bit, ALL_REROLLS)
            return max([by_keep[keep] for keep in keeps_within(tuple(view["dice"]))])

        return list(map(value, request.legal))
