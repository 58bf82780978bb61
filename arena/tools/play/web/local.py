"""`arena play --web`: a server on loopback, for one person."""

import socket
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena import __version__
from arena.core import GameInfo
from arena.core.errors import ArenaError, UsageError
from arena.engine.blocking import deferred_interrupts
from arena.engine.entrants.preparation import finder_for, open_finder, seat_bots
from arena.engine.workers.executor import ungrouped
from arena.games.registry import check_move_time, game_class, game_name, game_names, make_table
from arena.hosting.finding.folders import BOTS_FOLDER, built_in
from arena.records.defaults import MOVE_TIME
from arena.records.matches import Match, Table
from arena.records.params import Param
from arena.records.seeds import checked_seed
from arena.records.settings import Settings
from arena.store.bots import stored_versions
from arena.store.database import check_destination, open_if_there, open_store
from arena.store.matches import find_match
from arena.tools.play.run import DEFAULT_RIVAL
from arena.tools.play.web.person import Json
from arena.tools.play.web.process import Order
from arena.tools.play.web.routes import play_assets, play_routes
from arena.tools.play.web.sittings import Sittings
from arena.tools.play.web.venue import Offer, Rival
from arena.tools.site.app import everybody, make_site
from arena.tools.site.assets import templates
from arena.tools.site.cache import Cache
from arena.tools.site.replays import Replays
from arena.views.web.captions import versioned
from arena.views.web.connections import address_of, listen, serve_connections
from arena.views.web.guard import Guard, trusted_hosts

_HOST = "127.0.0.1"
_PLAYER = "the only one"
_LOOK_INTERVAL = 0.1
_MOST_LEVELS = 20


class Defaults(NamedTuple):
    """What the command line gave."""

    rivals: Sequence[str]
    game: str | None
    table: Mapping[str, Any]
    seat: int
    judge: str | None


def serve_locally(
    first: Order | None, defaults: Defaults, settings: Settings, port: int, on_ready: Callable[[str], None]
) -> None:
    """Until Ctrl-C or SIGTERM. `on_ready` gets the address, once any first match has its bots."""
    check_destination(settings.db)
    venue = _LocalVenue(defaults, settings, is_seed_used=first is not None)
    with listen(_HOST, port) as listener, deferred_interrupts() as stop:
        trio.run(_run, venue, first, listener, on_ready, stop)


async def _run(
    venue: "_LocalVenue",
    first: Order | None,
    listener: socket.socket,
    on_ready: Callable[[str], None],
    stop: threading.Event,
) -> None:
    async def home(request: Request) -> Response:
        return RedirectResponse("play")

    async def serve() -> None:
        sittings = Sittings(nursery)
        if first:
            sitting = sittings.start(_PLAYER, first)
            while not (sitting.is_seated or sitting.is_over):
                await sitting.changed()
            if not sitting.is_seated:
                raise sitting.error or ArenaError(
                    "the match could not be started; the lines above may say why"
                )
        nursery.start_soon(venue.replays.keep_reviewing)
        routes = [Route("/", home), *play_routes(venue, sittings)]
        app = make_site(venue, venue.replays, Cache(), routes, play_assets(), everybody)
        on_ready(address_of(listener))
        guarded = partial(Guard, app, trusted_hosts(listener, _HOST, ()))
        await serve_connections(listener, guarded, False, venue.settings.say)

    with ungrouped():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(serve)
            while not stop.is_set():  # noqa: ASYNC110 (a signal handler sets it)
                await trio.sleep(_LOOK_INTERVAL)
            nursery.cancel_scope.cancel()


