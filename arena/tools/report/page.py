"""The pages, put together from their templates, styles and scripts."""

import base64
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from arena import __version__
from arena.core.text import counted, printable
from arena.records.matches import Entrant, labels_of
from arena.records.reference import SHORT_ID
from arena.tools.report.charts import chart_data
from arena.tools.report.contents import Contents, Remark, Section
from arena.tools.report.sample import FEWEST_A_TABLE
from arena.views.text import percent, span
from arena.views.web.assets import joined
from arena.views.web.captions import ShortNames, table_names, versioned
from arena.views.web.frames import Replay
from arena.views.web.packing import pack

STYLES = ("page", "charts", "viewer", "scene")
_SCRIPTS = (
    *("page", "sorting", "pairs", "history", "scene"),
    *("story", "review", "viewer", "replays", "places", "routes"),
)


def render_report(contents: Contents, replays: Sequence[Replay], most_sampled: int) -> bytes:
    sections, ids = contents.sections, [replay["id"] for replay in replays]
    return render(
        "report.html",
        replays,
        contents.short,
        contents=contents,
        sections=sections,
        tabs=table_names([section.caption for section in sections]),
        places=_places(sections, contents.labels),
        remarks=_remarks(sections),
        log_numbers={
            (log.entrant, log.run): number for number, log in enumerate(contents.logs or ()) if log.is_reason
        },
        charts={section.board.table.id: pack(chart_data(section, contents, ids)) for section in sections},
        most_sampled=most_sampled,
        fewest_a_table=FEWEST_A_TABLE,
    )


def render(template: str, replays: Sequence[Replay], short: ShortNames, **values: Any) -> bytes:
    script = joined("scripts", _SCRIPTS, "js")
    values = {
        "replays": replays,
        "embedded": {replay["id"] for replay in replays},
        "short": short,
        "charts": {},
        "version": __version__,
        "style": Markup(joined("styles", STYLES, "css")),
        "script": Markup(script),
        "script_hash": Markup(base64.b64encode(sha256(script.encode()).digest()).decode()),
        **values,
    }
    return environment().get_template(template).render(values).encode()


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value, keep="\n\t") if type(value) is str else value,
    )
    jinja.filters |= {
        "percent": percent,
        "span": span,
        "counted": counted,
        "duration": _duration,
        "number": "{:,}".format,
        "signed": lambda number: f"{round(number):+,}".replace("-", "\N{MINUS SIGN}").replace("+0", "0"),
        "along": lambda share: f"{100 * min(share, 1):.1f}%",
        "short_id": lambda match_id: match_id[:SHORT_ID],
        "printable": printable,
        "versioned": versioned,
    }
    return jinja


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"


def _remarks(sections: Sequence[Section]) -> dict[Remark, list[str]]:
    """Each once, with the tables at which it holds."""
    tables = defaultdict(list)
    for section, name in zip(sections, table_names([each.caption for each in sections]), strict=True):
        for remark in section.remarks:
            tables[remark].append(name)
    return dict(tables)


def _places(sections: Sequence[Section], labels: Mapping[Entrant, str]) -> list[dict[str, Any]]:
    """Each bot's place at each table, the best on average first. A table that it missed earns nothing."""
    tables = [
        {row.entrant: (place, row) for place, row in enumerate(each.rows, 1) if not row.fixed}
        for each in sections
    ]
    entrants = sorted({entrant for table in tables for entrant in table})
    rows: list[dict[str, Any]] = []
    for entrant, name in zip(entrants, labels_of(entrants, labels), strict=True):
        held = [table.get(entrant) for table in tables]
        places = [each[0] if each else len(entrants) + 1 for each in held]
        rows.append({"name": name, "held": held, "mean": sum(places) / len(places)})
    return sorted(rows, key=lambda row: row["mean"])
