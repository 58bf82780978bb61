"""The bots of one run. Before any clock starts, each is built and seen to answer `hello` at each table."""

import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena.core.errors import ArenaError, UsageError
from arena.engine.entrants.finder import Submission
from arena.games.registry import game_target
from arena.hosting.building.installer import Installer, InstallError, remove_builds
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.greeting import Greeting, greet
from arena.hosting.process.host import Host
from arena.hosting.process.launch import Launch
from arena.hosting.process.parallel import in_parallel
from arena.hosting.scratch import IN_USE, remove_tree
from arena.records.access import Access
from arena.records.limits import Limits
from arena.records.matches import Entrant, Fault, Table
from arena.records.params import Param, TextParam, Values, check_values, parse_declared, with_values
from arena.records.tournament import Entry

# By table id: None if the bot is ready, or why it is not. Tables whose game it does not claim are left out.
Readiness = dict[str, str | None]
Play = Callable[[Table, Host], Fault | None]
Greeter = Callable[[Table, Launch, Limits, Heartbeat], Greeting]


class Roster:
    def __init__(self, installer: Installer, limits: Limits, jobs: int = 1) -> None:
        self.installer = installer
        self.bots: dict[Entrant, Bot] = {}
        self._limits = limits
        self.jobs = jobs
        self.greeter: Greeter | None = None  # Starts a bot where it will play, to spare it a second start.
        self._launches: dict[tuple[Entrant, str], Launch] = {}
        self._declared: dict[tuple[Entrant, str], object] = {}  # By table: the `params` of its `ready`.

    @property
    def access(self) -> Access:
        """What its bots were given, for their run to store."""
        return self.installer.access

    def admit(self, submissions: Sequence[Submission], tables: Sequence[Table]) -> list[Entry]:
        """An entry for each bot at each table that it claims. A named bot with none to play is an error."""
        found = in_parallel(
            lambda each, *guards: self.entries_of(each, tables, *guards), submissions, self.jobs
        )
        for submission, entries in zip(submissions, found, strict=True):
            if submission.named and all(entry.reason for entry in entries):
                raise UsageError(f"{submission.entrant.name} cannot play: {entries[0].reason}")
        return [entry for entries in found for entry in entries]

    def readmit(self, bots: Sequence[Bot], table: Table) -> dict[Entrant, str]:
        """Take stored bots. Returns why any of them no longer starts."""
        found = in_parallel(lambda bot, *guards: self.try_out(bot, [table], *guards), bots, self.jobs)
        return {
            bot.entrant: why for bot, each in zip(bots, found, strict=True) if (why := each.get(table.id))
        }

    def parameters(self, entrant: Entrant, table: Table) -> dict[str, Param | TextParam]:
        """Of a bot that has been tried out there."""
        return parse_declared(self._declared.get((entrant.plain, table.id)), entrant.plain.name)

    def declared(self, entrant: Entrant, table: Table) -> dict[str, Param]:
        """Those that are numbers."""
        return {
            name: each for name, each in self.parameters(entrant, table).items() if isinstance(each, Param)
        }

    def vary(self, entrant: Entrant, values: Values, besides: Collection[Entrant] = ()) -> Entrant:
        """An installed bot with other values. It becomes a copy if it would be one of `besides`."""
        name = entrant.plain.name
        names = (with_values(f"{name}-{copy}" if copy > 1 else name, values) for copy in count(1))
        bot = next(
            bot for each in names if (bot := replace(self.bots[entrant], name=each)).entrant not in besides
        )
        self.bots[bot.entrant] = bot
        for (other, game), launch in list(self._launches.items()):
            if other == entrant:
                self._launches[bot.entrant, game] = replace(launch, entrant=bot.entrant)
        return bot.entrant

    def entries_of(
        self, submission: Submission, tables: Sequence[Table], supervisor: Supervisor, heartbeat: Heartbeat
    ) -> list[Entry]:
        """None at all for a file that turns out to be only a neighbour's helper."""
        problem = submission.problem or unclaimed(*tables)
        if not submission.problem:
            self.check_values(submission.bot, tables, supervisor, heartbeat)
        readiness = {} if submission.problem else self.try_out(submission.bot, tables, supervisor, heartbeat)
        readiness = readiness or {table.id: problem for table in tables}
        if submission.location.imported and not submission.named and None not in readiness.values():
            return []
        entrant, origin = submission.entrant, str(submission.location.path)
        return [
            Entry(table_id, entrant, origin, status="failed" if reason else "rated", reason=reason)
            for table_id, reason in readiness.items()
        ]

    def try_out(
        self,
        bot: Bot,
        tables: Sequence[Table],
        supervisor: Supervisor,
        heartbeat: Heartbeat,
        play: Play | None = None,
    ) -> Readiness:
        """`play` gets the started bot at each table that it claims."""
        try:
            launches = self.install(bot, tables, supervisor, heartbeat)
        except InstallError as error:
            return {table.id: str(error) for table in tables}
        faults: dict[str, Fault | None] = {}
        claimed: list[str] | None = None
        hung: Fault | None = None
        for table, launch in zip(tables, launches, strict=True):
            if claimed is not None and table.game not in claimed:
                continue
            if hung:  # Once is enough to wait out the start-up limit.
                faults[table.id] = hung
                continue
            greeting, faults[table.id] = self._greet(table, launch, supervisor, heartbeat, play)
            claimed = claimed if greeting.games is None else greeting.games
            self._declared[bot.entrant.plain, table.id] = greeting.params
            hung = greeting.fault if greeting.fault and greeting.fault.kind == "timeout" else None
        claims = (table.id for table in tables if claimed is None or table.game in claimed)
        return {table_id: _reason(faults[table_id]) for table_id in claims if table_id in faults}

    def _greet(
        self, table: Table, launch: Launch, supervisor: Supervisor, heartbeat: Heartbeat, play: Play | None
    ) -> tuple[Greeting, Fault | None]:
        # A trusted bot's working copy may yet move, so its process cannot be kept.
        if self.greeter and launch.policy and not play:
            greeting = self.greeter(table, launch, self._limits, heartbeat)
            return greeting, greeting.fault
        with Host(table, [launch], self._limits, supervisor, heartbeat) as host:
            greeting = greet(host)
            return greeting, play(table, host) if play and greeting.is_ready_for(table) else greeting.fault

    def install(
        self, bot: Bot, tables: Sequence[Table], supervisor: Supervisor, heartbeat: Heartbeat
    ) -> list[Launch]:
        """Build the bot, without starting it. Raises InstallError."""
        self.bots[bot.entrant] = bot
        self.installer.install(bot, self._limits, supervisor, heartbeat)
        return [self._launch(bot.entrant, table) for table in tables]

    def launches(self, entrants: Iterable[Entrant], table: Table) -> list[Launch]:
        """How to start bots that have been installed."""
        launches = []
        for entrant in entrants:
            try:
                launches.append(self._launch(entrant, table))
            except InstallError as error:
                raise lost_runtime(entrant, str(error)) from None
        return launches

    def forget(self, entrant: Entrant) -> None:
        """Free all that only this bot needs. None of its matches may be running."""
        self.bots.pop(entrant, None)
        for key in [key for key in list(self._launches) if key[0] == entrant]:
            del self._launches[key]
        others = [other for other in list(self.bots) if other.version == entrant.version]
        if self.installer.folder_of(entrant) not in map(self.installer.folder_of, others):
            self.installer.remove_copy(entrant)
        if entrant.version and not others:
            remove_builds(self.installer.builds, entrant.version)

    def move_to(self, copies: Path) -> None:
        """Keep the working copies there from now on."""
        remove_tree(copies)  # Left by a database that has been deleted.
        self.installer.copies = self.installer.copies.rename(copies).resolve()
        (copies / IN_USE).unlink(missing_ok=True)
        self._launches.clear()

    def check_values(
        self, bot: Bot, tables: Sequence[Table], supervisor: Supervisor, heartbeat: Heartbeat
    ) -> None:
        """It is asked with no value set, since a bad one might keep it from answering."""
        if not bot.entrant.params:
            return
        plain = replace(bot, name=bot.entrant.plain.name)
        readiness = self.try_out(plain, tables, supervisor, heartbeat)
        if ready := [table for table in tables if readiness.get(table.id, "") is None]:
            check_values(
                bot.entrant.params, [self.parameters(plain.entrant, table) for table in ready], plain.name
            )

    def _launch(self, entrant: Entrant, table: Table) -> Launch:
        key = (entrant, table.game)
        if key not in self._launches:
            self._launches[key] = self.installer.launch(
                self.bots[entrant], game_target(table.game), self._limits
            )
        return self._launches[key]


def unclaimed(*tables: Table) -> str:
    games = " or ".join(table.game for table in tables)
    return f"does not play {games}; if it should, add that to the `games` in its code"


def _reason(fault: Fault | None) -> str | None:
    if fault and fault.stderr.strip() not in fault.message:
        return f"{fault.message}\n{fault.stderr}".rstrip()
    return fault.message if fault else None


def lost_runtime(entrant: Entrant, reason: str) -> ArenaError:
    return ArenaError(
        f"{entrant.name} no longer starts here; restore what it needs, then run `arena resume`, or go on "
        f"without it: `arena resume --without {shlex.quote(entrant.name)}`. The cause: {reason}"
    )
