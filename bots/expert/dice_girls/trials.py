"""Dice Girls: trying each legal action out, with the same luck and the same hidden cards for all."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from arena.games.dice_girls import Stage
from arena.games.dice_girls.cards import CARDS_PLAYED, without
from arena.games.dice_girls.planning import BLOCK, Plan, race, rearranged
from arena.sdk import Request

from ..chances import mean
from .outlook import Ending, ending
from .strategy import Expert

# A trial plays a set out. These hold at the usual effort, for two seats and the built-in deck.
TRIALS = {"three-set": 190, "basic": 360, "draft": 300}
REHEARSALS = {"three-set": 3, "basic": 6, "draft": 3}  # For each order in which a seat might go on.
REHEARSING = 500 * BLOCK  # How far their samples lie from those of the trials.
TRUST = 0.5  # Pips by which a few rehearsals must speak against the usual order.

# In the world of a sample, each seat's hand in its usual order of play, the card that it leaves out last.
Plans: TypeAlias = Callable[[int], Sequence[Plan]]
Orders: TypeAlias = dict[int, Plan]  # Rehearsed, by seat.


def set_left(request: Request) -> float:
    """The share of the set's cards that are still to be played after this decision."""
    played: int = sum(map(len, request.view["table"])) + (request.decision == "play")
    return 1 - played / (CARDS_PLAYED * request.players)


def with_spare(plan: Plan, hand: Sequence[int]) -> Plan:
    """The hand in the order of the plan, followed by what that leaves out."""
    return (*(card for card in plan if card in hand), *(card for card in hand if card not in plan))


class Trials:
    """The work of one `draft`, `play` or `target`. An action's trials do not depend on the other actions."""

    def __init__(self, expert: Expert, request: Request, plans: Plans, effort: float) -> None:
        self._planner, self._request, self._luck, self._plans = (
            expert.planner,
            request,
            expert.luck,
            cache(plans),
        )
        self._stage, self._start = expert.game.stage(request.view), BLOCK * request.rng.randrange(1 << 20)
        self._rehearsals = REHEARSALS[request.variant] * effort
        # A built team's last card is rehearsed. Any other hand ends with the better of its last two.
        self._open = 1 if expert.teams else 2
        view = request.view
        self._played = list(map(len, view["table"]))
        options = len(view.get("pack") or self._stage.choices or view["hand"])
        work = options * (0.3 + 0.7 * set_left(request))
        self._samples = range(BLOCK * max(1, round(TRIALS[request.variant] * effort / work / BLOCK)))

        self._settled: Orders = {}
        if request.decision == "draft":
            self._drafted = expert.drafted_hands(request)
            return
        for seat in range(request.players):  # A rival whose hand is known gets its best order too.
            if seat != request.seat and len({self._plans(sample)[seat] for sample in range(BLOCK)}) == 1:
                self._settled[seat] = self._rehearsed(seat, (), self._stage.clone, {})

    def endings(self, action: Any) -> list[Ending]:
        request, stage, luck = self._request, self._stage, self._luck
        if request.decision == "draft":
            return [self._drafting(action["card"], sample) for sample in self._samples]

        def chosen() -> Stage:
            after = stage.clone()
            if request.decision == "target":
                after.choose((stage.place_of(action), action.get("die", 0)), luck)
            return after

        seat, first = request.seat, (action["card"],) if request.decision == "play" else ()
        own = {seat: self._rehearsed(seat, first, chosen, self._settled)}
        # Our order was made to beat the rival's. In half the trials, the rival has seen it coming.
        answers = {
            rival: self._rehearsed(rival, (), chosen, own) if self._open == 1 else plan
            for rival, plan in self._settled.items()
        }
        orders = self._settled | own, answers | own
        return [
            self._trial(seat, orders[sample % 2], chosen, sample, self._start) for sample in self._samples
        ]

    def _drafting(self, card: int, sample: int) -> Ending:
        plans = [with_spare(self._planner.plan(hand), hand) for hand in self._drafted(card, sample)]
        luck = self._luck.rewind(self._start + sample)
        return ending(self._planner, self._stage.clone(), plans, self._request.seat, luck)

    def _rehearsed(self, seat: int, first: Plan, stage: Callable[[], Stage], known: Orders) -> Plan:
        """The seat's best order for its later cards, settled on other dice than the values rest on."""
        rest = without(self._plans(0)[seat], first)
        if len(rest) == 1:  # It stays in the hand.
            return first
        orders = {order[: -self._open]: (*first, *order) for order in reversed(rearranged(rest))}
        usual, start = (*first, *rest), self._start + REHEARSING

        def rehearsal(plan: Plan, sample: int) -> float:
            return sum(self._trial(seat, known | {seat: plan}, stage, sample, start).steady)

        if not (others := [order for order in orders.values() if order != usual]):
            return usual
        best = race(others, rehearsal, int(self._rehearsals * len(others)))
        start += REHEARSING  # The winner of a short race is partly lucky, so it must win again.
        samples = range(max(1, int(2 * self._rehearsals)))
        gain = mean([rehearsal(best, sample) - rehearsal(usual, sample) for sample in samples])
        return best if gain > TRUST else usual

    def _trial(
        self, seat: int, orders: Orders, stage: Callable[[], Stage], sample: int, start: int
    ) -> Ending:
        plans = list(self._plans(sample))
        for owner, order in orders.items():
            plans[owner] = order[: CARDS_PLAYED - self._played[owner] + self._open - 1]
        luck = self._luck.rewind(start + sample)
        return ending(self._planner, stage(), plans, seat, luck)
