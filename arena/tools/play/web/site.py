"""What every served site has: its templates, its assets, and how it refuses."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arena.tools.report.page import STYLES, environment
from arena.views.web.assets import joined

_SCRIPTS = ("server", "touch", "show", "table", "lobby", "play")


@cache
def templates() -> Environment:
    shared = environment()
    assert shared.loader
    return shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))


def _own(folder: str, *names: str) -> str:
    return "\n".join((files(__package__) / folder / name).read_text("utf-8") for name in names)


def make_app(routes: Sequence[Route], render: Callable[..., str]) -> Starlette:
    async def script(request: Request) -> Response:
        text = joined("scripts", ("page", "scene"), "js") + _own(
            "scripts", *(f"{name}.js" for name in _SCRIPTS)
        )
        return Response(text, media_type="text/javascript")

    async def style(request: Request) -> Response:
        return Response(
            joined("styles", STYLES, "css") + _own("styles", "served.css", "play.css"), media_type="text/css"
        )

    async def refuse(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)

    assets = [Route("/assets/play.js", script), Route("/assets/play.css", style)]
    app = Starlette(routes=[*assets, *routes], exception_handlers={HTTPException: refuse})
    app.router.redirect_slashes = False
    return app
