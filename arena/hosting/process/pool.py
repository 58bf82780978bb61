"""Bots' processes between batches. One may serve many opponents, but never sees a deal twice."""

import resource
from collections.abc import Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

import psutil

from arena.hosting.process.bot_process import BotProcess
from arena.hosting.process.clock import Clock
from arena.hosting.process.containment.usage import HAS_PROC, holds_a_lock, is_quiet, open_files
from arena.hosting.process.host import HostedBot
from arena.hosting.process.launch import Launch
from arena.records.limits import Limits
from arena.records.machine import memory_quota, task_quota
from arena.records.matches import Entrant, Table

Logs = list[tuple[Entrant, str]]

_DESCRIPTORS_A_PROCESS = 5
_SPARE_DESCRIPTORS = 48  # For the match being played.
_MOST_PROCESSES = 500
_SHARE_OF_THE_MACHINE = 0.4
_SCARCE_MEMORY = 0.1  # Of the machine's.
_MOST_WITH_PARAMS = 24  # Of one bot. Tuning tries many values, and comes back to none.
_MOST_SEEDS = 10_000
_SETTLING_SECONDS = 0.25
_ENDED_AT_ONCE = 4  # Each has only a moment to exit, so they must not crowd the cores.


class Room(NamedTuple):
    """What the idle processes of one pool may hold."""

    processes: int
    memory: int
    tasks: int

    @classmethod
    def for_one_of(cls, pools: int) -> "Room":
        descriptors = _soft_limit(resource.RLIMIT_NOFILE) - _SPARE_DESCRIPTORS
        memory = min(psutil.virtual_memory().available, memory_quota() or 1 << 62)
        tasks = min(_soft_limit(resource.RLIMIT_NPROC), task_quota() or 1 << 62, 30_000)
        share = _SHARE_OF_THE_MACHINE / pools
        processes = min(max(descriptors, 0) // _DESCRIPTORS_A_PROCESS, _MOST_PROCESSES)
        return cls(processes, int(memory * share), int(tasks * share))


class DealRange(NamedTuple):
    """A line-up's deals, from one round to another."""

    seed: str
    first: int
    last: int


@dataclass(eq=False)
class Lease:
    """A running bot, with what it was started for and what it has seen."""

    player: HostedBot
    process: BotProcess
    table: Table
    limits: Limits
    seen: dict[str, DealRange] = field(default_factory=dict)
    rotation: int = 0  # Of its last batch.
    idle_since: float = 0.0
    restless: bool = False  # It runs even when it has nothing to answer.

    def has_seen(self, deals: DealRange) -> bool:
        seen = self.seen.get(deals.seed)
        return seen is not None and seen.first <= deals.last and deals.first <= seen.last

    def note(self, deals: DealRange) -> None:
        seen = self.seen.get(deals.seed, deals)
        self.seen[deals.seed] = DealRange(
            deals.seed, min(seen.first, deals.first), max(seen.last, deals.last)
        )


class Pool:
    def __init__(self) -> None:
        self.room: Room | None = None  # Until it has some, it keeps nothing.
        self.idle: list[Lease] = []  # The longest idle first.
        self.settling: list[Lease] = []  # Those of them that may still be dealing with `end`.
        self._logs: Logs = []
        self._look_due = 0.0

    def lend(
        self, launch: Launch, table: Table, limits: Limits, deals: DealRange, rotation: int
    ) -> Lease | None:
        """An idle process of this bot that has seen none of the deals."""
        self.end([each for each in self._of(launch, table) if each.process.exit_code() is not None])
        own = [each for each in self._of(launch, table) if each.limits == limits and not each.has_seen(deals)]
        if not own:
            return None
        # One that keeps to a rotation never meets a deal again.
        lease = max(reversed(own), key=lambda each: each.rotation == rotation)
        self._take_out(lease)
        return lease

    def keep(self, lease: Lease) -> None:
        """Take a process that has been sent the `end` of its last match, or has only just started."""
        process, tree = lease.process, lease.process.tree
        process.survey()
        lease.idle_since = monotonic()
        self.idle.append(lease)
        leaks_files = open_files(process.pid) > _soft_limit(resource.RLIMIT_NOFILE) // 2
        if process.exit_code() is not None or leaks_files or len(lease.seen) > _MOST_SEEDS:
            self.end([lease])
        elif lease.restless:
            self._pause(lease)
        elif not tree.paused:
            self.settling.append(lease)
        # A deal is played once from each seat, so it takes no more processes of a bot than that.
        self.end(self._of(lease.player.launch, lease.table)[: -lease.table.players])
        if (entrant := lease.player.launch.entrant).params:
            tuned = [each for each in self.idle if each.player.launch.entrant.version == entrant.version]
            self.end(tuned[:-_MOST_WITH_PARAMS])
        while self._is_overfull():
            self.end(self.idle[:1])

    def tend(self) -> None:
        """Stop the processes that have dealt with `end`, or have had their time for it. Call it often."""
        now = monotonic()
        for lease in list(self.settling):
            process = lease.process
            process.read_stderr()
            has_settled = not process.has_unread_input() and is_quiet(process.tree.members())
            if has_settled or now > lease.idle_since + _SETTLING_SECONDS:
                lease.restless = not has_settled and HAS_PROC and not process.has_unread_input()
                self.settling.remove(lease)
                self._pause(lease)
        if self.idle and now >= self._look_due:
            self._look_due, memory = now + 1, psutil.virtual_memory()
            if memory.available < _SCARCE_MEMORY * memory.total:
                self.end(self.idle[: (len(self.idle) + 1) // 2])

    def end(self, leases: Sequence[Lease]) -> None:
        """Each gets the end of its input, and a moment to exit."""
        leases = list(leases)
        for start in range(0, len(leases), _ENDED_AT_ONCE):
            group = leases[start : start + _ENDED_AT_ONCE]
            clock = Clock(group[0].limits, lambda: None)
            for lease in group:
                clock.watch(lease.process)
            clock.stop_all(gently=True)
            for lease in group:
                self._take_out(lease)

    def take_logs(self) -> Logs:
        """What idle processes have written to stderr since the last call."""
        logs, self._logs = self._logs, []
        return logs

    def _pause(self, lease: Lease) -> None:
        tree = lease.process.tree
        tree.pause()
        lease.process.read_stderr()
        self._note_log(lease)
        if holds_a_lock(tree.members()):  # The bot's other processes might wait for it for ever.
            self.end([lease])

    def _take_out(self, lease: Lease) -> None:
        self.idle.remove(lease)
        if lease in self.settling:
            self.settling.remove(lease)
        self._note_log(lease)

    def _note_log(self, lease: Lease) -> None:
        if log := lease.player.take_log():
            self._logs.append((lease.player.launch.entrant, log))

    def _of(self, launch: Launch, table: Table) -> list[Lease]:
        named = (each for each in self.idle if each.player.launch.entrant == launch.entrant)
        return [each for each in named if each.table.id == table.id and each.player.launch == launch]

    def _is_overfull(self) -> bool:
        room, sizes = self.room or Room(0, 0, 0), [lease.process.tree.size for lease in self.idle]
        return (
            len(sizes) > room.processes
            or sum(size.memory + size.scratch for size in sizes) > room.memory
            or sum(size.tasks for size in sizes) > room.tasks
        )


def _soft_limit(which: int) -> int:
    limit = resource.getrlimit(which)[0]
    return 1 << 62 if limit == resource.RLIM_INFINITY else limit
