"""The matches of the open rounds that are still to be played, as tasks."""

import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable

from arena.records.seating import Seating

Position = tuple[int, str, int]  # Round, line-up and rotation: a place in the schedule.


class Task:
    """The rounds that one seating has yet to play. They leave from the front as matches come in."""

    def __init__(self, seating: Seating, rounds: Iterable[int]) -> None:
        self.seating = seating
        self.rounds = deque(rounds)
        self.lost_workers = 0  # Since its last match.

    @property
    def position(self) -> Position:
        return self.rounds[0], self.seating.lineup, self.seating.rotation


class WorkQueue:
    """Hands out the task that is earliest in the schedule, so that all pairs advance together.

    With several workers, it keeps as many on one rotation as on another. So a worker stays with its
    rotation, in which no deal comes twice, and one process of each bot serves it throughout.
    """

    def __init__(self) -> None:
        self.running: set[Task] = set()
        self._queues: defaultdict[int, list[tuple[Position, Task]]] = defaultdict(list)  # Heaps, by rotation.

    def __bool__(self) -> bool:
        return any(self._queues.values())

    def add(self, task: Task) -> None:
        self.running.discard(task)
        if task.rounds:
            heapq.heappush(self._queues[task.seating.rotation], (task.position, task))

    def take(self, idle_workers: int) -> Task:
        """The next task, split if there would otherwise not be one for every idle worker."""
        shares = -(-idle_workers // sum(map(len, self._queues.values())))
        busy = Counter(task.seating.rotation for task in self.running)
        _, rotation = min(
            ((busy[rotation], queue[0][0]), rotation) for rotation, queue in self._queues.items() if queue
        )
        _, task = heapq.heappop(self._queues[rotation])
        if shares > 1:
            rounds = list(task.rounds)
            kept = -(-len(rounds) // shares)
            task.rounds = deque(rounds[:kept])
            self.add(Task(task.seating, rounds[kept:]))
        self.running.add(task)
        return task

    def remove(self, barred: Callable[[Seating], bool]) -> list[Task]:
        """Forget the barred seatings. Returns their running tasks, which should be stopped."""
        for queue in self._queues.values():
            queue[:] = [(position, task) for position, task in queue if not barred(task.seating)]
            heapq.heapify(queue)
        stopped = [task for task in self.running if barred(task.seating)]
        for task in stopped:
            task.rounds.clear()
        return stopped

    def earliest(self) -> Position | None:
        positions = [task.position for task in self.running if task.rounds]
        return min([*positions, *(queue[0][0] for queue in self._queues.values() if queue)], default=None)

    def matches(self) -> int:
        waiting = (task for queue in self._queues.values() for _, task in queue)
        return sum(len(task.rounds) for task in (*self.running, *waiting))
