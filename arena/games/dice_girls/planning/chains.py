"""Where on one's own cards to put or take dice, given the MIX chains that follow now and on later turns.

Chains depend on the numbers of dice and hardly on their faces. So each choice is played to the end of the set
on a table with the same numbers, and the answer serves every table that has them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.games.dice_girls.cards import ALL, CARDS_PLAYED, Card
from arena.games.dice_girls.planning.solitaire import BLANK, BLANK_DICE, EvenDice, lead, play_alone
from arena.games.dice_girls.stage import Stage

USUAL_FACE = 3
# A chain that is this long already, or a seat this rich, is left to greedy choices: it bounds the work.
MOST_FIRED = 4
MOST_DICE = 40
MOST_REMEMBERED = 50_000


class Chains:
    def __init__(self, deck: Sequence[Card]) -> None:
        self.work = 0
        self.spared = 0  # The work that remembering has saved.
        self._fussy = {card.id for card in deck if _minds_numbers(card)}
        self._chance = EvenDice(USUAL_FACE)
        self._known: dict[tuple[Any, ...], tuple[dict[int, float], int]] = {}  # Each with its work.

    def forget(self) -> None:
        self._known.clear()

    def prospects(self, stage: Stage, ahead: Sequence[int]) -> Mapping[int, float] | None:
        """The chooser's final lead for each place that it can choose, if it then plays the cards `ahead`.

        None where the choice has nothing to do with chains.
        """
        step, players = stage.step, stage.players
        if stage.fired > MOST_FIRED:
            return None
        own = stage.source % players
        places = tuple(dict.fromkeys([place for place, _ in stage.choices]))
        if len(places) < 2 or any(place % players != own for place in places):
            return None
        cards = tuple([card.id for card in stage.cards[own::players]])
        counts = tuple(map(len, stage.dice[own::players]))
        ahead = tuple(ahead[: CARDS_PLAYED - len(cards)])
        if self._fussy.isdisjoint(cards + ahead) or sum(counts) > MOST_DICE:
            return None
        queue = tuple([waiting for waiting in stage.queue if waiting[0] % players == own])
        target = None if stage.target is None else (stage.target, len(stage.dice[stage.target]))
        progress = stage.source, step.number, stage.amount, target, len(stage.picked), stage.same
        key = cards, counts, ahead, places, queue, progress, stage.affected, stage.fired, len(stage.cards)
        if known := self._known.get(key):
            self.spared += known[1]
            return known[0]
        if len(self._known) == MOST_REMEMBERED:
            self.forget()
        before, found = self.work, self._try(stage, places, queue, ahead)
        self._known[key] = found, self.work - before
        return found

    def _try(
        self, stage: Stage, places: Sequence[int], queue: tuple[tuple[int, int], ...], ahead: Sequence[int]
    ) -> dict[int, float]:
        face, seat = min(stage.step.faces, default=USUAL_FACE), stage.chooser
        plain, chance = stage.clone(), self._chance
        plain.queue, plain.picked = queue, (face,) * len(stage.picked)
        for place, held in enumerate(stage.dice):
            rivals = (place - stage.source) % stage.players
            if rivals:
                plain.cards[place] = BLANK
            plain.dice[place] = BLANK_DICE if rivals and place != stage.target else (face,) * len(held)
        found = {}
        for place in places:
            after = plain.clone()
            after.choose((place, face if stage.choices[0][1] else 0), chance)
            self.work += 3 + play_alone(after, seat, ahead, chance, favourite=place)
            found[place] = lead(after.pips(), seat)
        return found


def _minds_numbers(card: Card) -> bool:
    """Whether it matters to this card how its owner's dice are spread."""
    for step in card.steps:
        counted = [count.group for count in (step.count, step.condition) if count]
        if any(group.min_dice or group.max_dice != ALL for group in counted):
            return True
        if step.target.min_dice > (step.effect != "add") or step.target.max_dice != ALL:
            return True
        if step.amount == ALL and not step.every:
            return True
    return bool(card.on_mix)
