"""What a confined bot or build may take.

The arena watches for these amounts itself, so that the ruling is the same on every machine. Where the
kernel can refuse more, it does so a little higher up, which covers the moments between two looks.
"""

from dataclasses import dataclass

from arena.records.limits import MIB, Limits

MOST_TASKS = 256
BUILD_CORES = 4  # Compilers start a job for each core that they see.

_LEAST_BUILD_MEMORY = 1024 * MIB
_SANDBOXS_OWN_TASKS = 2
_SPARE_TASKS = 64


@dataclass(frozen=True)
class Caps:
    memory: int
    disk: int = 512 * MIB  # Bytes that it may add to its own folders.
    files: int = 100_000

    @classmethod
    def of_bot(cls, limits: Limits) -> "Caps":
        return cls(limits.memory)

    @classmethod
    def of_build(cls, limits: Limits) -> "Caps":
        return cls(max(limits.memory, _LEAST_BUILD_MEMORY), 1024 * MIB)

    @property
    def hard_tasks(self) -> int:
        return MOST_TASKS + _SPARE_TASKS

    @property
    def hard_memory(self) -> int:
        """The kernel also counts its own memory, and files where /tmp is kept in memory."""
        return self.memory + self.memory // 4 + self.disk

    @property
    def hard_file(self) -> int:
        return self.disk + MIB

    def excess(self, tasks: int, files: int, size: int) -> str | None:
        if tasks - _SANDBOXS_OWN_TASKS > MOST_TASKS:
            return (
                f"had more than {MOST_TASKS} processes and threads, which is the sandbox's cap; start fewer"
            )
        if size > self.disk:
            return f"wrote more than {self.disk // MIB:,} MiB, which is the sandbox's cap; write less"
        if files > self.files:
            return f"made more than {self.files:,} files, or nested them very deeply; the sandbox caps both"
        return None
