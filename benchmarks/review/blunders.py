"""One blunder, planted in the expert's play. Another search picks it, and playouts confirm it."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import arena
from arena.records.matches import Match
from arena.sdk import Request
from benchmarks.judging.matches import Table, judge_for
from benchmarks.review.matches import Choose, built_in, store_match
from benchmarks.review.playouts import real_cost
from bots.mcts import bot as mcts

LEAST_COST = 0.15  # By the playouts.
_LEAST_GAP = 0.3  # By `mcts`.
_GLANCE, _CLOSE_LOOK = 0.02, 0.2  # The move times that `mcts` is told.
_MOST_ACTIONS = 24
_LONG = 8.0  # Times the judge's work.
_SEARCHED = 0.2  # Of the decisions, so that blunders fall all over a match.


def by_mcts(request: Request, choice: int) -> int | None:
    """Its worst action, if that is plainly worse. In FIKA this is mostly a round thrown away at its end."""
    if len(request.legal) > _MOST_ACTIONS:
        return None
    act = {key: getattr(request, key) for key in ("id", "decision", "view", "events", "legal")}
    for move_time in (_GLANCE, _CLOSE_LOOK):
        values = mcts.judge(Request({**request.hello, "move_time": move_time}, act, Random(0)))["values"]
        if values[choice] - min(values) < _LEAST_GAP:
            return None
    worst: int = values.index(min(values))
    return worst


def by_long_search(request: Request, choice: int) -> int | None:
    """Any action that the expert finds costly with far more work and other luck, unless that is certain."""
    asked = copy(request)
    asked.rng = Random(f"plant {request.rng.random()}")
    if asked.rng.random() > _SEARCHED:
        return None
    values, noise, *_ = judge_for(Table(request.game, request.variant), _LONG)(asked)
    costly = [index for index, value in enumerate(values) if values[choice] - value >= LEAST_COST]
    return asked.rng.choice(costly) if costly and noise else None


Picker = Callable[[Request, int], int | None]


@dataclass
class Blunderer:
    """Plays well, except at the first decision that has room for a blunder."""

    choose: Choose
    pick: Picker
    confirm: bool
    planted: int | None = None
    cost: float = 0.0
    rival_view: Any = None

    def rival(self, request: Request) -> Any:
        self.rival_view = request.view
        return self.choose(request)

    def __call__(self, request: Request) -> Any:
        choice = request.index_of(self.choose(request))
        # A team is judged as a whole, so no one pick is a blunder.
        if (
            self.planted is not None
            or request.decision == "pick"
            or (bad := self.pick(request, choice)) is None
        ):
            return choice
        if self.confirm:
            self.cost = real_cost(request, choice, bad, LEAST_COST, self._true_view(request))
            if self.cost < LEAST_COST:
                return choice
        self.planted = request.id
        return bad

    def _true_view(self, request: Request) -> Any:
        """A three-set rival chose its hidden cards, so they are no random draw."""
        view, rival = request.view, 1 - request.seat
        if request.variant != "three-set":
            return view
        teams = [*view["teams"]]
        teams[rival] = self.rival_view["teams"][rival]
        return {**view, "teams": teams}


class Plant(NamedTuple):
    match: Match
    request_id: int
    cost: float


class Finding(NamedTuple):
    place: int  # Among the seat's decisions, costliest first, from 1.
    cost: float
    mistake: bool
    own_moves: int  # The seat's other decisions, which are the expert's own.
    own_mistakes: int


def plants(
    db: Path,
    game: str,
    variant: str,
    pick: Picker,
    first_round: int = 0,
    move_time: float = 1.0,
    confirm: bool = True,
) -> Iterator[Plant]:
    """The matches of the expert against itself that have room for a blunder. The seats take turns."""
    choose = built_in("expert", game, variant, move_time)
    for round_ in count(first_round):
        blunderer = Blunderer(choose, pick, confirm)
        bots: list[tuple[str, Choose]] = [("planted", blunderer), ("rival", blunderer.rival)]
        seated = dict(bots[::-1] if round_ % 2 else bots)
        match = store_match(db, game, seated, variant=variant, round_=round_, move_time=move_time)
        if blunderer.planted is not None:
            yield Plant(match, blunderer.planted, blunderer.cost)


def reviewed(db: Path, plant: Plant) -> Finding:
    decisions = arena.review(plant.match, bot="planted", db=db).decisions
    [blunder] = (decision for decision in decisions if decision.request_id == plant.request_id)
    place = 1 + sum(decision.cost > blunder.cost for decision in decisions)
    others = [decision.mistake for decision in decisions if decision is not blunder]
    return Finding(place, blunder.cost, blunder.mistake, len(others), sum(others))
