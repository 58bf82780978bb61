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

from arena.sdk import Request, World, lines_per_step, run

# Work is counted in lines of Python, and never timed, so that matches repeat.
WORK_PER_SECOND = 480_000  # Of the move time. Doing it takes about a tenth of that second.
WORK_TO_IMAGINE = 200
WORK_PER_PICK = 80
WORK_PER_ACTION = 15
EXPLORATION = 0.5


class Record:
    """How one action has done for one seat at one node."""

    def __init__(self) -> None:
        self.offered = 0  # Worlds differ, so an action is not legal on every visit.
        self.tried = 0
        self.won = 0.0

    def promise(self) -> float:
        return self.won / self.tried + EXPLORATION * sqrt(log(self.offered) / self.tried)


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


def explore(root: Node, world: World, rng: Random) -> float:
    """Walk down to a new action, roll out, and credit each pick on the way. Returns the walk's work."""
    node, path, work, known = root, [], 0.0, True
    while known and (pending := world.pending()):
        picks = {seat: node.pick(seat, legal, rng) for seat, (_, legal) in pending.items()}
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


def choose(request: Request) -> Any:
    steps = max(request.imagine().steps_to_end(), request.imagine().steps_to_end())
    rollout = steps * lines_per_step(request.hello)
    root, budget = Node(), WORK_PER_SECOND * request.move_time
    while budget > 0:
        budget -= WORK_TO_IMAGINE + rollout + explore(root, request.imagine(), request.rng)

    def merit(action: Any) -> tuple[float, int]:
        record = root.records[request.seat, repr(action)]
        return record.won, record.tried

    return max(request.imagine().legal(), key=merit)


if __name__ == "__main__":
    run(choose, prepare=lines_per_step)
