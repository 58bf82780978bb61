"""Real bots under a host in this process, which costs far less than a whole command."""

import sys
from contextlib import ExitStack

from arena import Limits
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.registry import make_table, open_game
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.host import Host
from arena.hosting.process.launch import Launch
from arena.hosting.sandbox.policy import Sandbox
from arena.records.matches import Entrant
from tests.support import bot_source

PATIENT = Limits(startup_time=60)


def launch_of(folder, name, code, sandbox=None):
    """`code` is as for `bot_source`, and `sandbox` is a mechanism."""
    (folder / f"{name}.py").write_text(bot_source(**code))
    command = [sys.executable, "-S", "-u", f"{name}.py"]
    return Launch(
        entrant=Entrant(name, "v"),
        command=command,
        folder=str(folder),
        environment={"PATH": "/usr/bin:/bin"},
        authors_folder=str(folder),
        is_script=True,
        is_python=True,
        policy=sandbox and Sandbox().policy(sandbox),
    )


def short_table(move_time=60):
    return make_table("dice-girls", "basic", move_time=move_time)


class Bench(ExitStack):
    """The bots keep their seats, and every match has a new deal."""

    def __init__(self, folder, *bots, limits=PATIENT, move_time=60, sandbox=None):
        super().__init__()
        self.table, self.round = short_table(move_time), 0
        launches = [launch_of(folder, f"bot{seat}", code, sandbox) for seat, code in enumerate(bots)]
        self.supervisor = self.enter_context(Supervisor())
        self.host = self.enter_context(Host(self.table, launches, limits, self.supervisor))

    def play(self, matches=1):
        """The faults."""
        faults = []
        for _ in range(matches):
            deal, self.round = Deal("1", self.table.game, self.round), self.round + 1
            self.host.play(Referee(open_game(self.table), deal), deal, dict(enumerate(self.host.players)))
            faults += self.host.faults
        return faults

    def log(self, seat):
        return self.host.players[seat].take_log()
