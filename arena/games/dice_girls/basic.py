"""The variant with six hidden cards each."""

from collections.abc import Sequence
from random import Random
from typing import Self

from arena.core import Action, Chance, EventLog, Seat, View
from arena.games.dice_girls.cards import HAND_SIZE
from arena.games.dice_girls.stage import Stage
from arena.games.dice_girls.turns import Turns


class Basic(Turns):
    __slots__ = ()

    @classmethod
    def start(
        cls, card_actions: Sequence[Action], stage: Stage, chance: Chance, log: EventLog | None
    ) -> Self:
        order = chance.shuffled(range(len(stage.deck)), "deck")
        starts = range(0, stage.players * HAND_SIZE, HAND_SIZE)
        hands = [tuple(sorted(order[start : start + HAND_SIZE])) for start in starts]
        if log:
            for seat, hand in enumerate(hands):
                dealt = {"type": "deal", "seat": seat, "cards": hand}
                log.private(seat, dealt, {**dealt, "cards": (None,) * HAND_SIZE})
        return cls(card_actions, stage, hands)

    @classmethod
    def imagine(cls, card_actions: Sequence[Action], stage: Stage, view: View, rng: Random) -> Self:
        seen = {*view["hand"], *(card.id for card in stage.cards)}
        unseen = [card for card in range(len(stage.deck)) if card not in seen]
        drawn = rng.sample(unseen, sum(hand.count(None) for hand in view["hands"]))
        hands = [sorted(drawn.pop() if card is None else card for card in hand) for hand in view["hands"]]
        return cls(card_actions, stage, list(map(tuple, hands)))

    def view(self, seat: Seat | None) -> View:
        hands: list[Sequence[int | None]] = [
            hand if seat is None or seat == holder else (None,) * len(hand)
            for holder, hand in enumerate(self.hands)
        ]
        return self._view(seat, hands, self.stage.pips())

    def scrambled(self, seat: Seat, rng: Random) -> Self:
        twin = self.clone()
        pool = [card.id for card in self.stage.deck if card not in self.stage.cards]
        pool = [card for card in pool if card not in self.hands[seat]]
        rng.shuffle(pool)
        for rival, hand in enumerate(self.hands):
            if rival != seat:
                twin.hands[rival] = tuple(sorted(pool.pop() for _ in hand))
        return twin
