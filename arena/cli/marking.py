"""The commands with which an organiser settles a result."""

import json
import sys
from dataclasses import asdict
from typing import Annotated, Literal

from typer import Argument, Option

import arena
from arena.cli import flags
from arena.cli.console import db_flag, say, show
from arena.core.text import counted


def marks(
    tournament: Annotated[str, Option(metavar="ID|last", help="The run.")] = "last",
    game: flags.GameOrAll = "all",
    output: Annotated[Literal["table", "json", "csv"], Option("--format", help="How to print.")] = "table",
    db: flags.Db = flags.DB,
) -> None:
    """Show a row for each submission, from played matches alone.

    Where a league ran last, it takes that league's final.

    \b
    Examples:
      arena marks
      arena marks --tournament 3 --format csv > marks.csv
    """
    from arena.store.database import open_store
    from arena.tools.marks.output import marks_text, spreadsheet_row
    from arena.tools.marks.scoring import marks_of, run_to_mark, why_not_final
    from arena.tools.results.reading import stored_game
    from arena.views.formats import write_csv

    with open_store(db) as store:
        run = run_to_mark(store, tournament)
        rows = marks_of(store, run, stored_game(store, game))
    if warning := why_not_final(run):
        say(warning)
    if output == "csv":
        write_csv(map(spreadsheet_row, rows), sys.stdout)
    elif output == "json":
        show(json.dumps(list(map(asdict, rows)), indent=2))
    else:
        show(marks_text(rows))


def void(
    tournament: Annotated[str, Argument(metavar="ID|last", help="The run.")],
    undo: Annotated[bool, Option("--undo", help="Bring it back.")] = False,
    db: flags.Db = flags.DB,
) -> None:
    """Take a tournament out of the ratings.

    Its matches stay, unrated. One that is also in the schedule of a run that is not void still counts.

    \b
    Examples:
      arena void 3
      arena void 3 --undo
    """
    from arena.store.database import open_store
    from arena.store.tournaments import find_tournament

    with open_store(db) as store:
        run = find_tournament(store, tournament)
    if run.void != undo:
        say(f"Tournament {run.id} is {'void already' if run.void else 'not void'}; nothing has changed.")
        return
    changed = counted(arena.void_tournament(run.id, undo=undo, db=db), "match", "matches")
    if undo:
        show(f"Tournament {run.id} counts again, which brings {changed} back into the ratings.")
    else:
        show(f"Tournament {run.id} is void, which takes {changed} out of the ratings.")
        say(f"To bring it back: arena void {run.id} --undo{db_flag(db)}")


COMMANDS = (marks, void)
