"""What differs between playing on one's own machine and in a league."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from starlette.requests import Request

from arena.core import GameInfo
from arena.records.matches import Table
from arena.tools.play.web.person import Json
from arena.tools.play.web.process import Order
from arena.tools.site.app import Site


class Rival(NamedTuple):
    typed: str  # As a command takes it.
    label: str
    group: str
    games: Sequence[str] = ()  # Empty: any.


class Offer(NamedTuple):
    """What the lobby shows. A page can ask for nothing else."""

    games: Sequence[GameInfo]
    rivals: Sequence[Rival]
    chosen: Mapping[str, Any]  # At first: any of game, variant, players, rivals and seat.

    def plain(self) -> Json:
        games = [
            {
                **game._asdict(),
                "variants": [
                    {"name": name, "summary": summary, "players": list(players)}
                    for name, (summary, players) in game.variants.items()
                ],
                "options": [
                    {"name": name, **each._asdict()} for name, each in game.options.items() if each.choices
                ],
            }
            for game in self.games
        ]
        return {"games": games, "rivals": [rival._asdict() for rival in self.rivals], "chosen": self.chosen}


class Venue(Site, Protocol):
    """Its methods may raise UsageError or HTTPException, whose words the page shows."""

    async def player_of(self, request: Request) -> Hashable: ...

    async def offer(self) -> Offer: ...

    def table(self, game: str, variant: str, players: int, options: Mapping[str, str]) -> Table: ...

    async def levels(self, rival: str, table: Table) -> Json:
        """`choices` and `default`, if the bot declares a `level`."""

    def successors(self, rivals: Sequence[str], table: Table) -> Sequence[str]:
        """Who now takes the seats that these had in an earlier match."""

    def order(self, rivals: Sequence[str], table: Table, seat: int) -> Order:
        """On a new deal."""
