"""Starting, extending and resuming tournaments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path

from arena.core.errors import UsageError
from arena.core.records import Entrant, Table
from arena.core.text import counted
from arena.defaults import DB, MOVE_TIME, ROUNDS
from arena.hosting.discovery import BOTS_FOLDER, DEFAULT_OPPONENTS
from arena.hosting.install import Bot, Workshop
from arena.hosting.limits import Limits
from arena.hosting.warden import Warden
from arena.store.bots import load_bot, save_bot
from arena.store.database import Store, check_destination, open_if_there, open_store
from arena.store.matches import read_matches, rounds_begun
from arena.store.tournaments import (
    Entry,
    Tournament,
    delete_unplayed_tournament,
    entrants_by_recency,
    find_tournament,
    load_tournaments,
    save_tournament,
)
from arena.tournament.admission import Patrol, admit, in_parallel, lost_runtime, try_out
from arena.tournament.field import Finder, Submission, as_field
from arena.tournament.scheduler import Progress
from arena.tournament.settings import AnyPath, Say, check_length, checked_seed, tables_for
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
            sandbox=_absolute(sandbox_allow) if sandbox else None,
            folders=_absolute(folders if bots or folders else [BOTS_FOLDER]),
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
            tournament.gauntlet = _same_bot(named[-1], field).entrant
        return _begin(tournament, field, path, venue)


def _begin(tournament: Tournament, field: Sequence[Submission], path: Path, venue: Venue) -> TournamentResult:
    workspace = Workspace(path)
    sandbox = make_sandbox(tournament.sandbox, path, (submission.source.path for submission in field))
    with workspace.trial(sandbox) as trial:
        tournament.entries = admit(field, tournament.tables, trial, tournament.limits, venue.jobs)
        _leave_out_empty_tables(tournament, venue.say)
        with open_store(path, create=True) as store:
            with store.writing():
                _save_admitted(store, tournament.entries, field, venue.say)
                twin = next(
                    (other for other in load_tournaments(store) if _same_plan(other, tournament)), None
                )
                if not twin:
                    save_tournament(store, tournament)
            if twin:
                venue.say(
                    f"Tournament {twin.id} has the same seed, bots and settings, so this run is that one."
                )
                return _continue(store, twin.id, venue)
            with workspace.holding(tournament.id):
                workspace.keep(trial, tournament.id)
                bots = {submission.entrant: submission.bot for submission in field if submission.snapshot}
                result = sit(store, tournament, workspace.of_tournament(tournament.id, sandbox), bots, venue)
                if result.finished and not result.new_matches:
                    delete_unplayed_tournament(store, tournament)
                    return replace(result, id=None)
                return result


def extend_tournament(
    tournament: int | str,
    *,
    rounds: int | None = None,
    duration: float | None = None,
    bots: Sequence[AnyPath] = (),
    folders: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> TournamentResult:
    """Bring a tournament up to `rounds` in all, adding the named bots and any new ones in its folders."""
    check_length(rounds, duration)
    with open_store(Path(db)) as store, open_venue(jobs, cluster, on_message, on_progress) as venue:

        def amend(run: Tournament) -> None:
            begun = rounds_begun(store, run.id)
            if rounds is not None and rounds < begun:
                raise UsageError(
                    f"tournament {run.id} has {counted(begun, 'round')} already, and --rounds is the total; "
                    f"give --rounds {begun + rounds} for {rounds} more"
                )
            _admit_late(store, run, bots, folders, venue)
            if rounds or duration or run.finished:
                run.rounds = rounds or (None if duration else run.rounds)
                run.duration, run.seconds = duration, 0.0 if duration else run.seconds
            run.finished = None
            save_tournament(store, run)

        return _continue(store, find_tournament(store, tournament).id, venue, amend)


def resume_tournament(
    tournament: int | str | None = None,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> TournamentResult | None:
    """Finish a tournament, by default the last unfinished one. None if there is nothing to finish."""
    with open_store(Path(db)) as store:
        runs = load_tournaments(store) if tournament is None else [find_tournament(store, tournament)]
        unfinished = [run.id for run in runs if not run.finished]
        if not unfinished:
            return None
        stopped = [number for number in unfinished if not Workspace(store.path).is_running(number)]
        with open_venue(jobs, cluster, on_message, on_progress) as venue:
            return _continue(store, (stopped or unfinished)[-1], venue)


def _continue(
    store: Store, number: int, venue: Venue, amend: Callable[[Tournament], None] | None = None
) -> TournamentResult:
    workspace = Workspace(store.path)
    with workspace.holding(number):
        run = find_tournament(store, number)
        if amend:
            amend(run)
        bots = {entrant: load_bot(store, entrant) for entrant in {entry.entrant for entry in run.playing()}}
        sandbox = make_sandbox(run.sandbox, store.path, (entry.origin for entry in run.entries))
        workshop = workspace.of_tournament(number, sandbox)
        _reinstall(store, run, bots, workshop, venue)
        return sit(store, run, workshop, bots, venue)


def _reinstall(
    store: Store, run: Tournament, bots: Mapping[Entrant, Bot], workshop: Workshop, venue: Venue
) -> None:
    """A bot that started before must not lose matches because the stop cost it a file or its runtime."""

    def problem(place: Workshop, bot: Bot, warden: Warden, patrol: Patrol) -> str | None:
        entries = [entry for entry in run.entries if entry.entrant == bot.entrant and entry.status == "rated"]
        tables = [table for table in run.tables if table.id in {entry.table_id for entry in entries}]
        readiness = try_out(bot, tables[:1], place, run.limits, warden, patrol)
        return next(filter(None, readiness.values()), None)

    problems = in_parallel(partial(problem, workshop), list(bots.values()), venue.jobs)
    for bot in compress(bots.values(), problems):
        if _has_failed_to_start(store, run, bot.entrant):  # Its own habit, which must not hold up the rest.
            continue
        with Workspace(store.path).trial(workshop.sandbox) as fresh:
            if reason := in_parallel(partial(problem, fresh), [bot], 1)[0]:
                raise lost_runtime(bot.entrant, reason)
            old = workshop.renew(bot.entrant, fresh)
        venue.say(f"{bot.name} did not start from its working copy, so it has a new one. The old: {old}")


def _has_failed_to_start(store: Store, run: Tournament, entrant: Entrant) -> bool:
    faulty = read_matches(store, tournament=run.id, bot=entrant.name, faulty=True)
    return entrant in {
        match.entrants[fault.seat] for match in faulty for fault in match.faults if fault.request_id == 0
    }


def _admit_late(
    store: Store, run: Tournament, bots: Sequence[AnyPath], folders: Sequence[AnyPath], venue: Venue
) -> None:
    finder = Finder(store, venue.say, confined=run.sandbox is not None)
    watched = [folder for folder in run.folders if Path(folder).is_dir()]
    searched = dict.fromkeys([*watched, *_absolute(folders)])
    found = [found for folder in searched for found in finder.in_folder(Path(folder))]
    playing = {entry.origin: entry.entrant for entry in run.playing()}
    entrants = {entry.entrant for entry in run.playing()}
    newcomers, new_versions = [], []
    for submission in [*found, *(finder.find(str(bot), found) for bot in bots)]:
        known = playing.get(str(submission.source.path))
        if known is None and submission.entrant not in entrants:
            newcomers.append(submission)
        elif known and (edited := submission.renamed(known.name)).entrant not in entrants:
            if submission.named:
                new_versions.append(edited)
            elif not any(str(bot) == known.name for bot in bots):
                venue.say(f"{known.name} was edited, and plays on as it was; name it to add the new version.")
    late = [*as_field(newcomers, {entrant.name for entrant in entrants}), *new_versions]
    sandbox = make_sandbox(
        run.sandbox, store.path, [*playing, *(submission.source.path for submission in late)]
    )
    entries = admit(
        late, run.tables, Workspace(store.path).of_tournament(run.id, sandbox), run.limits, venue.jobs
    )
    _save_admitted(store, entries, late, venue.say)
    joined = max(entry.joined for entry in run.entries) + 1
    retried = {str(submission.source.path) for submission in late}
    run.entries = [entry for entry in run.entries if entry.status != "failed" or entry.origin not in retried]
    run.entries += [replace(entry, joined=joined) for entry in entries]
    run.folders = list(dict.fromkeys([*run.folders, *_absolute(folders)]))


def _save_admitted(store: Store, entries: Sequence[Entry], field: Sequence[Submission], say: Say) -> None:
    earlier = entrants_by_recency(store)
    admitted = {entry.entrant for entry in entries if entry.status != "failed"}
    for submission in field:
        if submission.entrant in admitted:
            name, version = submission.entrant
            if submission.entrant not in earlier and any(entrant.name == name for entrant in earlier):
                say(f"{name} has changed: version {version} starts afresh, with a rating of its own.")
            save_bot(store, submission.bot)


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


def _same_bot(submission: Submission, field: Sequence[Submission]) -> Submission:
    same = (other for other in field if other.entrant.version == submission.entrant.version)
    return max(same, key=lambda other: other.source.path == submission.source.path)


def _same_plan(stored: Tournament, new: Tournament) -> bool:
    def plan(run: Tournament) -> object:
        entries = {(entry.table_id, entry.entrant, entry.status == "failed") for entry in run.entries}
        return run.seed, run.rounds, run.duration, run.gauntlet, run.limits, run.sandbox, entries

    return plan(stored) == plan(new)


def _absolute(paths: Sequence[AnyPath]) -> list[str]:
    return [str(Path(path).absolute()) for path in paths]
