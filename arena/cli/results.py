"""The commands that read stored results."""

import json
import sys
from contextlib import closing
from itertools import islice
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import arena
from arena.cli import flags
from arena.cli.console import Meter, db_flag, say, show
from arena.core.text import counted

_MOST_PROBLEMS_SHOWN = 50


def ratings(
    game: flags.GameOrAll = "all",
    output: Annotated[
        Literal["table", "json", "csv", "markdown"], Option("--format", help="How to print.")
    ] = "table",
    part: Annotated[
        Literal["ratings", "pairs", "seats"] | None,
        Option("--show", help="Only that part. JSON, CSV and Markdown hold one, by default the ratings."),
    ] = None,
    tournament: flags.Tournament = None,
    all_versions: Annotated[
        bool, Option("--all-versions", help="Also earlier versions, whose matches otherwise count in no row.")
    ] = False,
    rank_by: flags.RankBy = "score",
    db: flags.Db = flags.DB,
) -> None:
    """Show ratings, head-to-head scores and seat advantage.

    \b
    Examples:
      arena ratings --game fika
      arena ratings --tournament last --format csv > ratings.csv
    """
    from arena.views import formats
    from arena.views import ratings as text

    boards = arena.read_ratings(
        game, tournament=tournament, all_versions=all_versions, rank_by=rank_by, db=db
    )
    if not boards:
        say("There are no rated matches to show; `arena tournament` plays some.")
    if output in ("json", "csv"):
        rows_of = {"pairs": formats.pair_rows, "seats": formats.seat_rows}.get(part or "")
        rows = [
            row
            for board in boards
            for row in (rows_of(board) if rows_of else board.rows(with_status=bool(tournament)))
        ]
        if output == "csv":
            formats.write_csv(rows, sys.stdout)
        else:
            show(json.dumps(rows, indent=2))
    elif boards and output == "markdown":
        show("\n\n".join(formats.markdown(board, part or "ratings") for board in boards))
    elif boards:
        show("\n\n".join(text.leaderboard_text(board, part, rank_by) for board in boards))


def tournaments(
    output: Annotated[Literal["table", "json"], Option("--format", help="How to print.")] = "table",
    db: flags.Db = flags.DB,
) -> None:
    """List the tournaments.

    Each is finished, running, unfinished, a league or void. JSON adds its seed, deals, bots, trusted and
    against, and has void and league beside status. Its sandbox is true if no bot was trusted.

    \b
    Examples:
      arena tournaments
      arena tournaments --format json
    """
    from arena.tools.results.output import tournaments_table
    from arena.tools.results.reading import list_tournaments

    rows = list_tournaments(db)
    show(json.dumps(rows, indent=2) if output == "json" else tournaments_table(rows))


def matches(
    bot: Annotated[str | None, Option("--bot", metavar="NAME[@VERSION]", help="Only this bot's.")] = None,
    opponent: Annotated[str | None, Option(metavar="NAME[@VERSION]", help="Only against this bot.")] = None,
    result: Annotated[
        Literal["win", "draw", "loss"] | None, Option(help="Only this result for --bot.")
    ] = None,
    fault: Annotated[
        Literal["any", "crash", "timeout", "malformed", "illegal"] | None,
        Option(help="Only with such a fault (by --bot, if given)."),
    ] = None,
    game: flags.GameOrAll = "all",
    tournament: flags.Tournament = None,
    table: Annotated[
        str | None, Option(metavar="ID", help="Only those behind that table's leaderboard.")
    ] = None,
    limit: Annotated[
        int | None,
        Option(
            metavar="N", min=0, max=10**9, help="The last N; 0 for all. [default: 20 in a table, else all]"
        ),
    ] = None,
    output: Annotated[Literal["table", "jsonl", "csv"], Option("--format", help="How to print.")] = "table",
    db: flags.Db = flags.DB,
) -> None:
    """Find stored matches.

    The rows of jsonl and csv are those of `arena export`.

    \b
    Examples:
      arena matches --bot mine --result loss
      arena matches --fault timeout --tournament last
    """
    from arena.tools.results.output import matches_table
    from arena.tools.results.reading import search_matches, stored_labels
    from arena.views.formats import match_row, write_csv, write_json_lines
    from arena.views.matches import SHORT_ID

    if limit is None:
        limit = 20 if output == "table" else 0
    search = search_matches(db, game, tournament, bot, opponent, result, fault, table, backwards=limit > 0)
    with closing(search):
        found = reversed(list(islice(search, limit))) if limit else search
        if output != "table":
            write = write_csv if output == "csv" else write_json_lines
            write(map(match_row, found), sys.stdout)
            return
        listed, has_more = list(found), next(search, None) is not None
    if not listed:
        say("No stored match fits.")
        return
    show(matches_table(listed, stored_labels(db)))
    if has_more:
        say(f"These are the last {len(listed)}; --limit 0 lists all.")
    say(f"To watch one: arena replay {listed[-1].id[:SHORT_ID]}{db_flag(db)}")


