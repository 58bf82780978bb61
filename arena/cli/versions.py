"""The command that looks after a bot's versions."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import arena
from arena.cli import flags
from arena.cli.console import say, show
from arena.core.errors import UsageError


def versions(
    name: Annotated[str, Argument(metavar="NAME", help="A bot's name, or its path.")],
    tag: Annotated[
        tuple[str, str] | None, Option(metavar="VERSION LABEL", help="Label a version, for NAME@LABEL.")
    ] = None,
    untag: Annotated[str | None, Option(metavar="LABEL", help="Remove a label.")] = None,
    diff: Annotated[
        tuple[str, str] | None, Option(metavar="A B", help="Show what changed from A to B.")
    ] = None,
    restore: Annotated[str | None, Option(metavar="VERSION", help="Write a version out, with --to.")] = None,
    to: Annotated[Path | None, Option(metavar="PATH", help="A new file or folder.")] = None,
    output: Annotated[
        Literal["table", "json", "csv"] | None,
        Option("--format", help="How to print the list. [default: table]"),
    ] = None,
    db: flags.Db = flags.DB,
) -> None:
    """List, label, compare or restore a bot's stored versions.

    A VERSION is the start of one, a label, `previous`, or `current` for the files on disk.

    \b
    Examples:
      arena versions mine
      arena versions mine --tag current tuned
      arena versions mine --diff previous current
      arena versions mine --restore tuned --to old/mine.py
    """
    from arena.tools.versions import editing as act

    given = {"--tag": tag, "--untag": untag, "--diff": diff, "--restore": restore, "--format": output}
    if len(chosen := [flag for flag, value in given.items() if value is not None]) > 1:
        raise UsageError(f"{' and '.join(chosen)} do not go together; give one at a time")
    if (restore is None) != (to is None):
        raise UsageError("--restore VERSION and --to PATH go together; give both")
    if tag is not None:
        entrant = act.tag_version(db, name, *tag)
        show(f"{entrant.name}@{tag[1]} is now version {entrant.version}.")
    elif untag is not None:
        show(f"{act.untag_version(db, name, untag)} is no longer labelled {untag}.")
    elif diff is not None:
        lines = list(act.diff_versions(db, name, *diff))
        show("\n".join(lines)) if lines else say("The two have the same files.")
    elif restore is not None and to is not None:
        entrant, bot = act.restore_version(db, name, restore, to)
        show(f"{entrant} is restored as {shlex.quote(str(bot))}")
    else:
        _list(name, output or "table", db)


def _list(name: str, output: str, db: Path) -> None:
    from arena.tools.versions.output import version_row, versions_text
    from arena.views.formats import write_csv

    found = arena.read_versions(name, db=db)
    if output == "csv":
        write_csv(map(version_row, found), sys.stdout)
    else:
        show(
            json.dumps(list(map(version_row, found)), indent=2) if output == "json" else versions_text(found)
        )


COMMANDS = (versions,)
