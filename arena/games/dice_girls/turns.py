"""What the three variants share: playing hands out, a card a turn."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Self

from arena.core import Action, Chance, Decision, EventLog, Outcome, RandomChance, Seat, State, ranks_of
from arena.games.dice_girls.cards import CARDS_PLAYED, without
from arena.games.dice_girls.stage import Stage

Hand = tuple[int, ...]


class Turns(State):
    __slots__ = ("card_actions", "hands", "stage")

    def __init__(self, card_actions: Sequence[Action], stage: Stage, hands: list[Hand]) -> None:
        self.card_actions = card_actions  # By card id.
        self.stage = stage
        self.hands = hands

    def pending(self) -> Mapping[Seat, Decision]:
        stage = self.stage
        if stage.choices:
            return {stage.chooser: Decision("target", stage.legal())}
        if stage.over:
            return {}
        seat, card_actions = stage.turn, self.card_actions
        return {seat: Decision("play", [card_actions[card] for card in self.hands[seat]])}

    def apply(self, actions: Mapping[Seat, Action], chance: Chance, log: EventLog | None) -> None:
        stage = self.stage
        ((seat, action),) = actions.items()
        if stage.choices:
            stage.choose(stage.choice_of(action), chance, log)
        else:
            self.hands[seat] = without(self.hands[seat], (action["card"],))
            stage.play(action["card"], chance, log)
        if stage.over:
            self._finish_set(log)

    def outcome(self) -> Outcome:
        pips = self.stage.pips()
        return Outcome(ranks_of(pips), pips)

    def clone(self) -> Self:
        return type(self)(self.card_actions, self.stage.clone(), self.hands[:])

    def play_out(self, rng: Random) -> None:
        stage, chance, random = self.stage, RandomChance(rng), rng.random
        hands, players = [list(hand) for hand in self.hands], stage.players
        turns = range(stage.first + len(stage.cards), stage.first + players * CARDS_PLAYED)
        while choices := stage.choices:
            stage.choose(choices[int(random() * len(choices))], chance)
        for turn in turns:
            hand = hands[turn % players]
            stage.play(hand.pop(int(random() * len(hand))), chance)
            while choices := stage.choices:
                stage.choose(choices[int(random() * len(choices))], chance)
        self.hands = list(map(tuple, hands))

    def _finish_set(self, log: EventLog | None) -> None:
        if log:
            ranks, points, _ = self.outcome()
            log.public({"type": "result", "points": points, "ranks": ranks})

    def _view(
        self, seat: Seat | None, hands: Sequence[Sequence[int | None]], points: list[int]
    ) -> dict[str, Any]:
        stage = self.stage
        return {
            "seat": seat,
            "hand": () if seat is None else self.hands[seat],
            "hands": hands,
            "table": stage.table(),
            "points": points,
            "first": stage.first,
            "ability": stage.cards[stage.source].id if stage.choices else None,
            "resolving": stage.resolving() if stage.choices else None,
        }
