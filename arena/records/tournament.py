"""A tournament's plan, and who entered it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from arena import __version__
from arena.records.access import Access
from arena.records.limits import Limits
from arena.records.matches import Entrant, Table
from arena.records.seeds import match_seed

Status = Literal["rated", "withdrawn", "failed"]

UPLOADED = "upload:"  # Starts the origin of a bot that a member sent to a league.


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@dataclass(frozen=True)
class Entry:
    """One submission at one table."""

    table_id: str
    entrant: Entrant  # Its version is empty if no snapshot could be taken.
    origin: str
    joined: int = 0  # 0, or which extension brought it in.
    status: Status = "rated"
    reason: str | None = None
    removed: bool = False  # By the organiser. Its stored matches stay, and it plays no more.
    turn: int = 0  # Higher for whatever was entered later, in any tournament. 0 until it is stored.
    edited: bool = False  # An extension found a newer version, which did not join.


@dataclass
class Run:
    """What is stored of any run, so that it can be resumed."""

    seed: str
    _: KW_ONLY
    limits: Limits = field(default_factory=Limits)
    access: Access = field(default_factory=Access)
    against: list[Entrant] = field(default_factory=list)  # Fixed opponents: a line-up has one other bot.
    id: int = 0  # 0 until it is stored.
    created: str = field(default_factory=now)
    finished: str | None = None


@dataclass
class Tournament(Run):
    tables: list[Table]
    rounds: int | None  # None: as many as `duration` allows.
    duration: float | None = None
    folders: list[str] = field(default_factory=list)  # Where an extension looks for late bots.
    gauntlet: list[Entrant] = field(default_factory=list)  # Every line-up has one of them.
    entries: list[Entry] = field(default_factory=list)
    seconds: float = 0.0  # Spent playing, since `duration` was last set.
    arena_version: str = __version__
    void: bool = False
    live: bool = False  # A league's final: its field is the members, and an extension looks for late ones.
    turn: int = 0  # Higher for a tournament that was started, or asked for again, later.

    def seed_for(self, members: Sequence[Entrant]) -> str:
        """The seed of this line-up's matches."""
        dealt_by = [member for member in members if member in self.against] or members
        return match_seed(self.seed, (member.name for member in dealt_by))

    def conditions(self) -> object:
        """All that can decide whether a bot faults, apart from the table."""
        return replace(self.limits, log_size=Limits.log_size), set(self.access.allowed), self.access.trusted

    def enter(self, late: Sequence[Entry]) -> None:
        """Add late bots, in place of earlier failures to start from the same file or under the same name."""
        joined = max(entry.joined for entry in self.entries) + 1
        origins, names = {entry.origin for entry in late}, {entry.entrant.name for entry in late}
        self.entries = [
            entry
            for entry in self.entries
            if entry.status != "failed" or not (entry.origin in origins or entry.entrant.name in names)
        ]
        self.entries += [replace(entry, joined=joined) for entry in late]

    def dropped_opponents(self) -> list[Entrant]:
        """The fixed opponents that the organiser took out. They count in no score."""
        removed = {entry.entrant for entry in self.entries if entry.removed}
        return [each for each in self.against if each in removed]

    def playing(self, table: Table | None = None) -> list[Entry]:
        entries = (entry for entry in self.entries if entry.status != "failed")
        return [entry for entry in entries if table is None or entry.table_id == table.id]
