"""The commands about games, and those that a game adds."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from arena.cli import decks, flags
from arena.cli.console import say, show
from arena.core.errors import UsageError

# A game cannot import the tools, so the commands that need them are added here.
_TOOLS = {"dice-girls": decks.COMMANDS}


def games() -> None:
    """List the installed games, variants and options.

    \b
    Examples:
      arena games
    """
    from arena.games.registry import game_class, game_names, seat_counts
    from arena.views.text import wrapped

    parts = []
    for name in game_names():
        rules = game_class(name)
        info = rules.info
        lines = [f"{name}: {info.title}", *([f"  {info.credit}"] if info.credit else [])]
        for index, (variant, about) in enumerate(info.variants.items()):
            default = ", the default" * (index == 0)
            lines.append(
                f"  --variant {variant} ({seat_counts(info, variant)} players{default}): {about.summary}"
            )
        for key, option in info.options.items():
            lines.append(f"  --option {key}={'|'.join(option.choices) or '...'}: {option.summary}")
        lines += [f"  arena {name} {command.name}" for command in rules.commands]
        lines += [f"  arena {name} {tool.__name__}" for tool in _TOOLS.get(name, ())]
        parts.append(wrapped("\n".join(lines)))
    show("\n\n".join(parts))


def check_game(
    game: Annotated[str, Argument(metavar="GAME", help="An installed game.")],
    matches: Annotated[
        int | None, Option(metavar="N", help="Matches at each table. [default: 1 to 100, by their length]")
    ] = None,
    option: flags.Options = None,
    seed: flags.CheckSeed = "check",
) -> None:
    """Test a game's code at every variant and table size. Exits with 1 on a problem.

    \b
    Examples:
      arena check-game fika
      arena check-game dice-girls --option deck=mine.toml --matches 50
    """
    from arena.games import conformance
    from arena.views.text import wrapped

    problems = conformance.check_game(
        game, matches=matches, seed=seed, options=flags.parse_options(option), progress=say
    )
    show(wrapped("\n".join(problems)) if problems else f"{game} passed every check.")
    if problems:
        raise Exit(1)


def mount_game_commands(app: Typer, first_word: Sequence[str]) -> None:
    """If the command line starts with a game's name, add that game's commands under it."""
    ours = {
        command.callback.__name__.replace("_", "-") for command in app.registered_commands if command.callback
    }
    if not first_word or first_word[0] in ours or first_word[0].startswith("-"):
        return
    from arena.games.registry import game_class

    try:
        rules = game_class(first_word[0])
    except UsageError:
        return  # typer suggests the nearest command.
    if not rules.commands:
        raise UsageError(
            f"{rules.info.name} has no commands of its own; try arena tournament --game {rules.info.name}"
        )
    group = Typer(help=f"Commands of {rules.info.title}.", no_args_is_help=True, rich_markup_mode=None)
    for command in rules.commands:
        group.command(command.name)(_printing(command.run))
    for tool in _TOOLS.get(rules.info.name, ()):
        group.command()(tool)
    app.add_typer(group, name=first_word[0])


def _printing(run: Callable[..., str]) -> Callable[..., None]:
    @wraps(run)
    def command(**arguments: Any) -> None:
        show(run(**arguments).rstrip("\n"))

    return command


COMMANDS = (games, check_game)
