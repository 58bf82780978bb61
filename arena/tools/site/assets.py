"""A served page's styles, scripts and templates: the report's, with a few more."""

from importlib.resources import files
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader

from arena.tools.report.page import STYLES, environment
from arena.views.web.assets import joined


class Asset(NamedTuple):
    text: str
    kind: str


def own(package: str, *paths: str) -> str:
    return "".join("\n" + (files(package) / path).read_text("utf-8") for path in paths)


def style(more: str = "") -> Asset:
    return Asset(joined("styles", STYLES, "css") + own(__package__, "styles/served.css") + more, "text/css")


def script(of_report: tuple[str, ...], of_site: tuple[str, ...], more: str = "") -> Asset:
    """One module. What every page needs comes first."""
    ours = own(__package__, *(f"scripts/{name}.js" for name in ("server", *of_site)))
    return Asset(joined("scripts", ("page", *of_report), "js") + ours + more, "text/javascript")


def templates(*packages: str) -> Environment:
    shared = environment()
    assert shared.loader
    return shared.overlay(loader=ChoiceLoader([*map(PackageLoader, (*packages, __package__)), shared.loader]))
