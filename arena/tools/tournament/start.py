"""Starting a tournament."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from arena.core.errors import UsageError
from arena.engine.entrants.finder import Finder, Submission
from arena.engine.entrants.fixed_opponents import fixed_opponents, refuse_too_few_opponents
from arena.engine.entrants.naming import as_entered, as_field, as_seats, identity
from arena.engine.entrants.preparation import open_finder, open_roster, save_admitted
from arena.engine.entrants.workspace import Workspace
from arena.engine.executors import MakeExecutor, connect
from arena.engine.scheduling.schedule import Schedule
from arena.engine.scheduling.source import Progress
from arena.hosting.finding.folders import BOTS_FOLDER
from arena.records.defaults import DB, ROUNDS
from arena.records.limits import Limits
from arena.records.seeds import Deals, checked_seed, is_fresh, run_seed
from arena.records.settings import (
    AnyPath,
    Say,
    Settings,
    absolute_paths,
    as_list,
    check_length,
    make_settings,
)
from arena.records.tournament import Entry, Tournament
from arena.store.database import Store, check_destination, open_if_there, open_store
from arena.store.league.leagues import LeagueSettings
from arena.store.shown import refuse_shown_deals
from arena.store.tournaments import enter_again, load_tournaments, save_tournament
from arena.tools.tournament.live import (
    access_like,
    against_like,
    league_settings,
    limits_like,
    live_field,
    tables_like,
    typed_folders,
)
from arena.tools.tournament.playing import OnProgress, TournamentResult, play_and_rate
from arena.tools.tournament.resume import continue_tournament

_UNGUESSABLE = 20  # Characters.


def run_tournament(
    game: str | None = None,
    *,
    rounds: int | None = None,
    duration: float | None = None,
    bots: Sequence[AnyPath] = (),
    folders: Sequence[AnyPath] = (),
    with_bots: Sequence[AnyPath] = (),
    gauntlet: AnyPath | Sequence[AnyPath] | None = None,
    against: Sequence[AnyPath] = (),
    live: bool = False,
    variant: str | None = None,
    players: int | None = None,
    options: Mapping[str, str] | None = None,
    move_time: float | None = None,
    seed: str | int | None = None,
    deals: Deals | None = None,
    limits: Limits | Mapping[str, Any] | None = None,
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> TournamentResult:
    """Play a round-robin, store it, and return the ratings. See `arena tournament`."""
    check_length(rounds, duration)
    check_destination(Path(db))
    league = league_settings(Path(db)) if live else LeagueSettings(limits=Limits())
    limits, against = limits_like(league.limits, limits), against_like(league.against, against)
    if against and not live and limits.cores is None:  # A mark must not depend on how many cores a bot grabs.
        limits = replace(limits, cores=1)
    settings = make_settings(
        db,
        on_message,
        seed=run_seed(seed, deals),
        limits=limits,
        trust=trust,
        sandbox=sandbox,
        sandbox_allow=typed_folders(sandbox_allow),
        jobs=jobs,
        cluster=cluster,
    )
    access = access_like(league.access, bool(trust), sandbox, sandbox_allow)
    settings = replace(settings, access=access).with_fields([*folders, *against])
    tournament = Tournament(
        seed=settings.seed,
        tables=tables_like(league.tables, game, variant, players, options, move_time, settings.say),
        rounds=rounds or (None if duration else ROUNDS),
        duration=duration,
        limits=settings.limits,
        access=settings.access,
        folders=absolute_paths(folders if bots or folders or live else [BOTS_FOLDER]),
        live=live,
    )
    if live and (bots or folders):
        raise UsageError("--live is the field, and so are --bot and --bots; add other bots with --with")
    members = live_field(settings) if live else []
    if seed is not None:
        is_class = any(Path(folder).resolve() != BOTS_FOLDER.resolve() for folder in folders)
        _warn_about_seed(checked_seed(seed), deals, live or is_class, settings)
    with connect(settings) as make_executor:
        with open_finder(settings) as finder:
            field = _gather(finder, tournament, members, bots, folders, with_bots, as_list(gauntlet), against)
        if len(field) < (seats := tournament.tables[0].players):
            raise _too_few(seats, [submission.location.name for submission in field], [])
        return _begin(tournament, field, settings, make_executor, on_progress)


def _warn_about_seed(seed: str, deals: Deals | None, has_strangers: bool, settings: Settings) -> None:
    if has_strangers and len(seed) < _UNGUESSABLE:
        settings.say(
            f"Warning: a bot can guess the seed {seed!r}, and then work out every hidden card. "
            "A run with no --seed gets one that cannot be guessed."
        )
    if deals is None and not is_fresh(seed):
        with open_if_there(settings.db) as store:
            shared = load_tournaments(store, seed=seed)
        if shared:
            settings.say(
                f"Tournament {shared[-1].id} has this seed with shared deals, and this run has fresh ones; "
                "add --deals shared to repeat it."
            )


def _gather(
    finder: Finder,
    tournament: Tournament,
    members: Sequence[Submission],
    bots: Sequence[AnyPath],
    folders: Sequence[AnyPath],
    with_bots: Sequence[AnyPath],
    gauntlet: Sequence[AnyPath],
    against: Sequence[AnyPath],
) -> list[Submission]:
    """Everyone who takes part. The tournament learns which of them have a special role."""
    if members:
        found = list(members)
    elif bots or folders:
        found = [submission for folder in folders for submission in finder.in_folder(Path(folder))]
    else:
        found = finder.default_field()
    named = [finder.find(str(bot), as_field(found)) for bot in (*bots, *with_bots, *gauntlet)]
    # Their names fix the deals, so they are named first, whoever else is entered.
    opponents = fixed_opponents(finder, against)
    others = [each for each in (*found, *named) if identity(each) not in map(identity, opponents)]
    paths = {each.location.path for each in others}
    field = as_field(others, {each.location.name for each in opponents if each.location.path not in paths})
    field = [each for each in field if each.entrant not in {opponent.entrant for opponent in opponents}]
    # A bot that --bot names twice plays itself. The copy goes first, since a file's last entry stands for it.
    twice = [each for index, each in enumerate(named[: len(bots)]) if each in named[:index]]
    field = [*as_seats([*field, *opponents, *twice], finder)[len(field) + len(opponents) :], *field]
    refuse_too_few_opponents(opponents, tournament.tables[0].players)
    if opponents and not field:
        raise UsageError(
            "--against names every bot of the field, so nobody is left to play them; add one with --bot"
        )
    field += opponents
    tournament.against = sorted(each.entrant for each in opponents)
    tournament.gauntlet = sorted(
        {as_entered(each, field).entrant for each in named[len(named) - len(gauntlet) :]}
    )
    return field


def _begin(
    tournament: Tournament,
    field: Sequence[Submission],
    settings: Settings,
    make_executor: MakeExecutor,
    on_progress: OnProgress,
) -> TournamentResult:
    workspace = Workspace(settings.db)
    with open_roster(settings, field, "trial") as roster:
        make_executor.warm_up_with(roster)
        tournament.entries = roster.admit(field, tournament.tables)
        tournament.access = roster.access
        _leave_out_empty_tables(tournament, settings.say)
        with open_store(settings.db, create=True) as store:
            with store.writing():
                refuse_shown_deals(store, tournament)
                save_admitted(store, tournament.entries, roster, settings.say)
                alike = load_tournaments(store, seed=tournament.seed)
                twin = next((other for other in alike if _same_plan(other, tournament)), None)
                if twin:
                    enter_again(store, twin.id)
                else:
                    save_tournament(store, tournament)
            store.checkpoint()
            if twin:
                settings.say(
                    f"Tournament {twin.id} has the same seed, bots and settings, so this run is that one."
                )
                amend = partial(_as_handed_in_now, store, tournament)
                return continue_tournament(store, twin.id, settings, make_executor, on_progress, amend)
            with workspace.holding(tournament.id):
                roster.move_to(workspace.copies_of(tournament.id))
                return play_and_rate(store, tournament, make_executor(roster), settings, on_progress)


def _as_handed_in_now(store: Store, new: Tournament, stored: Tournament) -> None:
    """The same bots may come from another export, and one that still fails may do so for another cause."""
    now = {(entry.table_id, entry.entrant): entry for entry in new.entries}
    for index, entry in enumerate(stored.entries):
        latest = now.get((entry.table_id, entry.entrant), entry)
        reason = latest.reason if entry.status == "failed" else entry.reason
        stored.entries[index] = replace(entry, origin=latest.origin, reason=reason, edited=False)
    stored.folders = new.folders or stored.folders
    save_tournament(store, stored)


def _leave_out_empty_tables(tournament: Tournament, say: Say) -> None:
    schedule = Schedule(tournament)
    playable = [table for table in tournament.tables if schedule.matches_a_round(table)]
    if not playable:
        first = tournament.tables[0]
        failed = [entry for entry in tournament.entries if entry.table_id == first.id and entry.reason]
        if tournament.against:
            reasons = "".join(f"\n{entry.entrant.name}: {entry.reason}" for entry in failed)
            raise UsageError(
                f"no bot can play the fixed opponents; mend these, or add another with --bot{reasons}"
            )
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
        entries = {
            (entry.table_id, entry.entrant, entry.status == "failed", entry.removed) for entry in run.entries
        }
        rules = run.limits, replace(run.access, fields=())
        return run.rounds, run.duration, run.gauntlet, run.against, rules, run.void, run.live, entries

    return plan(stored) == plan(new)
