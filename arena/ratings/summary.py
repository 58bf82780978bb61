"""What a table's matches add up to. Scores run from 0 to 1, and every interval is a 95% one."""

from dataclasses import dataclass
from typing import Literal

from arena.records.matches import Entrant

RankBy = Literal["score", "mu", "elo"]


@dataclass(frozen=True)
class Totals:
    """What is known of an entrant without working out any interval."""

    entrant: Entrant
    mu: float
    sigma: float
    matches: int
    wins: int
    draws: int
    losses: int
    faults: int


@dataclass(frozen=True)
class Standing(Totals):
    score: float  # Its share of the points in an even round-robin of the shown entrants.
    interval: tuple[float, float]
    inseparable_from_next: bool  # The results do not show it to be better than the row below.
    mean_move_seconds: float
    slowest_move_seconds: float
    elo: float
    elo_interval: tuple[float, float]
    predicted: bool  # It has not met all of the shown entrants, or some too seldom.
    fixed: bool  # It is a fixed opponent, so its score is against the others, and it has no place among them.


@dataclass(frozen=True)
class PlayedScore:
    """A score that rests on played matches alone."""

    score: float  # The mean of `against`.
    interval: tuple[float, float]
    against: dict[Entrant, float]  # The share against each opponent that it met.


@dataclass(frozen=True)
class HeadToHead:
    """How often `bot` finished ahead of `opponent`, level with it and behind it."""

    bot: Entrant
    opponent: Entrant
    matches: int
    wins: int
    draws: int
    losses: int
    score: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class SeatScore:
    """The share of the points that went to one seat: 0.5 is no advantage, at any number of seats."""

    seat: int
    matches: int
    score: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class HistoryPoint:
    matches: int
    mu: dict[Entrant, float]  # Only those that had played by then.


@dataclass(frozen=True)
class Summary:
    standings: list[Standing]
    pairs: list[HeadToHead]
    seats: list[SeatScore]
    history: list[HistoryPoint]
