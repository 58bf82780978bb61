"""The commands for writing and mending a bot."""

import json
import shlex
import sys
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import arena
from arena.cli import flags, groups
from arena.cli.console import say, show


def new(
    name: Annotated[str, Argument(metavar="NAME", help="The bot's name.")],
    language: Annotated[
        Literal["python", "javascript", "c", "java", "go", "rust"],
        Option(case_sensitive=False, help="What to write it in."),
    ] = "python",
    game: Annotated[str | None, flags.GAME] = None,
    llm: Annotated[bool, Option("--llm", help="One that asks a language model for each move.")] = False,
) -> None:
    """Write a short working bot into ./bots.

    It plays every game at random. With --game it plays that one, and beats random. It never replaces a file.

    \b
    Examples:
      arena new mine --game fika
      arena new reader --llm
      arena new quick --language c
    """
    from arena.hosting.finding.starters import write_starter

    path = write_starter(name, language, game, llm=llm)
    bot = shlex.quote(path.stem if path.is_file() else path.name)
    if llm:
        show(
            f"Wrote {path}. Set OPENAI_BASE_URL and OPENAI_API_KEY, and name a model.\n"
            "It needs --trust for those variables and the network, and a longer move time.\n"
            f"Next: arena check {bot}:model=MODEL --trust {bot} --move-time 60"
        )
    else:
        show(f"Wrote {path}. Next: arena check {bot}")


def rules(
    *, game: Annotated[str, Argument(metavar="GAME", help="An installed game.")], table: groups.Table
) -> None:
    """Print a game's rules, as Markdown.

    They end with the table's variant, options and cards. A bot that asks for words gets the same text.

    \b
    Examples:
      arena rules fika
      arena rules dice-girls --variant draft --option deck=mine.toml
    """
    from arena.core.words import rules_text
    from arena.games.registry import game_class, make_table, open_game, variant_name

    if "move_time" in table:
        say("Warning: the rules do not depend on --move-time.")
    info = game_class(game).info
    fewest = info.variants[variant_name(info, table.get("variant"))].players[0]
    show(rules_text(open_game(make_table(game, **{"players": fewest, **table}))).rstrip())


def check(
    *,
    bots: Annotated[list[str], Argument(metavar="BOT|DIR...", help="Bots, or folders or archives of bots.")],
    game: flags.GameOrAll = "all",
    table: groups.Table,
    seed: flags.CheckSeed = "check",
    limits: groups.Limits,
    access: groups.Access,
    format_: Annotated[
        Literal["table", "json", "csv"], Option("--format", case_sensitive=False, help="How to print it.")
    ] = "table",
    jobs: flags.Jobs = None,
    db: flags.Db = flags.DB,
) -> None:
    """Try bots for faults, speed and repeatability.

    It plays each game that they claim against random moves, twice, in the default variant unless you name
    one. It stores nothing, and exits with 1 if a bot faults or does not start. With a --move-time over 1 s,
    a bot that is slow or asks for words gets three moves a game.

    A JSON or CSV row has bot, version, game, passed, result (ok, no start or the kind of fault), reason,
    matches, decisions, slowest_move and startup (in seconds), repeats and params.

    \b
    Examples:
      arena check mine
      arena check class/ --game fika
      arena check export.zip --format json
    """
    from arena.tools.check.output import check_rows, checks_text
    from arena.tools.check.run import check_bots
    from arena.views.formats import write_csv

    checks = check_bots(
        bots,
        game,
        **table,
        seed=seed,
        limits=arena.Limits(**limits),
        **access,
        jobs=jobs,
        db=db,
        on_message=say,
    )
    if format_ == "json":
        print(json.dumps(check_rows(checks), indent=2))
    elif format_ == "csv":
        write_csv(check_rows(checks), sys.stdout)
    else:
        show(checks_text(checks))
    if not all(check.passed for check in checks):
        raise Exit(1)


def clean(db: flags.Db = flags.DB) -> None:
    """Free the working copies and builds that no unfinished run needs.

    The files that bots wrote in finished runs go too. Results and stored bots stay.

    \b
    Examples:
      arena clean
    """
    from arena.core.text import counted
    from arena.engine.entrants import cleaning

    done = cleaning.clean(db)
    amount = f"{done.freed / 2**20:,.1f} MiB" if done.freed >= 2**20 else counted(done.freed, "byte")
    show(f"Freed {amount}." if done.freed else "There was nothing to free.")
    if done.kept_for:
        show(f"Kept what these unfinished tournaments need: {', '.join(map(str, done.kept_for))}.")


COMMANDS = (new, rules, check, clean)
