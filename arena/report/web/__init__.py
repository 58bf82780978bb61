"""The web report: one file that loads nothing. See docs/report.md."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.core import UsageError
from arena.report.web.contents import read_contents
from arena.report.web.destination import check_destination, write_page
from arena.report.web.page import render_page
from arena.report.web.sample import sampled_replays
from arena.store.database import open_store

SIZE_LIMIT = 5_000_000
_FILLED_UP_TO = 4_500_000


class Written(NamedTuple):
    size: int
    tables: int
    replays: int


def write_report(
    out: Path,
    *,
    db: Path,
    say: Callable[[str], None],
    game: str = "all",
    tournament: str | None = None,
    matches: Sequence[str] = (),
    logs: bool = False,
    on_progress: Callable[[int], None] = lambda _: None,
) -> Written:
    """`matches` are ids to embed beside the sample. `on_progress` gets the number of replays so far."""
    check_destination(out, db)
    with open_store(db) as store, store.atomic():
        contents = read_contents(store, game, tournament, matches, logs)
        if not contents.sections and not matches:
            raise UsageError(
                "there are no rated matches to report; `arena tournament` plays some, "
                "and --match ID shows an unrated one"
            )
        room = _FILLED_UP_TO - len(render_page(contents, []))
        replays = []
        for replay in sampled_replays(store, contents, room, say):
            replays.append(replay)
            on_progress(len(replays))
    page = render_page(contents, replays)
    write_page(out, page)
    if len(page) > SIZE_LIMIT:
        say("Warning: the page is over 5 MB; narrow it with --game or --tournament, or give fewer --match.")
    return Written(len(page), len(contents.sections), len(replays))
