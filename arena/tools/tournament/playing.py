"""What starting, resuming and extending a tournament share: play what is missing, then rate it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from arena.core.text import counted
from arena.engine.blocking import deferred_interrupts, run_engine
from arena.engine.scheduling.engine import Engine
from arena.engine.scheduling.rounds import Rounds
from arena.engine.scheduling.schedule import ROUNDS_PER_SAMPLE, Schedule
from arena.engine.scheduling.source import Effort, Progress
from arena.engine.scheduling.stop_rules import Withdrawals
from arena.engine.scheduling.writer import Writer
from arena.engine.workers.executor import Executor
from arena.games.registry import open_game
from arena.records.settings import Settings
from arena.records.tournament import Entry, Tournament, now
from arena.store.database import Store
from arena.store.leaderboard import Leaderboard, closing_leaderboard
from arena.store.matches import FaultGroup, count_played, fault_groups, find_match, rounds_begun
from arena.store.ratings import current_tally, refresh_ratings
from arena.store.tournaments import save_tournament

OnProgress = Callable[[Progress], None] | None


@dataclass(frozen=True)
class TournamentResult:
    id: int
    seed: str
    rounds: int | None
    finished: bool
    new_matches: int
    leaderboards: list[Leaderboard]  # This run's entrants, rated on all the stored matches among them.
    faults: list[FaultGroup] = field(repr=False)
    effort: Effort = field(repr=False)
    rated_in_all: int = field(default=0, repr=False)  # At its tables, whoever played them.


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a tournament. `result` is how it stands."""

    def __init__(self, result: TournamentResult) -> None:
        super().__init__()
        self.result = result


def play_and_rate(
    store: Store,
    tournament: Tournament,
    executor: Executor,
    settings: Settings,
    on_progress: OnProgress,
    *,
    punctual: bool = False,
) -> TournamentResult:
    """If `punctual`, it stops at its time even while a late bot has rounds to catch up on."""
    for table in tournament.tables:
        open_game(table)  # So that a missing game or rules version is one clear error.
    before = count_played(store, tournament.id)
    owed = begun = rounds_begun(store, tournament.id)
    if punctual:
        late = (entry.entrant for entry in tournament.playing() if entry.joined and entry.status == "rated")
        owed = min((rounds_begun(store, tournament.id, entrant) for entrant in late), default=begun)
    # Withdrawing a fixed opponent would make one bot's score depend on who else was entered.
    rule = partial(Withdrawals, exempt=tournament.against)
    source = Rounds(tournament, "tournament", rule, owed)
    with deferred_interrupts() as stop:
        store.hurry = stop
        _state_plan(tournament, settings)
        effort = run_engine(Engine(source, executor, Writer(store, tournament), on_progress), stop)
        finished = not (effort.interrupted or effort.unplayed or effort.rounds < begun)
        _conclude(store, tournament, source.rule, effort, finished)
        result = TournamentResult(
            tournament.id,
            tournament.seed,
            tournament.rounds,
            finished,
            max(count_played(store, tournament.id) - before, 0),
            [closing_leaderboard(store, table, tournament) for table in tournament.tables],
            fault_groups(store, tournament.id),
            effort,
            sum(current_tally(store, table).matches for table in tournament.tables),
        )
    if effort.interrupted:
        raise Interrupted(result)
    return result


def _conclude(
    store: Store, tournament: Tournament, withdrawals: Withdrawals, effort: Effort, finished: bool
) -> None:
    tournament.seconds += effort.seconds
    tournament.entries = [_ruled(store, entry, withdrawals, finished) for entry in tournament.entries]
    for table in tournament.tables:
        # A tally that went into the open rounds would have to start over at `resume`.
        refresh_ratings(store, table, tournament.id, effort.settled_rounds if effort.interrupted else None)
    if finished:
        tournament.finished = now()
        if tournament.duration is not None:
            tournament.rounds = effort.rounds
    save_tournament(store, tournament)


def _ruled(store: Store, entry: Entry, withdrawals: Withdrawals, finished: bool) -> Entry:
    if entry.removed:
        return entry
    if withdrawal := withdrawals.of(entry):
        match = find_match(store, withdrawal.last_match)
        last = next(fault for fault in match.faults if match.entrants[fault.seat] == entry.entrant)
        reason = f"faulted in {withdrawal.faults} matches in a row; the last was {last.kind}: {last.message}"
        return replace(entry, status="withdrawn", reason=reason)
    if finished and entry.status == "withdrawn":  # A late bot's match has broken its streak.
        return replace(entry, status="rated", reason=None)
    return entry


def _state_plan(tournament: Tournament, settings: Settings) -> None:
    schedule = Schedule(tournament)
    lengths = [counted(tournament.rounds, "round")] if tournament.rounds else []
    if tournament.duration is not None:
        lengths.append(f"as many rounds as fit in {max(tournament.duration - tournament.seconds, 0):,.0f} s")
    where = "the cluster" if settings.cluster else counted(settings.jobs, "core")
    settings.say(f"Tournament {tournament.id}: {', or '.join(lengths)} on {where}")
    if trusted := sorted({entrant.name for entrant in tournament.access.trusted}):
        settings.say(
            f"  Trusted, and so not confined: {', '.join(trusted[:12])}{', ...' * (len(trusted) > 12)}"
        )
    for table in tournament.tables:
        each = schedule.matches_a_round(table)
        amount = f"{each * tournament.rounds:,} matches" if tournament.rounds else f"{each:,} matches a round"
        bots = sum(not entry.removed for entry in tournament.playing(table))
        settings.say(f"  {table.title}: {counted(bots, 'bot')}, {amount}")
        if schedule.is_sampled(table):
            settings.say(
                f"  Each round is a balanced sample of {each // table.players:,} line-ups, "
                f"drawn anew every {ROUNDS_PER_SAMPLE} rounds."
            )
    if tournament.gauntlet:
        settings.say(
            f"  A gauntlet: every match has {' or '.join(bot.name for bot in tournament.gauntlet)} in it."
        )
    removed = {entry.entrant for entry in tournament.entries if entry.removed}
    if fixed := [bot.name for bot in tournament.against if bot not in removed]:
        settings.say(f"  Every other bot plays only against {', '.join(fixed)}.")
