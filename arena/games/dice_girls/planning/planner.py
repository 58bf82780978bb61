"""Playing a set out quickly, each seat by a plan."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from random import Random
from time import process_time

from arena.core import Chance, EventLog, RandomChance
from arena.games.dice_girls.cards import CARDS_PLAYED
from arena.games.dice_girls.estimates import card_worths, choice_gain, play_gain
from arena.games.dice_girls.game import DiceGirls
from arena.games.dice_girls.planning.chains import MOST_REMEMBERED, Chains
from arena.games.dice_girls.planning.luck import Luck
from arena.games.dice_girls.planning.solitaire import choice_work, cut_short, lead, play_blanks, play_work
from arena.games.dice_girls.stage import Choice, Stage

Plan = tuple[int, ...]  # Cards in the order in which a seat means to play them.

SET_WORK = 70  # About that of a set for two with the built-in deck.
SAMPLE_SETS = 8
MOST_SAMPLE_WORK = 20_000
MOST_CHAIN_WORK = 750  # For each seat at the table. The built-in deck's longest chains take a third of it.


class Planner:
    """Knows roughly what each card is worth and when it does most, and makes the choices that abilities ask.

    `heaviness` is how many usual sets' work one set of this deck is, and at least 1.

    Work is counted, so that results repeat. Where a deck or a machine is far slower than the count says,
    a bot's limit comes first: after `seconds` of CPU time it is `late`, and all trials stop.
    """

    def __init__(self, game: DiceGirls, seconds: float = inf) -> None:
        self.game = game
        self.allow(seconds)
        self.worths = card_worths(game.stage(), tired=lambda: self.late)
        self.lateness = [0.0] * len(self.worths)
        self._chains, self._work = Chains(game.stage().deck), 0
        self._face_gains: dict[tuple[object, ...], float] = {}
        rng, played = Random(0), 0
        chance, cards = RandomChance(rng), range(len(self.worths))
        while played < SAMPLE_SETS * CARDS_PLAYED * game.players and self.work < MOST_SAMPLE_WORK:
            stage = game.stage()
            while not stage.over and self.work < MOST_SAMPLE_WORK and not (played and self.late):
                turn, seat = divmod(len(stage.cards), game.players)
                for card in cards if seat == 1 else ():
                    if self.late:
                        break
                    self.lateness[card] += (turn - CARDS_PLAYED // 2) * play_gain(stage, card)
                stage.play(rng.choice(cards), chance)
                self.settle(stage, chance, [()] * game.players)
                self._work += play_work(stage)
                played += 1
            if self.late:
                break
        # The slope of a card's gain, in pips a turn.
        self.lateness = [total * game.players / (2 * played) for total in self.lateness]
        work = MOST_SAMPLE_WORK if self.late else self.work
        self.heaviness = max(1.0, work / played * CARDS_PLAYED * game.players / SET_WORK)

    @property
    def work(self) -> int:
        """All done so far. It grows as the time does, and is the same on every machine."""
        return self._work + self._chains.work

    @property
    def late(self) -> bool:
        return self._deadline < inf and process_time() > self._deadline  # The clock is a system call.

    def allow(self, seconds: float) -> None:
        self._deadline = process_time() + seconds

    def forget(self) -> None:
        """Choices stay the same, but their work no longer depends on what was played before."""
        self._chains.forget()
        self._face_gains.clear()

    def allow_for(self, plans: Sequence[Plan]) -> None:
        """Raise `heaviness` to that of these teams, whose chains may be far longer than those of chance."""
        start, luck = self.work, Luck(Random(0), players=2)
        for sample, plan in enumerate(plans):
            self.meeting(plan, plan, True, luck.rewind(sample))
        # Moves have time for twice the usual work.
        self.heaviness = max(self.heaviness, (self.work - start) / len(plans) / (2 * SET_WORK))

    def plan(self, hand: Iterable[int]) -> Plan:
        """A sensible order of play for all but the weakest card."""
        return self.in_order(sorted(hand, key=self.worths.__getitem__)[1:])

    def in_order(self, cards: Iterable[int]) -> Plan:
        return tuple(sorted(cards, key=self.lateness.__getitem__))

    def swapped(self, plan: Plan, old: int, new: int) -> Plan:
        return self.joined(tuple([card for card in plan if card != old]), new)

    def joined(self, plan: Plan, new: int) -> Plan:
        """The plan with one more card, at a sensible turn."""
        turn = sum([self.lateness[card] < self.lateness[new] for card in plan])
        return (*plan[:turn], new, *plan[turn:])

    def choice(self, stage: Stage, ahead: Sequence[int]) -> Choice:
        """The best of `stage.choices` for a chooser who means to play the cards `ahead`."""
        choices, work = stage.choices, choice_work(stage)
        if work > MOST_CHAIN_WORK * stage.players:
            self._work += MOST_CHAIN_WORK * stage.players
            return choices[0]
        self._work += work
        if stage.step.effect in ("turn", "reroll"):
            return self._best_face(stage)
        prospects = self._chains.prospects(stage, ahead)
        if prospects is None:
            return max(choices, key=partial(choice_gain, stage))
        if stage.step.effect == "add":
            return max(choices, key=lambda choice: prospects[choice[0]])
        return max(choices, key=lambda c: prospects[c[0]] + choice_gain(stage, c, follow=False))

    def _best_face(self, stage: Stage) -> Choice:
        """Such a step sets off no MIX, so a choice's gain hangs on one card's dice, and can be remembered."""
        known, best, most = self._face_gains, stage.choices[0], -inf
        if len(known) > MOST_REMEMBERED:
            known.clear()
        step, amount, picked, source = stage.step, stage.amount, stage.picked, stage.source
        for choice in stage.choices:
            place, face = choice
            key = step, amount, picked, face, stage.dice[place], (place - source) % stage.players
            if (gain := known.get(key)) is None:
                gain = known[key] = choice_gain(stage, choice)
            if gain > most:
                best, most = choice, gain
        return best

    def settle(
        self, stage: Stage, chance: Chance, ahead: Sequence[Sequence[int]], log: EventLog | None = None
    ) -> None:
        """Make the open choices, or cut an endless chain short. `ahead` has each seat's cards to come."""
        if not stage.choices:
            return
        chains = self._chains  # What it remembers counts as work, so that the cut is always in one place.
        enough = self.work + chains.spared + MOST_CHAIN_WORK * stage.players
        while stage.choices:
            stage.choose(self.choice(stage, ahead[stage.chooser]), chance, log)
            if stage.choices and (self.work + chains.spared > enough or self.late):
                cut_short(stage)

    def play_out(self, stage: Stage, plans: Sequence[Plan], chance: Chance) -> None:
        """Play the set to its end on `stage`. `plans` has the cards that each seat is yet to play."""
        ahead, players, first = list(plans), stage.players, stage.first
        self.settle(stage, chance, ahead)
        for place in range(len(stage.cards), players * CARDS_PLAYED):
            seat = (first + place) % players
            plan = ahead[seat]
            ahead[seat] = plan[1:]
            stage.play(plan[0], chance)
            if stage.choices:
                self.settle(stage, chance, ahead)
            self._work += play_work(stage)

    def final_lead(self, stage: Stage, plans: Sequence[Plan], seat: int, luck: Luck) -> float:
        """The seat's lead in pips once the set is played out on `stage`, with the luck taken off."""
        self.play_out(stage, plans, luck)
        return lead(luck.steady_pips(stage), seat)

    def meeting(self, ours: Plan, theirs: Plan, starts: bool, luck: Luck) -> float:
        """Our lead in a whole set for two."""
        plans = (ours, theirs) if starts else (theirs, ours)
        return self.final_lead(self.game.stage(), plans, 0 if starts else 1, luck)

    def alone(self, plan: Plan, starts: bool, luck: Luck) -> float:
        """Our lead over a rival whose cards do nothing."""
        stage, seat = self.game.stage(), 0 if starts else 1
        for turn, card in enumerate(plan):
            play_blanks(stage, seat)
            stage.play(card, luck)
            if stage.choices:
                self.settle(stage, luck, [plan[turn + 1 :]] * stage.players)
            self._work += play_work(stage)
        self._work += 4
        return lead(luck.steady_pips(stage), seat)


