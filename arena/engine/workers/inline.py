"""Playing in this process, so that a person can follow the match as it goes."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError

import trio

from arena.core.errors import ArenaError, describe_failure
from arena.core.referee import Watcher
from arena.engine.entrants.roster import Roster
from arena.engine.workers.batch import Batch, Receipt, play_match
from arena.engine.workers.executor import Deliver
from arena.games.registry import open_game
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.host import Host
from arena.hosting.process.launch import Launch
from arena.hosting.process.parallel import in_parallel
from arena.hosting.process.pool import Logs
from arena.records.matches import Match


class InlineExecutor:
    def __init__(self, roster: Roster, watcher: Watcher, echo: Callable[[Launch, bytes], None]) -> None:
        self.matches: Sequence[Match] = ()  # Of the last batch.
        self._roster = roster
        self._watcher = watcher
        self._echo = echo

    async def capacity(self) -> int:
        return 1

    async def play(self, batch: Batch, deliver: Deliver) -> Receipt:
        heed = trio.from_thread.check_cancelled
        [self.matches] = await trio.to_thread.run_sync(in_parallel, self._play, [batch], 1, heed)
        deliver(self.matches)
        return Receipt()

    async def finish(self) -> Logs:
        return []

    async def close(self) -> None:
        """Its bots end with their batch."""

    def _play(self, batch: Batch, supervisor: Supervisor, heartbeat: Heartbeat) -> list[Match]:
        table = batch.seating.table
        launches, game = self._roster.launches(batch.seating.members, table), open_game(table)
        with Host(table, launches, batch.limits, supervisor, heartbeat, self._echo) as host:
            try:
                return [play_match(host, game, batch, round_, self._watcher) for round_ in batch.rounds]
            except (OSError, ArenaError, CancelledError):
                raise
            except (Exception, SystemExit) as error:
                raise ArenaError(
                    f"the game's code failed, through no bot's fault: {table.game}: {describe_failure(error)}"
                ) from error
