"""Trying plans against the same rivals on the same dice, and improving one a change at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from random import Random

from arena.games.dice_girls.cards import TEAMS
from arena.games.dice_girls.planning.company import Company
from arena.games.dice_girls.planning.luck import BLOCK, Luck
from arena.games.dice_girls.planning.planner import SET_WORK, Plan, Planner, shaken

# Pips by which a change may trail after one trial, and yet get more.
DOUBT = 6.0
DOUBT_ALONE = 2.0
RIVAL_ORDERS = 63
OVERDRAFT = 1.25  # Of the budget. Only a deck of endless chains gets there, and then trials stop.


class Sparring:
    """`budget` is the work to spend, in usual sets. A plan is tried in full after `samples` trials."""

    def __init__(self, planner: Planner, company: Company, budget: int, seed: int | str) -> None:
        self.planner, self.company, self.rng = planner, company, Random(seed)
        planner.forget()
        self._start, self._budget = planner.work, max(1, budget) * SET_WORK
        self.meet((), BLOCK)

    def meet(self, rivals: Sequence[Plan], samples: int) -> None:
        """Start afresh, against three rivals or none. A block of trials has each of them in both seats."""
        self.samples, self._luck = samples, Luck(self.rng, players=2)
        self._rivals = [
            shaken(rival, self.rng) if lap % 3 else rival for lap in range(RIVAL_ORDERS) for rival in rivals
        ]
        self.leads: dict[Plan, list[float]] = {}
        self._peaks: set[frozenset[int]] = set()

    @property
    def spent(self) -> float:
        """The share of the budget."""
        spent = (self.planner.work - self._start) / self._budget
        return spent + 2 * OVERDRAFT if self.planner.late else spent

    def part(self, until: float, parts: float) -> float:
        """Where the first of so many equal parts of the work ends, if the last ends at `until`."""
        return self.spent + (until - self.spent) / parts

    def lead(self, plan: Plan, samples: int = 0) -> float:
        """The mean of its first trials, by default all."""
        found, samples = self.leads.setdefault(plan, []), samples or self.samples
        for sample in range(len(found), samples):
            luck, starts = self._luck.rewind(sample), sample % 2 == 1
            if self.spent > OVERDRAFT:
                found.append(sum(found) / sample if found else self._guess(plan))
            elif self._rivals:
                rival = self._rivals[sample % len(self._rivals)]
                found.append(self.planner.meeting(plan, rival, starts, luck))
            else:
                found.append(self.planner.alone(plan, starts, luck))
        return sum(found[:samples]) / samples

    def _guess(self, plan: Plan) -> float:
        """Below any plan that was tried."""
        return sum([self.planner.worths[card] for card in plan]) - 1e6

    def ranked(self, plans: Iterable[Plan], samples: int = 0) -> list[Plan]:
        return sorted(dict.fromkeys(plans), key=lambda plan: -self.lead(plan, samples))

    def proven(self) -> list[Plan]:
        """The plans that were tried in full, best first."""
        return self.ranked([plan for plan, found in self.leads.items() if len(found) >= self.samples])

    def improve(
        self, plan: Plan, until: float, taken: Collection[int] = (), keep: Collection[int] = ()
    ) -> Plan:
        """Take each change that does better, until that share of the budget is spent or none is left.

        The plan gets none of the cards `taken`, and loses none of `keep`.
        """
        tried = {plan}
        changes = self._changes(plan, taken, keep)
        while self.spent < until and (change := next(changes, None)):
            if change not in tried and self._beats(change, plan):
                plan, changes = change, self._changes(change, taken, keep)
                if not taken and frozenset(plan) in self._peaks:  # That way has been gone before.
                    break
            tried.add(change)
        self._peaks.add(frozenset(plan))
        self.lead(plan)
        return plan

    def _changes(self, plan: Plan, taken: Collection[int], keep: Collection[int]) -> Iterator[Plan]:
        """Two swaps to each change of order. A swap that comes close is tried at other turns too."""
        orders = list(dict.fromkeys(moved for card in plan for moved in _at_each_turn(plan, card)))
        self.rng.shuffle(orders)
        for number, swap in enumerate(self.company.suggest(plan, taken, keep)):
            yield swap
            if len(self.leads.get(swap, ())) > min(BLOCK, self.samples // 3):
                (new,) = set(swap).difference(plan)
                yield from self.rng.sample(_at_each_turn(swap, new), 2)
            if number % 2 and orders:
                yield orders.pop()
        yield from orders

    def _beats(self, new: Plan, old: Plan) -> bool:
        """Most changes are plainly worse, and are dropped after a few trials."""
        samples, doubt = (TEAMS, DOUBT) if self._rivals else (1, DOUBT_ALONE)
        while samples < self.samples:
            if self.lead(new, samples) - self.lead(old, samples) < -doubt / samples**0.6:
                return False
            samples *= 2
        return self.lead(new) > self.lead(old) + 0.1


def _at_each_turn(plan: Plan, card: int) -> list[Plan]:
    rest = [other for other in plan if other != card]
    return [(*rest[:turn], card, *rest[turn:]) for turn in range(len(plan)) if turn != plan.index(card)]
