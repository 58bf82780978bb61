"""Flags that go together, declared once. A command takes a group as one dict of what was given."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args

from typer import Option

from arena.cli import flags

Given = dict[str, Any]  # By the names of the Python API, which holds the defaults.


class _Group(NamedTuple):
    read: Callable[..., Given]  # Its parameters are the flags.


def _given(**values: Any) -> Given:
    return {name: value for name, value in values.items() if value is not None}


def _table(
    variant: Annotated[str | None, Option(metavar="NAME", help="The game's variant.")] = None,
    players: Annotated[
        int | None,
        Option(metavar="N", help="Seats at the table. [default: 2, or one for each that you seat]"),
    ] = None,
    option: flags.Options = None,
    move_time: Annotated[
        float | None, Option(metavar="SECONDS", help="A bot's limit for one move. [default: 1]")
    ] = None,
) -> Given:
    options = flags.parse_options(option) or None
    return _given(variant=variant, players=players, options=options, move_time=move_time)


def _process_limits(
    startup_time: Annotated[
        float | None, Option(metavar="SECONDS", help="The limit until `ready`. [default: 10]")
    ] = None,
    memory: Annotated[
        str | None, Option(metavar="SIZE", help="A bot's resident memory. [default: 2G]")
    ] = None,
    cores: Annotated[
        int | None,
        Option(
            metavar="N",
            help="The cores that a bot may use, in its turn. 0 is no limit. "
            "[default: 0, but 1 in a league and with `tournament --against`]",
        ),
    ] = None,
) -> Given:
    return _given(startup_time=startup_time, memory=flags.parse_size(memory, "--memory", "m"), cores=cores)


def _output_limits(
    max_line: Annotated[
        str | None, Option(metavar="SIZE", help="A bot's longest line. [default: 1M]")
    ] = None,
    log_size: Annotated[
        str | None, Option(metavar="SIZE", help="How much of a bot's stderr is kept. [default: 64K]")
    ] = None,
) -> Given:
    return _given(
        max_line=flags.parse_size(max_line, "--max-line", "b"),
        log_size=flags.parse_size(log_size, "--log-size", "b"),
    )


def _access(
    trust: Annotated[
        list[str] | None,
        Option(metavar="BOT|DIR", help="Run it with your files, network and environment. Repeatable."),
    ] = None,
    sandbox: Annotated[
        bool, Option("--sandbox", help="Confine every bot, trusted or not, or refuse to run.")
    ] = False,
    sandbox_allow: Annotated[
        list[Path] | None, Option(metavar="DIR", help="A folder that confined bots may read. Repeatable.")
    ] = None,
) -> Given:
    return _given(trust=trust, sandbox=sandbox or None, sandbox_allow=sandbox_allow)


def _place(
    jobs: flags.Jobs = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    db: flags.Db = flags.DB,
) -> Given:
    return _given(jobs=jobs, cluster=cluster, db=db)


Table = Annotated[Given, _Group(_table)]
Limits = Annotated[Given, _Group(_process_limits)]
OutputLimits = Annotated[Given, _Group(_output_limits)]
Access = Annotated[Given, _Group(_access)]
Place = Annotated[Given, _Group(_place)]


def flag_of(name: str) -> str:
    return "--" + name.replace("options", "option").replace("_", "-")


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer sees it, with each group's flags in place of the group."""
    own = signature(command).parameters
    groups = {
        name: mark.read
        for name, parameter in own.items()
        for mark in get_args(parameter.annotation)
        if isinstance(mark, _Group)
    }
    parameters = [
        each.replace(kind=Parameter.KEYWORD_ONLY)
        for name, parameter in own.items()
        for each in (signature(groups[name]).parameters.values() if name in groups else [parameter])
    ]

    @wraps(command)
    def gathered(**values: Any) -> None:
        given = {
            name: read(**{flag: values.pop(flag) for flag in signature(read).parameters})
            for name, read in groups.items()
        }
        command(**values, **given)

    gathered.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathered
