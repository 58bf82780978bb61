"""The commands of a league: running it, its members, and handing in a bot."""

import io
import json
import os
import stat
import sys
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import arena
from arena.cli import flags, groups
from arena.cli.console import say, show
from arena.core.errors import UsageError
from arena.core.text import counted

_MOST_UPLOADS_AN_HOUR = 3600

Format = Literal["table", "json", "csv"]


def serve(
    game: Annotated[str | None, Option(metavar="GAME", help="One game, or all. [default: all]")] = None,
    bots: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="Watch this folder, in place of ./bots, random and greedy. Repeatable."),
    ] = None,
    with_bots: Annotated[
        list[str] | None,
        Option("--with", metavar="BOT", help="Adds to the field; none takes them out. Repeatable."),
    ] = None,
    against: flags.Against = None,
    hide: Annotated[
        list[str] | None,
        Option(metavar="BOT|DIR", help="Keep these bots' names and moves off the page. Repeatable."),
    ] = None,
    unhide: Annotated[
        list[str] | None, Option(metavar="BOT|DIR", help="Show these hidden bots again. Repeatable.")
    ] = None,
    host: Annotated[str, Option("--host", metavar="HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", help="0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="The name of a reverse proxy in front. Repeatable.")
    ] = None,
    close_at: Annotated[
        str | None,
        Option(
            metavar="TIME",
            help='The deadline for uploads: "2031-05-30 17:00", 2031-05-30T17:00+02:00, or never.',
        ),
    ] = None,
    uploads_an_hour: Annotated[
        int | None, Option(metavar="N", help="From each member. [default: 20]")
    ] = None,
    *,
    table: groups.Table,
    limits: groups.Limits,
    output_limits: groups.OutputLimits,
    access: groups.Access,
    place: groups.Place,
) -> None:
    """Run a league, with a live page and members' uploads.

    Each saved or uploaded bot plays by itself, until Ctrl-C or SIGTERM, and the exit code is then 0.
    The first line on stdout ends with the address. The league stores its settings, so `arena serve` goes on
    with them, and a flag changes one. The defaults shown are a new league's.

    \b
    Examples:
      arena serve
      arena serve --game fika --close-at "2031-05-30 17:00"
    """
    if uploads_an_hour is not None and not 1 <= uploads_an_hour <= _MOST_UPLOADS_AN_HOUR:
        raise UsageError(
            f"--uploads-an-hour must be from 1 to {_MOST_UPLOADS_AN_HOUR}, not {uploads_an_hour}"
        )
    closes = None if close_at is None else parse_moment(close_at)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on the bots' cores.
    from arena.league import serve as league
    from arena.league.opening import Flags

    given = Flags(
        game=game,
        folders=bots or (),
        with_bots=with_bots or (),
        against=against or (),
        hide=hide or (),
        unhide=unhide or (),
        close_at=closes,
        uploads_an_hour=uploads_an_hour,
        limits=limits | output_limits,
        **table,
        **access,
    )
    site = league.Site(host, port, allow_host or (), **place)
    league.serve(given, site, say, lambda address: show(f"The league is at {address}"))
    say("The league has stopped. `arena serve` goes on with it.")


def parse_moment(typed: str) -> datetime | Literal["never"]:
    """Without an offset, in this machine's time zone. A date alone would leave the hour to a guess."""
    if typed.strip().lower() == "never":
        return "never"
    text = typed.strip().upper().removesuffix(" UTC") + "Z" * typed.strip().upper().endswith(" UTC")
    try:
        if len(text) > len("2031-05-30"):
            return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError, OSError):
        pass
    raise UsageError(
        '--close-at takes never, or a date and time as in "2031-05-30 17:00" or 2031-05-30T17:00Z, '
        f"not {typed!r}"
    )


