"""Bots that play some seats of matches which the caller referees. They store nothing and leave nothing."""

import os
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from arena.core import Seat, UsageError
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.engine.entrants.preparation import open_finder, seat_bots
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.host import Host
from arena.hosting.trust import trust_of
from arena.records.defaults import DB
from arena.records.matches import Fault, Table
from arena.records.settings import AnyPath, Settings, make_settings


class Forfeit(NamedTuple):
    bot: str
    fault: Fault

    def __str__(self) -> str:
        fault = self.fault
        return f"{self.bot} in seat {fault.seat} ({fault.kind}): {fault.message}\n{fault.stderr}".rstrip()


class _Installed:
    """Bots that are built and known to start. Their files last as long as this object."""

    def __init__(self, typed: Sequence[str], table: Table, settings: Settings) -> None:
        files = ExitStack()
        roster, entrants = files.enter_context(seat_bots(typed, table, settings, "scratch"))
        weakref.finalize(self, _release, os.getpid(), files)
        self.launches = roster.launches(entrants, table)


# A learner makes dozens of equal environments, which should not each build the same bots.
_in_use: weakref.WeakValueDictionary[object, _Installed] = weakref.WeakValueDictionary()


def _install(typed: Sequence[str], table: Table, settings: Settings) -> _Installed:
    with open_finder(settings) as finder:
        found = tuple((bot.entrant, bot.location.path) for bot in map(finder.find, typed))
    key = os.getpid(), found, table.id, settings.limits, settings.access, trust_of(settings)
    if (installed := _in_use.get(key)) is None:
        _in_use[key] = installed = _Installed(typed, table, settings)
    return installed


class Opponents:
    """The named bots, each of which can hold up to `seats` seats of one match.

    A process starts when it is first needed, and lasts until `close`, or until this object is dropped.
    """

    def __init__(
        self,
        typed: Sequence[str],
        table: Table,
        seats: int,
        *,
        db: AnyPath = DB,
        **hosting: Any,
    ) -> None:
        settings = make_settings(db, None, **hosting)
        self._typed, self._table, self._seats, self._limits = list(typed), table, seats, settings.limits
        self._owner = os.getpid()
        self._installed: _Installed | None = _install(typed, table, settings)  # None: closed.
        self._host: Host | None = None
        self._seated: dict[Seat, str] = {}
        self._processes = ExitStack()
        self._release = weakref.finalize(self, _release, self._owner, self._processes)

    def begin(self, referee: Referee, deal: Deal, players: Mapping[Seat, object]) -> None:
        """Take those seats of a match whose player is one of these bots."""
        if os.getpid() != self._owner:
            raise UsageError("these bots belong to another process; make the environment inside each worker")
        if self._installed is None:
            raise UsageError("these bots have been closed; make a new environment")
        if self._host is None:
            launches = [launch for launch in self._installed.launches for _ in range(self._seats)]
            supervisor = self._processes.enter_context(Supervisor())
            self._host = self._processes.enter_context(Host(self._table, launches, self._limits, supervisor))
        self._seated, seated = {}, {}
        for seat, player in players.items():
            if isinstance(player, str | os.PathLike):
                typed = os.fspath(player)
                copy = list(self._seated.values()).count(typed)
                seated[seat] = self._host.players[self._typed.index(typed) * self._seats + copy]
                self._seated[seat] = typed
        try:
            self._host.begin(referee, deal, seated)
        except BaseException:  # A bot may be half started.
            self.stop()
            raise

    def ask(self, referee: Referee) -> dict[Seat, int | None]:
        """The choices of the bots that the referee waits for. None: the bot faulted."""
        assert self._host
        return {} if self._seated.keys().isdisjoint(referee.waiting) else self._host.ask(referee)

    def end(self, referee: Referee) -> list[Forfeit]:
        """Tell the bots that the match is over, as it stands."""
        assert self._host
        self._host.end(referee)
        return self.forfeits()

    def forfeits(self) -> list[Forfeit]:
        """So far in this match."""
        assert self._host
        return [Forfeit(self._seated[fault.seat], fault) for fault in self._host.faults]

    def seated_names(self) -> set[str]:
        return set(self._seated.values())

    def stop(self) -> None:
        """End the processes. The next match starts new ones."""
        self._host = None
        self._processes.close()

    def close(self) -> None:
        self._release()
        self._installed = None


def _release(owner: int, held: ExitStack) -> None:
    if os.getpid() == owner:  # A forked copy owns nothing.
        held.close()
