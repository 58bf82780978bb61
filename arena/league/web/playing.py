"""What a league lets people watch, and its members play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from arena.core.errors import UsageError
from arena.games.registry import game_class
from arena.league.state import League
from arena.league.web.pages import Pages
from arena.league.web.uploads import Uploads
from arena.records.matches import Entrant, Match, Table
from arena.records.seeds import checked_seed
from arena.store.matches import find_match
from arena.tools.play.web.person import Json
from arena.tools.play.web.process import Order
from arena.tools.play.web.venue import Offer, Rival

MOST_SITTINGS = 8
IDLE_SECONDS = 600.0
MATCHES_AN_HOUR = 60  # For each member, since every finished one is stored.

_SHORTEST_ID = 6


class LeagueVenue:
    def __init__(self, league: League, pages: Pages, uploads: Uploads) -> None:
        self._league = league
        self._pages = pages
        self._uploads = uploads

    async def player_of(self, request: Request) -> int:
        return (await self._uploads.member_of(request)).id

    async def offer(self) -> Offer:
        league, games = self._league, []
        plays: dict[Entrant, list[str]] = {}
        for table in league.run.tables:
            info = game_class(table.game).info
            variant = info.variants[table.variant]._replace(players=[table.players])
            games.append(info._replace(variants={table.variant: variant}, options={}))
            for entrant in league.standings.entrants_at(table):
                plays.setdefault(entrant, []).append(table.game)
        shown = sorted(entrant for entrant in plays if not league.hiding.hides(entrant.name))
        return Offer(games, [Rival(str(each), each.name, "Live bots", plays[each]) for each in shown], {})

    def table(self, game: str, variant: str, players: int, options: Mapping[str, str]) -> Table:
        return next(table for table in self._league.run.tables if table.game == game)

    async def levels(self, rival: str, table: Table) -> Json:
        """A member's bot plays as it does in the league."""
        return {}

    def successors(self, rivals: Sequence[str], table: Table) -> Sequence[str]:
        """Their live versions. A copy, such as `ana-2`, is known by its version alone."""
        league, found = self._league, []
        live = sorted(
            each for each in league.standings.entrants_at(table) if not league.hiding.hides(each.name)
        )
        for name, _, version in (rival.rpartition("@") for rival in rivals):
            same = [each for each in live if each.name == name] or [
                each for each in live if each.version == version
            ]
            if not same:
                raise UsageError(f"{name} no longer plays in this league; start a new match")
            found.append(str(same[0]))
        return found

    def order(self, rivals: Sequence[str], table: Table, seat: int) -> Order:
        usual = self._league.settings
        # So a bot is paused while a person thinks.
        limits = replace(usual.limits, cores=usual.limits.cores or 1)
        settings = replace(usual, seed=checked_seed(None), limits=limits, jobs=1, cluster=None)
        return Order(rivals, table, seat, settings, shows_logs=False)

    async def find(self, match_id: str) -> Match:
        """The league stores a deal when all its seatings are over. A person's match takes its whole id."""
        league = self._league
        try:
            match = (
                await league.reader.run(find_match, match_id[:16]) if len(match_id) >= _SHORTEST_ID else None
            )
        except UsageError:  # Its message names other matches.
            match = None
        is_persons = match and match.id == match_id and any(each.is_person for each in match.entrants)
        is_ours = match and any(table.id == match.table.id for table in league.run.tables)
        if not match or not (match.tournament == league.run.id or (is_persons and is_ours)):
            raise HTTPException(404, "this league has no such match")
        if league.hiding.hides(*match.bots):
            raise HTTPException(403, "a hidden bot played in this match, so it has no replay")
        return replace(match, labels=None)  # They are the organiser's own words.

    def render(self, template: str, tab: str, **values: Any) -> str:
        return self._pages.render(template, tab, **values)
