"""The variant in which hands are picked openly from three packs. It has no secrets."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Self

from arena.core import Action, Chance, Decision, EventLog, RandomChance, Seat, View
from arena.games.dice_girls.cards import HAND_SIZE, without
from arena.games.dice_girls.stage import Stage
from arena.games.dice_girls.turns import Hand, Turns


class Draft(Turns):
    __slots__ = ("pack",)

    def __init__(self, card_actions: Sequence[Action], stage: Stage, hands: list[Hand]) -> None:
        super().__init__(card_actions, stage, hands)
        self.pack: Hand = ()

    @classmethod
    def start(
        cls, card_actions: Sequence[Action], stage: Stage, chance: Chance, log: EventLog | None
    ) -> Self:
        state = cls(card_actions, stage, [()] * stage.players)
        state._open_pack(chance, log)
        return state

    @classmethod
    def imagine(cls, card_actions: Sequence[Action], stage: Stage, view: View, rng: Random) -> Self:
        state = cls(card_actions, stage, list(map(tuple, view["hands"])))
        state.pack = tuple(view["pack"])
        return state

    def pending(self) -> Mapping[Seat, Decision]:
        if not self.pack:
            return super().pending()
        return {self._picker(): Decision("draft", [self.card_actions[card] for card in self.pack])}

    def apply(self, actions: Mapping[Seat, Action], chance: Chance, log: EventLog | None) -> None:
        if self.pack:
            ((seat, action),) = actions.items()
            self._take(seat, action["card"], chance, log)
        else:
            super().apply(actions, chance, log)

    def view(self, seat: Seat | None) -> View:
        view = self._view(seat, self.hands[:], self.stage.pips())
        view["pack"] = self.pack
        return view

    def clone(self) -> Self:
        twin = super().clone()
        twin.pack = self.pack
        return twin

    def play_out(self, rng: Random) -> None:
        chance, random = RandomChance(rng), rng.random
        while pack := self.pack:
            self._take(self._picker(), pack[int(random() * len(pack))], chance, None)
        super().play_out(rng)

    def _picker(self) -> Seat:
        players = self.stage.players
        pack, pick = divmod(sum(map(len, self.hands)), 2 * players)
        return (pack + min(pick, 2 * players - 1 - pick)) % players

    def _take(self, seat: Seat, card: int, chance: Chance, log: EventLog | None) -> None:
        self.hands[seat] += (card,)
        self.pack = without(self.pack, (card,))
        if log:
            log.public({"type": "draft", "seat": seat, "card": card})
        if not self.pack and len(self.hands[seat]) < HAND_SIZE:
            self._open_pack(chance, log)

    def _open_pack(self, chance: Chance, log: EventLog | None) -> None:
        # Drawn only now, so that the state holds no future cards.
        gone = {card for hand in self.hands for card in hand}
        stock = [card for card in range(len(self.stage.deck)) if card not in gone]
        number = len(self.hands[0]) // 2
        self.pack = tuple(sorted(chance.shuffled(stock, "pack", number)[: 2 * self.stage.players]))
        if log:
            log.public({"type": "pack", "pack": number, "cards": self.pack})
