"""Dice Girls: trying each legal action out, with the same luck and the same hidden cards for all."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from arena.games.dice_girls import Stage
from arena.games.dice_girls.cards import CARDS_PLAYED
from arena.games.dice_girls.planning import Plan, race, rearranged
from arena.games.dice_girls.planning.luck import TAPE
from arena.sdk import Request

from .outlook import Ending, ending
from .strategy import Expert

# A trial plays a set out. These hold at the usual effort, for two seats and the built-in deck.
TRIALS = {"three-set": 90, "basic": 360, "draft": 300}
REHEARSALS = {"three-set": 5, "basic": 8, "draft": 6}  # For each order in which a seat might go on.
FEWEST_SAMPLES = 6

Hands: TypeAlias = Callable[[int], Sequence[Sequence[int]]]  # By seat, in the world of a sample.


def set_left(request: Request) -> float:
    """The share of the set's cards that are still to be played after this decision."""
    played: int = sum(map(len, request.view["table"])) + (request.decision == "play")
    return 1 - played / (CARDS_PLAYED * request.players)


def full_plan(expert: Expert, hand: Sequence[int]) -> Plan:
    """The usual order of play, followed by the card that it leaves out."""
    plan = expert.own_plan(hand)
    return (*plan, *(card for card in hand if card not in plan))


class Trials:
    """The work of one `draft`, `play` or `target`. An action's trials do not depend on the other actions."""

    def __init__(self, expert: Expert, request: Request, hands: Hands, effort: float) -> None:
        self._expert, self._request, self._luck, self._hands = expert, request, expert.luck, cache(hands)
        self._stage, self._start = expert.game.stage(request.view), request.rng.randrange(1 << 20)
        self._rehearsals = REHEARSALS[request.variant] * effort
        self._plan = cache(lambda hand: full_plan(expert, hand))
        view = request.view
        options = len(view.get("pack") or self._stage.choices or view["hand"])
        work = options * (0.3 + 0.7 * set_left(request))
        self._samples = range(max(FEWEST_SAMPLES, int(TRIALS[request.variant] * effort / work)))

        self._settled: dict[int, Plan] = {}
        if request.decision == "draft":
            self._drafted = expert.drafted_hands(request)
            return
        for seat in range(request.players):
            hand = self._hands(0)[seat]
            if seat != request.seat and all(self._hands(n)[seat] == hand for n in range(FEWEST_SAMPLES)):
                self._settled[seat] = self._rehearsed(seat, (), hand, self._stage.clone)

    def endings(self, action: Any) -> list[Ending]:
        request, stage, luck = self._request, self._stage, self._luck
        if request.decision == "draft":
            return [self._drafting(action["card"], sample) for sample in self._samples]

        def chosen() -> Stage:
            after = stage.clone()
            if request.decision == "target":
                after.choose((stage.place_of(action), action.get("die", 0)), luck)
            return after

        first = (action["card"],) if request.decision == "play" else ()
        rest = [card for card in request.view["hand"] if card not in first]
        plan = self._rehearsed(request.seat, first, rest, chosen)
        return [self._trial(request.seat, plan, chosen, sample, self._start) for sample in self._samples]

    def _drafting(self, card: int, sample: int) -> Ending:
        plans = [self._plan(tuple(hand)) for hand in self._drafted(card, sample)]
        return ending(
            self._expert.planner,
            self._stage.clone(),
            plans,
            self._request.seat,
            self._luck.rewind(self._start + sample),
        )

    def _rehearsed(self, seat: int, first: Plan, rest: Sequence[int], stage: Callable[[], Stage]) -> Plan:
        """The seat's best order for its later cards, settled on other dice than the values rest on."""
        if len(rest) == 1:  # It stays in the hand.
            return first
        usual = [card for card in self._plan(tuple(self._hands(0)[seat])) if card in rest]
        # The last two cards have no order, since a trial plays whichever does better.
        orders = {order[:-2]: (*first, *order) for order in rearranged(tuple(usual))}

        def rehearsal(plan: Plan, sample: int) -> float:
            return sum(self._trial(seat, plan, stage, sample, self._start + TAPE // 2).steady)

        return race(list(orders.values()), rehearsal, int(self._rehearsals * len(orders)))

    def _trial(self, seat: int, plan: Plan, stage: Callable[[], Stage], sample: int, start: int) -> Ending:
        plans = [
            plan if owner == seat else self._settled.get(owner) or self._plan(tuple(hand))
            for owner, hand in enumerate(self._hands(sample))
        ]
        luck = self._luck.rewind(start + sample)
        return ending(self._expert.planner, stage(), plans, seat, luck)
