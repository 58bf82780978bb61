"""One sitting of a stored tournament: play what is missing, then rate it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Event
from typing import TYPE_CHECKING

from arena.core.errors import UsageError
from arena.core.records import Entrant
from arena.core.text import counted
from arena.games.registry import open_game
from arena.hosting.install import Bot, Workshop
from arena.store.database import Store, now
from arena.store.matches import FaultGroup, count_matches, fault_groups, find_match
from arena.store.ratings import refresh_ratings
from arena.store.tournaments import Entry, Tournament, save_tournament
from arena.tournament.interrupts import deferred_interrupts
from arena.tournament.judges import FAULTS_IN_A_ROW, Withdrawals
from arena.tournament.leaderboard import Leaderboard, leaderboard
from arena.tournament.pool import LocalPool, Pool
from arena.tournament.schedule import ROUNDS_PER_SAMPLE, Schedule
from arena.tournament.scheduler import Effort, Progress, Scheduler
from arena.tournament.settings import Say, checked_jobs

if TYPE_CHECKING:
    from arena.tournament.cluster import Cluster


@dataclass(frozen=True)
class TournamentResult:
    id: int | None  # None: other tournaments had already played all its matches.
    seed: str
    rounds: int | None
    finished: bool
    new_matches: int
    leaderboards: list[Leaderboard]  # This run's entrants, rated on all the stored matches.
    faults: list[FaultGroup] = field(repr=False)
    effort: Effort = field(repr=False)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a tournament. `result` is how it stands."""

    def __init__(self, result: TournamentResult) -> None:
        super().__init__()
        self.result = result


@dataclass(frozen=True)
class Venue:
    """Where matches are played and who is told. None of it changes a result."""

    jobs: int
    cluster: "Cluster | None"
    say: Say
    on_progress: Callable[[Progress], None]

    def pool(self, workshop: Workshop, bots: Mapping[Entrant, Bot]) -> Pool:
        if self.cluster:
            return self.cluster.pool(workshop.sandbox, bots)
        return LocalPool(self.jobs, workshop, bots)


@contextmanager
def open_venue(
    jobs: int | None, cluster: str | None, say: Say | None, on_progress: Callable[[Progress], None] | None
) -> Iterator[Venue]:
    say = say or (lambda _: None)
    venue = Venue(checked_jobs(jobs, say), None, say, on_progress or (lambda _: None))
    if cluster is None:
        yield venue
        return
    try:
        from arena.tournament.cluster import Cluster
    except ModuleNotFoundError as error:
        raise UsageError(
            f"--cluster needs Dask ({error}); "
            "install arena's `cluster` extra, as with pip install '.[cluster]' in its checkout"
        ) from None
    with Cluster(cluster, say) as connected:
        yield replace(venue, cluster=connected)


def sit(
    store: Store, tournament: Tournament, workshop: Workshop, bots: Mapping[Entrant, Bot], venue: Venue
) -> TournamentResult:
    for table in tournament.tables:
        open_game(table)  # So that a missing game or rules version is one clear error.
    with deferred_interrupts() as stop:
        _state_plan(tournament, venue)
        result = _play(store, tournament, venue.pool(workshop, bots), venue, stop)
    if result.effort.interrupted:
        raise Interrupted(result)
    return result


def _play(store: Store, tournament: Tournament, pool: Pool, venue: Venue, stop: Event) -> TournamentResult:
    before = count_matches(store, tournament.id)
    judge = Withdrawals()
    effort = Scheduler(store, tournament, "tournament", judge, pool, venue.on_progress, stop).run()
    finished = not (effort.interrupted or effort.unplayed)
    tournament.entries = [_judged(store, entry, judge, finished) for entry in tournament.entries]
    for table in tournament.tables:
        # A tally that went into the open rounds would have to start over at `resume`.
        refresh_ratings(store, table, tournament.id, effort.settled_rounds if effort.interrupted else None)
    if finished:
        tournament.finished = now()
        if tournament.duration is not None:
            tournament.rounds = effort.rounds
    save_tournament(store, tournament)
    return TournamentResult(
        tournament.id,
        tournament.seed,
        tournament.rounds,
        finished,
        max(count_matches(store, tournament.id) - before, 0),
        [leaderboard(store, table, tournament) for table in tournament.tables],
        fault_groups(store, tournament.id),
        effort,
    )


def _judged(store: Store, entry: Entry, judge: Withdrawals, finished: bool) -> Entry:
    if match_id := judge.last_match(entry):
        match = find_match(store, match_id)
        last = next(fault for fault in match.faults if match.entrants[fault.seat] == entry.entrant)
        reason = f"faulted in {FAULTS_IN_A_ROW} matches in a row; the last was {last.kind}: {last.message}"
        return replace(entry, status="withdrawn", reason=reason)
    if finished and entry.status == "withdrawn":  # A late bot's match has broken its streak.
        return replace(entry, status="rated", reason=None)
    return entry


def _state_plan(tournament: Tournament, venue: Venue) -> None:
    schedule = Schedule(tournament)
    lengths = [counted(tournament.rounds, "round")] if tournament.rounds else []
    if tournament.duration is not None:
        lengths.append(f"as many rounds as fit in {max(tournament.duration - tournament.seconds, 0):,.0f} s")
    where = "the cluster" if venue.cluster else counted(venue.jobs, "core")
    confined = ", sandboxed" if tournament.sandbox is not None else ""
    venue.say(f"Tournament {tournament.id}: {', or '.join(lengths)} on {where}{confined}")
    for table in tournament.tables:
        each = schedule.matches_a_round(table)
        amount = f"{each * tournament.rounds:,} matches" if tournament.rounds else f"{each:,} matches a round"
        venue.say(f"  {table.title}: {len(tournament.playing(table))} bots, {amount}")
        if schedule.is_sampled(table):
            venue.say(
                f"  Each round is a balanced sample of {each // table.players:,} line-ups, "
                f"drawn anew every {ROUNDS_PER_SAMPLE} rounds."
            )
    if tournament.gauntlet:
        venue.say(f"  A gauntlet: every match has {tournament.gauntlet.name} in it.")
