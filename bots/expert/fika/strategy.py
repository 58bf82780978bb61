"""FIKA by search over imagined hands: a fitted estimate early in a round, and the true score at its end."""

import gc
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from arena.games.fika import NUMBER, SUIT, Fika
from arena.sdk import Request

from ..chances import mean
from .moves import (
    Position,
    after_effect,
    flipped,
    plays,
    plays_at,
    position_of,
    renaming,
    taken_from_hand,
)
from .search import OutOfWorkError, Search, blended, turns_left
from .value import Estimator

T = TypeVar("T")

WORK_A_SECOND = 7_000  # The most positions valued in one decision, for each second of `move_time`.
MOST_WORLDS = 12
SHORTLIST = 12  # How many plays are searched, of those that the estimate likes best.
CARD_SHORTLIST = 4
IMPRESSION = 0.25  # The estimate's weight beside the search's. It also breaks ties between sure results.

GAME = Fika("standard", 2, {}, {})


def suit_merits(request: Request) -> list[float]:
    """High cards want a strong suit, to win ties; low cards want a weak one, to be placed last."""
    return [
        sum(NUMBER[card] - 2.5 for card in request.view["hand"] if SUIT[card] == action["suit"])
        for action in request.legal
    ]


def best_peek(request: Request) -> int:
    """Look where we do not know the card, and best where the rival does: it then loses track."""
    peeked = request.view["peeked"]
    merits = [1 if peek is None else 0 if peek["seat"] == request.seat else 2 for peek in peeked]
    return request.legal.index(max(request.legal, key=lambda a: merits[a["group"]] if "group" in a else -1))


class Thought:
    """The work of one decision."""

    def __init__(
        self, request: Request, estimator: Estimator, budget: float, draws: int = MOST_WORLDS
    ) -> None:
        self.request, self.view = request, request.view
        self.names = renaming(self.view["suit_order"])
        self.search = Search(estimator)
        self.waiting: str | None = self.names[self.view["revealed"][1 - request.seat]]
        self.alone = self.view["finished"] is not None
        self.budget = budget
        self.worlds = self._imagine(draws)

    def _imagine(self, draws: int) -> list[Position]:
        """Worlds that differ in the other hand."""
        request, worlds = self.request, {}
        for _ in range(1 if self.alone else draws):
            spectator = GAME.imagine(request.decision, self.view, request.rng).view(None)
            world = position_of(spectator, request.seat, self.names)
            worlds[world[1][1]] = world
        return list(worlds.values())

    def choose(self) -> int:
        if self.request.decision == "play":
            return self._choose_card([self.names[action["card"]] for action in self.request.legal])
        by_action = self.ends()
        owners = [index for index, options in enumerate(by_action) for _ in options]
        return owners[self._choose_play([option for options in by_action for option in options])]

    def ends(self) -> list[list[Position]]:
        """For each legal action, the ends to our play that it leaves open, in the first world."""
        request, names, world = self.request, self.names, self.worlds[0]
        us, them, supply, hidden = world
        if request.decision == "effect":
            return [[after_effect(world, action, self.view, names)] for action in request.legal]
        if request.decision == "put_back":
            return [[(taken_from_hand(us, names[a["card"]]), them, supply, hidden)] for a in request.legal]
        card = names[self.view["revealed"][request.seat]]
        return [self._plays_at(card, action["slot"]) for action in request.legal]

    def _plays_at(self, card: str, slot: int) -> list[Position]:
        options = list(plays_at(self.worlds[0], card, slot, self.alone))
        return options[:1] if NUMBER[card] == 3 else options  # What a peek finds is not known yet.

    def _choose_play(self, options: Sequence[Position]) -> int:
        """The index of the best of these ends to our play."""
        first_seen = {option: index for index, option in reversed(list(enumerate(options)))}
        impressions = {index: self.impression(option) for option, index in first_seen.items()}
        shortlist = sorted(impressions, key=lambda index: (-impressions[index], index))
        if turns_left(options[0]) and not self.alone:
            del shortlist[SHORTLIST:]
        return self._race(
            shortlist,
            impressions,
            lambda index, world: self.value_after_play(moved_to(options[index], world)),
        )

    def impression(self, option: Position) -> float:
        worlds = self.worlds[: 2 if self.budget > 1_000 else 1]
        self.search.work += len(worlds)
        return mean([self.search.estimate(moved_to(option, world), None, self.waiting) for world in worlds])

    def value_after_play(self, position: Position) -> float:
        if self.alone:
            return self.search.alone(position, self.view["extra_plays"])
        if self.waiting:
            return 1 - self.search.answer(flipped(position), self.waiting, search_depth(position))
        return self.search.turn(position, 0) if search_depth(position) else self.search.estimate(position)

    def _choose_card(self, hand: list[str]) -> int:
        impressions = {card: mean([self._card_impression(card, w) for w in self.worlds[:3]]) for card in hand}
        shortlist = sorted(hand, key=lambda card: -impressions[card])[:CARD_SHORTLIST]
        return hand.index(self._race(shortlist, impressions, self.value_of_card))

    def _card_impression(self, card: str, world: Position) -> float:
        us, them, supply, hidden = world
        us, estimate = taken_from_hand(us, card), self.search.estimate
        if self.alone:
            return estimate((us, them, supply, hidden), card, None)
        values = [
            estimate((us, taken_from_hand(them, rival), supply, hidden), card, rival) for rival in them[1]
        ]
        self.search.work += len(values)
        return blended(values, min(values))

    def value_of_card(self, card: str, world: Position) -> float:
        us, them, supply, hidden = world
        if self.alone:
            played = plays((taken_from_hand(us, card), them, supply, hidden), card, alone=True)
            return float(any(self.search.alone(after, self.view["extra_plays"] - 1) for after in played))
        values = [self.search.duel(world, card, rival, search_depth(world)) for rival in them[1]]
        return blended(values, min(values))

    def _race(
        self, runners: list[T], impressions: Mapping[T, float], value: Callable[[T, Position], float]
    ) -> T:
        """The best runner over the worlds that the budget allows. The weakest drop out after each world."""
        self.search.limit = self.budget
        totals = dict.fromkeys(runners, 0.0)
        for world in self.worlds:
            if len(runners) == 1:
                break
            merits: dict[T, float] = {}
            with suppress(OutOfWorkError):
                for runner in runners:
                    merits[runner] = totals[runner] + value(runner, world) + IMPRESSION * impressions[runner]
            if len(merits) < len(runners):  # The favourites came first, so a part of a lap still counts.
                return max(merits, key=merits.__getitem__, default=runners[0])
            totals = merits
            runners = sorted(runners, key=lambda runner: -totals[runner])[: max(2, len(runners) * 2 // 3)]
        return runners[0]


def search_depth(position: Position) -> int:
    """Search the next turn too, once that reaches the end of the round."""
    return int(turns_left(position) <= 1)


def moved_to(option: Position, world: Position) -> Position:
    """The same play, with another world's secrets."""
    us, (facing, _, cups), supply, _ = option
    return us, (facing, world[1][1], cups), supply, world[3]


def make_strategy(hello: Mapping[str, Any]) -> Callable[[Request], int]:
    estimator = Estimator.stored()

    def choose(request: Request) -> int:
        if request.decision == "rank_suit":
            merits = suit_merits(request)
            return merits.index(max(merits))
        if request.decision == "effect" and request.legal[-1]["do"] == "peek":
            return best_peek(request)
        gc.freeze()  # A full collection walks every cache, which can take longer than a short move.
        return Thought(request, estimator, WORK_A_SECOND * hello["move_time"]).choose()

    return choose
