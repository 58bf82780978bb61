"""The routes that every site has, and how it refuses."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Protocol

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from arena.records.matches import Entrant, Match
from arena.tools.site import assets
from arena.tools.site.cache import PRIVATE, Cache
from arena.tools.site.replays import Replays
from arena.views.web.frames import notes_of

MayRead = Callable[[Request, Entrant], Awaitable[bool]]  # Whether the asker may read that bot's log.


class Site(Protocol):
    async def find(self, match_id: str) -> Match:
        """One whose replay may be seen. Raises HTTPException."""

    def render(self, template: str, tab: str, **values: Any) -> str:
        """It gives `served.html` its values."""


async def everybody(request: Request, bot: Entrant) -> bool:
    return True


def make_site(
    site: Site,
    replays: Replays,
    cache: Cache,
    routes: Sequence[Route],
    own_assets: Mapping[str, assets.Asset],
    may_read: MayRead | None = None,
) -> Starlette:
    replay_cache = Cache()  # Drawing a match takes a while, and must not hold up the other pages.
    viewer = assets.script(("scene", "story", "review", "viewer"), ("live", "match"))
    known_assets = {
        "viewer.js": viewer,
        "viewer.css": assets.style(),
        "plain.js": assets.script((), ("live",)),
        **own_assets,
    }

    async def match(request: Request) -> Response:
        found = await site.find(request.query_params.get("id", ""))

        async def page() -> str:
            drawn = await replays.draw(found)
            decisions = sorted(
                [move, seat, asked] for (seat, asked), move in drawn.decided_at.items() if asked
            )
            return site.render(
                "match.html", "matches", replays=[drawn.replay], match=found, decisions=decisions
            )

        return await replay_cache.answer(request, found.id, None, page)

    async def review(request: Request) -> Response:
        found = await site.find(request.path_params["id"])
        state = replays.request_review(found) if request.method == "POST" else replays.review_of(found)
        return JSONResponse(state, 202 if state["status"] == "waiting" else 200, PRIVATE)

    async def notes(request: Request) -> Response:
        found = await site.find(request.path_params["id"])
        bots = [bot for bot in found.entrants if may_read and await may_read(request, bot)]
        return JSONResponse({"notes": notes_of(found, bots)}, headers=PRIVATE)

    async def pulse(request: Request) -> Response:
        return cache.pulse(request)

    async def asset(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in known_assets:
            raise HTTPException(404, "there is no such file")

        async def content() -> str:
            return known_assets[name].text

        return await cache.answer(request, f"asset {name}", None, content, known_assets[name].kind)

    async def refuse(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        if "text/html" in request.headers.get("accept", "") and request.url.path.count("/") == 1:
            return HTMLResponse(site.render("refusal.html", "", words=error.detail), error.status_code)
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)

    async def apologise(request: Request, error: Exception) -> Response:
        """Hypercorn prints the cause, for the organiser."""
        return JSONResponse({"error": "the server failed; try again later, or tell the organiser"}, 500)

    shared = [
        Route("/match", match),
        Route("/pulse", pulse),
        Route("/assets/{name}", asset),
        Route("/api/notes/{id}", notes),
        Route("/api/reviews/{id}", review, methods=["GET", "POST"]),
    ]
    app = Starlette(routes=[*routes, *shared], exception_handlers={HTTPException: refuse, 500: apologise})
    app.router.redirect_slashes = False
    return app
