"""The plan of a comparison or a tuning. It is stored, so that either can be resumed."""

from dataclasses import dataclass, field
from typing import Literal

from arena.records.matches import Entrant, Table
from arena.records.params import Param
from arena.records.tournament import Run

Requirement = Literal["better", "not-worse"]


@dataclass
class Experiment(Run):
    kind: Literal["compare", "tune"]
    table: Table
    rounds: int  # The most that a comparison plays, or a search's budget.
    margin: float
    bots: list[Entrant] = field(default_factory=list)  # NEW, OLD and any more seats; or the bot to tune.
    params: dict[str, Param] = field(default_factory=dict)  # Those to tune. A default is where it starts.
    typed: str = ""  # The bot to tune as the user named it, less its values.
    require: Requirement | None = None  # The verdict that a comparison was asked to reach.