class _LocalVenue:
    def __init__(self, defaults: Defaults, settings: Settings, *, is_seed_used: bool) -> None:
        if not defaults.game and defaults.table.keys() & {"variant", "options"}:
            raise UsageError("--variant and --option belong to one game; name it with --game")
        if "move_time" in defaults.table:
            check_move_time(defaults.table["move_time"])
        with open_finder(settings) as finder:  # A wrong name is an error now, and not on the page.
            for typed in (*defaults.rivals, *filter(None, [defaults.judge])):
                finder.find(typed)
        self.settings = settings
        trust = settings.trust if defaults.judge else ()
        access = {"trust": trust, "sandbox": settings.access.strict, "sandbox_allow": settings.access.allowed}
        self.replays = Replays(settings, judge=defaults.judge, **access)
        self._templates = templates(__package__)
        self._defaults = defaults
        self._is_seed_used = is_seed_used
        self._levels: dict[tuple[str, str], Json] = {}
        self._asking = trio.Lock()

    async def player_of(self, request: Request) -> Hashable:
        return _PLAYER

    async def offer(self) -> Offer:
        rivals, game, table, seat, _ = self._defaults
        players = table.get("players", max(len(rivals) + 1, 2))
        chosen = {
            "game": game and game_name(game),
            "players": players,
            "seat": seat,
            "rivals": rivals,
            "rival": DEFAULT_RIVAL,
        }
        return Offer(_games(), await trio.to_thread.run_sync(self._rivals), chosen)

    def _rivals(self) -> list[Rival]:
        with open_if_there(self.settings.db) as store:
            finder = finder_for(store, replace(self.settings, say=lambda _: None))
            own = finder.in_folder(BOTS_FOLDER, everything=True) if BOTS_FOLDER.is_dir() else []
            versions = [each for each in stored_versions(store) if not each.entrant.params]
        rivals = [Rival(name, name, "Built in") for name in built_in()]
        rivals += [Rival(each.entrant.name, each.entrant.name, "Your bots") for each in own if each.snapshot]
        rivals += [Rival(typed, typed, "Your bots") for typed in self._defaults.rivals]
        rivals += [
            Rival(str(entrant), f"{versioned(entrant)} ({first_used[:10]})", "Stored versions")
            for entrant, _, first_used in sorted(versions, key=lambda each: each.entrant.name)
        ]
        return list({rival.typed: rival for rival in reversed(rivals)}.values())[::-1]

    def table(self, game: str, variant: str, players: int, options: Mapping[str, str]) -> Table:
        given, known = self._defaults.table, game_class(game).info.options
        kept = given.get("options", {}) if game == game_name(self._defaults.game or game) else {}
        kept = {name: value for name, value in kept.items() if name in known and not known[name].choices}
        return make_table(game, variant, players, kept | dict(options), given.get("move_time", MOVE_TIME))

    async def levels(self, rival: str, table: Table) -> Json:
        def ask() -> Json:
            with (
                suppress(UsageError),
                seat_bots([rival], table, self.settings, "trial") as (roster, [entrant]),
            ):
                level = roster.parameters(entrant, table).get("level")
                if (
                    isinstance(level, Param)
                    and level.integer
                    and level.high - level.low < _MOST_LEVELS
                    and not entrant.params
                ):
                    return {
                        "choices": [*range(int(level.low), int(level.high) + 1)],
                        "default": level.default,
                    }
            return {}

        async with self._asking:
            if (rival, table.game) not in self._levels:
                self._levels[rival, table.game] = await trio.to_thread.run_sync(ask)
        return self._levels[rival, table.game]

    def successors(self, rivals: Sequence[str], table: Table) -> Sequence[str]:
        return rivals

    def order(self, rivals: Sequence[str], table: Table, seat: int) -> Order:
        settings = replace(self.settings, seed=checked_seed(None)) if self._is_seed_used else self.settings
        self._is_seed_used = True
        return Order(rivals, table, seat, settings, judge=self._defaults.judge)

    async def find(self, match_id: str) -> Match:
        def read() -> Match:
            with open_store(self.settings.db) as store:
                return find_match(store, match_id)

        try:
            return await trio.to_thread.run_sync(read)
        except UsageError as error:
            raise HTTPException(404, str(error)) from None

    def render(self, template: str, tab: str, **values: Any) -> str:
        return self._templates.get_template(template).render(
            tabs=[], tab=tab, version=__version__, **{"replays": [], **values}
        )


def _games() -> list[GameInfo]:
    games = []
    for name in game_names():
        with suppress(ArenaError):  # One broken plug-in must not close the lobby.
            games.append(game_class(name).info)
    return games
