"""Going on with the stored league, of whose settings each flag changes one, or starting a league."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from arena.hosting.finding.folders import BOTS_FOLDER, built_in
from arena.league.hiding import refuse_unsettled_move, rules_for
from arena.records.limits import KIB, MIB, Limits
from arena.records.matches import Entrant
from arena.records.seeds import run_seed
from arena.records.settings import Say, absolute_paths
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.league.leagues import LeagueSettings, latest_league, save_league
from arena.store.ratings import ALL_TOURNAMENTS, refresh_ratings
from arena.store.schedules import set_void
from arena.tools.tournament.live import NONE, access_like, tables_like

_DECIDING_LIMITS = ("startup_time", "memory", "cores", "max_line")


@dataclass(frozen=True)
class Flags:
    """What the organiser typed. Whatever is None or empty was left out."""

    game: str | None = None
    variant: str | None = None
    players: int | None = None
    options: Mapping[str, str] | None = None
    move_time: float | None = None
    folders: Sequence[Path] = ()
    with_bots: Sequence[str] = ()
    against: Sequence[str] = ()
    hide: Sequence[str] = ()
    unhide: Sequence[str] = ()
    close_at: datetime | Literal["never"] | None = None
    uploads_an_hour: int | None = None
    limits: Mapping[str, Any] = field(default_factory=dict)
    trust: Sequence[str] = ()
    sandbox: bool = False
    sandbox_allow: Sequence[Path] = ()


def apply_flags(stored: LeagueSettings, flags: Flags, say: Say) -> LeagueSettings:
    folders, default_field = absolute_paths(flags.folders) or stored.folders, False
    if stored.default_field and not flags.folders:
        folders, default_field = [each for each in folders if Path(each).is_dir()], True
        folders = folders or absolute_paths([BOTS_FOLDER])
    rules = [*rules_for(flags.hide, hidden=True), *rules_for(flags.unhide, hidden=False)]
    chosen = LeagueSettings(
        tables=tables_like(
            stored.tables, flags.game, flags.variant, flags.players, flags.options, flags.move_time, say
        ),
        default_field=default_field,
        folders=folders,
        with_bots=_lasting(flags.with_bots) if flags.with_bots else stored.with_bots,
        against=_lasting(flags.against) if flags.against else stored.against,
        hiding=[*(rule for rule in stored.hiding if rule not in rules), *rules],
        uploads_an_hour=flags.uploads_an_hour or stored.uploads_an_hour,
        close_at=None if flags.close_at == "never" else flags.close_at or stored.close_at,
        limits=replace(stored.limits, **flags.limits),
        access=access_like(stored.access, bool(flags.trust), flags.sandbox, flags.sandbox_allow),
    )
    refuse_unsettled_move(stored, chosen)
    return chosen


def _lasting(typed: Sequence[str]) -> list[str]:
    """So that they mean the same bots from any folder. A path may have values after it."""

    def is_path(bot: str) -> bool:
        return bot.partition(":")[0] not in built_in() and any(
            map(os.path.exists, (bot, bot.rpartition(":")[0]))
        )

    return [str(Path(bot).absolute()) if is_path(bot) else bot for bot in typed if bot != NONE]


def open_league(store: Store, settings: LeagueSettings, against: Sequence[Entrant]) -> Tournament:
    """Matches under other limits say little about these, so other limits void the league, and start another.

    Each start takes a new seed, so that neither a kill nor a restored backup brings a deal back.
    """
    with store.writing():
        last = latest_league(store)
        if last and not last.run.void and _limit_changes(last.settings.limits, settings.limits):
            set_void(store, last.run, True)
            last.run.void = True
            for table in last.run.tables:
                refresh_ratings(store, table, ALL_TOURNAMENTS)
        run = last.run if last and not last.run.void else Tournament("", [], None)
        run.seed, run.against = run_seed(None, "fresh"), sorted(against)
        run.tables, run.limits, run.access = list(settings.tables), settings.limits, settings.access
        save_league(store, run, settings)
    run.entries = []  # A league's entries are looked up one at a time.
    return run


def describe_changes(old: LeagueSettings, new: LeagueSettings) -> Iterator[str]:
    """Each with what it does to the ratings."""
    if limits := _limit_changes(old.limits, new.limits):
        yield (
            f"{'; '.join(limits)}. Matches under other limits do not count, so the league is void, and a "
            "new league starts with none. It has the same members, live versions and other settings."
        )
    for table in old.tables:
        if table not in new.tables:
            yield f"{table.title} is played no more. Its ratings stay, and count again if it comes back."
    for table in new.tables:
        if table not in old.tables:
            yield f"{table.title} is played from now on. Only matches at that very table count for it."
    joins = "A bot that leaves takes its matches out of the ratings, and the others stay."
    stay = "The ratings stay."
    for flag, before, after, effect in (
        ("--bots", _listed(old.folders), _listed(new.folders), joins),
        ("--with", _listed(old.with_bots), _listed(new.with_bots), joins),
        ("--against", _listed(old.against), _listed(new.against), joins),
        ("--close-at", moment_text(old.close_at), moment_text(new.close_at), stay),
        ("--uploads-an-hour", old.uploads_an_hour, new.uploads_an_hour, stay),
        ("--log-size", _limit_text(old.limits, "log_size"), _limit_text(new.limits, "log_size"), stay),
        ("--sandbox-allow", _listed(old.access.allowed), _listed(new.access.allowed), stay),
        ("--sandbox", *("on" if each.access.strict else "off" for each in (old, new)), stay),
    ):
        if before != after:
            yield f"{flag} was {before}, and is now {after}. {effect}"


def moment_text(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}" if moment else "never"


def _listed(words: Sequence[str]) -> str:
    return ", ".join(words) or NONE


def _limit_changes(old: Limits, new: Limits) -> list[str]:
    return [
        f"--{name.replace('_', '-')} was {_limit_text(old, name)}, and is now {_limit_text(new, name)}"
        for name in _DECIDING_LIMITS
        if getattr(old, name) != getattr(new, name)
    ]


def _limit_text(limits: Limits, name: str) -> str:
    value = getattr(limits, name) or 0
    if name in ("startup_time", "cores"):
        return f"{value:g}"
    return f"{value / MIB:g}M" if value >= MIB else f"{value / KIB:g}K"
