"""The web report and the feedback pages: each one file that loads nothing. See docs/reference/report.md."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import eq
from pathlib import Path
from typing import NamedTuple

from arena.core import UsageError
from arena.core.text import counted
from arena.ratings.summary import RankBy
from arena.store.database import Store, open_store
from arena.store.shown import record_shown
from arena.store.tournaments import load_tournaments
from arena.tools.marks.scoring import run_to_mark, why_not_final
from arena.tools.report import sample
from arena.tools.report.contents import named_matches, read_contents
from arena.tools.report.destination import check_destination, other_reports, page_files, write_page
from arena.tools.report.disguise import Disguise, read_disguise
from arena.tools.report.feedback import MOST_LOSSES, MOST_REVIEWED_LOSSES, FeedbackReader
from arena.tools.report.page import render, render_report
from arena.tools.report.reviews import Reviewer, Reviews
from arena.tools.report.sample import ReplayDrawer, sample_of
from arena.tools.results.reading import stored_game
from arena.views.web.frames import Drawn

SIZE_LIMIT = 5_000_000
_FILLED_UP_TO = 4_500_000


class WrittenReport(NamedTuple):
    size: int
    tables: int
    replays: int


class WrittenFeedback(NamedTuple):
    tournament: int
    pages: list[Path]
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
    rank_by: RankBy = "score",
    hide: Sequence[str] = (),
    unhide: Sequence[str] = (),
    reviewer: Reviewer | None = None,
    on_progress: Callable[[int], None] = lambda _: None,
) -> WrittenReport:
    """`matches` are ids to embed beside the sample. `on_progress` gets the number of replays so far."""
    check_destination(out, db)
    most = sample.MOST_REVIEWED if reviewer else sample.MOST_SAMPLED
    with open_store(db) as store, store.atomic():
        disguise = read_disguise(store, hide, unhide)
        contents = read_contents(store, game, tournament, matches, logs, rank_by, disguise)
        if not contents.sections and not matches:
            raise UsageError(
                "there are no rated matches to report; `arena tournament` plays some, "
                "and --match ID shows an unrated one"
            )
        room = _FILLED_UP_TO - len(render_report(contents, [], most))
        drawer, drawn = ReplayDrawer(store, contents.short, say, labelled=True), []
        for each in drawer.replays(
            contents.named_matches, sample_of(contents.sections), room, most, lambda _: logs
        ):
            drawn.append(each)
            on_progress(len(drawn))
    reviews = Reviews(drawn, reviewer, disguise, say)
    page = render_report(contents, list(map(reviews.replay, drawn)), most)
    games = {section.board.table.game for section in contents.sections}
    with open_store(db) as store:
        # A bot's log can tell of any deal that it played.
        shown = [
            (run.seed, each)
            for run in load_tournaments(store)
            if logs and contents.tournament in (None, run.id)
            for each in games
        ]
        record_shown(store, [*shown, *_deals_in(store, drawn)], feedback=False)
    write_page(out, page)
    _tell_labels(disguise, say)
    if len(page) > SIZE_LIMIT:
        say("Warning: the page is over 5 MB; narrow it with --game or --tournament, or give fewer --match.")
    return WrittenReport(len(page), len(contents.sections), len(drawn))


def write_feedback(
    folder: Path,
    *,
    db: Path,
    say: Callable[[str], None],
    game: str = "all",
    tournament: str | None = None,
    matches: Sequence[str] = (),
    hide: Sequence[str] = (),
    unhide: Sequence[str] = (),
    reviewer: Reviewer | None = None,
    on_progress: Callable[[int], None] = lambda _: None,
) -> WrittenFeedback:
    """A page for each submission of one run. Each of `matches` goes to the bots that played it."""
    most = MOST_REVIEWED_LOSSES if reviewer else MOST_LOSSES
    with open_store(db) as store, store.atomic():
        run = run_to_mark(store, tournament or "last")
        disguise = read_disguise(store, hide, unhide, run)
        reader = FeedbackReader(store, run, stored_game(store, game), disguise)
        if not reader.labels:
            raise UsageError(
                f"--hide covers every submission of tournament {run.id}; hide only the staff's bots"
            )
        files = page_files(folder, reader.labels)
        for file in files:
            check_destination(file, db, "--per-bot")
        named = named_matches(store, matches, disguise)
        pages, drawer = list(reader.pages(named)), ReplayDrawer(store, reader.short, say)
        drawn: list[list[Drawn]] = []
        for page in pages:
            drawn.append(
                list(
                    drawer.replays(
                        page.named_matches, page.losses, _FILLED_UP_TO // 2, most, partial(eq, page.entrant)
                    )
                )
            )
            on_progress(sum(map(len, drawn)))
    reviews = Reviews(list(chain(*drawn)), reviewer, disguise, say)
    with open_store(db) as store:
        shown = [(run.seed, each) for each in reader.games]
        record_shown(store, [*shown, *_deals_in(store, chain(*drawn))], feedback=True)
    for file, page, its in zip(files, pages, drawn, strict=True):
        replays = [reviews.replay(each, page.entrant) for each in its]
        write_page(file, render("feedback.html", replays, reader.short, page=page, most_sampled=most))
    _tell_labels(disguise, say)
    if warning := why_not_final(run):
        say(warning)
    for match in named:
        if not any(match in page.named_matches for page in pages):
            say(f"Warning: match {match.id} is in no bot's page, since none of these versions played it.")
    if stale := other_reports(folder, files):
        names = ", ".join(path.name for path in stale[:8]) + ", ..." * (len(stale) > 8)
        say(f"Warning: {folder} also holds {counted(len(stale), 'other report')}, left untouched: {names}")
    return WrittenFeedback(run.id, files, sum(map(len, drawn)))


def _deals_in(store: Store, drawn: Iterable[Drawn]) -> list[tuple[str, str]]:
    seeds = {run.id: run.seed for run in load_tournaments(store)}
    return [(seeds[match.tournament], match.table.game) for match, *_ in drawn if match.tournament]


def _tell_labels(disguise: Disguise, say: Callable[[str], None]) -> None:
    if disguise.labels:
        say(f"Hidden: {', '.join(f'{name} as {label}' for name, label in disguise.labels.items())}.")
