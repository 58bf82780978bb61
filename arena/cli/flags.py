"""Flags that mean the same in every command, defined once."""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from arena.core.errors import UsageError
from arena.records import defaults

DB = Path(defaults.DB)

Db = Annotated[Path, Option("--db", metavar="PATH", help="The results database.")]
GAME = Option("--game", metavar="GAME", help="The game; `arena games` lists them.")
Game = Annotated[str, GAME]
GameOrAll = Annotated[str, Option("--game", metavar="GAME", help="One game, or all.")]
Options = Annotated[
    list[str] | None, Option("--option", metavar="KEY=VALUE", help="A game's option. Repeatable.")
]
Seed = Annotated[
    str | None,
    Option(
        "--seed", metavar="SEED", help="Any word or number. It fixes the deals. [default: 128 random bits]"
    ),
]
CheckSeed = Annotated[str, Option("--seed", metavar="SEED", help="Fixes the deals.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Matches at once. [default: one a core]")]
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
Tournament = Annotated[
    str | None, Option("--tournament", metavar="ID|last", help="That run alone, with its whole schedule.")
]
Judge = Annotated[
    str | None,
    Option("--judge", metavar="BOT", help="Who values the moves. [default: expert, or else mcts]"),
]
MatchId = Annotated[str, Argument(metavar="ID", help="A match's id, or any unique start of it.")]

_SIZE_UNITS = {"b": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
_TIME_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_TIME_PART = r"(\d+(?:\.\d+)?|\.\d+)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*"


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
