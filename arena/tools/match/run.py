"""One match, told as it is played."""

from collections.abc import Callable, Sequence

from arena.core.errors import UsageError
from arena.core.narration import NarratedStep, Narrator
from arena.engine.blocking import run_engine
from arena.engine.entrants.naming import as_typed
from arena.engine.scheduling.engine import Engine
from arena.engine.scheduling.rounds import Rounds
from arena.engine.scheduling.stop_rules import Withdrawals
from arena.engine.workers.inline import InlineExecutor
from arena.games.registry import open_game
from arena.hosting.process.launch import Launch
from arena.records.matches import Match, Table
from arena.records.seating import Seating, seatings_of
from arena.records.settings import Settings
from arena.records.tournament import Tournament
from arena.tools.match.unrated import open_unrated


class _OneMatch(Rounds[Withdrawals]):
    """Only the first rotation, with the bots seated as they were named."""

    def __init__(self, plan: Tournament) -> None:
        super().__init__(plan, "match", Withdrawals)
        self.seating = seatings_of(plan.tables[0], tuple(entry.entrant for entry in plan.entries))[0]

    def open(self, wave: range) -> list[tuple[Seating, range]]:
        super().open(wave)
        return [(self.seating, wave)]


def tell_match(
    bots: Sequence[str],
    table: Table,
    settings: Settings,
    on_start: Callable[[Sequence[str]], None],
    on_step: Callable[[NarratedStep], None],
    on_stderr: Callable[[str, str], None],
) -> tuple[Match, list[str]]:
    """Play one match with the bots seated as named, and store it. Their names also go to `on_start`."""
    if len(bots) != table.players:
        raise UsageError(
            f"a table of {table.players} needs {table.players} bots, not {len(bots)}; name one a seat. "
            "A bot that is named twice plays itself"
        )
    with open_unrated(bots, table, 1, settings) as (plan, roster, writer):
        source = _OneMatch(plan)
        members = source.seating.members
        names = list(map(as_typed, members, bots))

        def echo(launch: Launch, data: bytes) -> None:
            on_stderr(names[members.index(launch.entrant)], launch.readable(data))

        on_start(names)
        executor = InlineExecutor(roster, Narrator(open_game(table), names, None, on_step), echo)
        if run_engine(Engine(source, executor, writer)).interrupted:
            raise KeyboardInterrupt
    return executor.matches[0], names
