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
TRIALS = {"three-set": 230, "basic": 360, "draft": 300}
REHEARSALS = {"three-set": 3, "basic": 6, "draft": 3}  # For each order in which a seat might go on.
REHEARSING = 500 * BLOCK  # How far their samples lie from those of the trials.
TRUST = 0.5  # Pips by which a few rehearsals must speak against the usual order.

# In the world of a sample, each seat's hand in its usual order of play, the card that it leaves out last.
Plans: TypeAlias = Callable[[int], Sequence[Plan]]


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
        # A built team's last card is part of its plan. A dealt hand ends with the better of its last two.
        self._open = 1 if expert.teams else 2
        view = request.view
        options = len(view.get("pack") or self._stage.choices or view["hand"])
        work = options * (0.3 + 0.7 * set_left(request))
        self._samples = range(BLOCK * max(1, round(TRIALS[request.variant] * effort / work / BLOCK)))

        self._settled: dict[int, Plan] = {}
        if request.decision == "draft":
            self._drafted = expert.drafted_hands(request)
        elif request.variant == "draft":  # Its hands are open, so the rivals' orders can be rehearsed too.
            for seat in range(request.players):
                if seat != request.seat:
                    self._settled[seat] = self._rehearsed(seat, (), self._stage.clone)

    def endings(self, action: Any) -> list[Ending]:
        request, stage, luck = self._request, self._stage, self._luck
        if request.decision == "draft":
            return [self._drafting(action["card"], sample) for sample in self._samples]

        def chosen() -> Stage:
            after = stage.clone()
            if request.decision == "target":
                after.choose((stage.place_of(action), action.get("die", 0)), luck)
            return after

        plan = self._rehearsed(request.seat, (action["card"],) if request.decision == "play" else (), chosen)
        return [self._trial(request.seat, plan, chosen, sample, self._start) for sample in self._samples]

    def _drafting(self, card: int, sample: int) -> Ending:
        plans = [with_spare(self._planner.plan(hand), hand) for hand in self._drafted(card, sample)]
        luck = self._luck.rewind(self._start + sample)
        return ending(self._planner, self._stage.clone(), plans, self._request.seat, luck)

    def _rehearsed(self, seat: int, first: Plan, stage: Callable[[], Stage]) -> Plan:
        """The seat's best order for its later cards, settled on other dice than the values rest on."""
        rest = without(self._plans(0)[seat], first)
        if len(rest) == 1:  # It stays in the hand.
            return first
        orders = {order[: -self._open]: (*first, *order) for order in reversed(rearranged(rest))}
        usual, start = (*first, *rest), self._start + REHEARSING

        def rehearsal(plan: Plan, sample: int) -> float:
            return sum(self._trial(seat, plan, stage, sample, start).steady)

        if not (others := [order for order in orders.values() if order != usual]):
            return usual
        best = race(others, rehearsal, int(self._rehearsals * len(others)))
        start += REHEARSING  # The winner of a short race is partly lucky, so it must win again.
        samples = range(max(1, int(2 * self._rehearsals)))
        gain = mean([rehearsal(best, sample) - rehearsal(usual, sample) for sample in samples])
        return best if gain > TRUST else usual

    def _trial(self, seat: int, plan: Plan, stage: Callable[[], Stage], sample: int, start: int) -> Ending:
        plans = [
            plan if owner == seat else self._settled.get(owner, usual)
            for owner, usual in enumerate(self._plans(sample))
        ]
        if self._open == 1:
            plans = [each[:-1] or each for each in plans]
        luck = self._luck.rewind(start + sample)
        return ending(self._planner, stage(), plans, seat, luck)