def rearranged(plan: Plan, spare: int | None = None) -> list[Plan]:
    """The plan, and those that bring one card to the front or send one to the back, or play the spare."""
    plans = [plan]
    for index, card in enumerate(plan):
        rest = plan[:index] + plan[index + 1 :]
        plans += [(card, *rest), (*rest, card)]
        if spare is not None:
            plans += [(spare, *rest), (*rest, spare)]
    return list(dict.fromkeys(plans))


def neighbours(plan: Plan, spare: int) -> list[Plan]:
    """The plan, and those that move one card to another turn or play the spare for it at any turn."""
    plans = [plan]
    for index, card in enumerate(plan):
        rest = plan[:index] + plan[index + 1 :]
        plans += [(*rest[:turn], new, *rest[turn:]) for new in (card, spare) for turn in range(len(plan))]
    return list(dict.fromkeys(plans))


def shaken(plan: Plan, rng: Random) -> Plan:
    """With one card a turn or two away. Much can hang on a rival's exact order, which nobody can count on."""
    if len(plan) < 2:
        return plan
    cards, turns = list(plan), range(len(plan))
    old, new = rng.choice([(a, b) for a in turns for b in turns if 0 < abs(a - b) <= 2])
    cards.insert(new, cards.pop(old))
    return tuple(cards)
