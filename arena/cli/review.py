"""The command that says what each move cost."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from typer import Argument, Option

import arena
from arena.cli import flags, groups
from arena.cli.console import Meter, db_flag, say, show
from arena.records.defaults import REVIEWED_MATCHES


def review(
    *,
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]...", help="Matches' ids, or any unique start of each.")
    ] = None,
    bot: Annotated[
        str | None,
        Option("--bot", metavar="NAME[@VERSION]", help="Only this bot; with no ID, its latest matches."),
    ] = None,
    game: flags.GameOrAll = "all",
    last: Annotated[
        int | None,
        Option(metavar="N", help=f"The bot's last N matches; 0 for all. [default: {REVIEWED_MATCHES}]"),
    ] = None,
    tournament: flags.Tournament = None,
    opponent: Annotated[str | None, Option(metavar="NAME[@VERSION]", help="Only against this bot.")] = None,
    judge: flags.Judge = None,
    move_time: Annotated[
        float | None,
        Option(metavar="SECONDS", help="The move time that the judge is told. [default: the match's]"),
    ] = None,
    limits: groups.Limits,
    access: groups.Access,
    jobs: flags.Jobs = None,
    output: Annotated[Literal["table", "json", "csv"], Option("--format", help="How to print.")] = "table",
    db: flags.Db = flags.DB,
) -> None:
    """Say what each move cost, in one match or in a bot's many.

    A judge values every legal action of every decision. Its opinions are kept, so a second look is instant.

    \b
    Examples:
      arena review 3fa9c2
      arena review --bot mine --game fika --last 20
      arena review --bot mine@previous --judge mine
    """
    from arena.tools.review import output as text
    from arena.views.formats import write_csv

    with _telling_of_a_stop(), Meter() as meter:
        found = arena.review(
            ids or (),
            bot=bot,
            game=game,
            last=last,
            tournament=tournament,
            opponent=opponent,
            judge=judge,
            move_time=move_time,
            limits=arena.Limits(**limits),
            **access,
            jobs=jobs,
            db=db,
            on_message=say,
            on_progress=judging_progress(meter),
        )
    if output == "json":
        show(json.dumps(text.review_object(found), indent=2))
    elif output == "csv":
        write_csv(map(text.decision_row, found.decisions), sys.stdout)
    elif ids and len(found.matches) == 1:
        show(text.match_text(found.matches[0], db_flag(db)))
    else:
        show(text.bots_text(found, db_flag(db), latest_only=not ids))


@contextmanager
def _telling_of_a_stop() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from the seats that have been judged.")
        raise


def judging_progress(meter: Meter) -> Callable[["arena.Progress"], None]:
    from arena.views.text import clock_time

    def tell(progress: arena.Progress) -> None:
        done, total, left = progress.done, progress.total or 1, progress.seconds_left
        rest = f", {clock_time(left)} left" if left else ""
        meter.update(done / total, f"{done:,} of {total:,} decisions judged{rest}")

    return tell


COMMANDS = (review,)
