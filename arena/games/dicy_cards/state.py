"""A match in progress."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Self

from arena.core import Action, Chance, Decision, EventLog, Outcome, RandomChance, Seat, State, ranks_of
from arena.games.dicy_cards.cards import (
    CARDS,
    DICE_COUNT,
    ROUND_LIMIT,
    TARGET_SCORE,
    Dice,
    Effect,
    seats_reached,
)
from arena.games.dicy_cards.choices import BIT, card_decision, names_in, reroll_decision, turn_decision
from arena.games.dicy_cards.rollout import play_turns
from arena.games.dicy_cards.shapes import DicyView, Phase


class DicyState(State):
    __slots__ = ("active", "affected", "cards", "dice", "phase", "rerolls", "round", "scores", "turn")

    def __init__(self, cards: int, players: int) -> None:
        self.cards = cards  # A mask, as is each seat's entry in `active`.
        self.active = [cards] * players
        self.scores = [0] * players
        self.round = 1
        self.turn: Seat = 0
        self.phase: Phase = "turn"
        self.dice: Dice = ()
        self.rerolls = 0
        self.affected: tuple[Seat, ...] = ()

    def pending(self) -> Mapping[Seat, Decision]:
        phase = self.phase
        if phase == "turn":
            return {self.turn: turn_decision(self.dice, self.active[self.turn])}
        if phase == "reroll":
            return {self.turn: reroll_decision(self.dice)}
        if phase == "over":
            return {}
        seat = self.affected[0]
        return {seat: card_decision(phase, self._candidates(phase, seat))}

    def apply(self, actions: Mapping[Seat, Action], chance: Chance, log: EventLog | None) -> None:
        if self.phase == "turn":
            action = actions[self.turn]
            if action["do"] == "score":
                self._score(action["card"], action["points"], chance, log)
            elif action["do"] == "reroll":
                self._spend(action["card"], log)
            else:
                self._skip(chance, log)
        elif self.phase == "reroll":
            self._reroll(actions[self.turn]["dice"], chance, log)
        else:
            self._freeze_or_thaw(actions[self.affected[0]]["card"], chance, log)

    def view(self, seat: Seat | None) -> DicyView:
        return {
            "seat": seat,
            "cards": names_in(self.cards),
            "round": self.round,
            "turn": self.turn,
            "phase": self.phase,
            "dice": self.dice,
            "rerolls": self.rerolls,
            "scores": tuple(self.scores),
            "active": tuple(map(names_in, self.active)),
            "affected": self.affected,
        }

    def outcome(self) -> Outcome:
        merits = [(score, active.bit_count()) for score, active in zip(self.scores, self.active, strict=True)]
        return Outcome(ranks_of(merits), list(self.scores))

    def clone(self) -> Self:
        copy = object.__new__(type(self))
        copy.cards, copy.active, copy.scores = self.cards, self.active[:], self.scores[:]
        copy.round, copy.turn, copy.phase = self.round, self.turn, self.phase
        copy.dice, copy.rerolls, copy.affected = self.dice, self.rerolls, self.affected
        return copy

    def play_out(self, rng: Random) -> None:
        chance = RandomChance(rng)
        while self.phase not in ("turn", "over"):
            [(seat, decision)] = self.pending().items()
            self.apply({seat: rng.choice(decision.legal)}, chance, None)
        if self.phase == "turn":
            self.round = play_turns(
                self.cards, self.active, self.scores, self.round, self.turn, self.dice, rng
            )
            self.turn, self.phase = len(self.scores) - 1, "over"

    def begin_turn(self, chance: Chance, log: EventLog | None) -> None:
        self.phase, self.rerolls = "turn", 0
        self.dice = dice = tuple(sorted(chance.dice(DICE_COUNT, "roll", self.turn, self.round, 0)))
        if log:
            log.public({"type": "roll", "seat": self.turn, "round": self.round, "dice": dice})

    def _spend(self, card: str, log: EventLog | None) -> None:
        self.active[self.turn] ^= BIT[card]
        self.phase = "reroll"
        if log:
            log.public({"type": "spend", "seat": self.turn, "card": card})

    def _reroll(self, thrown: Sequence[int], chance: Chance, log: EventLog | None) -> None:
        self.rerolls += 1
        dice = list(self.dice)
        for face in thrown:
            dice.remove(face)
        dice += chance.dice(len(thrown), "roll", self.turn, self.round, self.rerolls)
        dice.sort()
        self.dice, self.phase = tuple(dice), "turn"
        if log:
            log.public({"type": "reroll", "seat": self.turn, "thrown": tuple(thrown), "dice": self.dice})

    def _score(self, name: str, points: int, chance: Chance, log: EventLog | None) -> None:
        seat, card = self.turn, CARDS[name]
        self.scores[seat] = total = self.scores[seat] + points
        self.active[seat] ^= BIT[name]
        if log:
            log.public({"type": "score", "seat": seat, "card": name, "points": points, "total": total})
        if card.effect:
            self._affect(card.effect, card.affected(seat, len(self.scores)), chance, log)
        else:
            self._end_turn(chance, log)

    def _skip(self, chance: Chance, log: EventLog | None) -> None:
        self.active[self.turn] = self.cards
        if log:
            log.public({"type": "skip", "seat": self.turn})
        self._affect("thaw", seats_reached("others", self.turn, len(self.scores)), chance, log)

    def _candidates(self, effect: Effect, seat: Seat) -> int:
        return self.active[seat] if effect == "freeze" else self.cards ^ self.active[seat]

    def _affect(self, effect: Effect, seats: Sequence[Seat], chance: Chance, log: EventLog | None) -> None:
        self.affected = tuple([seat for seat in seats if self._candidates(effect, seat)])
        if self.affected:
            self.phase = effect
        else:
            self._end_turn(chance, log)

    def _freeze_or_thaw(self, card: str, chance: Chance, log: EventLog | None) -> None:
        seat, self.affected = self.affected[0], self.affected[1:]
        self.active[seat] ^= BIT[card]
        if log:
            log.public({"type": self.phase, "seat": seat, "card": card})
        if not self.affected:
            self._end_turn(chance, log)

    def _end_turn(self, chance: Chance, log: EventLog | None) -> None:
        if self.turn + 1 < len(self.scores):
            self.turn += 1
        elif max(self.scores) < TARGET_SCORE and self.round < ROUND_LIMIT:
            self.turn = 0
            self.round += 1
        else:
            self.phase = "over"
            if log:
                ranks, scores, _ = self.outcome()
                log.public({"type": "finish", "round": self.round, "scores": scores, "ranks": ranks})
            return
        self.begin_turn(chance, log)
