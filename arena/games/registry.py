"""Installed games, and tables made from what users type."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from arena.core import Game, GameInfo
from arena.core.errors import ArenaError, UsageError, suggest
from arena.core.text import loose_name, printable
from arena.records.defaults import MOVE_TIME
from arena.records.matches import Table

ENTRY_POINT_GROUP = "arena.games"
MAX_MOVE_TIME = 86_400.0


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def game_names() -> list[str]:
    return sorted(_entry_points())


def game_target(name: str) -> str:
    """Where a game's class is, as `module:Class`."""
    return _entry_points()[game_name(name)].value


def game_name(typed: str) -> str:
    return _one_of(typed, game_names(), "game")


def game_class(typed: str) -> type[Game]:
    point = _entry_points()[game_name(typed)]
    try:
        found = point.load()
    except Exception as error:
        raise ArenaError(
            f"the game {point.name} does not load ({type(error).__name__}: {error}); "
            "mend or uninstall its package"
        ) from error
    if not (isinstance(found, type) and issubclass(found, Game) and found.info.name == point.name):
        raise ArenaError(
            f"{point.value} must be a subclass of arena.core.Game named {point.name!r} in `info`"
        )
    return found


def open_game(table: Table) -> Game:
    rules = game_class(table.game).with_rules(table.rules_version)
    return rules(table.variant, table.players, table.options, table.setup)


def make_table(
    game: str,
    variant: str | None = None,
    players: int = 2,
    options: Mapping[str, object] | None = None,
    move_time: float = MOVE_TIME,
) -> Table:
    """Check what a user asked for, and read any file that the options name."""
    if not hasattr(players, "__index__"):
        raise UsageError(f"players is the number of seats, such as 2, not {players!r:.80}")
    if not isinstance(options, Mapping | None):
        raise UsageError(f"options is a dict, such as {{'deck': 'mine.toml'}}, not {options!r:.80}")
    players = int(players)  # It may be numpy's.
    rules = game_class(game)
    info = rules.info
    variant = variant_name(info, variant)
    if players not in info.variants[variant].players:
        raise UsageError(
            f"{info.name} ({variant}) seats {seat_counts(info, variant)} players, not {players}; "
            "change --players or --variant"
        )
    check_move_time(move_time)
    typed = with_defaults(info, variant, options or {})
    settled, setup = rules.prepare(variant, players, dict(typed))
    shown = {}
    for key, value in ((key, value) for key, value in typed.items() if settled.get(key, value) != value):
        if value == info.options[key].default:
            shown[key] = value
        elif value.startswith("~/") or os.path.lexists(value):
            # As with a bot, a short hash tells the edits of one file apart.
            shown[key] = f"{printable(Path(value).name)}@{settled[key][:6]}"
    return Table(
        info.name, variant, dict(settled), info.rules_version, players, float(move_time), setup, shown
    )


def check_move_time(move_time: float) -> None:
    if not (math.isfinite(move_time) and 0 < move_time <= MAX_MOVE_TIME):
        raise UsageError(f"--move-time must be above 0 and at most {MAX_MOVE_TIME:g} seconds, such as 0.5")


def tables_for(
    game: str,
    variant: str | None,
    players: int,
    options: Mapping[str, str] | None,
    move_time: float,
    say: Callable[[str], None],
) -> list[Table]:
    """One game's table, or for `all`, one for each game that can seat the players."""
    if loose_name(game) != "all":
        return [make_table(game, variant, players, options, move_time)]
    if variant or options:
        raise UsageError("--variant and --option belong to one game; name it with --game")
    tables, left_out = [], []
    for name in game_names():
        info = game_class(name).info
        default = variant_name(info, None)
        if players in info.variants[default].players:
            tables.append(make_table(name, default, players, None, move_time))
        else:
            left_out.append(f"{name} ({default}) seats {seat_counts(info, default)} players")
    if not tables:
        raise UsageError(
            f"no game seats {players} players by default ({'; '.join(left_out)}); change --players"
        )
    for reason in left_out:
        say(f"Warning: {reason}, so it is left out.")
    return tables


def variant_name(info: GameInfo, typed: str | None) -> str:
    if typed is None:
        return next(iter(info.variants))
    return _one_of(typed, info.variants, f"variant of {info.name}")


def seat_counts(info: GameInfo, variant: str) -> str:
    counts = list(info.variants[variant].players)
    if len(counts) > 2 and counts == list(range(counts[0], counts[-1] + 1)):
        return f"{counts[0]} to {counts[-1]}"
    return " or ".join(map(str, counts))


def with_defaults(info: GameInfo, variant: str, typed: Mapping[str, object]) -> dict[str, str]:
    known = {key: option for key, option in info.options.items() if variant in (option.variants or [variant])}
    options = {key: option.default for key, option in known.items()}
    for typed_key, value in typed.items():
        if not known:
            raise UsageError(f"{info.name} ({variant}) has no options; leave out --option {typed_key}")
        key = _one_of(typed_key, known, f"option of {info.name} ({variant})")
        choices = known[key].choices
        text = str(value)  # From Python, a file may come as a Path.
        options[key] = _one_of(text, choices, f"value for {key}") if choices else text.strip()
    return options


def _one_of(typed: str, names: Iterable[str], what: str) -> str:
    by_spelling = {loose_name(name).replace("-", ""): name for name in names}
    try:
        return by_spelling[loose_name(typed).replace("-", "")]
    except KeyError:
        raise UsageError(f"unknown {what} {typed!r}; {suggest(typed, by_spelling.values())}") from None
