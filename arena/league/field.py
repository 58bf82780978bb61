"""The bots that are playing just now, kept in step with the versions that the database calls live."""

from collections.abc import Collection, Sequence
from pathlib import Path

import trio

from arena.core.errors import ArenaError
from arena.engine.entrants.finder import Submission
from arena.engine.entrants.roster import Roster
from arena.hosting.building.installer import InstallError
from arena.hosting.finding.folders import Location
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.containment.supervisor import Supervisor
from arena.league.async_store import AsyncStore
from arena.league.checks import check, why_sitting_out
from arena.league.pairings import Pairings
from arena.league.standings import Standings
from arena.records.matches import Entrant
from arena.records.params import split_name
from arena.records.settings import Settings
from arena.records.tournament import Tournament
from arena.store.bots import load_bot
from arena.store.database import Store
from arena.store.league.leagues import entries_of, save_access, save_entries, withdraw_all_but_live
from arena.store.league.submissions import SubmissionRecord, note_sitting_out

_INSTALLED_AT_ONCE = 2


class Field:
    def __init__(
        self,
        run: Tournament,
        settings: Settings,
        roster: Roster,
        supervisor: Supervisor,
        db: AsyncStore,
        pairings: Pairings,
        standings: Standings,
    ) -> None:
        self.run = run
        self.settings = settings
        self.roster = roster
        self.supervisor = supervisor
        self.seated: set[Entrant] = set()  # With any that could not be installed, and so sit out.
        self._db = db
        self._pairings = pairings
        self._standings = standings
        self._installing = trio.CapacityLimiter(_INSTALLED_AT_ONCE)

    async def seat(self, record: SubmissionRecord) -> None:
        """A live version: one that has just passed its check, or was live before a restart."""
        entrant = record.entrant
        try:
            bot = self.roster.bots.get(entrant) or await self._db.run(load_bot, entrant)
            failures = await self._failures(bot, is_retry=bool(record.reason))
            tables = [table for table in self.run.tables if not failures[table.id]]
            reason = why_sitting_out(failures, self.run.tables)
            await trio.to_thread.run_sync(
                self.roster.install, bot, tables, self.supervisor, _heartbeat, limiter=self._installing
            )
        except (InstallError, ArenaError) as error:
            tables, reason = [], f"sits out until the league's next start: {error}"
        if reason:
            self.settings.say(f"Warning: {entrant} is live, but {reason}")
        if reason != record.reason:
            await self._db.run(note_sitting_out, record.id, reason)
        if (access := self.roster.access) != self.run.access:
            self.run.access = access
            await self._db.run(save_access, self.run.id, access)
        self.seated.add(entrant)
        for table in tables:
            self._pairings.enter(
                table, entrant, record.pace or 0.0, self._standings.results_of(table, entrant)
            )
            self._standings.enter(table, entrant)

    async def _failures(self, bot: Bot, is_retry: bool) -> dict[str, str | None]:
        """By table. One that sat out is tried again at each start, since the cause may have been mended."""
        known = await self._db.run(entries_of, self.run.id, bot.entrant)
        tables = [each for each in self.run.tables if each.id not in known or (is_retry and known[each.id])]
        if not tables:
            return known
        result = await trio.to_thread.run_sync(
            lambda: check(self.roster, _stored(bot), tables, self.supervisor, _heartbeat),
            limiter=self._installing,
        )
        await self._db.run(save_entries, self.run, result.entries)
        return known | {entry.table_id: entry.reason for entry in result.entries}

    async def keep_only(self, live: Collection[Entrant], busy: Collection[str]) -> None:
        """The others stop playing, and their files go once their last pairing is over."""
        gone = self._standings.entrants().union(self.seated).difference(live)
        for entrant in gone:
            self.seated.discard(entrant)
            self._pairings.leave(entrant)
            self._standings.leave(entrant)
        if gone:
            await self._db.run(withdraw_all_but_live, self.run.id)
        busy = {split_name(name)[0] for name in busy}  # A bot with values is first tried without them.
        for entrant in list(self.roster.bots):
            in_use = (
                entrant in live
                or entrant.plain.name in busy
                or self._pairings.playing_since(entrant) is not None
            )
            if not in_use:
                await trio.to_thread.run_sync(self.roster.forget, entrant)


def tables_played(store: Store, league: int, live: Sequence[SubmissionRecord]) -> list[str]:
    return [
        table_id
        for record in live
        for table_id, failure in entries_of(store, league, record.entrant).items()
        if not failure
    ]


def _stored(bot: Bot) -> Submission:
    return Submission(Location(bot.name, Path(bot.origin)), bot.snapshot, stored=True)


_heartbeat = trio.from_thread.check_cancelled
