"""The command that prints stored matches, or their decisions, for other programs."""

import sys
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Annotated, Any, Literal

from typer import Option

import arena
from arena.cli import flags
from arena.cli.console import say


def export(
    output: Annotated[Literal["jsonl", "csv"], Option("--format", help="How to print.")] = "jsonl",
    decisions: Annotated[
        bool, Option("--decisions", help="A row for each decision, with its view, actions and choice.")
    ] = False,
    bot: Annotated[str | None, Option("--bot", metavar="NAME[@VERSION]", help="Only this bot's.")] = None,
    game: flags.GameOrAll = "all",
    tournament: flags.Tournament = None,
    db: flags.Db = flags.DB,
) -> None:
    """Print the stored matches or their decisions.

    Tournaments' matches come in schedule order, and then the unrated ones. A match's row has its table's
    fields and id, tournament, round, bots, versions, ranks, scores, decisions (how many were asked), faults
    (each with seat, kind and message), rated, kind and the game's details.

    \b
    Examples:
      arena export > matches.jsonl
      arena export --format csv --tournament last > matches.csv
      arena export --decisions --game fika --bot expert > decisions.jsonl
    """
    from arena.tools.results.reading import search_matches
    from arena.views.formats import match_row, write_csv, write_json_lines

    rows: Iterator[Mapping[str, Any]]
    if decisions:
        rows = arena.read_decisions(game, tournament=tournament, bot=bot, db=db)
        if (first := next(rows, None)) is None:
            say("No stored decision fits.")
            return
        rows = chain([first], rows)
    elif bot is None:
        rows = map(match_row, arena.read_matches(game, tournament=tournament, db=db))
    else:
        rows = map(match_row, search_matches(db, game, tournament, bot, None, None, None))
    (write_csv if output == "csv" else write_json_lines)(rows, sys.stdout)


COMMANDS = (export,)
