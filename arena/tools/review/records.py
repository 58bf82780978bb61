"""What a review finds. Values and costs are shares of a match's points, from 0 to 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.core import Seat
from arena.records.matches import Entrant, Match, Table
from arena.records.reference import SHORT_ID, Reference


@dataclass(frozen=True)
class JudgedDecision:
    match: str
    seat: Seat
    bot: str
    version: str
    request_id: int
    decision: str
    choice: int  # An index into `legal`, as is `best`.
    best: int
    cost: float
    noise: float
    net_cost: float  # With an allowance for the noise.
    mistake: bool
    played: str  # `choice` in words, and `better` is `best`.
    better: str
    values: Sequence[float]
    leads: Sequence[float] | None  # In the game's own points, if the judge gives them.
    lead_cost: float | None  # The lead given up. None unless the match was all but decided.
    played_kind: str  # `played` and `better`, less what is particular to this position.
    better_kind: str
    advice: str  # The judge's.
    note: str | None  # The bot's own, which is only for those who may read its log.

    @property
    def chance(self) -> float:
        """What the seat could expect after its choice."""
        return self.values[self.choice]

    @property
    def reference(self) -> str:
        return str(Reference(self.match[:SHORT_ID], str(self.seat), self.request_id))


@dataclass(frozen=True)
class MistakeGroup:
    """The times that one entrant at one table chose one kind of action where another kind was best."""

    bot: str
    version: str
    decision: str
    played: str
    better: str
    cost: float  # In all, as is the next.
    lead_cost: float | None  # None unless these are slips in matches that were all but decided.
    decisions: Sequence[JudgedDecision]  # The costliest first.


@dataclass(frozen=True)
class SeatAccount:
    """Where a seat's result came from: it is one half, plus the other four."""

    seat: Seat
    result: float
    play: float
    rivals: float
    forfeits: float
    luck: float


@dataclass(frozen=True)
class MatchReview:
    match: Match
    judge: Entrant
    judged: Sequence[Seat]
    decisions: Sequence[JudgedDecision]  # In the order of play.
    seats: Sequence[SeatAccount]  # Empty unless every seat was judged.


@dataclass(frozen=True)
class BotReview:
    """One entrant at one table."""

    bot: str
    version: str
    table: Table
    judge: Entrant
    matches: int
    faults: int  # Of those matches. A forfeit is no decision, so it has no cost.
    cost_per_match: float
    interval: tuple[float, float] | None  # None: all its matches had one deal.
    by_decision: Mapping[str, float]  # These add up to `cost_per_match`.
    net_cost_per_match: float
    mistakes: Mapping[str, int]  # By kind of decision, as is the next.
    decisions: Mapping[str, int]


@dataclass(frozen=True)
class Review:
    decisions: Sequence[JudgedDecision]  # The costliest first.
    bots: Sequence[BotReview]
    matches: Sequence[MatchReview]
    groups: Sequence[MistakeGroup]  # The costliest first, and then those that cost only lead.
