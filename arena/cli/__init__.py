"""Thin commands over the library. Each imports what it needs when it runs, so that the rest start quickly."""

import errno
import io
import os
import signal
import sys
from copy import copy
from typing import Any

import typer
from typer.core import TyperGroup

from arena import __version__
from arena.cli import (
    authoring,
    debugging,
    experiments,
    export,
    games,
    league,
    marking,
    play,
    results,
    review,
    running,
    versions,
    viewing,
)
from arena.cli.console import say
from arena.cli.groups import spread
from arena.core.errors import ArenaError, UsageError

_HELP = """Pit game bots against each other, and get ratings that you can trust.

`arena COMMAND --help` has each command's flags, and examples.

\b
Examples:
  arena new mine --game fika
  arena tournament --game fika --rounds 500
  arena review --bot mine --last 5
"""

TASKS = {
    "The first five minutes": ("new", "check", "tournament", "play", "games", "rules"),
    "Improving a bot": (
        *("matches", "replay", "review", "debug", "logs"),
        *("match", "compare", "tune", "versions"),
    ),
    "Running a class or a league": ("marks", "report", "verify", "serve", "members", "submit"),
    "Runs and their results": ("ratings", "export", "tournaments", "resume", "void", "clean"),
    "Making a game": ("check-game",),
}


class _ByTask(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for task, names in TASKS.items():
            with formatter.section(task):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names]
                )


app = typer.Typer(
    cls=_ByTask,
    help=_HELP,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for group in (
    running,
    experiments,
    results,
    export,
    marking,
    league,
    authoring,
    versions,
    debugging,
    review,
    viewing,
    play,
    games,
):
    for command in group.COMMANDS:
        app.command()(spread(command))
_COMMANDS = {command.callback.__name__ for command in app.registered_commands if command.callback}
_STANDALONE = ("new", "rules", "games", "submit")  # They need neither the store nor a bot's process.


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"arena {__version__}")
        raise typer.Exit


@app.callback()
def _global_options(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    command = context.invoked_subcommand
    if command not in _COMMANDS or command in _STANDALONE or set(context.help_option_names) & set(sys.argv):
        return
    if sys.platform == "win32":
        raise UsageError(
            f"`arena {command}` needs Linux or macOS; on Windows, run it in WSL (`wsl --install`)"
        )
    _prepare_store()


def _prepare_store() -> None:
    """sqlite-utils loads numpy and pandas if they are installed, which can double a command's start-up."""
    hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        from arena.store import connection
    finally:
        for name in hidden:
            del sys.modules[name]
    connection.on_long_wait = say


def _only(first_word: list[str]) -> typer.Typer:
    """typer builds every command that it knows, which takes longer than most of them run."""
    narrowed = copy(app)
    named = [
        each for each in app.registered_commands if each.callback and [each.callback.__name__] == first_word
    ]
    narrowed.registered_commands = named or app.registered_commands
    return narrowed


def main() -> None:
    # A shell ignores SIGINT for a background job, but whoever sends one means it. nohup is respected.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        games.mount_game_commands(app, sys.argv[1:2])
        _only(sys.argv[1:2])(prog_name="arena")
    except ArenaError as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        remedy = {
            errno.ENOSPC: "free some disk space",
            errno.EFBIG: "free some disk space",
            errno.EMFILE: "lower --jobs, or raise `ulimit -n`",
        }.get(error.errno or 0, "mend that")
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        say(f"Error: {place}{error.strerror or error}; {remedy}, and try again")
        sys.exit(1)
