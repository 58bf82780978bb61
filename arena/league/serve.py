"""`arena serve`: the engine, the checks and the web server, side by side in one trio loop."""

import re
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import trio

from arena.core.errors import ArenaError, UsageError
from arena.engine.blocking import deferred_interrupts
from arena.engine.entrants.fixed_opponents import refuse_too_few_opponents
from arena.engine.entrants.preparation import open_roster
from arena.engine.entrants.workspace import Workspace
from arena.engine.executors import connect
from arena.engine.scheduling.engine import Engine
from arena.engine.workers.executor import ungrouped
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.sandbox import can_confine
from arena.league.admissions import Admissions
from arena.league.async_store import AsyncStore
from arena.league.fair_executor import FairExecutor
from arena.league.field import Field
from arena.league.hiding import Hiding, refuse_unknown, rules_for
from arena.league.opening import Flags, apply_flags, describe_changes, moment_text, open_league
from arena.league.pairings import Pairings
from arena.league.recorder import Recorder
from arena.league.standings import Standings
from arena.league.state import League
from arena.league.watcher import Watcher
from arena.league.web import playing
from arena.league.web.app import make_app
from arena.records.settings import Say, Settings, make_settings
from arena.store.database import Store, check_destination, open_if_there, open_store
from arena.store.league.leagues import (
    LeagueSettings,
    StoredLeague,
    entries_of,
    first_free_round,
    latest_league,
    withdraw_all_but_live,
)
from arena.store.league.members import member_names
from arena.store.league.submissions import SubmissionRecord, first_submissions, submissions_with
from arena.tools.play.web.sittings import Sittings
from arena.tools.site.replays import Replays
from arena.tools.tournament.live import refuse_gone, typed_folders
from arena.views.web.connections import address_of, listen, serve_connections
from arena.views.web.guard import Guard, trusted_hosts

_LOOK_INTERVAL = 0.1
_ANY_LEAGUE = 0  # No tournament has this number, so its lock is free to mean "a server uses this database".


@dataclass(frozen=True)
class Site:
    """Where the league runs. None of it is stored, so that no start listens further than it is told to."""

    host: str
    port: int
    allowed_hosts: Sequence[str]
    db: Path
    jobs: int | None = None
    cluster: str | None = None


def serve(flags: Flags, site: Site, say: Say, on_ready: Callable[[str], None]) -> None:
    """Until Ctrl-C or SIGTERM. `on_ready` gets the address."""
    try:
        _serve(flags, site, say, on_ready)
    except ArenaError as error:  # The engine and the store give a tournament's remedy.
        raise type(error)(re.sub("run `arena resume[^`]*`", "start the league again", str(error))) from None


def _serve(flags: Flags, site: Site, say: Say, on_ready: Callable[[str], None]) -> None:
    check_destination(site.db)
    with open_if_there(site.db) as store:
        last, members, earlier = latest_league(store), member_names(store), first_submissions(store)
    chosen = apply_flags(last.settings if last else LeagueSettings(), flags, say)
    settings = make_settings(
        site.db,
        say,
        limits=chosen.limits,
        trust=flags.trust,
        sandbox_allow=typed_folders(flags.sandbox_allow),
        jobs=site.jobs,
        cluster=site.cluster,
    )
    settings = replace(settings, access=chosen.access).with_fields([*chosen.folders, *chosen.against])
    watcher = _find_bots(settings, chosen, flags, members, earlier)
    with ExitStack() as stack:
        # A sandbox that cannot work is refused first. The league's own roster gives any warnings.
        with open_roster(replace(settings, say=lambda _: None), watcher.found, "scratch"):
            listener = stack.enter_context(listen(site.host, site.port))
        hosts = trusted_hosts(listener, site.host, site.allowed_hosts)
        make_executor = stack.enter_context(connect(settings))
        stack.enter_context(_alone(settings))
        stores = [stack.enter_context(open_store(settings.db, create=True)) for _ in range(3)]
        run = open_league(stores[0], chosen, [each.entrant for each in watcher.opponents])
        settings = settings.for_run(run)
        stack.enter_context(Workspace(settings.db).holding(run.id))
        roster = stack.enter_context(open_roster(settings, watcher.found, run.id))
        writer, reader, rater = map(AsyncStore, stores)
        pairings, standings = Pairings(run, first_free_round(stores[0], run.id)), Standings(rater, run)
        field = Field(run, settings, roster, stack.enter_context(Supervisor()), writer, pairings, standings)
        hiding = Hiding(chosen.hiding)
        admissions = Admissions(field, writer, hiding)
        admissions.offer(watcher.found)
        league = League(
            run,
            # By place, since a member's match has too few of the bots to tell what a name meant.
            replace(settings, trust=(), standing_trust=list(map(str, roster.installer.trust.places))),
            chosen.uploads_an_hour,
            chosen.close_at,
            can_confine(),
            standings,
            admissions,
            hiding,
            reader,
            writer,
        )
        _recall(stores[0], league)
        engine = Engine(
            pairings,
            FairExecutor(make_executor(roster), pairings),
            Recorder(writer, run, pairings, standings.add),
        )
        stop = stack.enter_context(deferred_interrupts())
        for store in stores:
            store.hurry = stop
        on_ready(address_of(listener))
        _state_changes(last, chosen, say)
        _state_plan(league, watcher, members)
        trio.run(_run, league, engine, pairings, watcher, listener, hosts, bool(site.allowed_hosts), stop)


