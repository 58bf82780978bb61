"""Information-set Monte Carlo tree search, for any game and any number of seats.

Every pass imagines a new world and walks down one shared tree, in which a node is the actions taken
so far. At a node each pending seat picks by its own record, blind to the others' picks, which is all
that a simultaneous decision needs.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import log, sqrt
from random import Random
from typing import Any

from arena.sdk import Request, World, lines_per_step, param, run

# Work is counted in lines of Python, and never timed, so that matches repeat.
WORK_PER_SECOND = 480_000  # Of the move time, up to 1 s. Doing it takes about a tenth of that second.
WORK_TO_IMAGINE = 200
WORK_PER_PICK = 80
WORK_PER_ACTION = 15
EXPLORATION = param("exploration", 0.5, 0, 2)
EFFORT = param("effort", 1.0, 0.01, 4)  # Times the usual work.
JUDGING_EFFORT = 2  # Times the work of a move.
LEAST_WORLDS = 4


class Record:
    """How one action has done for one seat at one node."""

    def __init__(self) -> None:
        self.offered = 0  # Worlds differ, so an action is not legal on every visit.
        self.tried = 0
        self.won = 0.0

    def promise(self) -> float:
        exploration: float = EXPLORATION.value
        return self.won / self.tried + exploration * sqrt(log(self.offered) / self.tried)


class Node:
    def __init__(self) -> None:
        self.records: defaultdict[tuple[int, str], Record] = defaultdict(Record)
        self.children: defaultdict[tuple[Record, ...], Node] = defaultdict(Node)

    def pick(self, seat: int, legal: Sequence[Any], rng: Random) -> tuple[Any, Record]:
        """An action not yet tried here, or else the most promising one."""
        options = [(action, self.records[seat, repr(action)]) for action in legal]
        for _, record in options:
            record.offered += 1
        untried = [option for option in options if not option[1].tried]
        return rng.choice(untried) if untried else max(options, key=lambda option: option[1].promise())


def explore(root: Node, world: World, rng: Random, first: Any = None) -> float:
    """Walk down to a new action, roll out, and credit each pick on the way. Returns the walk's work.

    With `first`, the world's own seat starts with that action.
    """
    node, path, work, known = root, [], 0.0, True
    while known and (pending := world.pending()):
        forced = {world.seat: [first]} if node is root and first is not None else {}
        picks = {seat: node.pick(seat, forced.get(seat, legal), rng) for seat, (_, legal) in pending.items()}
        world.apply({seat: action for seat, (action, _) in picks.items()})
        path += [(seat, record) for seat, (_, record) in picks.items()]
        known = all(record.tried for _, record in picks.values())
        node = node.children[tuple(record for _, record in picks.values())]
        work += sum(WORK_PER_PICK + WORK_PER_ACTION * len(legal) for _, legal in pending.values())
    world.roll_out()
    shares = world.shares()
    for seat, record in path:
        record.tried += 1
        record.won += shares[seat]
    return work


def allowed_work(request: Request) -> float:
    effort: float = EFFORT.value
    return effort * WORK_PER_SECOND * min(request.move_time, 1)


def rollout_work(request: Request) -> float:
    steps = max(request.imagine().steps_to_end(), request.imagine().steps_to_end())
    return steps * lines_per_step(request.hello)


def choose(request: Request) -> Any:
    rollout = rollout_work(request)
    root, budget = Node(), allowed_work(request)
    while budget > 0:
        budget -= WORK_TO_IMAGINE + rollout + explore(root, request.imagine(), request.rng)

    def merit(action: Any) -> tuple[float, int]:
        record = root.records[request.seat, repr(action)]
        return record.won, record.tried

    return max(request.imagine().legal(), key=merit)


def judge(request: Request) -> dict[str, Any]:
    """Every action is tried in the same worlds, with the same luck, so that their differences stand out."""
    rollout, legal = rollout_work(request), sorted(request.imagine().legal(), key=request.index_of)
    root, budget = Node(), JUDGING_EFFORT * allowed_work(request)
    results: list[list[float]] = [[] for _ in legal]
    leads, more_is_better = [0.0] * len(legal), True
    while budget > 0 or len(results[0]) < LEAST_WORLDS:
        world, luck = request.imagine(), request.rng.getrandbits(32)
        budget -= WORK_TO_IMAGINE
        for index, action in enumerate(legal):
            trial = world.clone(Random(luck))
            budget -= WORK_TO_IMAGINE + rollout + explore(root, trial, request.rng, action)
            results[index].append(trial.shares()[request.seat])
            ranks, scores, _ = trial.outcome()
            leads[index] += (scores[request.seat] * len(scores) - sum(scores)) / max(len(scores) - 1, 1)
            more_is_better &= scores[ranks.index(0)] == max(scores)
    best = max(results, key=sum)
    variances = [variance(best, shares) for shares in results if shares is not best]
    return {
        "values": list(map(mean, results)),
        "noise": sqrt(mean(variances)),
        "leads": [lead / len(best) for lead in leads] if more_is_better else None,
    }


def mean(numbers: Sequence[float]) -> float:
    return sum(numbers) / len(numbers)


def variance(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Of the mean difference. A win and a loss are added, for what a few worlds may have missed."""
    differences = [1.0, -1.0, *(one - other for one, other in zip(ours, theirs, strict=True))]
    return (mean([each * each for each in differences]) - mean(differences) ** 2) / len(ours)


if __name__ == "__main__":
    run(choose, prepare=lines_per_step, judge=judge)
