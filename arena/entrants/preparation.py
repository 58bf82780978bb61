"""The steps from what was typed to a roster, which every command that runs bots takes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from arena.core.records import Table
from arena.core.seating import Lineup
from arena.core.settings import AnyPath, Say, Settings
from arena.core.tournament import Entry
from arena.entrants.field import as_seats
from arena.entrants.finder import Finder, Submission
from arena.entrants.roster import Roster
from arena.entrants.workspace import Workspace
from arena.hosting.building.installer import Installer
from arena.hosting.containment.sandbox import Sandbox
from arena.hosting.trust import trust_of
from arena.store.bots import lacks_layout, save_bot
from arena.store.database import Store, open_if_there
from arena.store.tournaments import entrants_by_recency
from arena.submissions.recipes import outdated_program
from arena.submissions.scratch import scratch_folder
from arena.submissions.snapshot import Bot

Place = Literal["scratch", "trial"] | int  # Leaves nothing; keeps its builds; or a tournament's own.


def finder_for(store: Store, settings: Settings) -> Finder:
    return Finder(store, settings.say, trusts=trust_of(settings).covers)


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
    trust = trust_of(settings, origins)
    sandbox, workspace = _sandbox(settings, origins), Workspace(settings.db)
    with ExitStack() as stack:
        if place == "scratch":
            scratch = stack.enter_context(scratch_folder())
            builds, copies = scratch / "builds", scratch / "copies"
        elif place == "trial":
            builds, copies = workspace.builds, stack.enter_context(workspace.trial())
        else:
            builds, copies = workspace.builds, workspace.copies_of(place)
        yield Roster(
            Installer(builds, copies, sandbox, trust, settings.access), settings.limits, settings.jobs
        )


@contextmanager
def seat_bots(
    typed: Sequence[AnyPath], table: Table, settings: Settings, place: Place
) -> Iterator[tuple[Roster, Lineup]]:
    """The named bots in order, built and known to start."""
    with open_finder(settings) as finder:
        seats = as_seats([finder.find(str(bot)) for bot in typed])
    with open_roster(settings, seats, place) as roster:
        roster.admit(seats, [table])
        yield roster, tuple(seat.entrant for seat in seats)


def save_admitted(store: Store, entries: Sequence[Entry], roster: Roster, say: Say) -> None:
    earlier = entrants_by_recency(store)
    for admitted in dict.fromkeys(entry.entrant for entry in entries if entry.status != "failed"):
        name, version = admitted
        if admitted not in earlier and any(entrant.name == name for entrant in earlier):
            say(f"{name} has changed: version {version} starts afresh, with a rating of its own.")
        bot = roster.bots[admitted]
        if lacks_layout(store, version) and (program := outdated_program(bot)):
            say(
                f"Warning: {name} is now built from its sources, but an earlier arena may have played its "
                f"older {program} under the same version; delete {program} for a rating of its own."
            )
        save_bot(store, bot)


def _origin_and_name(bot: Submission | Bot | Entry) -> tuple[str, str]:
    return str(bot.source.path) if isinstance(bot, Submission) else bot.origin, bot.entrant.name


def _sandbox(settings: Settings, origins: Iterable[str]) -> Sandbox:
    hidden = {str(settings.db.absolute().parent), *(str(Path(origin).parent) for origin in origins)}
    hidden |= {str(Path(field).absolute()) for field in settings.fields}
    return Sandbox(settings.access.allowed, tuple(sorted(hidden)))
