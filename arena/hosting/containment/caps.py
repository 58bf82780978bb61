"""What a confined bot or build may take.

The arena watches for these amounts itself, so that the ruling is the same on every machine. Where the
kernel can refuse more, it does so a little higher up, which covers the moments between two looks.
"""

import os
import re
import resource
import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from arena.core.limits import MIB, Limits

MOST_TASKS = 256
SCRATCH_BYTES = 256 * MIB  # For each of /tmp and /dev/shm.
BUILD_BYTES = 512 * MIB
BUILD_FILES = 100_000
BUILD_CORES = 4  # Compilers start a job for each core that they see.

_LEAST_BUILD_MEMORY = 1024 * MIB
_SANDBOXS_OWN_TASKS = 2
_SPARE_TASKS = 64
_COUNTS_BY_NAMESPACE = (5, 14)  # Before this kernel, RLIMIT_NPROC also counts the user's other programs.


@dataclass(frozen=True)
class Caps:
    memory: int
    file_bytes: int | None = None  # The largest file that it may write.

    @classmethod
    def of_bot(cls, limits: Limits) -> "Caps":
        return cls(limits.memory)

    @classmethod
    def of_build(cls, limits: Limits) -> "Caps":
        return cls(max(limits.memory, _LEAST_BUILD_MEMORY), BUILD_BYTES + MIB)

    @property
    def hard_tasks(self) -> int:
        return MOST_TASKS + _SPARE_TASKS

    @property
    def hard_memory(self) -> int:
        """The kernel also counts the scratch folders, and its own memory."""
        return self.memory + self.memory // 4 + 2 * SCRATCH_BYTES

    def limiting(self, command: Sequence[str]) -> list[str]:
        """A sandbox's command line, with the limit on processes set inside it. That does not bind root."""
        prlimit = shutil.which("prlimit", path="/usr/bin:/bin")
        kernel = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
        if not prlimit or os.getuid() == 0 or kernel < _COUNTS_BY_NAMESPACE:
            return list(command)
        ours = resource.getrlimit(resource.RLIMIT_NPROC)[1]
        most = self.hard_tasks if ours == resource.RLIM_INFINITY else min(self.hard_tasks, ours)
        inside = command.index("--") + 1
        return [*command[:inside], prlimit, f"--nproc={most}", "--", *command[inside:]]


def too_many_tasks(tasks: int) -> str | None:
    if tasks - _SANDBOXS_OWN_TASKS <= MOST_TASKS:
        return None
    return f"had more than {MOST_TASKS} processes and threads, which is the sandbox's cap; start fewer"
