"""Before any clock starts: build each bot, and see whether it answers `hello` at each table."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import TypeVar

from arena.core.errors import ArenaError, UsageError
from arena.core.records import Entrant, Fault, Table
from arena.games.registry import game_target
from arena.hosting.host import Host
from arena.hosting.install import Bot, InstallError, Workshop
from arena.hosting.limits import Limits
from arena.hosting.warden import Warden
from arena.store.bots import save_bot
from arena.store.database import Store
from arena.store.tournaments import Entry, entrants_by_recency
from arena.tournament.field import Submission
from arena.tournament.settings import Say

T = TypeVar("T")
R = TypeVar("R")
Patrol = Callable[[], None]

# By table id: None if the bot is ready, or why it is not. Tables whose game it does not claim are left out.
Readiness = dict[str, str | None]


def in_parallel(work: Callable[[T, Warden, Patrol], R], items: Sequence[T], jobs: int) -> list[R]:
    """Run bots from several threads. Ctrl-C stops them all at their next patrol."""
    stop = threading.Event()

    def patrol() -> None:
        if stop.is_set():
            raise CancelledError

    with Warden() as warden, ThreadPoolExecutor(jobs) as threads:
        try:
            return list(threads.map(lambda item: work(item, warden, patrol), items))
        finally:
            stop.set()


def try_out(
    bot: Bot, tables: Sequence[Table], workshop: Workshop, limits: Limits, warden: Warden, patrol: Patrol
) -> Readiness:
    try:
        workshop.install(bot, warden, patrol)
        launches = [workshop.launch(bot, game_target(table.game)) for table in tables]
    except InstallError as error:
        return dict.fromkeys((table.id for table in tables), str(error))
    faults: dict[str, Fault | None] = {}
    claimed: list[str] | None = None
    hung: Fault | None = None
    for table, launch in zip(tables, launches, strict=True):
        if claimed is not None and table.game not in claimed:
            continue
        if hung:  # Once is enough to wait out the start-up limit.
            faults[table.id] = hung
            continue
        with Host(table, [launch], limits, warden, patrol) as host:
            faults[table.id] = fault = next(iter(host.start({0: host.players[0]})), None)
        claimed = claimed if host.players[0].games is None else host.players[0].games
        hung = fault if fault and fault.kind == "timeout" else None
    claims = (table.id for table in tables if claimed is None or table.game in claimed)
    return {table_id: _reason(faults[table_id]) for table_id in claims if table_id in faults}


def _reason(fault: Fault | None) -> str | None:
    return f"{fault.message}\n{fault.stderr}".rstrip() if fault else None


def lost_runtime(entrant: Entrant, reason: str) -> ArenaError:
    return ArenaError(
        f"{entrant.name} no longer starts here; restore what it needs, then run `arena resume`: {reason}"
    )


def readiness_of(
    submission: Submission,
    tables: Sequence[Table],
    workshop: Workshop,
    limits: Limits,
    warden: Warden,
    patrol: Patrol,
) -> Readiness:
    """Like `try_out`, but a bot that claims none of the games has that as its reason at every table."""
    everywhere = [table.id for table in tables]
    if submission.problem:
        return dict.fromkeys(everywhere, submission.problem)
    games = " or ".join(table.game for table in tables)
    unclaimed = f"does not play {games}: that is not among the `games` of its `ready`"
    return try_out(submission.bot, tables, workshop, limits, warden, patrol) or dict.fromkeys(
        everywhere, unclaimed
    )


def is_only_a_helper(submission: Submission, readiness: Readiness) -> bool:
    return submission.source.imported and not submission.named and None not in readiness.values()


def admit(
    submissions: Sequence[Submission], tables: Sequence[Table], workshop: Workshop, limits: Limits, jobs: int
) -> list[Entry]:
    """An entry for each bot at each table that it claims. A named bot that can play at none is an error."""

    def check(submission: Submission, warden: Warden, patrol: Patrol) -> Readiness:
        return readiness_of(submission, tables, workshop, limits, warden, patrol)

    entries = []
    for submission, readiness in zip(submissions, in_parallel(check, submissions, jobs), strict=True):
        if submission.named and None not in readiness.values():
            raise UsageError(f"{submission.source.name} cannot play: {next(iter(readiness.values()))}")
        if not is_only_a_helper(submission, readiness):
            entrant, origin = submission.entrant, str(submission.source.path)
            entries += [
                Entry(table_id, entrant, origin, status="failed" if reason else "rated", reason=reason)
                for table_id, reason in readiness.items()
            ]
    return entries


def save_admitted(store: Store, entries: Sequence[Entry], field: Sequence[Submission], say: Say) -> None:
    earlier = entrants_by_recency(store)
    admitted = {entry.entrant for entry in entries if entry.status != "failed"}
    for submission in field:
        if submission.entrant in admitted:
            name, version = submission.entrant
            if submission.entrant not in earlier and any(entrant.name == name for entrant in earlier):
                say(f"{name} has changed: version {version} starts afresh, with a rating of its own.")
            save_bot(store, submission.bot)
