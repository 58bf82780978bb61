"""Finding a judge for a table, and naming it when it fails."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from arena.core.errors import ArenaError, UsageError
from arena.engine.entrants.preparation import Place, open_finder, open_roster
from arena.engine.entrants.roster import Roster
from arena.hosting.building.installer import InstallError
from arena.hosting.finding.folders import built_in
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.judge import JudgeFault, NoJudge
from arena.hosting.process.launch import Launch
from arena.records.matches import Entrant, Table
from arena.records.settings import AnyPath, Settings

T = TypeVar("T")

_DEFAULTS = ("expert", "mcts")
_STDERR_LINES = 20


class CannotJudge(UsageError):
    """The bot does not offer to judge this table."""


class Judges:
    """The judge that the user named, or the default ones. Nothing is built until it must run."""

    def __init__(self, typed: AnyPath | None, settings: Settings, place: Place) -> None:
        names = [built_in()[name].path for name in _DEFAULTS] if typed is None else [typed]
        with open_finder(settings) as finder:
            self._candidates = [finder.find(str(name)).bot for name in names]
        self._settings = settings
        self._place = place if os.access(settings.db.parent, os.W_OK) else "scratch"
        self._stack = ExitStack()
        self._roster: Roster | None = None

    def close(self) -> None:
        self._stack.close()

    def first_willing(self, attempt: Callable[[Bot], T]) -> T:
        """Only by starting a judge do we learn whether it knows a table, so each is simply tried."""
        for bot in self._candidates[:-1]:
            with suppress(CannotJudge):
                return attempt(bot)
        return attempt(self._candidates[-1])

    def install(self, bot: Bot, table: Table) -> Launch:
        if self._roster is None:
            self._roster = self._stack.enter_context(
                open_roster(self._settings, self._candidates, self._place)
            )
        try:
            with Supervisor() as supervisor:
                self._roster.check_values(bot, [table], supervisor, lambda: None)
                [launch] = self._roster.install(bot, [table], supervisor, lambda: None)
        except InstallError as error:
            raise UsageError(f"the judge {bot.name} cannot be built or started: {error}") from None
        return launch


@contextmanager
def blaming_judge(judge: Entrant, table: Table, when: str) -> Iterator[None]:
    try:
        yield
    except NoJudge as refusal:
        raise CannotJudge(
            f"{judge.name} cannot judge {table.game}: {refusal}. A Python bot judges with "
            "`run(choose, judge=...)`; leave out --judge for a built-in one"
        ) from None
    except JudgeFault as fault:
        lines = [
            f"the judge {judge} faulted {when} ({fault.kind}): {fault}",
            "That is no fault of the bots under review. Mend the judge, or name another with --judge.",
        ]
        if tail := fault.stderr.rstrip().splitlines()[-_STDERR_LINES:]:
            lines += ["The end of the judge's stderr:", *(f"  {line}" for line in tail)]
        raise ArenaError("\n".join(lines)) from None
