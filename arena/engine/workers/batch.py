"""A batch: one seating over some rounds. It is what a worker is asked to play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, NamedTuple

import orjson

from arena.core import Game, Outcome
from arena.core.errors import Stuck, describe_failure
from arena.core.identity import Deal
from arena.core.referee import GameError, Referee, Watcher
from arena.hosting.process.containment.outage import HostFailure
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.greeting import Greeting
from arena.hosting.process.host import Host
from arena.hosting.process.launch import Launch
from arena.hosting.process.pool import DealRange, Lease, Logs, Pool
from arena.records.limits import Limits
from arena.records.matches import Match, RunKind, Table, match_id
from arena.records.seating import Seating

# A batch hands back its remaining rounds after a slice of time, so that slow bots hold up nobody. The slice
# grows with the bots' start-up time, which may be paid again for the next batch.
_SHORTEST_SLICE = 1.0
_LONGEST_SLICE = 30.0
_SLICE_IN_STARTUPS = 60


@dataclass(frozen=True)
class Batch:
    kind: RunKind
    tournament: int | None
    seed: str
    limits: Limits
    seating: Seating
    rounds: Sequence[int]
    wary: bool = False  # Deliver each match at once, so that if the worker dies, the next round did it.
    lasting: bool = False  # Other line-ups have other deals, so its bots' processes are worth keeping.


class BatchRequest(NamedTuple):
    """What the engine sends a worker. It sends None instead to have the idle bots ended."""

    batch: Batch
    launches: Sequence[Launch]
    workers: int  # That share this machine.


class Hello(NamedTuple):
    """Asks a worker to start a bot, and to keep the process for a batch."""

    table: Table
    launch: Launch
    limits: Limits
    workers: int


@dataclass
class Receipt:
    """Closes a batch, after its matches."""

    starts: int = 0
    starting_seconds: float = 0.0
    seconds: float = 0.0
    logs: Logs = field(default_factory=list)
    error: str | None = None  # Why the next round could not be played. No bot is to blame.
    stuck: bool = False  # That error is a game's code that did not return.
    greeting: Greeting | None = None  # For a worker that was asked only to start a bot.


def play_match(host: Host, game: Game, batch: Batch, round_: int, watcher: Watcher | None = None) -> Match:
    seating, table = batch.seating, batch.seating.table
    deal = Deal(batch.seed, table.game, round_)
    order = seating.order(round_)
    players = [host.players[index] for index in order]
    entrants = [seating.members[index] for index in order]
    referee = Referee(game, deal, watcher)
    outcome = host.play(referee, deal, dict(enumerate(players)))
    return Match(
        id=match_id(table, batch.seed, round_, entrants, batch.kind),
        table=table,
        kind=batch.kind,
        tournament=batch.tournament,
        seed=batch.seed,
        round=round_,
        lineup=seating.lineup,
        rotation=seating.rotation,
        entrants=entrants,
        ranks=list(outcome.ranks),
        scores=list(outcome.scores),
        asked=referee.asked,
        thinking=[[round(player.thinking * 1e6), round(player.slowest * 1e6)] for player in players],
        choices=referee.choices,
        faults=host.faults,
        details=outcome.details and _storable_details(outcome),
        notes=host.notes,
        worded=host.worded,
    )


def _storable_details(outcome: Outcome) -> dict[str, Any]:
    try:
        details: dict[str, Any] = orjson.loads(orjson.dumps(outcome.details))
    except TypeError as error:
        raise GameError(
            f"its outcome's `details` must be plain JSON, with lists and string keys: {error}"
        ) from None
    return details


def play_batch(
    batch: Batch,
    launches: Sequence[Launch],
    game: Game,
    supervisor: Supervisor,
    pool: Pool,
    deliver: Callable[[Match], None],
    heartbeat: Heartbeat,
) -> Receipt:
    began, receipt, seating = monotonic(), Receipt(), batch.seating
    host = Host(seating.table, launches, batch.limits, supervisor, heartbeat)
    deals = DealRange(batch.seed, batch.rounds[0], batch.rounds[-1])
    leases = [pool.lend(launch, seating.table, batch.limits, deals, seating.rotation) for launch in launches]
    pool.tend()  # A short batch ends before its first heartbeat.
    receipt.logs += pool.take_logs()
    try:
        with host:
            for index, lease in enumerate(leases):
                if lease:
                    host.adopt(index, lease.player)
            ends = None
            for round_ in batch.rounds:
                deliver(play_match(host, game, batch, round_))
                worthwhile = min(_SLICE_IN_STARTUPS * host.starting_seconds, _LONGEST_SLICE)
                ends = ends or began + max(_SHORTEST_SLICE, worthwhile)
                if monotonic() > ends:
                    break
            if batch.lasting:
                _keep(host, leases, batch, deals._replace(last=round_), pool)
    except HostFailure as failure:
        receipt.error = str(failure)
    except (Exception, SystemExit) as failure:
        receipt.error = f"{describe_failure(failure)}, in a match of {seating.table.game}"
        receipt.stuck = isinstance(failure, Stuck)
        pool.end(pool.idle if isinstance(failure, OSError) else ())  # They may hold what ran short.
    receipt.logs += pool.take_logs()
    receipt.logs += [(player.launch.entrant, log) for player in host.players if (log := player.take_log())]
    receipt.starts, receipt.starting_seconds = host.starts, host.starting_seconds
    receipt.seconds = monotonic() - began
    return receipt


def _keep(host: Host, leases: Sequence[Lease | None], batch: Batch, played: DealRange, pool: Pool) -> None:
    host.release()
    for player, lease in zip(host.players, leases, strict=True):
        if player.process is None:
            continue
        if lease is None or lease.process is not player.process:
            lease = Lease(player, player.process, batch.seating.table, batch.limits)
        lease.note(played)
        lease.rotation = batch.seating.rotation
        pool.keep(lease)
