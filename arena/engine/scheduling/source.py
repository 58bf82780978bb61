"""What the engine asks of whatever decides the matches, and what it tells in return."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from arena.engine.scheduling.stop_rules import StopRule
from arena.engine.workers.batch import Batch
from arena.records.seating import Seating


@dataclass(frozen=True)
class Progress:
    done: int  # Matches of the schedule that are stored, by now or from before.
    total: int | None  # None while only a duration limits the run.
    seconds_left: float | None


@dataclass
class Effort:
    """What the engine has done since it started."""

    done: int = 0  # Matches of the open rounds that are in, by now or from before.
    new_matches: int = 0
    rounds: int = 0  # Opened.
    settled_rounds: int = 0  # The stop rule has heard every match before this round.
    process_starts: int = 0
    starting_seconds: float = 0.0
    busy_seconds: float = 0.0  # Summed over the workers.
    seconds: float = 0.0
    unplayed: int = 0  # Matches that failed through no bot's fault.
    errors: list[str] = field(default_factory=list)  # The first few different reasons.
    interrupted: bool = False


class Source(Protocol):
    @property
    def rule(self) -> StopRule: ...

    def next_wave(self, effort: Effort) -> range | None:
        """The rounds to open next: none just now if empty, and none ever if None.

        They follow the open rounds, or once all those are settled, may start again from round 0.
        """

    def open(self, wave: range) -> Iterable[tuple[Seating, range]]:
        """Each seating that plays in these rounds, with the rounds in which it does."""

    def batch(self, seating: Seating, rounds: Sequence[int]) -> Batch: ...

    def progress(self, effort: Effort, queued: int) -> Progress: ...
