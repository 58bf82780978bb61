"""Starting a tournament."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.core.errors import UsageError
from arena.core.records import Table
from arena.defaults import DB, MOVE_TIME, ROUNDS
from arena.hosting.discovery import BOTS_FOLDER, DEFAULT_OPPONENTS
from arena.hosting.limits import Limits
from arena.store.database import check_destination, open_if_there, open_store
from arena.store.tournaments import (
    Entry,
    Tournament,
    delete_unplayed_tournament,
    load_tournaments,
    save_tournament,
)
from arena.tournament.admission import admit, save_admitted
from arena.tournament.field import Finder, Submission, as_entered, as_field
from arena.tournament.resuming import continue_tournament
from arena.tournament.scheduler import Progress
from arena.tournament.settings import AnyPath, Say, absolute_paths, check_length, checked_seed, tables_for
from arena.tournament.sitting import TournamentResult, Venue, open_venue, sit
from arena.tournament.workspace import Workspace, make_sandbox


def run_tournament(
    game: str = "all",
    *,
    rounds: int | None = None,
    duration: float | None = None,
    bots: Sequence[AnyPath] = (),
    folders: Sequence[AnyPath] = (),
    with_bots: Sequence[AnyPath] = (),
    gauntlet: AnyPath | None = None,
    variant: str | None = None,
    players: int = 2,
    options: Mapping[str, str] | None = None,
    move_time: float = MOVE_TIME,
    seed: str | int | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> TournamentResult:
    """Play a round-robin, store it, and return the ratings. See `arena tournament`."""
    path = Path(db)
    check_length(rounds, duration)
    check_destination(path)
    if sandbox_allow and not sandbox:
        raise UsageError("--sandbox-allow widens the sandbox, which is off; add --sandbox")
    with open_venue(jobs, cluster, on_message, on_progress) as venue:
        tournament = Tournament(
            seed=checked_seed(seed),
            tables=tables_for(game, variant, players, options, move_time, venue.say),
            rounds=rounds or (None if duration else ROUNDS),
            duration=duration,
            limits=limits or Limits(),
            sandbox=absolute_paths(sandbox_allow) if sandbox else None,
            folders=absolute_paths(folders if bots or folders else [BOTS_FOLDER]),
        )
        with open_if_there(path) as store:
            finder = Finder(store, venue.say, confined=sandbox)
            if bots or folders:
                found = [submission for folder in folders for submission in finder.in_folder(Path(folder))]
            else:
                found = finder.default_opponents(DEFAULT_OPPONENTS)
                found += finder.in_folder(BOTS_FOLDER) if BOTS_FOLDER.is_dir() else []
            typed = [*bots, *with_bots, *filter(None, [gauntlet])]
            named = [finder.find(str(bot), as_field(found)) for bot in typed]
        field = as_field([*found, *named])
        if len(field) < players:
            raise _too_few(players, [submission.source.name for submission in field], [])
        if gauntlet:
            tournament.gauntlet = as_entered(named[-1], field).entrant
        return _begin(tournament, field, path, venue)


def _begin(tournament: Tournament, field: Sequence[Submission], path: Path, venue: Venue) -> TournamentResult:
    workspace = Workspace(path)
    sandbox = make_sandbox(tournament.sandbox, path, (submission.source.path for submission in field))
    with workspace.trial(sandbox) as trial:
        tournament.entries = admit(field, tournament.tables, trial, tournament.limits, venue.jobs)
        _leave_out_empty_tables(tournament, venue.say)
        with open_store(path, create=True) as store:
            with store.writing():
                save_admitted(store, tournament.entries, field, venue.say)
                twin = next(
                    (other for other in load_tournaments(store) if _same_plan(other, tournament)), None
                )
                if not twin:
                    save_tournament(store, tournament)
            if twin:
                venue.say(
                    f"Tournament {twin.id} has the same seed, bots and settings, so this run is that one."
                )
                return continue_tournament(store, twin.id, venue)
            with workspace.holding(tournament.id):
                workspace.keep(trial, tournament.id)
                bots = {submission.entrant: submission.bot for submission in field if submission.snapshot}
                result = sit(store, tournament, workspace.of_tournament(tournament.id, sandbox), bots, venue)
                if result.finished and not result.new_matches:
                    delete_unplayed_tournament(store, tournament)
                    return replace(result, id=None)
                return result


def _leave_out_empty_tables(tournament: Tournament, say: Say) -> None:
    def can_be_played(table: Table) -> bool:
        entrants = [entry.entrant for entry in tournament.playing(table)]
        return len(entrants) >= table.players and tournament.gauntlet in (None, *entrants)

    playable = [table for table in tournament.tables if can_be_played(table)]
    if not playable:
        first = tournament.tables[0]
        failed = [entry for entry in tournament.entries if entry.table_id == first.id and entry.reason]
        raise _too_few(first.players, [entry.entrant.name for entry in tournament.playing(first)], failed)
    for table in tournament.tables:
        if table not in playable:
            say(f"Warning: too few of the bots play {table.game}, so it is left out.")
    tournament.tables = playable
    tournament.entries = [
        entry for table in playable for entry in tournament.entries if entry.table_id == table.id
    ]


def _too_few(players: int, names: Sequence[str], failed: Sequence[Entry]) -> UsageError:
    have = f"only {', '.join(names)}" if names else "none"
    reasons = "".join(f"\n{entry.entrant.name}: {entry.reason}" for entry in failed)
    return UsageError(
        f"a table of {players} needs at least {players} bots that can play, and there is {have}; "
        f"add more with --with, such as --with greedy{reasons}"
    )


def _same_plan(stored: Tournament, new: Tournament) -> bool:
    def plan(run: Tournament) -> object:
        entries = {(entry.table_id, entry.entrant, entry.status == "failed") for entry in run.entries}
        return run.seed, run.rounds, run.duration, run.gauntlet, run.limits, run.sandbox, entries

    return plan(stored) == plan(new)
