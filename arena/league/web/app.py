"""The routes. docs/league-reference.md lists them."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from arena.league.state import League
from arena.league.web import assets
from arena.league.web.cache import Cache
from arena.league.web.pages import Pages
from arena.league.web.replays import Replays
from arena.league.web.uploads import PRIVATE, Uploads


def make_app(league: League, replays: Replays) -> Starlette:
    pages, uploads, cache = Pages(league), Uploads(league), Cache()
    replay_cache = Cache()  # Drawing a match takes a while, and must not hold up the other pages.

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

    async def match(request: Request) -> Response:
        found = await replays.find(request.query_params.get("id", ""))

        async def page() -> str:
            return pages.render("match.html", "matches", replays=[await replays.draw(found)])

        return await replay_cache.answer(request, found.id, None, page)

    async def review(request: Request) -> Response:
        found = await replays.find(request.path_params["id"])
        state = replays.request_review(found) if request.method == "POST" else replays.review_of(found)
        return JSONResponse(state, 202 if state["status"] == "waiting" else 200, PRIVATE)

    async def sign_in(request: Request) -> Response:
        return await cache.answer(request, "me", league.why_closed(), pages.sign_in)

    async def own_uploads(request: Request) -> Response:
        return HTMLResponse(await pages.own_uploads(await uploads.member_of(request)), headers=PRIVATE)

    async def pulse(request: Request) -> Response:
        return cache.pulse(request)

    async def asset(request: Request) -> Response:
        text, kind = assets.asset(request.path_params["name"])

        async def content() -> str:
            return text

        return await cache.answer(request, f"asset {request.path_params['name']}", None, content, kind)

    async def starter(request: Request) -> Response:
        name = request.path_params["name"]
        headers = {"content-disposition": f'attachment; filename="{name}"'}
        return Response(assets.starter(name), media_type="application/octet-stream", headers=headers)

    async def refuse(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        if "text/html" in request.headers.get("accept", "") and request.url.path.count("/") == 1:
            return HTMLResponse(pages.render("refusal.html", "", words=error.detail), error.status_code)
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)

    async def apologise(request: Request, error: Exception) -> Response:
        """Hypercorn prints the cause, for the organiser."""
        return JSONResponse({"error": "the server failed; try again later, or tell the organiser"}, 500)

    routes = [
        Route("/", home),
        Route("/bot", bot),
        Route("/match", match),
        Route("/rules", rules),
        Route("/me", sign_in),
        Route("/me/uploads", own_uploads),
        Route("/pulse", pulse),
        Route("/assets/{name}", asset),
        Route("/starters/{name}", starter),
        Route("/api/ratings", ratings),
        Route("/api/submissions", uploads.receive, methods=["POST"]),
        Route("/api/submissions/{id}", uploads.status),
        Route("/api/reviews/{id}", review, methods=["GET", "POST"]),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: refuse, 500: apologise})
    app.router.redirect_slashes = False
    return app
