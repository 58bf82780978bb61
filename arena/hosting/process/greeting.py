"""Seeing that a bot starts, and what its `ready` says."""

from typing import NamedTuple

from arena.hosting.process.host import Host
from arena.records.matches import Fault, Table


class Greeting(NamedTuple):
    fault: Fault | None
    games: list[str] | None  # Those that it claims. None: all.
    params: object  # Unchecked.

    def is_ready_for(self, table: Table) -> bool:
        return not self.fault and (self.games is None or table.game in self.games)


def greet(host: Host) -> Greeting:
    """Start the host's one bot."""
    [player] = host.players
    fault = next(iter(host.start({0: player})), None)
    return Greeting(fault, player.games, player.declared)
