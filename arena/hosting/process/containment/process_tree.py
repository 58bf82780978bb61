"""All the processes of one running bot: stopping them, letting them go on, and holding them to the limits."""

import os
import signal
from contextlib import suppress
from typing import Literal, NamedTuple

from arena.hosting.process.containment.cores import bring_back
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.containment.usage import cpu_seconds, held_by
from arena.hosting.sandbox.caps import MOST_TASKS, Caps
from arena.hosting.sandbox.disk import Written
from arena.hosting.wire.codec import BadLine
from arena.records.limits import Limits

_MOST_CPU_OUT_OF_TURN = 0.25
_WEAR = 0.25  # The share of its room that a process may grow into, from match to match.


class Size(NamedTuple):
    memory: int = 0
    tasks: int = 0
    scratch: int = 0


class ProcessTree:
    def __init__(
        self, leader: int, supervisor: Supervisor, limits: Limits, caps: Caps | None, cores: frozenset[int]
    ) -> None:
        self.size = Size()  # At the last survey.
        self.paused = False
        self._leader = leader
        self._supervisor = supervisor
        self._limits = limits
        self._caps = caps
        self._cores = cores
        self._cgroup = supervisor.cgroups.get(leader)
        self._disk = supervisor.confined[leader].disk if leader in supervisor.confined else None
        self._freezer = self._cgroup if self._cgroup and self._cgroup.can_freeze else None
        self._groups = {leader}
        self._usual: Size | None = None
        self._cpu_when_paused: float | None = None
        self._cpu_out_of_turn = 0.0

    def members(self) -> list[int]:
        return self._supervisor.members(self._leader)

    def pause(self) -> None:
        self.paused = True
        if self._freezer:
            self._freezer.freeze(True)
        else:
            self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        if not self.paused:
            return
        self.paused, self._cpu_when_paused = False, None
        if self._freezer:
            self._freezer.freeze(False)
        else:
            self._signal(signal.SIGCONT)

    def survey(self) -> Literal["memory"] | BadLine | None:
        """Measure it, and say which limit it has passed."""
        limits, members = self._limits, self.members()
        held = held_by(members, limits.memory)
        written = self._disk.added(members) if self._disk else Written()
        self.size = Size(*held, written.size + (self._disk.at_first.size if self._disk else 0))
        if held.memory > limits.memory or self.ran_out_of_memory():
            return "memory"
        if self._caps and (excess := self._caps.excess(held.tasks, *written)):
            return BadLine("crash", excess)
        if self._cores:
            bring_back(members, self._cores)
        if not self._freezer:
            self._keep_still(members)
        if limits.cores and self._cpu_out_of_turn > _MOST_CPU_OUT_OF_TURN:
            return BadLine("crash", "went on running outside its turn, which --cores forbids")
        return None

    def ran_out_of_memory(self) -> bool:
        """Whether the kernel has stopped it at its own cap."""
        return bool(self._caps and self._cgroup and self._cgroup.ran_out_of_memory())

    def note_usual_size(self) -> None:
        self._usual = self.size

    def is_worn(self) -> bool:
        """Whether it has so grown that a leak might end it, in a match that a new process would finish."""
        most = Size(self._limits.memory, MOST_TASKS, self._caps.disk if self._caps else 0)
        sizes = zip(self.size, self._usual or self.size, most, strict=True)
        return any(now - usual > _WEAR * max(limit - usual, 0) for now, usual, limit in sizes)

    def _keep_still(self, members: list[int]) -> None:
        """A signal reaches one group, so follow the children that have left for groups of their own."""
        groups = {self._leader}
        for member in members:
            with suppress(ProcessLookupError, PermissionError):
                groups.add(os.getpgid(member))
        known, self._groups = groups <= self._groups, groups
        if self.paused:
            self._signal(signal.SIGSTOP)
            cpu = cpu_seconds(members)
            if known and self._cpu_when_paused is not None:
                self._cpu_out_of_turn += max(cpu - self._cpu_when_paused, 0.0)
            self._cpu_when_paused = cpu

    def _signal(self, number: int) -> None:
        for group in self._groups:
            try:  # noqa: SIM105 (twice a move, and `suppress` costs more than the signal)
                os.killpg(group, number)
            except (ProcessLookupError, PermissionError):
                pass
