"""The command for looking at results in a browser."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from arena.cli import flags, groups
from arena.cli.console import Meter, say, show
from arena.core.errors import UsageError
from arena.core.text import counted

if TYPE_CHECKING:
    from arena.engine.scheduling.source import Progress
    from arena.records.matches import Match
    from arena.tools.review import MatchReview


def report(
    *,
    out: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="The page to write. [default: report.html, beside the database]"),
    ] = None,
    per_bot: Annotated[
        Path | None, Option(metavar="DIR", help="Write each submission of the last run a page of its own.")
    ] = None,
    hide: Annotated[
        list[str] | None,
        Option(metavar="BOT|DIR", help="Keep these bots' names, moves and logs out. Repeatable."),
    ] = None,
    unhide: Annotated[
        list[str] | None,
        Option(metavar="BOT|DIR", help="Show a bot that is hidden by default. Repeatable."),
    ] = None,
    game: flags.GameOrAll = "all",
    tournament: flags.Tournament = None,
    rank_by: flags.RankBy = "score",
    match: Annotated[
        list[str] | None, Option(metavar="ID", help="Also embed this match's replay. Repeatable.")
    ] = None,
    logs: Annotated[
        bool, Option("--logs", help="Add the bots' stderr and their faults in full, with any local paths.")
    ] = False,
    review: Annotated[
        bool, Option("--review", help="Judge the replays' moves. The sample is then smaller.")
    ] = False,
    judge: flags.Judge = None,
    access: groups.Access,
    db: flags.Db = flags.DB,
) -> None:
    """Write the ratings and a sample of replays as a web page.

    It replaces an earlier report, and never any other file. With --per-bot, that page is written only if
    you give --out too.

    \b
    Examples:
      arena report --out results.html
      arena report --out class.html --tournament last --match 3fa9c2
      arena report --per-bot feedback
      arena report --review --match 3fa9c2
    """
    from arena.tools.report import write_feedback, write_report

    if not review and (given := ["--judge"] * (judge is not None) + list(map(groups.flag_of, access))):
        raise UsageError(f"{given[0]} is for the bot that --review asks; add --review, or leave it out")

    def reviewer(matches: Sequence["Match"]) -> Sequence["MatchReview"]:
        from arena.records.settings import make_settings
        from arena.tools.review import review_matches

        def judging(progress: "Progress") -> None:
            done, total = progress.done, progress.total
            meter.update(done / total if total else None, f"{done:,} of {total:,} decisions judged")

        return review_matches(
            matches,
            make_settings(db, say_once, **access),
            judge,
            judging,
        )

    common: dict[str, Any] = {"db": db, "game": game, "tournament": tournament}
    common |= {"matches": match or (), "reviewer": reviewer if review else None}
    common |= {"hide": hide or (), "unhide": unhide or ()}
    said: set[str] = set()

    def say_once(text: str) -> None:
        if text not in said:
            said.add(text)
            say(text)

    def drawing(count: int) -> None:
        meter.update(None, f"{counted(count, 'replay')} drawn")

    if out or not per_bot:
        out = out or db.parent / "report.html"
        with Meter() as meter:
            written = write_report(
                out, say=say_once, logs=logs, rank_by=rank_by, on_progress=drawing, **common
            )
        held = f"{counted(written.tables, 'table')}, {counted(written.replays, 'replay')}"
        show(f"Wrote {out} ({held}, {written.size / 1e6:.1f} MB). Open it in a browser.")
    if per_bot:
        if logs and not out:
            say("Warning: --logs applies only to the page of --out; a bot's own page has its own log alone.")
        if rank_by != "score" and not out:
            say("Warning: --rank-by applies only to the page of --out; a bot's own place follows the marks.")
        with Meter() as meter:
            run, pages, replays = write_feedback(per_bot, say=say_once, on_progress=drawing, **common)
        held = f"tournament {run}, {counted(replays, 'replay')}"
        show(f"Wrote {counted(len(pages), 'page')} to {per_bot} ({held}). Send each to its author alone.")


COMMANDS = (report,)
