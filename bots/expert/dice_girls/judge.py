"""Dice Girls: the worth of every legal action, from sets played out with the same luck for each."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from math import sqrt
from operator import sub
from pathlib import Path
from random import Random
from typing import Any

from arena.games.dice_girls.cards import CARDS_PLAYED
from arena.sdk import Request

from ..chances import Opinion, mean, variance
from .outlook import Ending, Lead, chance_by_sets, ending, lead_of, total
from .picks import Picks
from .rivals import Shown, guess_teams
from .strategy import Expert
from .trials import Hands, Trials, full_plan, set_left

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")

MEETING_TRIALS = 20  # For a team against a team.
PARTS = 6  # The trials are left out a part at a time, to see how much the values depend on them.
WORLDS = 24


def make_judge(hello: Mapping[str, Any], effort: float = 1.0) -> Callable[[Request], Opinion]:
    return Judge(hello, effort).opinion


class Judge:
    def __init__(self, hello: Mapping[str, Any], effort: float = 1.0) -> None:
        self.expert = expert = Expert(hello)
        self.game, self.planner, self.luck = expert.game, expert.planner, expert.luck
        self.effort = effort / self.planner.heaviness / (self.game.players / 2)
        self.calibration = json.loads(CALIBRATION_FILE.read_text(encoding="utf-8"))[self.game.variant]
        self.by_sets = hello["options"].get("score") == "sets"
        if expert.teams:
            self.picks = Picks(self.planner, expert.teams)
        self._guesses = lru_cache(maxsize=4)(self._guess)
        self._meeting = lru_cache(maxsize=64)(self._meet)

    def opinion(self, request: Request) -> Opinion:
        if request.decision == "pick":
            return self._pick(request)
        if request.decision == "team":
            return self._team(request)
        return self._compare(request)

    def endings(self, request: Request) -> list[list[Ending]]:
        """For each legal action, the set played out with the same luck and the same hidden cards."""
        trials = Trials(self.expert, request, self._imagined_hands(request), self.effort)
        return list(map(trials.endings, request.legal))

    def _chance(self, sets: Sequence[Lead]) -> float:
        return min(max(chance_by_sets(sets), 0.0), 1.0) if self.by_sets else total(sets).chance()

    def _lead(self, sets: Sequence[Lead]) -> float:
        return sum([2 * each.chance() - 1 for each in sets]) if self.by_sets else total(sets).mean

    # Building and choosing teams

    def _pick(self, request: Request) -> Opinion:
        built, spread = request.view["teams"][request.seat], self.picks.set_variance
        filling = sum(map(len, built)) // (CARDS_PLAYED + 1)

        def value(card: int, error: float = 0.0) -> float:
            teams = [[*team, card] if number == filling else team for number, team in enumerate(built)]
            return self._chance([Lead(lead + error / len(teams), spread) for lead in self.picks.leads(teams)])

        values = [value(action["card"]) for action in request.legal]
        best = request.legal[values.index(max(values))]["card"]
        return Opinion(values, abs(value(best, self.picks.error) - max(values)))

    def _team(self, request: Request) -> Opinion:
        view, seat = request.view, request.seat
        own = [action["team"] for action in request.legal]

        def value(team: int, half: int | None) -> float:
            orders = [order for order in permutations(own) if order[0] == team]
            return max(
                mean([self._chance(sets) for sets in self._futures(view, seat, o, half)]) for o in orders
            )

        # Two halves of the trials disagree by twice the standard error of the whole.
        gaps = [value(team, 0) - value(team, 1) for team in own]
        return Opinion([value(team, None) for team in own], sqrt(variance(gaps) / 2))

    def _futures(
        self, view: Any, seat: int, order: Sequence[int], half: int | None = None
    ) -> list[list[Lead]]:
        """The sets not in play, if we use our teams in this order: a list for each order of the rival."""
        past = [Lead(result["pips"][seat] - result["pips"][1 - seat], 0) for result in view["results"]]
        shown, first = _shown(view, 1 - seat), len(view["used"][seat])
        unused = [team for team in range(len(shown)) if team not in view["used"][1 - seat]]
        # Cards played since would only repeat the work for a slightly different guess.
        face_up = tuple(team[:3] + (None,) * 3 for team in shown)

        def lead(ours: int, theirs: int, number: int) -> Lead:
            endings = self._meeting(tuple(view["teams"][seat][ours]), face_up, theirs, number % 2 == seat)
            return lead_of(endings if half is None else endings[half::2])

        return [
            [*past, *map(lead, order, theirs, range(first, len(shown)))] for theirs in permutations(unused)
        ]

    def _guess(self, shown: Shown) -> list[list[list[int]]]:
        return guess_teams(shown, self.planner, self.expert.models, Random(str(shown)), WORLDS)

    def _meet(self, ours: tuple[int, ...], shown: Shown, theirs: int, starts: bool) -> list[Ending]:
        """Seeded by its arguments, so that remembering it changes nothing."""
        plan, guesses = full_plan(self.expert, ours), self._guesses(shown)
        start, endings = Random(str((ours, shown, theirs, starts))).randrange(1 << 20), []
        for sample in range(max(4, int(MEETING_TRIALS * self.effort))):
            other = full_plan(self.expert, guesses[sample % WORLDS][theirs])
            plans = (plan, other) if starts else (other, plan)
            endings.append(
                ending(self.planner, self.game.stage(), plans, 1 - starts, self.luck.rewind(start + sample))
            )
        return endings

    # Decisions that are tried out one by one

    def _imagined_hands(self, request: Request) -> Hands:
        view, rival = request.view, 1 - request.seat
        if not self.expert.teams:
            return lambda _: self.game.imagine(request.decision, view, request.rng).view(None)["hands"]
        guesses, played = (
            self._guesses(_shown(view, rival)),
            {entry["card"] for entry in view["table"][rival]},
        )

        def hands(sample: int) -> list[Sequence[int]]:
            other = [card for card in guesses[sample % WORLDS][view["used"][rival][-1]] if card not in played]
            return [view["hand"], other] if rival else [other, view["hand"]]

        return hands

    def _compare(self, request: Request) -> Opinion:
        view, seat, endings = request.view, request.seat, self.endings(request)
        fitted = self.calibration[request.decision]
        shift = fitted["shift"] * set_left(request)
        futures: list[list[Lead]] = [[]]
        if self.expert.teams:
            unused = [team for team in range(len(self.expert.teams)) if team not in view["used"][seat]]
            futures = [sets for order in permutations(unused) for sets in self._futures(view, seat, order)]

        def value(found: Sequence[Ending], error: float = 0.0, measure: Any = self._chance) -> float:
            leads = [
                lead_of(found, rival).corrected(shift + error, fitted["scale"])
                for rival in range(request.players - 1)
            ]
            return mean([measure([*sets, lead]) for lead in leads for sets in futures])

        values = list(map(value, endings))
        if len(values) == 1:
            return Opinion(values, 0.0)
        # The jackknife: each action's value without one part of the trials, less the best action's.
        partial = [[value(_without_part(found, part)) for part in range(PARTS)] for found in endings]
        top = values.index(max(values))
        best = partial.pop(top)
        doubt = mean([variance(list(map(sub, own, best))) for own in partial]) * (PARTS - 1) ** 2 / PARTS
        # A trial plays on more crudely than a real seat, and some actions suffer more from that than others.
        half = fitted["error"] / 2
        errors = [(value(found, half) - value(found, -half)) ** 2 for found in endings]
        error = (errors.pop(top) + mean(errors)) / 2
        return Opinion(values, sqrt(doubt + error), [value(found, 0, self._lead) for found in endings])


def _without_part(endings: Sequence[Ending], part: int) -> list[Ending]:
    return [found for sample, found in enumerate(endings) if sample % PARTS != part]


def _shown(view: Any, seat: int) -> Shown:
    return tuple(map(tuple, view["teams"][seat]))