def _find_bots(
    settings: Settings,
    chosen: LeagueSettings,
    flags: Flags,
    members: Sequence[str],
    earlier: Sequence[SubmissionRecord],
) -> Watcher:
    if not (flags.folders or chosen.default_field):
        refuse_gone("--bots", chosen.folders)
    if not flags.against:
        refuse_gone("--against", chosen.against)
    watcher = Watcher(settings, chosen, just_named=bool(flags.with_bots))
    refuse_too_few_opponents(watcher.opponents, chosen.tables[0].players)
    bots = [(each.entrant.name, str(each.location.path)) for each in watcher.found]
    bots += [(each.bot, each.origin) for each in earlier] + [(name, "") for name in members]
    rules = [*rules_for(flags.hide, hidden=True), *rules_for(flags.unhide, hidden=False)]
    refuse_unknown(rules, bots, watcher.folders)
    if clash := {each.location.name for each in watcher.opponents}.intersection(members):
        raise UsageError(f"{min(clash)} is both a member and a fixed opponent; rename that bot")
    return watcher


@contextmanager
def _alone(settings: Settings) -> Iterator[None]:
    workspace = Workspace(settings.db)
    if workspace.is_running(_ANY_LEAGUE):
        raise UsageError(f"another `arena serve` is using {settings.db}; stop it, or give --db another path")
    with workspace.holding(_ANY_LEAGUE):
        yield


def _recall(store: Store, league: League) -> None:
    """So that the first leaderboard is the last one, and the matchmaker knows what has been played."""
    withdraw_all_but_live(store, league.run.id)
    for record in first_submissions(store):
        league.hiding.learn(record)
    for record in submissions_with(store, "live"):
        failures = entries_of(store, league.run.id, record.entrant)
        for table in league.run.tables:
            if table.id in failures and not failures[table.id]:
                league.standings.enter(table, record.entrant)


def _state_changes(last: StoredLeague | None, chosen: LeagueSettings, say: Say) -> None:
    if not last:
        return
    if last.run.void:
        say(f"League {last.run.id} is void, so a new one starts with its settings and no matches.")
    for change in describe_changes(last.settings, chosen):
        say(change)


def _state_plan(league: League, watcher: Watcher, members: Sequence[str]) -> None:
    say = league.settings.say
    games = ", ".join(table.game for table in league.run.tables)
    folders = ", ".join(map(str, watcher.folders)) or "no folder"
    say(f"League {league.run.id} plays {games}, and watches {folders}. Ctrl-C stops it.")
    if (closed := league.why_closed()) and (members or league.close_at):
        say(f"Warning: {closed}." + " --close-at TIME or --close-at never opens them." * league.can_confine)
    elif league.close_at:
        say(f"Uploads close at {moment_text(league.close_at)}.")


async def _run(
    league: League,
    engine: Engine,
    pairings: Pairings,
    watcher: Watcher,
    listener: socket.socket,
    hosts: Sequence[str] | None,
    has_proxy: bool,
    stop: threading.Event,
) -> None:
    await league.standings.refresh(exactly=True)
    replays = Replays(league.settings)
    with ungrouped():
        async with trio.open_nursery() as nursery:
            sittings = Sittings(nursery, playing.MOST_SITTINGS, playing.IDLE_SECONDS, playing.MATCHES_AN_HOUR)
            app_for = partial(Guard, make_app(league, replays, sittings), hosts)
            nursery.start_soon(serve_connections, listener, app_for, has_proxy, league.settings.say)
            nursery.start_soon(engine.run)
            nursery.start_soon(league.admissions.keep_admitting)
            nursery.start_soon(league.standings.keep_fresh)
            nursery.start_soon(replays.keep_reviewing)
            nursery.start_soon(partial(watcher.keep_watching, league.admissions.offer))
            while not stop.is_set():
                await trio.sleep(_LOOK_INTERVAL)
                is_quiet = league.admissions.has_looked and not league.admissions.busy
                league.standings.resting = is_quiet and pairings.resting and not pairings.finished
            nursery.cancel_scope.cancel()
    await league.standings.close()
