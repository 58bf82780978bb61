"""Dice Girls: trying each legal action out, with the same luck and the same hidden cards for all.

Much hangs on the order of the later cards. So after an action the seats take turns to rehearse their best
order against the others', and the trials are spread over all the rounds of that. One round alone would make
much of a rival's slip, or of a lucky rehearsal.
"""

from collections.abc import Callable, Sequence
from functools import cache
from math import sqrt
from typing import Any, TypeAlias

from arena.games.dice_girls import Stage
from arena.games.dice_girls.cards import CARDS_PLAYED, without
from arena.games.dice_girls.planning import BLOCK, Plan, neighbours, race
from arena.games.dice_girls.stage import Choice
from arena.sdk import Request

from .outlook import Ending, cards_left, ending
from .strategy import Expert

# A trial plays a set out. These hold at the usual effort, for two seats and the built-in deck.
TRIALS = {"three-set": 100, "basic": 360, "draft": 200}
MOST_BLOCKS = {"three-set": 8, "basic": 40, "draft": 40}  # Of trials for one action.
REHEARSALS = {"three-set": 2, "basic": 6, "draft": 2}  # For each order in which a seat might go on.
FEWEST_REHEARSALS = 12
REHEARSING = 500 * BLOCK  # Each round has samples of its own, this far from the last's.

# In the world of a sample, each seat's hand in its usual order of play, the card that it leaves out last.
Plans: TypeAlias = Callable[[int], Sequence[Plan]]
Orders: TypeAlias = dict[int, Plan]  # The same for the seats that have rehearsed.


def set_left(request: Request) -> float:
    return cards_left(request) / (CARDS_PLAYED * request.players)


def crudeness(request: Request) -> float:
    """Trials go wrong in the choices that are still to come, so their variance goes with those."""
    return sqrt(set_left(request))


def with_spare(plan: Plan, hand: Sequence[int]) -> Plan:
    """The hand in the order of the plan, followed by what that leaves out."""
    return (*(card for card in plan if card in hand), *(card for card in hand if card not in plan))


class Trials:
    """The work of one `draft`, `play` or `target`. An action's trials do not depend on the other actions."""

    def __init__(self, expert: Expert, request: Request, plans: Plans, effort: float) -> None:
        self._planner, self._luck = expert.planner, expert.luck
        self._request, self._plans, self._effort = request, cache(plans), effort
        self._stage, self._start = expert.game.stage(request.view), BLOCK * request.rng.randrange(1 << 20)
        self._rounds = cache(self._rehearse)
        options = len(request.view.get("pack") or self._stage.choices or request.view["hand"])
        work = options * (0.3 + 0.7 * set_left(request))
        blocks = round(TRIALS[request.variant] * effort / work / BLOCK)
        self._samples = range(BLOCK * max(1, min(blocks, round(MOST_BLOCKS[request.variant] * effort))))
        if request.decision == "draft":
            self._drafted = expert.drafted_hands(request)

    def endings(self, action: Any) -> list[Ending]:
        if self._request.decision == "draft":
            return [self._drafting(action["card"], sample) for sample in self._samples]
        choice = self._stage.choice_of(action) if self._stage.choices else None
        first = () if choice else (action["card"],)
        rounds, endings = self._rounds(choice and self._typical(choice), first), []
        for sample in self._samples:
            plans = self._ordered(rounds[sample % len(rounds)], sample)
            if first and len(plans[self._request.seat]) == 2:  # The other card stays in the hand.
                plans[self._request.seat] = first
            stage = self._after(choice, self._start + sample)
            endings.append(ending(self._planner, stage, plans, self._request.seat, self._luck))
        return endings

    def _drafting(self, card: int, sample: int) -> Ending:
        plans = [with_spare(self._planner.plan(hand), hand) for hand in self._drafted(card, sample)]
        stage = self._after(None, self._start + sample)
        return ending(self._planner, stage, plans, self._request.seat, self._luck)

    def _typical(self, choice: Choice) -> Choice:
        """The best order hangs on the numbers of dice, so choices that leave the same numbers share it."""
        keeps_numbers = self._stage.step.effect in ("turn", "reroll")
        return next(other for other in self._stage.choices if keeps_numbers or other[0] == choice[0])

    def _after(self, choice: Choice | None, sample: int) -> Stage:
        stage, luck = self._stage.clone(), self._luck.rewind(sample)
        if choice:
            stage.choose(choice, luck)
        return stage

    def _ordered(self, orders: Orders, sample: int) -> list[Plan]:
        return [orders.get(seat, plan) for seat, plan in enumerate(self._plans(sample))]

    def _rehearse(self, choice: Choice | None, first: Plan) -> list[Orders]:
        """The orders after each round: ours, then that of each rival whose hand is known, and ours again."""
        own, seats = self._request.seat, range(self._request.players)
        known = [s for s in seats if s != own and len({self._plans(n)[s] for n in range(BLOCK)}) == 1]
        rounds = [{own: (*first, *without(self._plans(0)[own], first))}]
        for number, seat in enumerate([own, *known, own] if known else [own], 1):
            best = self._best_order(seat, rounds[-1], choice, first, number * REHEARSING)
            rounds.append(rounds[-1] | {seat: best})
        return rounds[1:]

    def _best_order(self, seat: int, orders: Orders, choice: Choice | None, first: Plan, start: int) -> Plan:
        """`first` is the card that we have chosen to play, if any."""
        hand = self._ordered(orders, 0)[seat]
        head = first if seat == self._request.seat else ()
        if len(rest := hand[len(head) :]) <= 2:  # A trial ends with the better of the last two.
            return hand

        def rehearsal(order: Plan, sample: int) -> float:
            plans = [plan[:-1] for plan in self._ordered(orders, sample)]
            plans[seat], stage = head + order, self._after(choice, self._start + start + sample)
            return self._planner.final_lead(stage, plans, seat, self._luck)

        options = neighbours(rest[:-1], rest[-1])
        budget = max(FEWEST_REHEARSALS, REHEARSALS[self._request.variant] * len(options))
        return with_spare(head + race(options, rehearsal, int(budget * self._effort)), hand)
