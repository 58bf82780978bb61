"""The steps from what was typed to a roster, which every command that runs bots takes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import gettempdir
from typing import Literal

from arena.core.errors import UsageError
from arena.engine.entrants.finder import Finder, Submission
from arena.engine.entrants.naming import as_seats
from arena.engine.entrants.roster import Roster
from arena.engine.entrants.trial import why_no_answer
from arena.engine.entrants.workspace import Workspace
from arena.hosting.building.installer import Installer
from arena.hosting.finding.folders import built_in
from arena.hosting.finding.snapshot import Bot
from arena.hosting.sandbox.choice import NO_MECHANISM, can_confine, require_mechanism
from arena.hosting.sandbox.policy import Sandbox
from arena.hosting.scratch import scratch_folder
from arena.hosting.trust import trust_of
from arena.records.matches import Table
from arena.records.seating import Lineup
from arena.records.settings import AnyPath, Say, Settings
from arena.records.tournament import Entry
from arena.store.bots import save_bot
from arena.store.database import Store, open_if_there
from arena.store.tournaments import entrants_by_recency, stored_fields

Place = Literal["scratch", "trial"] | int  # Leaves nothing; keeps its builds; or a tournament's own.


def finder_for(store: Store, settings: Settings) -> Finder:
    trial = partial(why_no_answer, open_roster, settings)
    trusts = trust_of(settings).covers
    return Finder(store, settings.say, trusts=trusts, fields=settings.access.fields, trial=trial)


@contextmanager
def open_finder(settings: Settings) -> Iterator[Finder]:
    with open_if_there(settings.db) as store:
        yield finder_for(store, settings)


@contextmanager
def open_roster(
    settings: Settings, bots: Iterable[Submission | Bot | Entry], place: Place
) -> Iterator[Roster]:
    """An empty roster for these bots. --trust may name them, and the sandbox hides where they lie."""
    origins = dict(map(_origin_and_name, bots))
    with open_if_there(settings.db) as store:
        trust = trust_of(settings.with_fields(stored_fields(store)), origins)
    for folder in (each for each in settings.access.allowed if not Path(each).exists()):
        settings.say(f"Warning: this run let its bots read {folder}, which is no longer there.")
    if settings.access.strict:
        require_mechanism()
        if settings.trust:
            settings.say("Warning: --sandbox confines every bot of this run, so --trust changes nothing.")
    elif not (can_confine() or settings.cluster):
        settings.say(f"Warning: bots run with your rights, since {NO_MECHANISM}.")
    sandbox, workspace = _sandbox(settings, origins), Workspace(settings.db)
    with ExitStack() as stack:
        if place == "scratch":
            scratch = stack.enter_context(scratch_folder())
            builds, copies, originals = scratch / "builds", scratch / "copies", scratch / "originals"
        else:
            copies = (
                stack.enter_context(workspace.trial()) if place == "trial" else workspace.copies_of(place)
            )
            builds, originals = workspace.builds, stack.enter_context(workspace.trial())
        installer = Installer(builds, copies, originals, sandbox, trust, settings.access)
        yield Roster(installer, settings.limits, settings.jobs)


@contextmanager
def seat_bots(
    typed: Sequence[AnyPath], table: Table, settings: Settings, place: Place
) -> Iterator[tuple[Roster, Lineup]]:
    """The named bots in order, built and known to start."""
    with open_finder(settings) as finder:
        seats = as_seats([finder.find(str(bot)) for bot in typed], finder)
    with open_roster(settings, seats, place) as roster:
        roster.admit(seats, [table])
        yield roster, tuple(seat.entrant for seat in seats)


def save_admitted(store: Store, entries: Sequence[Entry], roster: Roster, say: Say) -> None:
    earlier = entrants_by_recency(store)
    for admitted in dict.fromkeys(entry.entrant for entry in entries if entry.status != "failed"):
        name, version = admitted
        if admitted not in earlier and any(entrant.name == name for entrant in earlier):
            say(f"{name} has changed: version {version} starts afresh, with a rating of its own.")
        save_bot(store, roster.bots[admitted])


def _origin_and_name(bot: Submission | Bot | Entry) -> tuple[str, str]:
    return str(bot.location.path) if isinstance(bot, Submission) else bot.origin, bot.entrant.name


def _sandbox(settings: Settings, origins: Iterable[str]) -> Sandbox:
    for folder in settings.access.allowed:
        if Path(folder).resolve() in (Path("/"), Path(gettempdir()).resolve()):
            raise UsageError(f"--sandbox-allow {folder} shows bots each other's files; name a folder in it")
    ours = {source.path for source in built_in().values()}
    private = {Path(origin).parent for origin in origins if Path(origin) not in ours}
    private |= {Path.cwd(), Path.home(), Path(gettempdir()), *map(Path, settings.access.fields)}
    folders = tuple(sorted(str(folder.absolute()) for folder in private))
    return Sandbox(settings.access.allowed, folders, str(settings.db.absolute().parent))
