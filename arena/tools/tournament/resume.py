"""Going on with a stored tournament."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path

from arena.core.errors import UsageError
from arena.engine.entrants.preparation import open_roster
from arena.engine.entrants.roster import Roster, lost_runtime
from arena.engine.entrants.workspace import Workspace
from arena.engine.executors import MakeExecutor, connect
from arena.engine.scheduling.source import Progress
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.parallel import in_parallel
from arena.records.defaults import DB
from arena.records.matches import Entrant
from arena.records.settings import AnyPath, Say, Settings, as_list, make_settings
from arena.records.tournament import Tournament, now
from arena.store.bots import load_bot
from arena.store.database import Store, open_store
from arena.store.league.leagues import league_ids
from arena.store.matches import read_matches
from arena.store.names import entrants_called
from arena.store.tournaments import find_tournament, load_tournaments, save_tournament
from arena.tools.tournament.playing import OnProgress, TournamentResult, play_and_rate


def resume_tournament(
    tournament: int | str | None = None,
    *,
    without: Sequence[AnyPath] = (),
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> TournamentResult | None:
    """Finish a tournament, by default the last unfinished one. None if there is nothing to finish."""
    with open_store(Path(db)) as store:
        runs = load_tournaments(store) if tournament is None else [find_tournament(store, tournament)]
        runs = [run for run in runs if tournament is not None or run.id not in league_ids(store)]
        unfinished = [run.id for run in runs if not run.finished and not (run.void and tournament is None)]
        if not unfinished and without:
            raise UsageError(
                "--without needs an unfinished tournament, and there is none; to withdraw a bot from a "
                "finished one, run `arena tournament --extend ID --without BOT`"
            )
        if not unfinished:
            return None
        stopped = [number for number in unfinished if not Workspace(store.path).is_running(number)]
        settings = make_settings(
            db,
            on_message,
            trust=trust,
            sandbox=sandbox,
            sandbox_allow=sandbox_allow,
            jobs=jobs,
            cluster=cluster,
        )
        with connect(settings) as make_executor:
            return continue_tournament(
                store, (stopped or unfinished)[-1], settings, make_executor, on_progress, without=without
            )


def continue_tournament(
    store: Store,
    number: int,
    settings: Settings,
    make_executor: MakeExecutor,
    on_progress: OnProgress,
    amend: Callable[[Tournament], None] | None = None,
    *,
    without: Sequence[AnyPath] = (),
    punctual: bool = False,
) -> TournamentResult:
    if number in league_ids(store):
        raise UsageError(f"tournament {number} is a league, which has no end; `arena serve` goes on with it")
    with Workspace(store.path).holding(number):
        run = find_tournament(store, number)
        if run.void:
            raise UsageError(f"tournament {number} is void; run `arena void {number} --undo` first")
        leaving = {entrant for typed in as_list(without) for entrant in entrants_called(run, str(typed))}
        if amend:
            amend(run)
        if leaving:
            _withdraw(store, run, leaving, settings)
        settings = settings.for_run(run)
        with open_roster(settings, run.entries, number) as roster:
            make_executor.warm_up_with(roster)
            _reinstall(store, run, roster, settings)
            if run.access != roster.access:
                run.access = roster.access
                save_tournament(store, run)
            return play_and_rate(store, run, make_executor(roster), settings, on_progress, punctual=punctual)


def _withdraw(store: Store, run: Tournament, leaving: set[Entrant], settings: Settings) -> None:
    reason = f"the organiser took it out with --without on {now()[:10]}"
    run.entries = [
        replace(entry, status="withdrawn", reason=reason, removed=True)
        if entry.entrant in leaving and entry.status != "failed"
        else entry
        for entry in run.entries
    ]
    save_tournament(store, run)
    playing = {entry.entrant for entry in run.playing()}
    for entrant in sorted(leaving):
        settings.say(
            f"{entrant} is withdrawn. Its stored matches stay, and it plays no more."
            if entrant in playing
            else f"{entrant.name} never started, so there is nothing to withdraw. "
            "An extension tries it again unless you take it out of its folder."
        )


def _reinstall(store: Store, run: Tournament, roster: Roster, settings: Settings) -> None:
    """A bot that started before must not lose matches because the stop cost it a file or its runtime."""

    def problem(place: Roster, bot: Bot, supervisor: Supervisor, heartbeat: Heartbeat) -> str | None:
        entries = [entry for entry in run.entries if entry.entrant == bot.entrant and entry.status == "rated"]
        tables = [table for table in run.tables if table.id in {entry.table_id for entry in entries}]
        return next(filter(None, place.try_out(bot, tables[:1], supervisor, heartbeat).values()), None)

    staying = dict.fromkeys(entry.entrant for entry in run.playing() if not entry.removed)
    bots = [load_bot(store, entrant) for entrant in staying]
    for bot in compress(bots, in_parallel(partial(problem, roster), bots, settings.jobs)):
        if _has_failed_to_start(store, run, bot.entrant):  # Its own habit, which must not hold up the rest.
            continue
        with open_roster(settings, run.entries, "trial") as fresh:
            if reason := in_parallel(partial(problem, fresh), [bot], 1)[0]:
                raise lost_runtime(bot.entrant, reason)
            old = roster.installer.renew(bot.entrant, fresh.installer)
        settings.say(f"{bot.name} did not start from its working copy, so it has a new one. The old: {old}")


def _has_failed_to_start(store: Store, run: Tournament, entrant: Entrant) -> bool:
    faulty = read_matches(store, tournament=run.id, bot=entrant.name, faulty=True)
    return entrant in {
        match.entrants[fault.seat] for match in faulty for fault in match.faults if fault.request_id == 0
    }
