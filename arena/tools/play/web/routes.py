"""The routes of the page for playing. They are private to its scripts."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import orjson
import trio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.core.errors import ArenaError, UsageError
from arena.records.limits import KIB
from arena.records.matches import Table
from arena.records.seeds import checked_seed
from arena.tools.play.run import opening_in
from arena.tools.play.web.person import Json
from arena.tools.play.web.process import Order
from arena.tools.play.web.sittings import Full, Sittings
from arena.tools.play.web.venue import Offer, Venue
from arena.tools.site.assets import Asset, own, script, style
from arena.tools.site.cache import PRIVATE

_LONGEST_WAIT = 20  # Less than a stalled connection gets.
_LONGEST_BODY = 16 * KIB
_DAMAGED = "that is no request of this page's; reload it"


def play_assets() -> dict[str, Asset]:
    ours = own(__package__, *(f"scripts/{name}.js" for name in ("touch", "show", "table", "lobby", "play")))
    return {"play.js": script(("scene",), (), ours), "play.css": style(own(__package__, "styles/play.css"))}


def play_routes(venue: Venue, sittings: Sittings) -> list[Route]:
    async def page(request: Request) -> Response:
        return HTMLResponse(venue.render("play.html", "play"))

    async def offer(request: Request) -> Json:
        await venue.player_of(request)
        return (await venue.offer()).plain()

    async def levels(request: Request) -> Json:
        await venue.player_of(request)
        wish, offered = await _body(request), await venue.offer()
        return await venue.levels(_rival(offered, wish.get("rival")), _table(venue, offered, wish))

    async def state(request: Request) -> Json:
        """It waits for news, if the page has none to come."""
        player, asked = await venue.player_of(request), request.query_params
        revision = asked.get("revision", "")[:9]
        known = asked.get("sitting", ""), int(revision) if revision.isdecimal() else 0
        if (sitting := sittings.of(player)) and not sitting.has_news(*known):
            with trio.move_on_after(_LONGEST_WAIT):
                await sitting.changed()
        return sitting.state(*known) if (sitting := sittings.of(player)) else {"sitting": None}

    async def start(request: Request) -> Json:
        player, wish = await venue.player_of(request), await _body(request)
        last = sittings.of(player)
        match wish:
            case {"again": "rematch"} if last:
                fresh = replace(last.order.settings, seed=checked_seed(None))
                order = last.order._replace(settings=fresh, past=None)
            case {"again": "swap"} if last and not last.order.past:
                order = last.order._replace(seat=(last.order.seat + 1) % last.order.table.players)
            case {"match": str(match_id), "seat": int(seat), "request": int(request_id)}:
                order = await _takeover(venue, match_id, int(seat), request_id)
            case _:
                order = await _new_match(venue, wish)
        order = order._replace(rivals=venue.successors(order.rivals, order.table))
        return sittings.start(player, order).state("", 0)

    async def command(request: Request) -> Json:
        player, given = await venue.player_of(request), await _body(request)
        if not ((sitting := sittings.of(player)) and sitting.obey(given)):
            raise HTTPException(409, "the match has moved on since that was shown")
        return {}

    return [
        Route("/play", page),
        Route("/api/play", _answering(state)),
        Route("/api/play/offer", _answering(offer)),
        *(
            Route(f"/api/play/{each.__name__}", _answering(each), methods=["POST"])
            for each in (levels, start, command)
        ),
    ]


def _answering(route: Callable[[Request], Awaitable[Json]]) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            body = orjson.dumps(await route(request))
        except ArenaError as error:
            raise HTTPException(400, str(error)) from None
        except Full as error:
            raise HTTPException(429, str(error), {"retry-after": "60"}) from None
        return Response(body, headers=PRIVATE, media_type="application/json")

    return answer


async def _body(request: Request) -> Json:
    body = b""
    try:
        async for part in request.stream():
            if len(body := body + part) > _LONGEST_BODY:
                raise UsageError(_DAMAGED)
        found = orjson.loads(body)
    except (ValueError, ClientDisconnect):
        found = None
    if not isinstance(found, dict):
        raise UsageError(_DAMAGED)
    return found


async def _new_match(venue: Venue, wish: Json) -> Order:
    offered = await venue.offer()
    table = _table(venue, offered, wish)
    match wish:
        case {"rivals": list(wanted), "levels": list(levels), "seat": int(seat)} if len(wanted) == len(
            levels
        ) == table.players - 1 and seat in range(table.players):
            rivals = [_rival(offered, each, table.game) for each in wanted]
        case _:
            raise UsageError(_DAMAGED)
    for index, level in enumerate(levels):
        if level is not None:
            if type(level) is not int or level not in (await venue.levels(rivals[index], table)).get(
                "choices", ()
            ):
                raise UsageError("that rival has no such level; choose another")
            rivals[index] += f":level={level}"
    return venue.order(rivals, table, int(seat))


def _table(venue: Venue, offered: Offer, wish: Json) -> Table:
    match wish:
        case {"game": str(game), "variant": str(variant), "players": int(players), "options": dict(options)}:
            for info in offered.games:
                # An option without choices may name a file, so only the command line sets one.
                known = [(name, each) for name, option in info.options.items() for each in option.choices]
                is_seated = variant in info.variants and players in info.variants[variant].players
                if info.name == game and is_seated and all(each in known for each in options.items()):
                    return venue.table(game, variant, players, options)
    raise UsageError("that table is not on offer here; reload the page")


def _rival(offered: Offer, typed: Any, game: str | None = None) -> str:
    for rival in offered.rivals:
        if rival.typed == typed and (not game or game in (rival.games or [game])):
            return rival.typed
    raise UsageError("that rival is not on offer any more; reload the page, and choose another")


async def _takeover(venue: Venue, match_id: str, seat: int, request_id: int) -> Order:
    match = await venue.find(match_id)
    if seat not in range(match.table.players) or not 1 <= request_id <= match.asked[seat]:
        raise UsageError("that seat has no such decision in this match")
    usual = venue.order([], match.table, seat)
    opening = await trio.to_thread.run_sync(opening_in, match, seat, request_id, usual.settings)
    return usual._replace(rivals=opening.rivals, past=opening.past, settings=opening.settings)