def logs(
    bot: Annotated[str, Argument(metavar="NAME[@VERSION]", help="A bot. [default version: its latest]")],
    tournament: Annotated[
        str | None, Option(metavar="ID|last", help="The run. [default: the last that it entered]")
    ] = None,
    db: flags.Db = flags.DB,
) -> None:
    """Show the end of a bot's stderr, or why it did not start.

    \b
    Examples:
      arena logs mine
      arena logs ana --tournament 2
    """
    from arena.tools.results.logs import read_log

    log = read_log(db, bot, tournament)
    subject = log.entrant if log.entrant.version else log.entrant.name
    if log.failure:
        show(f"{subject} did not start in tournament {log.tournament}: {log.failure}")
    if log.text:
        say(f"{subject} in tournament {log.tournament}:")
        show(log.text.rstrip("\n"))
    elif not log.failure:
        say(f"{subject} wrote nothing to stderr in its matches of tournament {log.tournament}.")


def verify(
    tournament: Annotated[
        str | None, Option(metavar="ID|last", help="Replay only that run's matches.")
    ] = None,
    repair: Annotated[
        bool, Option("--repair", help="Store the rebuilt ratings, provided that every match replayed.")
    ] = False,
    db: flags.Db = flags.DB,
) -> None:
    """Check the stored matches and ratings.

    Referees each match again, with no bots, and rebuilds the ratings.
    Names whatever was changed, and then exits with 1.

    \b
    Examples:
      arena verify
      arena verify --tournament last
    """
    from arena.store.database import open_store
    from arena.store.tournaments import find_tournament
    from arena.tools.results.verification import rebuild_ratings, verify_matches, verify_ratings

    checked, problems = 0, []
    with open_store(db) as store, Meter() as meter:
        run = None if tournament is None else find_tournament(store, tournament).id
        for checked, problem in enumerate(verify_matches(store, run), 1):
            problems += [problem] if problem else []
            if checked % 200 == 0:
                meter.update(None, f"{checked:,} matches replayed")
        wrong_ratings = verify_ratings(store)
        repairing = repair and wrong_ratings and not problems
        if repairing:
            rebuild_ratings(store)
    for problem in (*islice(problems, _MOST_PROBLEMS_SHOWN), *wrong_ratings):
        show(problem)
    replayed = counted(checked, "match", "matches")
    if not problems and not wrong_ratings:
        show(f"{replayed} replayed as stored, and the ratings follow from them.")
        return
    show(
        f"Of {replayed}, {len(problems):,} did not replay as stored; "
        f"{counted(len(wrong_ratings), 'rating')} differed."
    )
    if repairing:
        show("The rebuilt ratings are now stored.")
    raise Exit(1)


COMMANDS = (tournaments, ratings, matches, logs, verify)
