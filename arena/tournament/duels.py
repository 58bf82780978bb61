"""Unrated runs between named bots: one match, and a comparison."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arena.core.errors import ArenaError, UsageError
from arena.core.records import Entrant, Match, Table, labels_of
from arena.core.text import counted
from arena.defaults import DB, MAX_COMPARE_ROUNDS, MOVE_TIME
from arena.games.registry import game_target, make_table, open_game
from arena.hosting.host import Host
from arena.hosting.install import Bot, Launch, Workshop
from arena.hosting.limits import Limits
from arena.hosting.warden import Warden
from arena.ratings.sequential import DEFAULT_MARGIN, SequentialTest, Verdict
from arena.referee.narration import Narrator, Step
from arena.store.bots import save_bot
from arena.store.database import Store, check_destination, open_if_there, open_store
from arena.store.matches import save_matches
from arena.store.tournaments import Entry, Tournament, save_table
from arena.tournament.admission import admit
from arena.tournament.batch import Batch, describe_failure, play_match
from arena.tournament.field import Finder, as_seats
from arena.tournament.judges import FAULTS_IN_A_ROW, Duel
from arena.tournament.scheduler import Progress, Scheduler
from arena.tournament.seating import seatings_of
from arena.tournament.settings import AnyPath, Say, check_length, checked_seed
from arena.tournament.sitting import open_venue
from arena.tournament.workspace import Workspace, make_sandbox


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    matches: int
    score: float  # NEW's share of the points.
    interval: tuple[float, float]
    rounds: int
    margin: float
    more_rounds: int | None  # Roughly how many a verdict would still take, if there is none.
    new: Entrant
    old: Entrant
    new_faults: int
    old_faults: int
    seed: str
    table: Table = field(repr=False)


@contextmanager
def _ready(
    typed: Sequence[AnyPath], table: Table, limits: Limits, sandbox: bool, db: Path, say: Say
) -> Iterator[tuple[Store, Workshop, list[Bot]]]:
    """The named bots, in order: built, known to start, and stored."""
    check_destination(db)
    with open_if_there(db) as store:
        finder = Finder(store, say, confined=sandbox)
        seats = as_seats([finder.find(str(bot)) for bot in typed])
    workspace = Workspace(db)
    confinement = make_sandbox([] if sandbox else None, db, (seat.source.path for seat in seats))
    with workspace.trial(confinement) as workshop:
        admit(seats, [table], workshop, limits, len(seats))
        with open_store(db, create=True) as store, workspace.keeping_output(workshop, say):
            with store.writing():
                save_table(store, table)
                for seat in reversed(seats):
                    save_bot(store, seat.bot)
            yield store, workshop, [seat.bot for seat in seats]


def tell_match(
    bots: Sequence[str],
    table: Table,
    *,
    seed: str | None,
    limits: Limits,
    sandbox: bool,
    db: Path,
    say: Say,
    on_start: Callable[[Sequence[str], str], None],
    on_step: Callable[[Step], None],
    on_stderr: Callable[[str, str], None],
) -> Match:
    """Play one match with the bots seated as named, and store it. `on_start` gets the names and the seed."""
    if len(bots) != table.players:
        raise UsageError(
            f"a table of {table.players} needs {table.players} bots, not {len(bots)}; name one a seat"
        )
    seed, game = checked_seed(seed), open_game(table)
    with _ready(bots, table, limits, sandbox, db, say) as (store, workshop, seated), Warden() as warden:
        members = tuple(bot.entrant for bot in seated)
        names = labels_of(members)
        launches = [workshop.launch(bot, game_target(table.game)) for bot in seated]

        def echo(launch: Launch, data: bytes) -> None:
            on_stderr(names[members.index(launch.entrant)], launch.readable(data))

        on_start(names, seed)
        batch = Batch("match", None, seed, limits, seatings_of(table, members)[0], [0])
        with Host(table, launches, limits, warden, echo=echo) as host:
            try:
                match = play_match(host, game, batch, 0, Narrator(game, names, None, on_step))
            except OSError:
                raise
            except Exception as error:
                raise ArenaError(
                    f"the game's code failed, through no bot's fault: {describe_failure(error)}"
                ) from error
        save_matches(store, [match])
    return match


def compare(
    new: AnyPath,
    old: AnyPath,
    game: str,
    *,
    max_rounds: int = MAX_COMPARE_ROUNDS,
    margin: float = DEFAULT_MARGIN,
    with_bots: Sequence[AnyPath] = (),
    variant: str | None = None,
    players: int = 2,
    options: Mapping[str, str] | None = None,
    move_time: float = MOVE_TIME,
    seed: str | int | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Comparison], None] | None = None,
) -> Comparison:
    """Play duplicate deals until a sequential test says whether `new` is better. See `arena compare`."""
    check_length(max_rounds, flag="--max-rounds")
    test = SequentialTest(margin)
    table, limits = make_table(game, variant, players, options, move_time), limits or Limits()
    if len(with_bots) != players - 2:
        raise UsageError(
            f"a table of {players} has {counted(players - 2, 'seat')} beside NEW and OLD, and --with names "
            f"{len(with_bots)}; give one --with BOT for each, or change --players"
        )
    run = Tournament(checked_seed(seed), [table], max_rounds, limits=limits, sandbox=[] if sandbox else None)

    def standing() -> Comparison:
        ours, theirs = (bot.entrant for bot in bots[:2])
        more = test.more_deals() if test.verdict == "undecided" else None
        return Comparison(
            *(test.verdict, duel.matches, test.score, test.interval, test.deals, margin, more),
            *(ours, theirs, duel.faults[ours], duel.faults[theirs], run.seed, table),
        )

    def report(_: Progress) -> None:
        if on_progress and duel.test.deals:
            on_progress(standing())

    with (
        open_venue(jobs, cluster, on_message, report) as venue,
        _ready([new, old, *with_bots], table, limits, sandbox, Path(db), venue.say) as (
            store,
            workshop,
            bots,
        ),
    ):
        run.entries = [Entry(table.id, bot.entrant, bot.origin) for bot in bots]
        duel = Duel(bots[0].entrant, bots[1].entrant, test)
        venue.say(f"{bots[0].entrant} against {bots[1].entrant}, for up to {counted(max_rounds, 'round')}")
        venue.say(f"  {table.title}")
        pool = venue.pool(workshop, {bot.entrant: bot for bot in bots})
        effort = Scheduler(store, run, "compare", duel, pool, report).run()
    if effort.interrupted:
        raise KeyboardInterrupt
    if effort.unplayed:
        raise ArenaError(f"some matches could not be played, through no bot's fault: {effort.errors[0]}")
    if duel.both_faulted >= FAULTS_IN_A_ROW:
        raise ArenaError(
            f"both bots faulted in {FAULTS_IN_A_ROW} matches in a row; `arena check BOT` says why"
        )
    return standing()
