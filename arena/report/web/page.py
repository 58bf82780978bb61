"""The page, put together from its templates, styles and scripts."""

import base64
import shlex
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from arena import __version__
from arena.core.records import Entrant, labels_of
from arena.core.text import counted, printable
from arena.report.matches import SHORT_ID
from arena.report.text import clock_time, percent, span
from arena.report.web.contents import Contents, Section, handle
from arena.report.web.frames import Replay
from arena.report.web.packing import pack
from arena.report.web.sample import FEWEST_A_TABLE, MOST_SAMPLED

_STYLES = ("page", "charts", "viewer", "scene")
_SCRIPTS = ("page", "sorting", "pairs", "history", "scene", "viewer", "routes")


def render_page(contents: Contents, replays: Sequence[Replay]) -> bytes:
    script = _joined("scripts", _SCRIPTS, "js")
    page = _template().render(
        contents=contents,
        sections=contents.sections,
        tabs=_tab_names(contents.sections),
        places=_places(contents.sections),
        charts={section.board.table.id: pack(_chart_data(section)) for section in contents.sections},
        replays=replays,
        embedded={replay["id"] for replay in replays},
        most_sampled=MOST_SAMPLED,
        fewest_a_table=FEWEST_A_TABLE,
        version=__version__,
        style=Markup(_joined("styles", _STYLES, "css")),
        script=Markup(script),
        script_hash=Markup(base64.b64encode(sha256(script.encode()).digest()).decode()),
    )
    return page.encode()


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value, keep="\n\t") if type(value) is str else value,
    )
    environment.filters |= {
        "percent": percent,
        "span": span,
        "counted": counted,
        "clock_time": clock_time,
        "duration": _duration,
        "number": "{:,}".format,
        "along": lambda share: f"{100 * min(share, 1):.1f}%",
        "short_id": lambda match_id: match_id[:SHORT_ID],
    }
    return environment.get_template("page.html")


def _joined(folder: str, names: Sequence[str], suffix: str) -> str:
    return "\n".join((files(__package__) / folder / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"


def _tab_names(sections: Sequence[Section]) -> list[str]:
    """The game, and whatever tells a table from that game's others."""
    names = []
    for section in sections:
        game, settings, _ = section.caption
        others = [other.caption.settings for other in sections if other.caption.game == game]
        names.append(", ".join([game, *(each for each in settings if any(each not in of for of in others))]))
    return names


def _places(sections: Sequence[Section]) -> list[dict[str, Any]]:
    """Each bot's place at each table, the best on average first."""
    tables = [{row.entrant: (place, row) for place, row in enumerate(each.rows, 1)} for each in sections]
    entrants = sorted({entrant for table in tables for entrant in table})
    rows: list[dict[str, Any]] = []
    for entrant, name in zip(entrants, labels_of(entrants), strict=True):
        held = [table.get(entrant) for table in tables]
        places = [each[0] for each in held if each]
        rows.append({"name": name, "held": held, "mean": sum(places) / len(places)})
    return sorted(rows, key=lambda row: row["mean"])


def _chart_data(section: Section) -> dict[str, Any]:
    """For the heat map, the lists of matches and the history. A bot is its index in `names`."""
    board, shown = section.board, [row.entrant for row in section.rows]
    meetings = {meeting.id: meeting for met in section.meetings.values() for meeting in met}
    earlier = {entrant for meeting in meetings.values() for entrant in meeting.entrants} - set(shown)
    everyone = [*shown, *sorted(earlier)]
    bot: Mapping[Entrant, int] = {entrant: index for index, entrant in enumerate(everyone)}
    listed = {match_id: index for index, match_id in enumerate(meetings)}
    return {
        "game": shlex.quote(board.table.game),
        "shown": len(shown),
        "names": [printable(name) for name in labels_of(everyone)],
        "handles": list(map(handle, shown)),
        "pairs": [
            [
                *(bot[pair.bot], bot[pair.opponent], pair.wins, pair.draws, pair.losses),
                *(round(pair.score, 4), int(pair.interval[0] * 1000), -int(-pair.interval[1] * 1000 // 1)),
                [listed[meeting.id] for meeting in section.meetings[frozenset((pair.bot, pair.opponent))]],
            ]
            for pair in board.head_to_head
            if bot[pair.bot] < bot[pair.opponent]
        ],
        "meetings": [
            [match_id[:SHORT_ID], [bot[entrant] for entrant in entrants], ranks, scores, offenders]
            for match_id, entrants, ranks, scores, offenders in meetings.values()
        ],
        "history": [
            [point.matches, [round(point.mu[each], 2) if each in point.mu else None for each in shown]]
            for point in board.history
        ],
    }
