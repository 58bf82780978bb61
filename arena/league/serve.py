"""`arena serve`: the engine, the checks and the web server, side by side in one trio loop."""

import re
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

import trio

from arena.core.errors import ArenaError, UsageError
from arena.core.records import Table
from arena.core.settings import AnyPath, Settings
from arena.entrants.preparation import open_roster
from arena.entrants.workspace import Workspace
from arena.hosting.containment.warden import Warden
from arena.league.admissions import Admissions
from arena.league.bouts import Bouts
from arena.league.clerk import Clerk
from arena.league.field import Field
from arena.league.hiding import Hiding
from arena.league.lanes import Lanes
from arena.league.opening import open_league
from arena.league.recorder import Recorder
from arena.league.standings import Standings
from arena.league.state import League, Terms
from arena.league.watcher import Watcher
from arena.league.web.app import make_app
from arena.league.web.connections import address_of, listen, serve_connections
from arena.league.web.guard import Guard, trusted_hosts
from arena.league.web.replays import Replays
from arena.runs.blocking import deferred_interrupts
from arena.runs.executors import connect
from arena.runs.opponents import refuse_too_few_opponents
from arena.scheduling.engine import Engine
from arena.store.database import Store, check_destination, open_if_there, open_store
from arena.store.handins import first_handins, handins_with
from arena.store.league import entries_of, first_free_round, withdraw_all_but_live
from arena.store.members import member_names
from arena.workers.executor import ungrouped

_LOOK_INTERVAL = 0.1
_ANY_LEAGUE = 0  # No tournament has this number, so its lock is free to mean "a server uses this database".


@dataclass(frozen=True)
class Plan:
    tables: Sequence[Table]
    folders: Sequence[AnyPath]
    with_bots: Sequence[AnyPath]
    against: Sequence[AnyPath]
    hide: Sequence[str]
    terms: Terms
    host: str
    port: int
    allowed_hosts: Sequence[str]


def serve(plan: Plan, settings: Settings, on_ready: Callable[[str], None]) -> None:
    """Until Ctrl-C or SIGTERM. `on_ready` gets the address."""
    try:
        _serve(plan, settings, on_ready)
    except ArenaError as error:  # The engine and the store give a tournament's remedy.
        raise type(error)(re.sub("run `arena resume[^`]*`", "start the league again", str(error))) from None


def _serve(plan: Plan, settings: Settings, on_ready: Callable[[str], None]) -> None:
    check_destination(settings.db)
    watcher, hiding = Watcher(settings, plan.folders, plan.with_bots, plan.against), Hiding(plan.hide)
    refuse_too_few_opponents(watcher.opponents, plan.tables[0].players)
    with open_if_there(settings.db) as store:
        members = member_names(store)
    hiding.refuse_unknown(watcher.found, members, watcher.folders)
    if clash := {each.source.name for each in watcher.opponents}.intersection(members):
        raise UsageError(f"{min(clash)} is both a member and a fixed opponent; rename that bot")
    settings = settings.with_fields([*watcher.folders, *plan.against])
    with ExitStack() as stack:
        with open_roster(settings, watcher.found, "scratch"):  # A sandbox that cannot work is refused first.
            listener = stack.enter_context(listen(plan.host, plan.port))
        hosts = trusted_hosts(listener, plan.host, plan.allowed_hosts)
        make_executor = stack.enter_context(connect(settings))
        stack.enter_context(_alone(settings))
        stores = [stack.enter_context(open_store(settings.db, create=True)) for _ in range(3)]
        run = open_league(stores[0], settings, plan.tables, [each.entrant for each in watcher.opponents])
        settings = settings.for_tournament(run)
        stack.enter_context(Workspace(settings.db).holding(run.id))
        roster = stack.enter_context(open_roster(settings, watcher.found, run.id))
        writer, reader, rater = map(Clerk, stores)
        bouts, standings = Bouts(run, first_free_round(stores[0], run.id)), Standings(rater, run)
        field = Field(run, settings, roster, stack.enter_context(Warden()), writer, bouts, standings)
        admissions = Admissions(field, writer, hiding)
        admissions.offer(watcher.found)
        league = League(run, settings, plan.terms, standings, admissions, hiding, reader, writer)
        _recall(stores[0], league)
        engine = Engine(
            bouts, Lanes(make_executor(roster), bouts), Recorder(writer, run, bouts, standings.add)
        )
        stop = stack.enter_context(deferred_interrupts())
        for store in stores:
            store.hurry = stop
        on_ready(address_of(listener))
        _state_plan(league, watcher, members)
        trio.run(_run, league, engine, bouts, watcher, listener, hosts, stop)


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
    for handin in first_handins(store):
        league.hiding.learn(handin)
    for handin in handins_with(store, "live"):
        passed = entries_of(store, league.run.id, handin.entrant)
        for table in league.run.tables:
            if passed.get(table.id):
                league.standings.enter(table, handin.entrant)


def _state_plan(league: League, watcher: Watcher, members: Sequence[str]) -> None:
    say = league.settings.say
    games = ", ".join(table.game for table in league.run.tables)
    folders = ", ".join(map(str, watcher.folders))
    say(f"League {league.run.id} plays {games}, and watches {folders}. Ctrl-C stops it.")
    if (closed := league.why_closed()) and (members or league.terms.close_at):
        say(f"Warning: {closed}.")
    elif league.terms.close_at:
        say(f"Uploads close at {league.terms.close_at:%Y-%m-%d %H:%M %Z}.")


async def _run(
    league: League,
    engine: Engine,
    bouts: Bouts,
    watcher: Watcher,
    listener: socket.socket,
    hosts: Sequence[str] | None,
    stop: threading.Event,
) -> None:
    await league.standings.refresh(exactly=True)
    replays = Replays(league)
    with ungrouped():
        async with trio.open_nursery() as nursery:
            app = Guard(make_app(league, replays), hosts)
            nursery.start_soon(serve_connections, listener, app, league.settings.say)
            nursery.start_soon(engine.run)
            nursery.start_soon(league.admissions.keep_admitting)
            nursery.start_soon(league.standings.keep_fresh)
            nursery.start_soon(replays.keep_reviewing)
            nursery.start_soon(partial(watcher.keep_watching, league.admissions.offer))
            while not stop.is_set():
                await trio.sleep(_LOOK_INTERVAL)
                is_quiet = league.admissions.has_looked and not league.admissions.busy
                league.standings.resting = is_quiet and bouts.resting and not bouts.finished
            nursery.cancel_scope.cancel()