def members(
    action: Annotated[
        Literal["add", "list", "reset", "retire", "remove"],
        Argument(metavar="ACTION", help="add, list, reset, retire or remove."),
    ] = "list",
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="The members.")] = None,
    csv: Annotated[Path | None, Option("--csv", metavar="FILE", help="With add: a roster.")] = None,
    column: Annotated[
        str | None,
        Option(metavar="HEADER", help="The roster's column of names, or its number if there is no header."),
    ] = None,
    output: Annotated[Format | None, Option("--format", help="How to print. [default: table]")] = None,
    db: flags.Db = flags.DB,
) -> None:
    """Add a league's members, and see who has handed in.

    add and reset print each token this once. retire takes a member's bot out
    of play until the next upload, and remove also withdraws the token.

    \b
    Examples:
      arena members add --csv roster.csv --format csv >> tokens.csv
      arena members list
      arena members reset ana
    """
    from arena.league import members as league

    if action != "add" and (csv or column):
        raise UsageError(f"--csv and --column belong to `arena members add`; leave them out of {action}")
    if action == "list":
        if names:
            raise UsageError("`arena members list` shows everyone; leave out the names")
        _show_members(arena.read_members(db=db), output or "table")
    elif action == "add":
        _show_tokens(arena.add_members(names or (), csv=csv, column=column, db=db, on_message=say), output)
    elif action == "reset":
        _show_tokens(league.reset_members(names or (), db), output)
    elif output:
        raise UsageError(f"`arena members {action}` prints no table; leave out --format")
    elif action == "retire":
        for name in league.retire_members(names or (), db):
            show(f"The bot of {name} is retired. Its matches stay, and a new upload goes live as usual.")
    else:
        for name in league.remove_members(names or (), db):
            show(f"{name} is removed: the token no longer works, and any bot is retired. The matches stay.")


def _show_tokens(tokens: dict[str, str], output: Format | None) -> None:
    from rich.cells import cell_len

    from arena.views.formats import write_csv

    rows = [{"name": name, "token": token} for name, token in tokens.items()]
    has_header = _make_output_private() > 0
    if has_header and rows and not _output_ends_a_line():
        sys.stdout.write("\n")
    if output == "json":
        show(json.dumps(rows, indent=2))
    elif output == "csv":
        write_csv(rows, text := io.StringIO())
        sys.stdout.write(text.getvalue().partition("\n")[2] if has_header else text.getvalue())
    elif rows:  # Never folded, so that each line can be copied whole.
        width = max(map(cell_len, ["name", *tokens]))
        for name, token in [("name", "token"), *tokens.items()]:
            show(f"{name}{' ' * (width - cell_len(name))}  {token}")
    if rows:
        say("Keep the tokens now: they are shown only this once. `arena members reset NAME` makes a new one.")


def _make_output_private() -> int:
    """If the shell sends it to a file. Returns how many bytes that file has already."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.fstat(sys.stdout.fileno())).st_mode):
            with suppress(OSError):  # Some file systems have no modes.
                os.fchmod(sys.stdout.fileno(), 0o600)
            return status.st_size
    return 0


def _output_ends_a_line() -> bool:
    with suppress(OSError), Path("/dev/stdout").open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() == b"\n"
    return False


def _show_members(found: "list[arena.Member]", output: Format) -> None:
    from arena.views.formats import write_csv
    from arena.views.text import grid, wrapped

    if output == "json":
        show(json.dumps(list(map(asdict, found)), indent=2))
    elif output == "csv":
        write_csv(map(asdict, found), sys.stdout)
    elif found:
        cells = (
            (
                *(each.name, (each.version or "-")[:6], each.uploads, each.status),
                f"{datetime.fromisoformat(each.last_upload).astimezone():%Y-%m-%d %H:%M}"
                if each.last_upload
                else "-",
            )
            for each in found
        )
        show(grid(["name", "live", "uploads", "latest", "at"], cells, left=["name"]))
        show(
            f"{sum(bool(each.version) for each in found)} of {counted(len(found), 'member')} with a live bot."
        )
        for each in found:
            if each.sits_out:
                show(wrapped(f"{each.name} {each.sits_out.splitlines()[0]}"))
            if each.reason and each.status != "live":
                show(wrapped(f"{each.name} ({each.status}): {each.reason.splitlines()[0]}"))
    if not found:
        say("There are no members yet; `arena members add NAME` adds one.")


def submit(
    path: Annotated[Path, Argument(metavar="PATH", help="Your bot's script, folder or archive.")],
    to: Annotated[str, Option(metavar="URL", help="The league's address.")],
    token: Annotated[
        str,
        Option(
            "--token", metavar="TOKEN", envvar="ARENA_TOKEN", help="From the organiser.", show_default=False
        ),
    ] = "",
) -> None:
    """Upload a bot to a league, and wait for its check.

    A script goes with the neighbours that it imports. It exits with 1 if the bot is refused or rejected.

    \b
    Examples:
      arena submit bots/mine.py --to https://league.example.org
    """
    from arena.league import client

    submission = client.submit(path, to, token, say)
    log, reason = submission.get("log") or "", submission.get("reason") or ""
    if submission["status"] == "rejected":
        show(f"Rejected: {reason}\nAny version that was live stays live.")
        raise Exit(1)
    show(log)
    state = "is live" if submission["status"] == "live" else f"passed, but is no longer live: {reason}"
    show(f"{submission.get('bot')}@{submission.get('version')} {state}.")


COMMANDS = (serve, members, submit)
