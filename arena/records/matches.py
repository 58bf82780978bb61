"""What is played, by whom, and how it ended."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from arena.core.identity import Deal, digest
from arena.core.values import Seat
from arena.records.params import Values, split_name

PROTOCOL = 1
PERSONS_VERSION = "person"  # How it starts. No bot's does, as those are hexadecimal.

FaultKind = Literal["crash", "timeout", "malformed", "illegal"]
RunKind = Literal["tournament", "match", "compare", "tune"]


class Entrant(NamedTuple):
    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def params(self) -> dict[str, Any]:
        """The values that are set, which are part of the name."""
        return split_name(self.name)[1]

    @property
    def is_person(self) -> bool:
        return self.version.startswith(PERSONS_VERSION)

    @property
    def plain(self) -> "Entrant":
        """The same code, with no value set."""
        return Entrant(split_name(self.name)[0], self.version)


def labels_of(entrants: Sequence[Entrant], labels: Mapping[Entrant, str] | None = None) -> list[str]:
    """Names for people: with a version's label, or else with the version where two share a name."""
    names = [entrant.name for entrant in set(entrants)]

    def name_of(entrant: Entrant) -> str:
        if labels and entrant.plain in labels:
            return f"{entrant.name}@{labels[entrant.plain]}"
        return entrant.name if names.count(entrant.name) == 1 else f"{entrant.name}@{entrant.version[:6]}"

    return list(map(name_of, entrants))


@dataclass(frozen=True)
class Table:
    """Everything that must be equal for two matches to share ratings."""

    game: str
    variant: str
    options: Mapping[str, str]
    rules_version: int
    players: int
    move_time: float
    setup: Mapping[str, Any] = field(repr=False)
    # What people call the options that the game has made a hash of, such as a deck's file name.
    shown: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def id(self) -> str:
        rules = (self.game, self.variant, dict(self.options), self.rules_version, dict(self.setup))
        return digest("table", *rules, self.players, float(self.move_time))[:12]

    @property
    def title(self) -> str:
        options = "".join(f", {key}={self.shown.get(key, value)}" for key, value in self.options.items())
        return f"{self.game} ({self.variant}{options}, {self.players} players, {self.move_time:g} s a move)"

    def hello(self, params: Values | None = None) -> dict[str, Any]:
        """The message that tells a bot's process of this table, and of the values that were set for it."""
        return {
            "type": "hello",
            "protocol": PROTOCOL,
            "game": self.game,
            "variant": self.variant,
            "options": dict(self.options),
            "players": self.players,
            "move_time": self.move_time,
            "setup": dict(self.setup),
            "params": dict(params or {}),
        }

    def fields(self) -> dict[str, Any]:
        """How machine-readable output names this table."""
        return {
            "table": self.id,
            "game": self.game,
            "variant": self.variant,
            "options": dict(self.options),
            "rules_version": self.rules_version,
            "players": self.players,
            "move_time": self.move_time,
        }


@dataclass(frozen=True, slots=True)
class Fault:
    seat: Seat
    kind: FaultKind
    message: str
    request_id: int = 0  # 0: the bot failed to start.
    request: str = ""
    reply: str = ""
    seconds: float = 0.0
    cpu_seconds: float | None = None
    stderr: str = ""


@dataclass(slots=True)
class Match:
    """One whole game. The seed, the round and the choices are enough to replay it."""

    id: str
    table: Table
    kind: RunKind
    tournament: int | None
    seed: str
    round: int
    lineup: str  # With `round` before it and `rotation` after, the match's place in the schedule.
    rotation: int
    entrants: Sequence[Entrant]  # By seat, as are the next four.
    ranks: Sequence[int]
    scores: Sequence[int]
    asked: Sequence[int]  # How many requests each seat got.
    thinking: Sequence[Sequence[int]]  # Microseconds: in all, and for the slowest move.
    choices: Sequence[int | None]  # Every answer in order, seats ascending within a step. None: a fault.
    faults: Sequence[Fault] = ()
    details: Mapping[str, Any] | None = None
    counts: bool = field(default=True, compare=False)  # False once void, or played again under other limits.
    replaced_by: int | None = None  # The tournament that played it again.
    # What bots said of their moves, by seat and request. Show one only to those who may read that bot's log.
    notes: Mapping[tuple[Seat, int], str] = field(default_factory=dict, compare=False, repr=False)
    worded: Sequence[Seat] = field(default=(), compare=False)  # The seats that asked for words.
    labels: Mapping[Entrant, str] | None = field(default=None, compare=False, repr=False)  # Of versions.

    @property
    def names(self) -> list[str]:
        """By seat, for people."""
        return labels_of(self.entrants, self.labels)

    @property
    def deal(self) -> Deal:
        return Deal(self.seed, self.table.game, self.round)

    @property
    def bots(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @property
    def versions(self) -> list[str]:
        return [entrant.version for entrant in self.entrants]

    @property
    def decisions(self) -> int:
        return len(self.choices)

    @property
    def rated(self) -> bool:
        return self.counts and self.kind == "tournament" and len(self.faults) < len(self.entrants)


class MatchSummary(NamedTuple):
    """Just enough of a match for a stop rule. Sketches sort in schedule order."""

    round: int
    lineup: str
    rotation: int
    id: str
    table_id: str
    seed: str
    entrants: Sequence[Entrant]
    ranks: Sequence[int]
    offenders: Sequence[int]
    scores: Sequence[int] = ()

    @classmethod
    def of(cls, match: Match) -> "MatchSummary":
        place = (match.round, match.lineup, match.rotation, match.id, match.table.id, match.seed)
        return cls(*place, match.entrants, match.ranks, [fault.seat for fault in match.faults], match.scores)


def match_id(table: Table, seed: str, round_: int, entrants: Sequence[Entrant], kind: RunKind) -> str:
    return digest("match", table.id, seed, round_, entrants, kind)[:16]


def replaced_id(original: str, by_tournament: int) -> str:
    """A match that is played again hands over its id, and keeps this one."""
    return digest("replaced", original, by_tournament)[:16]


def points_of(ranks: Sequence[int], seat: Seat) -> dict[Seat, float]:
    """Against each other seat: 1 for finishing ahead, and a half for finishing level."""
    ours = ranks[seat]
    return {
        other: (1 + (ours < rank) - (ours > rank)) / 2 for other, rank in enumerate(ranks) if other != seat
    }


def result_of(ranks: Sequence[int], seat: Seat) -> Literal["win", "draw", "loss"]:
    if ranks[seat]:
        return "loss"
    return "win" if ranks.count(0) == 1 else "draw"
