"""Dice Girls: the worth of every legal action, from sets played out with the same luck for each."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import cycle, islice
from math import hypot, sqrt
from operator import sub
from pathlib import Path
from random import Random
from typing import Any

from arena.games.dice_girls.cards import TEAMS, without
from arena.games.dice_girls.planning import BLOCK, Plan
from arena.sdk import Request

from ..chances import Opinion, mean, openness, variance
from .coach import Coach
from .endgame import SEARCH_WORK, is_endgame, searched_endings
from .outlook import Ending, Lead, chance_by_sets, ending, lead_of, total
from .picks import Picks
from .rivals import Shown, guess_teams
from .strategy import Expert
from .teams import team_odds
from .trials import Plans, Trials, crudeness, set_left, with_spare

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")

MEETING_BLOCKS = 5  # For a team against a team.
ENDGAME_BLOCKS = 3  # For each action.
WORLDS = 24
MIXING = (
    0.03  # In an even match, the doubt about a team's worth from not knowing how the rival mixes its own.
)

Measure = Callable[[Sequence[Lead]], float]
Future = tuple[float, list[Lead]]  # How likely some sets are, and how they end.
Ways = Callable[[Plan, Plan, int | None], list[Future]]  # For both seats' unused teams, and our next one.


def make_judge(hello: Mapping[str, Any], effort: float = 1.0) -> Callable[[Request], Opinion]:
    return Judge(hello, effort).opinion


class Judge:
    def __init__(self, hello: Mapping[str, Any], effort: float = 1.0) -> None:
        self.expert = expert = Expert(hello, min(effort, 1.0))
        self.game, self.planner, self.luck = expert.game, expert.planner, expert.luck
        self.effort = effort / self.planner.heaviness / (self.game.players / 2)
        self.calibration = json.loads(CALIBRATION_FILE.read_text(encoding="utf-8"))[self.game.variant]
        self.by_sets = hello["options"].get("score") == "sets"
        self.coach = Coach(expert, self.effort)
        self._guesses = lru_cache(maxsize=4)(self._guess)
        self._meeting = lru_cache(maxsize=64)(self._meet)
        self._ways = lru_cache(maxsize=8)(self._sets_between)

    @cached_property
    def picks(self) -> Picks:
        return Picks(self.expert, self.coach, self.effort)

    def opinion(self, request: Request) -> Opinion:
        self.planner.forget()
        if request.decision == "pick":
            return self._pick(request)
        if request.decision == "team":
            return self._team(request)
        return self._compare(request)

    def endings(self, request: Request) -> list[list[Ending]]:
        """For each legal action, the set played out with the same luck and the same hidden cards."""
        if is_endgame(request):
            worlds = cycle(self._guesses(_shown(request.view, 1 - request.seat)))
            guesses = list(islice(worlds, BLOCK * max(1, round(ENDGAME_BLOCKS * self.effort))))
            work = 2.5 * SEARCH_WORK * self.effort  # A judge has longer than a move.
            if endings := searched_endings(self.planner, self.luck, request, guesses, work):
                return endings
        trials = Trials(self.expert, request, self._imagined_plans(request), self.effort)
        return list(map(trials.endings, request.legal))

    def _chance(self, sets: Sequence[Lead]) -> float:
        return min(max(chance_by_sets(sets), 0.0), 1.0) if self.by_sets else total(sets).chance()

    def _lead(self, sets: Sequence[Lead]) -> float:
        return sum([2 * each.chance() - 1 for each in sets]) if self.by_sets else total(sets).mean

    # Building and choosing teams

    def _pick(self, request: Request) -> Opinion:
        cards = [action["card"] for action in request.legal]
        leads, error = self.picks.outlook(request.view["teams"][request.seat], cards)

        def sets(teams: Sequence[float], error: float = 0.0) -> list[Lead]:
            return [Lead(lead + error / len(teams), self.picks.set_variance) for lead in teams]

        best = max(leads, key=sum)
        noise = self._chance(sets(best, error / 2)) - self._chance(sets(best, -error / 2))
        return Opinion(
            [self._chance(sets(each)) for each in leads], noise, [self._lead(sets(each)) for each in leads]
        )

    def _team(self, request: Request) -> Opinion:
        view, seat = request.view, request.seat
        own = [action["team"] for action in request.legal]

        def value(team: int, half: int | None = None, measure: Measure = self._chance) -> float:
            return sum([odds * measure(sets) for odds, sets in self._futures(view, seat, team, half)])

        # Two halves of the trials disagree by twice the standard error of the whole.
        gaps = [value(team, 0) - value(team, 1) for team in own]
        leads = [value(team, None, self._lead) for team in own]
        values = [min(value(team), 1.0) for team in own]
        noise = hypot(sqrt(variance(gaps) / 2), MIXING * max(map(openness, values)) ** 0.5)
        return Opinion(
            values, noise, leads, "" if view["used"][seat] else self.coach.advice(view["teams"][seat])
        )

    def _futures(
        self, view: Any, seat: int, first: int | None = None, half: int | None = None
    ) -> list[Future]:
        """How the sets not in play may go. Both seats mix their teams, but we begin with `first`."""
        # Cards played since would only repeat the work for a slightly different guess.
        face_up = tuple(team[:3] + (None,) * 3 for team in _shown(view, 1 - seat))
        past = [Lead(result["pips"][seat] - result["pips"][1 - seat], 0) for result in view["results"]]
        own, rival = (without(tuple(range(TEAMS)), view["used"][each]) for each in (seat, 1 - seat))
        ways = self._ways(tuple(map(tuple, view["teams"][seat])), face_up, seat, half)
        return [(odds, [*past, *sets]) for odds, sets in ways(own, rival, first)]

    def _sets_between(self, teams: tuple[Plan, ...], face_up: Shown, seat: int, half: int | None) -> Ways:
        @cache
        def lead(ours: int, theirs: int, number: int) -> Lead:
            endings = self._meeting(teams[ours], face_up, theirs, number % 2 == seat)
            return lead_of(endings if half is None else endings[half::2])

        @cache
        def mixtures(own: Plan, rival: Plan) -> tuple[list[float], list[float]]:
            now = TEAMS - len(own)
            return (
                team_odds(own, rival, lambda ours, theirs, ahead: lead(ours, theirs, now + ahead).mean),
                team_odds(rival, own, lambda theirs, ours, ahead: -lead(ours, theirs, now + ahead).mean),
            )

        def ways(own: Plan, rival: Plan, first: int | None) -> list[Future]:
            if not own:
                return [(1.0, [])]
            now, (our_odds, their_odds) = TEAMS - len(own), mixtures(own, rival)
            return [
                (our_odd * their_odd * odds, [lead(ours, theirs, now), *later])
                for ours, our_odd in (zip(own, our_odds, strict=True) if first is None else [(first, 1.0)])
                for theirs, their_odd in zip(rival, their_odds, strict=True)
                for odds, later in ways(without(own, [ours]), without(rival, [theirs]), None)
            ]

        return ways

    def _guess(self, shown: Shown) -> list[list[list[int]]]:
        return guess_teams(shown, self.planner, self.expert.models, Random(str(shown)), WORLDS)

    def _meet(self, ours: tuple[int, ...], shown: Shown, theirs: int, starts: bool) -> list[Ending]:
        """Seeded by its arguments, so that remembering it changes nothing."""
        plan, guesses = self.coach.plan(ours), self._guesses(shown)
        start, endings = BLOCK * Random(str((ours, shown, theirs, starts))).randrange(1 << 20), []
        for sample in range(BLOCK * max(1, round(MEETING_BLOCKS * self.effort))):
            other = self.expert.own_plan(guesses[sample % WORLDS][theirs])
            plans = (plan, other) if starts else (other, plan)
            endings.append(
                ending(self.planner, self.game.stage(), plans, 1 - starts, self.luck.rewind(start + sample))
            )
        return endings

    # Decisions that are tried out one by one

    def _imagined_plans(self, request: Request) -> Plans:
        view, seat, rival = request.view, request.seat, 1 - request.seat
        if not self.expert.teams:

            def dealt(_: int) -> list[Plan]:
                hands = self.game.imagine(request.decision, view, request.rng).view(None)["hands"]
                return [with_spare(self.planner.plan(hand), hand) for hand in hands]

            return dealt
        guesses, played = (
            self._guesses(_shown(view, rival)),
            [entry["card"] for entry in view["table"][rival]],
        )
        own = with_spare(self.coach.plan(view["teams"][seat][view["used"][seat][-1]]), view["hand"])

        def plans(sample: int) -> list[Plan]:
            hand = without(tuple(guesses[sample % WORLDS][view["used"][rival][-1]]), played)
            other = with_spare(self.expert.own_plan(hand, played), hand)
            return [own, other] if rival else [other, own]

        return plans

    def _compare(self, request: Request) -> Opinion:
        view, seat, endings = request.view, request.seat, self.endings(request)
        fitted = self.calibration[request.decision]
        shift = fitted["shift"] * set_left(request)
        futures = self._futures(view, seat) if self.expert.teams else [(1.0, [])]

        def value(found: Sequence[Ending], error: float = 0.0, measure: Measure = self._chance) -> float:
            leads = [
                lead_of(found, rival).corrected(shift + error, fitted["scale"])
                for rival in range(request.players - 1)
            ]
            return mean([sum([odds * measure([*sets, lead]) for odds, sets in futures]) for lead in leads])

        values = [min(value(found), 1.0) for found in endings]
        if len(values) == 1:
            return Opinion(values, 0.0)
        # The jackknife: each action's value without one part of the trials, less the best action's.
        # A block's dice even each other out, but three blocks are too few to show their spread.
        size = BLOCK if len(endings[0]) > 3 * BLOCK else 1
        starts = range(0, len(endings[0]), size)
        partial = [[value(found[:n] + found[n + size :]) for n in starts] for found in endings]
        top = values.index(max(values))
        best = partial.pop(top)
        doubt = (
            mean([variance(list(map(sub, own, best))) for own in partial])
            * (len(starts) - 1) ** 2
            / len(starts)
        )
        # A trial plays on more crudely than a real seat, and some actions suffer more from that than others.
        half = fitted["error"] * crudeness(request) / 2
        errors = [(value(found, half) - value(found, -half)) ** 2 for found in endings]
        error = (errors.pop(top) + mean(errors)) / 2
        return Opinion(values, sqrt(doubt + error), [value(found, 0, self._lead) for found in endings])


def _shown(view: Any, seat: int) -> Shown:
    return tuple(map(tuple, view["teams"][seat]))
