"""The search for three-set's teams.

Each card gets a team built on it, improved a swap at a time with no rival, which is quick. The best that
differ are improved against the best teams so far, and then three that share no card side by side.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from math import inf
from operator import sub
from random import Random
from typing import NamedTuple

from arena.games.dice_girls.cards import CARDS_PLAYED, TEAMS
from arena.games.dice_girls.planning.company import Company
from arena.games.dice_girls.planning.luck import BLOCK, Luck
from arena.games.dice_girls.planning.planner import SET_WORK, Plan, Planner

USUAL_BUDGET = 10_000  # Sets.
AS_GOOD = 1.5  # Pips a match by which a line-up may trail the best and still be played.
MOST_LINEUPS = 8
STAND_INS = 8
DOUBT = (2.0, 6.0)  # Pips by which one trial may trail and yet get more: with no rival, and with one.


class Team(NamedTuple):
    plan: Plan
    spare: int


Lineup = tuple[Team, ...]


def search_teams(planner: Planner, budget: int = USUAL_BUDGET, seed: int | str = 0) -> list[Lineup]:
    """Line-ups that are about as good as each other, best first, for about the work of `budget` sets."""
    return Search(planner, budget, seed).lineups()


class Search:
    def __init__(self, planner: Planner, budget: int, seed: int | str) -> None:
        self.planner, self._rng = planner, Random(seed)
        self._start, self._budget = planner.work, budget * SET_WORK
        self.company = Company(planner, budget // 5)
        self._cards = range(len(planner.worths))
        self._full_samples = BLOCK * max(1, round(3 * (budget / USUAL_BUDGET) ** 0.8))
        self.spar_with(())

    def lineups(self) -> list[Lineup]:
        hopefuls = self._try_ideas(until=0.4)
        self.spar_with(self._disjoint(hopefuls))
        hopefuls = sorted(_different(hopefuls, 20, shared=3), key=lambda plan: -self._lead(plan, BLOCK))
        self._ranked(self._improve_each([(plan, ()) for plan in _different(hopefuls, 6)], 0.62))
        # A card may do more for the line-up in a team other than the one where it does most.
        best = _different(self._ranked(self._proven()), 5, shared=3)
        clashes = [(self._without(a, b), b) for a, b in permutations(best, 2) if not set(a).isdisjoint(b)]
        clashes.sort(key=lambda clash: -self._lead(clash[0], BLOCK) - self._lead(clash[1], BLOCK))
        self._ranked(self._improve_each(clashes[:4], 0.72))
        self._ranked(self._disjoint(_different(self._ranked(self._proven()), 8)))
        for until in (0.82, 0.9):
            plans = self._best_trios(margin=0)[0]
            for team in reversed(range(TEAMS)):
                taken = {card for plan in plans for card in plan}.difference(plans[team])
                plans[team] = self.improve(
                    plans[team], self._spent + (until - self._spent) / (team + 1), taken
                )
        # The best of many were partly lucky, so the finalists get more trials.
        finalists = dict.fromkeys(plan for trio in self._best_trios(margin=3 * AS_GOOD) for plan in trio)
        self._samples *= 3
        for number, plan in enumerate(finalists):
            if number < TEAMS or self._spent < 1:
                self._lead(plan)
        trios = self._best_trios(AS_GOOD)
        self._samples //= 3
        lineups: dict[frozenset[frozenset[int]], Lineup] = {}
        for trio in trios[: 4 * MOST_LINEUPS]:
            lineup = self._with_spares(trio)
            lineups.setdefault(frozenset([frozenset([*plan, spare]) for plan, spare in lineup]), lineup)
        return list(lineups.values())[:MOST_LINEUPS]

    # Trials

    def spar_with(self, rivals: Sequence[Plan]) -> None:
        """From now on, plans meet these rivals, on new dice. A block has three of them, in both seats."""
        self._rivals, self._luck = list(rivals), Luck(self._rng, players=2)
        self._samples = self._full_samples if rivals else BLOCK
        self._leads: dict[Plan, list[float]] = {}
        self._peaks: set[frozenset[int]] = set()

    def leads(self, plan: Plan, samples: int) -> list[float]:
        found, rivals = self._leads.setdefault(plan, []), self._rivals
        for sample in range(len(found), samples):
            luck, starts = self._luck.rewind(sample), sample % 2 == 1
            if rivals:
                rival = rivals[(sample // BLOCK * TEAMS + sample % TEAMS) % len(rivals)]
                found.append(self.planner.meeting(plan, rival, starts, luck))
            else:
                found.append(self.planner.alone(plan, starts, luck))
        return found[:samples]

    def _lead(self, plan: Plan, samples: int = 0) -> float:
        found = self.leads(plan, samples or self._samples)
        return sum(found) / len(found)

    def _ranked(self, plans: Iterable[Plan]) -> list[Plan]:
        return sorted(plans, key=lambda plan: -self._lead(plan))

    @property
    def _spent(self) -> float:
        """The share of the budget."""
        return (self.planner.work - self._start + self.company.work) / max(1, self._budget)

    # Improving one team

    def improve(
        self, plan: Plan, until: float, taken: Collection[int] = (), keep: Collection[int] = ()
    ) -> Plan:
        """Take each change that does better, until that share of the budget is spent or none is left."""
        tried = {plan}
        while self._spent < until:
            for change in self._changes(plan, taken, keep):
                if change in tried:
                    continue
                tried.add(change)
                if self._beats(change, plan):
                    plan = change
                    if not taken and frozenset(plan) in self._peaks:  # That way has been gone before.
                        return plan
                    break
                if self._spent >= until:
                    break
            else:
                break
        self._peaks.add(frozenset(plan))
        return plan

    def _changes(self, plan: Plan, taken: Collection[int], keep: Collection[int]) -> Iterator[Plan]:
        """Two swaps to each change of order. A swap that comes close is tried at other turns too."""
        orders = list(dict.fromkeys(moved for card in plan for moved in _at_each_turn(plan, card)))
        self._rng.shuffle(orders)
        for number, swap in enumerate(self.company.suggest(plan, taken, keep)):
            yield swap
            if len(self._leads.get(swap, ())) > self._samples // 3:
                (new,) = set(swap).difference(plan)
                yield from self._rng.sample(_at_each_turn(swap, new), 2)
            if number % 2 and orders:
                yield orders.pop()

    def _beats(self, new: Plan, old: Plan) -> bool:
        """Most changes are plainly worse, and are dropped after a few trials."""
        samples = BLOCK // 2 if self._rivals else 1
        while samples < self._samples:
            if (
                self._lead(new, samples) - self._lead(old, samples)
                < -DOUBT[bool(self._rivals)] / samples**0.75
            ):
                return False
            samples *= 2
        return self._lead(new) > self._lead(old) + 0.1

    def _improve_each(self, starts: Sequence[tuple[Plan, Collection[int]]], until: float) -> list[Plan]:
        """Each start is a plan, and the cards that it may not take."""
        return [
            self.improve(plan, self._spent + (until - self._spent) / (len(starts) - done), taken)
            for done, (plan, taken) in enumerate(starts)
        ]

    def _try_ideas(self, until: float) -> list[Plan]:
        company, worths = self.company, self.planner.worths
        plans = [self.planner.in_order(sorted(self._cards, key=worths.__getitem__)[-CARDS_PLAYED:])]
        plans += [company.completed((card,)) for card in plans[0]]
        for cards, guesses in company.ideas():
            if self._spent > until:
                break
            hosts = _different(self._ranked(plans), TEAMS)
            if any(set(cards).issubset(host) for host in hosts):
                continue
            for options in (guesses, *(company.grafted(cards, host) for host in hosts)):
                start = max(options, key=lambda plan: self._lead(plan, 2))
                share = (until - self._spent) / (16 if options is guesses else 100)
                plans.append(self.improve(start, self._spent + share, keep=cards))
        return self._ranked(dict.fromkeys(plans))

    # Three teams together

    def _disjoint(self, ranked: Sequence[Plan]) -> list[Plan]:
        """Three teams that share no card: each time the best left, with stand-ins for the cards gone."""
        plans: list[Plan] = []
        while len(plans) < TEAMS:
            taken = {card for plan in plans for card in plan}
            options = [self._without(plan, taken) for plan in _different(ranked, 8)]
            plans.append(max(options, key=lambda plan: self._lead(plan, BLOCK)))
        return plans

    def _without(self, plan: Plan, taken: Collection[int]) -> Plan:
        return self.company.completed(tuple([card for card in plan if card not in taken]), taken)

    def _proven(self) -> list[Plan]:
        return [plan for plan, found in self._leads.items() if len(found) >= self._samples]

    def _best_trios(self, margin: float) -> list[list[Plan]]:
        """Of the plans that were tried in full, the threes that share no card and are about the best."""
        plans = self._ranked(self._proven())
        leads, cards = list(map(self._lead, plans)), [sum([1 << card for card in plan]) for plan in plans]
        found: list[tuple[float, list[Plan]]] = []
        floor = -inf
        for a, b in combinations(range(len(plans)), 2):
            if not cards[a] & cards[b] and leads[a] + 2 * leads[b] >= floor:
                for c in range(b + 1, len(plans)):
                    if (total := leads[a] + leads[b] + leads[c]) < floor:
                        break
                    if not cards[c] & (cards[a] | cards[b]):
                        found.append((total, [plans[a], plans[b], plans[c]]))
                        floor = max(floor, total - margin)
        return [trio for total, trio in sorted(found, reverse=True) if total >= floor]

    def _with_spares(self, plans: Sequence[Plan]) -> Lineup:
        teams, taken = [], {card for plan in plans for card in plan}
        for plan in plans:
            uses = {card: use for card, use in self._stand_ins(plan).items() if card not in taken}
            if good := [card for card, use in uses.items() if use >= max(uses.values()) - AS_GOOD / 6]:
                spare = self._rng.choice(good)
            else:
                spare = max(set(self._cards) - taken, key=partial(self.company.fit, others=plan))
            teams.append(Team(plan, spare))
            taken.add(spare)
        return tuple(teams)

    def _stand_ins(self, plan: Plan) -> dict[int, float]:
        """What a sixth card is worth: the pips that it gains against the rivals where it beats the plan."""
        near = [other for other in self._leads if len(set(other).difference(plan)) == 1]
        uses: dict[int, float] = {}
        for other in sorted(near, key=lambda other: -self._use(other, plan))[:STAND_INS]:
            if self._spent < 1.1:
                self._lead(other)
            (card,) = set(other).difference(plan)
            uses[card] = max(uses.get(card, -inf), self._use(other, plan))
        return uses

    def _use(self, other: Plan, plan: Plan) -> float:
        gains = list(map(sub, self._leads[other], self._leads[plan]))
        best = sum([max(0.0, sum(gains[rival::TEAMS])) for rival in range(TEAMS)])
        return (best + sum(gains) / 4) / (len(gains) + BLOCK)


def _at_each_turn(plan: Plan, card: int) -> list[Plan]:
    rest = [other for other in plan if other != card]
    return [(*rest[:turn], card, *rest[turn:]) for turn in range(len(plan)) if turn != plan.index(card)]


def _different(ranked: Iterable[Plan], count: int, shared: int = 2) -> list[Plan]:
    """The first plans that share at most that many cards with each one before."""
    found: list[Plan] = []
    for plan in ranked:
        if len(found) < count and all(len(set(plan).intersection(other)) <= shared for other in found):
            found.append(plan)
    return found
