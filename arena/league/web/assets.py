"""The league's own styles and scripts, and the starter bots."""

import io
import zipfile
from functools import cache
from importlib.resources import files

from starlette.exceptions import HTTPException

from arena.hosting.finding import starters
from arena.tools.site.assets import Asset, own, script, style

STARTERS = {"bot.py": "Python", "bot.js": "JavaScript", "bot-c.zip": "C"}


def league_assets() -> dict[str, Asset]:
    member = script((), ("live",), own(__package__, "scripts/member.js"))
    return {"league.css": style(own(__package__, "styles/league.css")), "league.js": member}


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
