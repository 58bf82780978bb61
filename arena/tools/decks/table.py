"""Sets between two quick players, who know which cards help each other."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from arena.core import Event, EventLog, RandomChance
from arena.games.dice_girls import DiceGirls, Stage, play_gain
from arena.games.dice_girls.cards import CARDS_PLAYED
from arena.games.dice_girls.language import EFFECTS
from arena.games.dice_girls.planning import Company, Plan, Planner

# Of the next card, given the stage and the cards left to a seat.
Order = Callable[[Stage, Sequence[int]], int]


class PlayedSet(NamedTuple):
    """All by seat."""

    pips: list[int]
    played: list[list[int]]
    acted: list[set[int]]  # The cards whose abilities did something.


class _Acts(EventLog):
    __slots__ = ("acted", "stage")

    def __init__(self, stage: Stage) -> None:
        self.stage, self.acted = stage, [set[int](), set[int]()]

    def public(self, event: Event) -> None:
        if event["type"] in EFFECTS:
            self.acted[self.stage.chooser].add(self.stage.cards[self.stage.source].id)


class Table:
    def __init__(self, setup: Mapping[str, Any]) -> None:
        self.planner = Planner(DiceGirls("basic", 2, {}, setup))
        self.company = Company(self.planner, budget=8_000)
        self.cards = range(len(setup["deck"]))

    def play_plans(self, plans: Sequence[Plan], rng: Random, number: int = 0) -> PlayedSet:
        """Set `number` of a match, in which both seats keep to their order."""
        return self._play([list(plan) for plan in plans], lambda _, left: left[0], rng, number)

    def play_hands(self, hands: Sequence[Sequence[int]], rng: Random) -> PlayedSet:
        """Shuffled first, so that of equal cards any may stay in the hand."""
        ordered = [list(self.company.ordered(rng.sample(hand, len(hand)))) for hand in hands]
        return self._play(ordered, self._next_card, rng, 0)

    def draft(self, rng: Random) -> list[list[int]]:
        hands: list[list[int]] = [[], []]
        cards = rng.sample(self.cards, 12)
        for number in range(3):
            pack = cards[4 * number : 4 * number + 4]
            for seat in (0, 1, 1, 0):
                hand = hands[(seat + number) % 2]
                hand.append(max(pack, key=lambda card: self.company.fit(card, hand)))
                pack.remove(hand[-1])
        return hands

    def _next_card(self, stage: Stage, hand: Sequence[int]) -> int:
        """Of the five cards that do most together, the one that would gain least by waiting."""
        gains = {card: play_gain(stage, card) for card in hand}
        if len(hand) == 2:
            return max(hand, key=gains.__getitem__)
        company, planner = self.company, self.planner
        played = [card.id for card in stage.cards[len(stage.cards) % 2 :: 2]]
        surplus = {card: gain - planner.worths[card] for card, gain in gains.items()}

        def use(card: int) -> float:
            return company.fit(card, [c for c in (*played, *hand) if c != card]) + max(0.0, surplus[card])

        def urgency(card: int) -> float:
            windfall = surplus[card] - sum([company.link(other, card) for other in played])
            set_up = sum([company.link(card, c) - company.link(c, card) for c in kept if c != card])
            return windfall + set_up - planner.lateness[card]

        spare = min(reversed(hand), key=use)
        kept = [card for card in hand if card != spare]
        return max(kept, key=urgency)

    def _play(self, hands: list[list[int]], order: Order, rng: Random, number: int) -> PlayedSet:
        stage = Stage(self.planner.game.stage().deck, 2, number)
        chance, log, played = RandomChance(rng), _Acts(stage), [list[int](), list[int]()]
        for _ in range(2 * CARDS_PLAYED):
            hand = hands[stage.turn]
            hand.remove(card := order(stage, hand))
            played[stage.turn].append(card)
            stage.play(card, chance, log)
            self.planner.settle(stage, chance, hands, log)
        return PlayedSet(stage.pips(), played, log.acted)
