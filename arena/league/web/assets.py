"""The page's styles and scripts, which are the report's with a few more, and the starter bots."""

import io
import zipfile
from functools import cache
from importlib.resources import files

from starlette.exceptions import HTTPException

from arena.hosting.finding import starters
from arena.tools.report.page import STYLES
from arena.views.web.assets import joined

STARTERS = {"bot.py": "Python", "bot.js": "JavaScript", "bot-c.zip": "C"}

_VIEWER_SCRIPTS = ("page", "scene", "story", "review", "viewer")
_OWN_SCRIPTS = ("live", "member", "match")


@cache
def asset(name: str) -> tuple[str, str]:
    """Its text and its media type."""
    own = files(__package__)
    if name == "league.css":
        return joined("styles", STYLES, "css") + (own / "styles" / name).read_text("utf-8"), "text/css"
    if name not in ("league.js", "viewer.js"):
        raise HTTPException(404, "there is no such file")
    shared = joined("scripts", _VIEWER_SCRIPTS if name == "viewer.js" else _VIEWER_SCRIPTS[:1], "js")
    scripts = ((own / "scripts" / f"{script}.js").read_text("utf-8") for script in _OWN_SCRIPTS)
    return "\n".join([shared, *scripts]), "text/javascript"


@cache
def starter(name: str) -> bytes:
    """What `arena new` writes."""
    folder = files(starters)
    if name not in STARTERS:
        raise HTTPException(404, f"there is no such starter; choose from {', '.join(STARTERS)}")
    if not name.endswith(".zip"):
        return (folder / ("starter.py.txt" if name == "bot.py" else "starter.js")).read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in (folder / "c").iterdir():
            archive.writestr(f"bot/{file.name}", file.read_bytes())
    return buffer.getvalue()
