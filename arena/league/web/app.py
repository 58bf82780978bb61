"""The routes. docs/reference/league.md lists them."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.league.state import League
from arena.league.web import assets
from arena.league.web.pages import Pages
from arena.league.web.playing import LeagueVenue
from arena.league.web.uploads import Uploads
from arena.records.matches import Entrant
from arena.store.league.leagues import is_sole_owner
from arena.tools.play.web.routes import play_assets, play_routes
from arena.tools.play.web.sittings import Sittings
from arena.tools.site.app import make_site
from arena.tools.site.cache import PRIVATE, Cache
from arena.tools.site.replays import Replays


def make_app(league: League, replays: Replays, sittings: Sittings) -> Starlette:
    pages, uploads, cache = Pages(league), Uploads(league), Cache()
    venue = LeagueVenue(league, pages, uploads)

    async def home(request: Request) -> Response:
        return await cache.answer(request, "home", pages.revision(), pages.home)

    async def bot(request: Request) -> Response:
        name, version, rival = (request.query_params.get(key, "") for key in ("name", "version", "rival"))
        live = {entrant for entrant in league.standings.entrants() if entrant.name == name}
        revision = league.standings.refreshes, league.standings.resting, live
        key = f"bot {name, version, rival}"
        return await cache.answer(request, key, revision, lambda: pages.bot(name, version, rival))

    async def ratings(request: Request) -> Response:
        return await cache.answer(
            request, "ratings", league.standings.revision, pages.ratings, "application/json"
        )

    async def rules(request: Request) -> Response:
        game = request.query_params.get("game", league.run.tables[0].game)
        return await cache.answer(request, f"rules {game}", None, lambda: pages.rules(game))

    async def sign_in(request: Request) -> Response:
        return await cache.answer(request, "me", league.why_closed(), pages.sign_in)

    async def own_uploads(request: Request) -> Response:
        return HTMLResponse(await pages.own_uploads(await uploads.member_of(request)), headers=PRIVATE)

    async def starter(request: Request) -> Response:
        name = request.path_params["name"]
        headers = {"content-disposition": f'attachment; filename="{name}"'}
        return Response(assets.starter(name), media_type="application/octet-stream", headers=headers)

    async def is_owner(request: Request, bot: Entrant) -> bool:
        try:
            member = await uploads.member_of(request)
        except HTTPException:  # A visitor.
            return False
        return await league.reader.run(is_sole_owner, member.id, bot)

    routes = [
        Route("/", home),
        Route("/bot", bot),
        Route("/rules", rules),
        Route("/me", sign_in),
        Route("/me/uploads", own_uploads),
        Route("/starters/{name}", starter),
        Route("/api/ratings", ratings),
        Route("/api/submissions", uploads.receive, methods=["POST"]),
        Route("/api/submissions/{id}", uploads.status),
        *play_routes(venue, sittings),
    ]
    return make_site(venue, replays, cache, routes, assets.league_assets() | play_assets(), is_owner)
