"""Flags that mean the same in every command, defined once."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from arena import defaults
from arena.core.errors import UsageError

if TYPE_CHECKING:
    from arena.core.limits import Limits

DB = Path(defaults.DB)

Db = Annotated[Path, Option("--db", metavar="PATH", help="The results database.")]
GAME = Option("--game", metavar="GAME", help="The game; `arena games` lists them.")
Game = Annotated[str, GAME]
GameOrAll = Annotated[str, Option("--game", metavar="GAME", help="One game, or all.")]
Variant = Annotated[str | None, Option("--variant", metavar="NAME", help="The game's variant.")]
Players = Annotated[int, Option("--players", metavar="N", help="Seats at the table.")]
Options = Annotated[
    list[str] | None, Option("--option", metavar="KEY=VALUE", help="A game's option. Repeatable.")
]
Seed = Annotated[
    str | None, Option("--seed", metavar="SEED", help="Fixes the deals. [default: 128 random bits]")
]
CheckSeed = Annotated[str, Option("--seed", metavar="SEED", help="Fixes the deals.")]
MoveTime = Annotated[float, Option("--move-time", metavar="SECONDS", help="The limit for one move.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Matches at once. [default: one a core]")]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Trust = Annotated[
    list[str] | None,
    Option("--trust", metavar="BOT|DIR", help="Run it with your files, network and environment. Repeatable."),
]
Sandbox = Annotated[bool, Option("--sandbox", help="Confine every bot, trusted or not, or refuse to run.")]
SandboxAllow = Annotated[
    list[Path] | None,
    Option("--sandbox-allow", metavar="DIR", help="A folder that confined bots may read. Repeatable."),
]
StartupTime = Annotated[
    float | None, Option("--startup-time", metavar="SECONDS", help="The limit until `ready`. [default: 10]")
]
Memory = Annotated[
    str | None, Option("--memory", metavar="SIZE", help="A bot's resident memory. [default: 2G]")
]
Cores = Annotated[
    int | None,
    Option("--cores", metavar="N", help="The cores that a bot may use, in its turn. 0 is no limit."),
]
MaxLine = Annotated[
    str | None, Option("--max-line", metavar="SIZE", help="A bot's longest line. [default: 1M]")
]
LogSize = Annotated[
    str | None,
    Option("--log-size", metavar="SIZE", help="How much of a bot's stderr is kept. [default: 64K]"),
]
Against = Annotated[
    list[str] | None,
    Option("--against", metavar="BOT|DIR", help="Fixed opponents for every bot. Repeatable."),
]
Without = Annotated[
    list[str] | None, Option("--without", metavar="BOT", help="Withdraw this bot from the run. Repeatable.")
]
RankBy = Annotated[
    Literal["score", "mu", "elo"], Option("--rank-by", help="The figure that orders the rows.")
]
Tournament = Annotated[str | None, Option("--tournament", metavar="ID|last", help="That run alone.")]
Judge = Annotated[
    str | None,
    Option("--judge", metavar="BOT", help="Who values the moves. [default: expert, or else mcts]"),
]
MatchId = Annotated[str, Argument(metavar="ID", help="A match's id, or any unique start of it.")]

_SIZE_UNITS = {"b": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
_TIME_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_TIME_PART = r"(\d+(?:\.\d+)?|\.\d+)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*"


def access(trust: list[str] | None, sandbox: bool, sandbox_allow: list[Path] | None) -> dict[str, Any]:
    return {"trust": trust or (), "sandbox": sandbox, "sandbox_allow": sandbox_allow or ()}


def parse_options(typed: list[str] | None) -> dict[str, str]:
    options = {}
    for pair in typed or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise UsageError(f"--option takes KEY=VALUE, not {pair!r}; `arena games` lists the options")
        options[key.strip()] = value
    return options


def parse_size(typed: str | None, flag: str, bare_unit: str) -> int | None:
    if typed is None:
        return None
    size = re.fullmatch(r"(\d{1,12}(?:\.\d+)?)\s*(?:([kmg])(?:i?b)?|(b))?", typed.strip().lower())
    if not size:
        raise UsageError(f"{flag} takes a size such as 64K, 512M or 2G, not {typed!r}")
    return int(float(size[1]) * _SIZE_UNITS[size[2] or size[3] or bare_unit])


def parse_duration(typed: str | None) -> float | None:
    if typed is None:
        return None
    text = typed.strip().lower()
    text += "s" if text.replace(".", "", 1).isdecimal() else ""
    if not re.fullmatch(f"(?:{_TIME_PART})+", text):
        raise UsageError(f"--duration takes a time such as 90s, 30m, 8h or 1h30m, not {typed!r}")
    return sum(float(number) * _TIME_UNITS[unit[0]] for number, unit in re.findall(_TIME_PART, text))


def given_limits(
    startup_time: float | None,
    memory: str | None,
    cores: int | None,
    max_line: str | None = None,
    log_size: str | None = None,
) -> dict[str, Any]:
    """Only those that the user set. A bare number is MiB for memory, and bytes otherwise."""
    numbers = {"startup_time": startup_time, "cores": cores}
    limits: dict[str, Any] = {name: number for name, number in numbers.items() if number is not None}
    for name, typed, unit in (
        ("memory", memory, "m"),
        ("max_line", max_line, "b"),
        ("log_size", log_size, "b"),
    ):
        if typed is not None:
            limits[name] = parse_size(typed, "--" + name.replace("_", "-"), unit)
    return limits


def parse_limits(startup_time: float | None, memory: str | None, cores: int | None) -> "Limits":
    from arena.core.limits import Limits

    return Limits(**given_limits(startup_time, memory, cores))
