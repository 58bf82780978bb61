"""Going on with a stored tournament: resuming it, or extending it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path

from arena.core.errors import UsageError
from arena.core.records import Entrant
from arena.core.text import counted
from arena.defaults import DB
from arena.hosting.install import Bot, Workshop
from arena.hosting.warden import Warden
from arena.store.bots import load_bot
from arena.store.database import Store, open_store
from arena.store.matches import read_matches, rounds_begun
from arena.store.tournaments import (
    Tournament,
    find_tournament,
    load_tournaments,
    save_tournament,
)
from arena.tournament.admission import Patrol, admit, in_parallel, lost_runtime, save_admitted, try_out
from arena.tournament.field import Finder, as_field
from arena.tournament.scheduler import Progress
from arena.tournament.settings import AnyPath, Say, absolute_paths, check_length
from arena.tournament.sitting import TournamentResult, Venue, open_venue, sit
from arena.tournament.workspace import Workspace, make_sandbox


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

        return continue_tournament(store, find_tournament(store, tournament).id, venue, amend)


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
            return continue_tournament(store, (stopped or unfinished)[-1], venue)


def continue_tournament(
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
    searched = dict.fromkeys([*watched, *absolute_paths(folders)])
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
    save_admitted(store, entries, late, venue.say)
    joined = max(entry.joined for entry in run.entries) + 1
    retried = {str(submission.source.path) for submission in late}
    run.entries = [entry for entry in run.entries if entry.status != "failed" or entry.origin not in retried]
    run.entries += [replace(entry, joined=joined) for entry in entries]
    run.folders = list(dict.fromkeys([*run.folders, *absolute_paths(folders)]))
