"""Seeing whether a program is a bot at all, where a submission has several."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from arena.engine.entrants.roster import Roster
from arena.games.registry import game_names, make_table
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.parallel import in_parallel
from arena.hosting.sandbox.choice import can_confine
from arena.records.matches import Table
from arena.records.settings import Settings


def why_no_answer(
    open_roster: Callable[..., AbstractContextManager[Roster]], settings: Settings, bot: Bot
) -> str | None:
    """None if it answers `hello` in some game. It may be any script, so it runs confined or not at all."""
    if not can_confine():
        return ""
    access = replace(settings.access, strict=True, trusted=frozenset())
    tables = [make_table(game) for game in game_names()]
    with open_roster(
        replace(settings, access=access, trust=(), say=lambda _: None), [bot], "scratch"
    ) as roster:

        def reasons(some: Sequence[Table]) -> list[str | None]:
            [found] = in_parallel(lambda each, *guards: roster.try_out(each, some, *guards), [bot], 1)
            return list(found.values()) or [None]  # It has answered that it plays other games.

        [reason] = reasons(tables[:1])
        is_silent = reason and reason.startswith("sent no")  # Once is enough to wait out the limit.
        return reason if is_silent or (reason and None not in reasons(tables[1:])) else None
