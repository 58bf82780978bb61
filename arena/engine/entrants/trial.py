"""Seeing whether a program is a bot at all, where a submission has several."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

from arena.engine.entrants.roster import Roster
from arena.games.registry import game_names, make_table
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.parallel import in_parallel
from arena.hosting.sandbox.choice import can_confine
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
        [reasons] = in_parallel(lambda each, *guards: roster.try_out(each, tables, *guards), [bot], 1)
    # With no reason at all, it has answered that it plays other games.
    return None if None in reasons.values() else next(iter(reasons.values()), None)
