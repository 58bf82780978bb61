"""What a bot may use, apart from the move time, which belongs to the table."""

import math
from dataclasses import dataclass

from arena.core import UsageError

KIB = 1024
MIB = 1024 * KIB
MAX_CORES = 1024

_MOST_MEMORY = 1 << 62


@dataclass(frozen=True)
class Limits:
    startup_time: float = 10.0  # Seconds from launch to `ready`.
    memory: int = 2048 * MIB  # Resident bytes of a bot and its children.
    max_line: int = MIB
    log_size: int = 64 * KIB  # The end of a bot's stderr that a run keeps.
    # That one bot may use. With a limit, it stands still outside its turn. 0: no limit, whatever the default.
    cores: int | None = None

    def __post_init__(self) -> None:
        if not (math.isfinite(self.startup_time) and self.startup_time > 0):
            raise UsageError("--startup-time must be a number of seconds above 0, such as 10")
        if self.memory < 16 * MIB:
            raise UsageError("--memory must be at least 16M; give a size such as 512M or 2G")
        if self.memory > _MOST_MEMORY:
            raise UsageError("--memory is more than any machine has; give a size such as 512M or 2G")
        if self.cores is not None and not (type(self.cores) is int and 0 <= self.cores <= MAX_CORES):
            raise UsageError(f"--cores must be from 1 to {MAX_CORES}, not {self.cores}; 0 is no limit")
        if not KIB <= self.max_line <= 16 * MIB:
            raise UsageError("--max-line must be from 1K to 16M")
        if not KIB <= self.log_size <= 16 * MIB:
            raise UsageError("--log-size must be from 1K to 16M")
