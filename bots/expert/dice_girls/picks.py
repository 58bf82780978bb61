"""Dice Girls: what half-built teams are worth, if they are finished well.

There are too many ways to finish them to play each out. So each card gets a worth in each of the expert's
own teams, from trial sets in which it stands in for a member, and a team is the sum of its best five.
A finished team is played as it is.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations
from math import sqrt
from typing import NamedTuple

from arena.games.dice_girls.cards import CARDS_PLAYED, HAND_SIZE, without
from arena.games.dice_girls.planning import BLOCK, Plan, Team

from ..chances import mean, variance
from .coach import Coach
from .outlook import ending
from .strategy import Expert

TRIALS = 470  # For the stand-ins of one team.
LUCKS = 4  # Stand-ins meet one of so many runs of luck, so that no one run decides a member's worth.


class Worths(NamedTuple):
    by_card: dict[int, float]
    ranking: list[int]
    doubt: float  # The variance of one.


class Picks:
    def __init__(self, expert: Expert, coach: Coach, effort: float) -> None:
        self._expert, self._planner, self._coach = expert, expert.planner, coach
        self._cards = range(len(expert.planner.worths))
        self._samples = BLOCK * max(1, round(TRIALS * effort / len(self._cards) / BLOCK))
        self._worths = cache(self._worths_in)
        plans, luck = [team.plan for team in expert.teams], expert.luck
        pairs = [(ours, theirs) for ours in plans for theirs in plans] * BLOCK
        sets = [
            ending(self._planner, expert.game.stage(), pair, 0, luck.rewind(n))
            for n, pair in enumerate(pairs)
        ]
        self.set_variance = variance([played.leads[0] for played in sets])
        self._par = mean(list(map(coach.lead, plans)))  # It would be 0 but for noise.

    def outlook(
        self, built: Sequence[Sequence[int]], cards: Sequence[int]
    ) -> tuple[list[list[float]], float]:
        """For each of `cards` as the next pick, each team's lead in pips once all are well filled.

        With it comes the standard error of a difference between two picks.
        """
        filling, lineups = sum(map(len, built)) // HAND_SIZE, self._expert.lineups
        done = [self._lead(self._coach.plan(team)) for team in built[:filling]]
        own = [order for lineup in lineups for order in permutations(lineup)]
        own = [order for order in own if _leads_to(built, order)]
        nearest = max(lineups, key=lambda lineup: max(_shared(built, o) for o in permutations(lineup)))
        models = [self._first_like(team.plan) for team in nearest]
        aims = list(permutations(models, len(built) - filling))

        # The line-ups that it plays are all as good, and none is better, however the noise ranks them.
        ideal = [self._lead(self._first_like(team.plan)) for order in own[:1] for team in order[filling:]]

        def leads(card: int) -> list[float]:
            teams = [[*team, card] if number == filling else team for number, team in enumerate(built)]
            if any(_leads_to(teams, order) for order in own):
                return done + ideal
            found = max((self._finished(teams, aim) for aim in aims), key=sum)
            return done + (min(found, ideal, key=sum) if own else found)

        return list(map(leads, cards)), sqrt(2 * mean([self._worths(plan).doubt for plan in models]))

    def _lead(self, plan: Plan) -> float:
        return self._coach.lead(plan) - self._par

    def _first_like(self, plan: Plan) -> Plan:
        """Teams that differ by a card share their trials."""
        return next(m.plan for m in self._expert.models if len({*m.plan, *plan}) <= CARDS_PLAYED + 1)

    def _worths_in(self, plan: Plan) -> Worths:
        trial, count = self._coach.trial, self._samples
        whole = [trial(plan, sample) for sample in range(LUCKS * count)]
        losses: dict[int, list[tuple[int, float]]] = {}  # By stand-in: whom it replaced, and at what loss.
        for card in without(tuple(self._cards), plan):
            start = card % LUCKS * count
            olds = [(n, plan[(n + card) % CARDS_PLAYED]) for n in range(start, start + count)]
            losses[card] = [
                (old, whole[n] - trial(self._planner.swapped(plan, old, card), n)) for n, old in olds
            ]

        every = [entry for found in losses.values() for entry in found]
        usual = mean([loss for _, loss in every])
        worths = {card: mean([loss for old, loss in every if old == card]) - usual for card in plan}
        # The best of many noisy worths is mostly lucky, and the team was chosen with more care.
        weakest, doubts = min(worths.values()), []
        for card, found in losses.items():
            apart = [worths[old] - loss for old, loss in found]
            worths[card] = min(mean(apart), weakest)
            doubts.append(variance(apart) / count)
        return Worths(
            worths, sorted(worths, key=lambda card: (-worths[card], card not in plan)), mean(doubts)
        )

    def _finished(self, built: Sequence[Sequence[int]], aims: Sequence[Plan]) -> list[float]:
        """The leads of the last teams, each made as like its aim as the cards allow."""
        taken = {card for team in built for card in team}
        members = {card for plan in aims for card in plan}
        leads = []
        for cards, plan in zip(built[-len(aims) :], aims, strict=True):
            worths, ranking, _ = self._worths(plan)
            held, open_places = [worths[card] for card in cards], HAND_SIZE - len(cards)
            for card in ranking:
                if not open_places or sum([worth >= worths[card] for worth in held]) >= CARDS_PLAYED:
                    break
                if card not in taken and (card in plan or card not in members):
                    held.append(worths[card])
                    taken.add(card)
                    open_places -= 1
            leads.append(
                self._lead(plan) + sum(sorted(held)[-CARDS_PLAYED:]) - sum([worths[c] for c in plan])
            )
        return leads


def _shared(built: Sequence[Sequence[int]], teams: Sequence[Team]) -> int:
    return sum([len({*cards} & {*team.plan}) for cards, team in zip(built, teams, strict=True)])


def _leads_to(built: Sequence[Sequence[int]], teams: Sequence[Team]) -> bool:
    """Whether these picks can still become those teams, with any spare cards."""
    wholes = [{*cards, *team.plan} for cards, team in zip(built, teams, strict=True)]
    return max(map(len, wholes)) <= HAND_SIZE and len(set().union(*wholes)) == sum(map(len, wholes))
