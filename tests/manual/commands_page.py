"""docs/reference/commands.md, made from the commands' own help. `make docs` rewrites it."""

import re
from collections import Counter
from copy import copy
from inspect import cleandoc
from pathlib import Path

from typer import Context
from typer.main import get_command

from arena.cli import TASKS, app
from arena.cli.games import mount_game_commands

PAGE = Path(__file__).resolve().parents[2] / "docs" / "reference" / "commands.md"
GAMES_WITH_COMMANDS = ("dice-girls",)
SHARED_BY = 3  # A flag that so many commands have, word for word, stands once.
OWN = re.compile(r"`--format |Required\.")  # These differ between commands, so each keeps its own.

INTRODUCTION = """\
<!-- Written by `make docs`. Edit the help texts in arena/cli. -->
# Commands

`arena COMMAND --help` adds examples to what is here, and `arena --version` prints the version.
Results go to stdout, and progress and warnings to
stderr. The exit code is 0 when a command is done, even if bots faulted. It is 1 if a check failed or a
run could not finish, 2 for bad usage or input, and 130 after Ctrl-C or SIGTERM.

A BOT is a path, a name or `NAME@VERSION`, and may end in [values](tuning.md), as in `mine:risk=0.7`.
As a filter, a name means all of its versions. In CSV, lists and objects stand as JSON, and text that a
spreadsheet would take for a formula starts with `'`."""


def _markdown(text):
    """On one line, with the flags as code."""
    text = re.sub(r"\s*\[(default[^:]*): (.*?)\]", lambda m: f" {m[1].capitalize()}: {m[2]}.", text)
    pieces = " ".join(text.split()).split("`")
    pieces[::2] = [re.sub(r"--[a-z-]*[a-z]", r"`\g<0>`", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def _item(parameter, command):
    name, text = parameter.get_help_record(Context(command))
    name = re.sub(r"[<\[]([\w|-]+\|[\w|-]+)[>\]]", r"\1", name)
    text = re.sub(r"\s*\[[^\]]*<=[^\]]*\]", "", text).replace("[required]", "Required.")
    text = re.sub(r"\[env var: (\w+)\]", r"Default: `$\1`.", text)
    return f"- `{name}`: {_markdown(text)}".rstrip(": ")


def _options(command):
    return {each.opts[0]: _item(each, command) for each in command.params if each.param_type_name == "option"}


def _section(name, command, shared):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    usage = " ".join([name, *(each.metavar or each.name.upper() for each in arguments)])
    about = _markdown(re.split(r"\x08|Example:", cleandoc(command.help))[0])
    options = _options(command)
    own = [f"- `{each.metavar}`: {_markdown(each.help)}" for each in arguments if each.help]
    own += [item for item in options.values() if item not in shared]
    common = ", ".join(f"`{flag}`" for flag, item in options.items() if item in shared)
    parts = [f"### `arena {name}`", about, "\n".join(own), common and f"Shared: {common}."]
    if usage != name and not all(each.help for each in arguments):
        parts.insert(1, f"`arena {usage}`")
    return "\n\n".join(filter(None, parts))


def _tasks():
    whole = copy(app)
    whole.registered_groups = []
    for game in GAMES_WITH_COMMANDS:
        mount_game_commands(whole, [game])
    commands = get_command(whole).commands
    tasks = {task: {name: commands[name] for name in names} for task, names in TASKS.items()}
    tasks["A game's own commands"] = {
        f"{game} {name}": command
        for game in GAMES_WITH_COMMANDS
        for name, command in commands[game].commands.items()
    }
    return tasks


def render():
    tasks = _tasks()
    uses = Counter(
        item for task in tasks.values() for each in task.values() for item in _options(each).values()
    )
    shared = sorted(item for item, count in uses.items() if count >= SHARED_BY and not OWN.search(item))
    parts = [INTRODUCTION, "## Shared flags", "\n".join(shared)]
    for task, commands in tasks.items():
        parts += [f"## {task}", *(_section(name, each, shared) for name, each in commands.items())]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
