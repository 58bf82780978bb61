"""Dice Girls: a three-set team as a whole: its order of play, its lead, and the swap that would gain most."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from math import sqrt

from arena.games.dice_girls.cards import without
from arena.games.dice_girls.planning import BLOCK, Company, Plan, race, rearranged

from ..chances import mean, variance
from .rivals import likest
from .strategy import Expert

# In sets, at the usual effort.
ORDERING, SWAPPING, MEASURING = 130, 240, 36
SWAPS_TRIED = 14
FRESH = 1_000 * BLOCK  # Samples from here on took no part in choosing, so they flatter nothing.


class Coach:
    """Every answer depends on its arguments alone, so that remembering it changes nothing."""

    def __init__(self, expert: Expert, effort: float) -> None:
        self._expert, self._planner, self._effort = expert, expert.planner, effort
        self._measured = lru_cache(maxsize=64)(self._measure)
        self._ordered = lru_cache(maxsize=16)(self._order)

    def trial(self, plan: Plan, sample: int) -> float:
        """One set against one of the expert's teams. A block of samples meets each from both seats."""
        rivals = self._expert.teams
        rival = rivals[(sample + sample // BLOCK) % len(rivals)].plan
        return self._planner.meeting(plan, rival, sample % 2 == 0, self._expert.luck.rewind(sample))

    def plan(self, cards: Collection[int]) -> Plan:
        return self._ordered(tuple(sorted(cards)))

    def lead(self, plan: Plan) -> float:
        """In pips a set, against the expert's teams."""
        return mean(self._measured(plan))

    def advice(self, teams: Sequence[Sequence[int]]) -> str:
        taken = {card for team in teams for card in team}
        lines = ["Each team, in the best order found, and its lead in pips a set against the judge's own:"]
        for number, cards in enumerate(teams, 1):
            plan = self.plan(cards)
            order = ", ".join(map(self._name, plan))
            lines.append(f"Team {number}: {order}: {self.lead(plan):+.1f}. {self._swap_text(plan, taken)}")
        return "\n".join(lines)

    def best_swap(self, plan: Plan, taken: Collection[int]) -> Plan:
        """The best of the likely swaps: towards the known team that it is most like, or for good company."""
        model = likest(plan, self._expert.models)
        wanted = [card for card in model.plan if card not in taken] if model else []
        olds = [card for card in plan if model and card not in model.plan]
        towards = [self._planner.swapped(plan, old, new) for new in wanted for old in olds]
        if model and len(olds) == len(wanted) == 1:
            towards.append(model.plan)
        swaps = list(dict.fromkeys([*towards, *islice(self._company.suggest(plan, taken), SWAPS_TRIED)]))
        return race(swaps, self.trial, self._sets(SWAPPING)) if swaps else plan

    def _swap_text(self, plan: Plan, taken: set[int]) -> str:
        if any(plan == model.plan for model in self._expert.models):
            return "It is one of the judge's own."
        swapped = self.best_swap(plan, taken)
        gains = [new - old for new, old in zip(self._measured(swapped), self._measured(plan), strict=True)]
        gain, error = mean(gains), sqrt(variance(gains) / len(gains))
        if gain <= 2 * error or set(swapped) == set(plan):
            return "No swap that was tried gains more than the noise."
        (old,), (new,) = {*plan} - {*swapped}, {*swapped} - {*plan}
        taken.add(new)  # So that all three swaps can be made.
        return f"Swap {self._name(old)} for {self._name(new)}, to gain {gain:.1f} ± {2 * error:.1f}."

    def _order(self, cards: Plan) -> Plan:
        for model in self._expert.models:
            if set(model.plan) < set(cards):
                return model.plan
        plan = self._expert.plan_for(cards)
        for start in (0, FRESH // 2):
            options = rearranged(plan, *without(cards, plan))
            plan = race(options, lambda order, n: self.trial(order, start + n), self._sets(ORDERING))  # noqa: B023
        return plan

    def _measure(self, plan: Plan) -> list[float]:
        blocks = max(1, self._sets(MEASURING) // BLOCK)
        return [self.trial(plan, FRESH + sample) for sample in range(BLOCK * blocks)]

    def _sets(self, usual: int) -> int:
        return int(usual * self._effort)

    def _name(self, card: int) -> str:
        return str(self._expert.game.setup["deck"][card]["name"])

    @cached_property
    def _company(self) -> Company:
        return Company(self._planner)
