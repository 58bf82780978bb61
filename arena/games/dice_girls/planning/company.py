"""Which cards do more in each other's company.

A pair's gain often shows only at a threshold: a MIX three dice away, or a condition on three cards of a kind.
So each card is tried with four copies of each partner, which no real team can hold.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from random import Random
from statistics import median
from typing import NamedTuple

from arena.games.dice_girls.cards import CARDS_PLAYED, Card
from arena.games.dice_girls.planning.luck import Luck
from arena.games.dice_girls.planning.planner import SET_WORK, Plan, Planner
from arena.games.dice_girls.planning.solitaire import BLANK, lead, play_alone
from arena.games.dice_girls.stage import Stage

COPIES = CARDS_PLAYED - 1
SEAT = 1  # It has no extra die, which would step over a MIX.
LIGHTERS = 3
OVERDRAFT = 1.5  # Of the budget. With very long chains, even one partner's trials must stop half way.


class Idea(NamedTuple):
    cards: Plan  # Those that are its point, in order.
    guesses: list[Plan]


class Company:
    """By card and partner, the pips that the card gains beyond its usual gain: `after` copies of the partner,
    from its MIX if that is `lit` after them, and `before` them. `budget`, in sets, limits the partners tried.
    """

    def __init__(self, planner: Planner, budget: int = 2_000) -> None:
        self._planner, self.work = planner, 0
        rng, deck, players = Random(0), list(planner.game.stage().deck), planner.game.players
        self._luck, cards = Luck(rng, players), range(len(deck))
        lit = {card.id: _lit(card) for card in deck if any(card.on_mix)}
        lit_ids = {card: len(deck) + number for number, card in enumerate(lit)}
        empty = Stage([*deck, *lit.values(), BLANK], players)
        after, after_lit, before = ([dict[int, float]() for _ in cards] for _ in range(3))
        for partner in rng.sample(cards, len(cards)):
            if self.work > budget * SET_WORK or planner.late:
                break
            copies, pure, mixed = [partner] * COPIES, empty.clone(), empty.clone()
            alone = self._lead(pure, copies, 0)
            self._lead(mixed, [BLANK.id, *copies[1:]], 1)
            for card in cards:
                if self.work > OVERDRAFT * budget * SET_WORK or planner.late:
                    break
                gains = self._lead(pure.clone(), [card], 0), self._lead(mixed.clone(), [card], 1)
                after[card][partner] = sum(gains) / 2
                if card in lit:
                    after_lit[card][partner] = self._lead(mixed.clone(), [lit_ids[card]], 1) - gains[1]
                if deck[card].on_mix:
                    before[card][partner] = self._lead(empty.clone(), [card, *copies], 0) - alone
        self.after, self.lit, self.before = (
            [_beyond_usual(gains, cards) for gains in table] for table in (after, after_lit, before)
        )
        self._shared = [[self.link(a, b) + self.link(b, a) for b in cards] for a in cards]

    def _lead(self, stage: Stage, cards: Sequence[int], sample: int) -> float:
        """What these cards add to the lead."""
        luck, start = self._luck.rewind(sample), lead(stage.pips(), SEAT)
        self.work += 2 + play_alone(stage, SEAT, cards, luck, favourite=-1 if stage.cards else SEAT)
        return lead(luck.steady_pips(stage), SEAT) - start

    def link(self, first: int, second: int) -> float:
        """Roughly the pips that two cards gain by being played in this order."""
        return (self.before[first][second] + self.after[second][first]) / COPIES

    def fit(self, card: int, others: Sequence[int]) -> float:
        """Roughly the pips that a card brings to these others."""
        return self._planner.worths[card] + sum(map(self._shared[card].__getitem__, others))

    def ideas(self) -> list[Idea]:
        """Each card with the partners that it gains most from. The most promising come first."""
        cards, worths = range(len(self.after)), self._planner.worths
        found: dict[frozenset[int], tuple[float, Idea]] = {}
        for card in cards:
            for table in (self.after, self.before, self.lit):
                gains = table[card]
                ranked = sorted(set(cards) - {card}, key=lambda other: -gains[other] - worths[other] / 2)
                partner, leads = ranked[0], table is self.before
                if (gain := gains[partner]) <= 0:
                    continue
                pair = (card, partner) if leads else (partner, card)
                team = self._planner.in_order(ranked[:COPIES])
                guesses = [
                    (card, *team) if leads else (*team, card),
                    *self._filled(pair, table is self.after),
                ]
                if gain > found.get(frozenset(pair), (0.0,))[0]:
                    found[frozenset(pair)] = gain, Idea(pair, guesses)
        return [idea for _, idea in sorted(found.values(), key=lambda entry: -entry[0])]

    def _filled(self, pair: Plan, late: bool) -> list[Plan]:
        """The pair with cards that are good alone. An early pair is followed by one that sets off a MIX."""
        planner = self._planner
        free = sorted(set(range(len(self.after))).difference(pair), key=lambda card: -planner.worths[card])
        if late:
            return [(*planner.in_order(free[: CARDS_PLAYED - 2]), *pair), self.completed(pair)]
        lighters = sorted(free, key=lambda card: -sum([gains[card] for gains in self.before]))[:LIGHTERS]
        rest = [card for card in free if card not in lighters][: CARDS_PLAYED - 3]
        return [(*planner.in_order(rest), *pair, lighter) for lighter in lighters] + [self.completed(pair)]

    def completed(self, plan: Plan, taken: Collection[int] = ()) -> Plan:
        """The plan without the cards taken, made up to five with those that fit it best."""
        plan = tuple([card for card in plan if card not in taken])
        while len(plan) < CARDS_PLAYED:
            free = [card for card in range(len(self.after)) if card not in taken and card not in plan]
            plan = self.joined(plan, max([(self.fit(card, plan), card) for card in free])[1])
        return plan

    def grafted(self, cards: Plan, host: Plan) -> list[Plan]:
        """The host's team, with these cards in the place of those that fit least."""
        rest = [card for card in host if card not in cards]
        while len(rest) + len(cards) > CARDS_PLAYED:
            rest.remove(min(rest, key=lambda card: self.fit(card, [c for c in (*rest, *cards) if c != card])))
        return [(*rest, *cards), (*rest[:-1], *cards, *rest[-1:]), (cards[0], *rest, *cards[1:])]

    def ordered(self, cards: Sequence[int]) -> Plan:
        plan: Plan = ()
        for card in cards:
            plan = self.joined(plan, card)
        return plan

    def joined(self, plan: Plan, new: int) -> Plan:
        """The plan with one more card, at the turn where it gains most from the others and they from it."""
        usual = self._planner.joined(plan, new).index(new)
        later = [self.link(card, new) - self.link(new, card) for card in plan]
        turn = max(range(len(plan) + 1), key=lambda turn: sum(later[:turn]) - abs(turn - usual) / COPIES)
        return (*plan[:turn], new, *plan[turn:])

    def suggest(self, plan: Plan, taken: Collection[int] = (), keep: Collection[int] = ()) -> Iterator[Plan]:
        """The plans that are one swap away, the most promising first."""
        free = [card for card in range(len(self.after)) if card not in plan and card not in taken]
        swaps = []
        for old in [card for card in plan if card not in keep]:
            rest = tuple([card for card in plan if card != old])
            loss = self.fit(old, rest)
            swaps += [(loss - self.fit(new, rest), rest, new) for new in free]
        return (self.joined(rest, new) for _, rest, new in sorted(swaps))


def _lit(card: Card) -> Card:
    """The card, with the dice that set off its MIX as it is played."""
    twin = copy(card)
    twin.icon = max(card.on_mix)
    return twin


def _beyond_usual(gains: dict[int, float], cards: range) -> list[float]:
    usual = median(gains.values()) if gains else 0.0
    return [gains.get(card, usual) - usual for card in cards]
