"""Dice Girls: what half-built teams are worth, if they are finished well.

There are too many ways to finish them to play each out. So each card gets a worth in each of the expert's
own teams, from trial sets in which it stands in for a member, and a team is the sum of its best five.
"""

from collections.abc import Sequence
from itertools import permutations
from math import sqrt
from random import Random

from arena.games.dice_girls.cards import CARDS_PLAYED
from arena.games.dice_girls.planning import Luck, Plan, Planner, Team

from ..chances import mean, variance
from .outlook import ending

TRIALS = 3_000


class Picks:
    def __init__(self, planner: Planner, teams: Sequence[Team]) -> None:
        self._planner, self._teams = planner, teams
        self._luck = Luck(Random(1), players=2)
        self._cards = range(len(planner.worths))
        laps = TRIALS / planner.heaviness / (len(teams) * len(self._cards) * CARDS_PLAYED)
        self._samples = range(CARDS_PLAYED * max(1, round(laps)))
        self._spreads: list[float] = []
        self._doubts: list[float] = []
        self._worths = [self._worths_in(team) for team in teams]
        self._rankings = [
            sorted(self._cards, key=worths.__getitem__, reverse=True) for worths in self._worths
        ]
        self._ideal = [
            sum([worths[c] for c in team.plan]) for worths, team in zip(self._worths, teams, strict=True)
        ]
        self.set_variance = mean(self._spreads)
        self.error = sqrt(2 * mean(self._doubts))  # In pips, of a difference between two cards' worths.

    def _worths_in(self, team: Team) -> list[float]:
        def lead(plan: Plan, sample: int) -> float:
            seat, rival = sample % 2, self._teams[sample % len(self._teams)].plan
            both = (rival, plan) if seat else (plan, rival)
            played = ending(self._planner, self._planner.game.stage(), both, seat, self._luck.rewind(sample))
            if plan is team.plan:
                self._spreads.append(played.leads[0] ** 2)
            return played.steady[0]

        # The whole team meets the same luck as each stand-in, and each of those meets luck of its own.
        losses: dict[int, list[float]] = {}
        for card in self._cards:
            if card not in team.plan:
                start = card % 8 * len(self._samples)
                losses[card] = [
                    lead(self._planner.swapped(team.plan, team.plan[n % CARDS_PLAYED], card), start + n)
                    for n in self._samples
                ]
        whole = [lead(team.plan, sample) for sample in range(8 * len(self._samples))]
        for card, found in losses.items():
            found[:] = [whole[card % 8 * len(found) + n] - value for n, value in enumerate(found)]

        worths = [-mean(losses[card]) if card in losses else 0.0 for card in self._cards]
        usual = mean(list(map(mean, losses.values())))
        for place, card in enumerate(team.plan):
            worths[card] = mean([mean(found[place::CARDS_PLAYED]) for found in losses.values()]) - usual
        for found in losses.values():
            apart = [loss - worths[team.plan[n % CARDS_PLAYED]] for n, loss in enumerate(found)]
            self._doubts.append(variance(apart) / len(apart))
        # The best of many noisy worths is mostly lucky, and the team was chosen with more care.
        weakest = min([worths[card] for card in team.plan])
        return [min(worth, weakest) if card in losses else worth for card, worth in enumerate(worths)]

    def leads(self, built: Sequence[Sequence[int]]) -> list[float]:
        """Each team's lead in pips over one of the expert's own, once the open places are well filled."""
        return max((self._finished(built, models) for models in permutations(range(len(built)))), key=sum)

    def _finished(self, built: Sequence[Sequence[int]], models: Sequence[int]) -> list[float]:
        taken = {card for team in built for card in team}
        members = {card for team in self._teams for card in team.plan}
        leads = []
        for cards, model in zip(built, models, strict=True):
            worths, plan = self._worths[model], self._teams[model].plan
            held, open_places = [worths[card] for card in cards], CARDS_PLAYED + 1 - len(cards)
            for card in self._rankings[model]:
                if not open_places or sum([worth >= worths[card] for worth in held]) >= CARDS_PLAYED:
                    break
                if card not in taken and (card in plan or card not in members):
                    held.append(worths[card])
                    taken.add(card)
                    open_places -= 1
            leads.append(sum(sorted(held)[-CARDS_PLAYED:]) - self._ideal[model])
        return leads
