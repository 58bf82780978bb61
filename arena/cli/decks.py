"""`arena dice-girls balance` and `arena dice-girls cards`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from arena.cli import flags
from arena.cli.console import Meter, say, show

Format = Annotated[Literal["table", "json", "csv"], Option("--format", help="How to print.")]


def balance(
    file: Annotated[str, Argument(metavar="[FILE]", help="A deck file.")] = "built-in",
    matches: Annotated[
        int | None,
        Option(metavar="N", help="Of basic and of draft. All the work grows with it. [default: 15000]"),
    ] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    out: Annotated[
        Path | None, Option(metavar="PAGE.html", help="Also write a page with a plot of the cards.")
    ] = None,
    output: Format = "table",
) -> None:
    """Find a deck's strong, weak and dead cards, its best teams, and the first seat's edge.

    \b
    Examples:
      arena dice-girls balance my-deck.toml --out balance.html
    """
    from arena.tools.decks.balance import measure_balance
    from arena.tools.decks.output import balance_text, card_lines
    from arena.tools.decks.page import balance_page
    from arena.tools.report.destination import check_destination, write_page
    from arena.views.formats import write_csv

    if out:
        check_destination(out, flags.DB)
    with Meter() as meter:
        result = measure_balance(file, matches=matches, seed=seed, jobs=jobs, on_progress=meter.update)
    if output == "csv":
        write_csv(card_lines(result.cards), sys.stdout)
    else:
        show(json.dumps(asdict(result), indent=2) if output == "json" else balance_text(result))
    if out:
        write_page(out, balance_page(result, Path(file).name))
        say(f"Wrote {out}.")


def cards(
    bot: Annotated[str | None, Option(metavar="NAME", help="Only this bot's cards and teams.")] = None,
    tournament: flags.Tournament = None,
    output: Format = "table",
    db: flags.Db = flags.DB,
) -> None:
    """Show how each card and each team fared in stored matches.

    \b
    Examples:
      arena dice-girls cards --bot mine --tournament last
    """
    from arena.tools.decks.output import card_lines, stored_text
    from arena.tools.decks.stored import read_cards
    from arena.views.formats import write_csv

    with Meter() as meter:
        found = read_cards(db, bot, tournament, lambda count: meter.update(None, f"{count:,} matches read"))
    if found.forfeits:
        say(f"Matches with a forfeit are left out: {found.forfeits:,}.")
    if not found.cards:
        say("There are no such matches of Dice Girls; `arena tournament --game dice-girls` plays some.")
    if output == "json":
        show(json.dumps({"cards": found.cards, "teams": found.teams}, indent=2))
    elif output == "csv":
        write_csv(card_lines(found.cards), sys.stdout)
    elif found.cards:
        show(stored_text(found))


COMMANDS = (balance, cards)
