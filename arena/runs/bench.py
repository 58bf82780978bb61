"""What a comparison and a tuning share: bots that are ready, and a stored plan that can be resumed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from arena.core.errors import ArenaError, UsageError
from arena.core.experiment import Experiment
from arena.core.records import Entrant, RunKind
from arena.core.settings import AnyPath, Settings
from arena.entrants.field import as_seats
from arena.entrants.preparation import open_finder, open_roster
from arena.entrants.roster import Roster
from arena.entrants.workspace import Workspace
from arena.runs.blocking import run_engine
from arena.runs.executors import MakeExecutor, connect
from arena.runs.opponents import fixed_opponents, refuse_too_few_opponents
from arena.scheduling.engine import Engine
from arena.scheduling.source import Effort, Progress, Source
from arena.scheduling.writer import ExperimentWriter
from arena.store.bots import load_bot, save_bot
from arena.store.database import Store, check_destination, open_store
from arena.store.experiments import save_experiment
from arena.submissions.scratch import try_lock

Result = TypeVar("Result")


class Stopped(KeyboardInterrupt, Generic[Result]):
    """Ctrl-C stopped an experiment. `result` is how it stands."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


@dataclass(frozen=True)
class Bench:
    store: Store
    plan: Experiment
    roster: Roster
    settings: Settings
    make_executor: MakeExecutor

    def play(self, source: Source, kind: RunKind, on_progress: Callable[[Progress], None]) -> Effort:
        writer = ExperimentWriter(self.store, self.plan, kind)
        effort = run_engine(Engine(source, self.make_executor(self.roster), writer, on_progress))
        if effort.unplayed and not effort.interrupted:
            raise ArenaError(
                f"some matches could not be played, through no bot's fault: {effort.errors[0]}; "
                "mend that, then run `arena resume`"
            )
        return effort


@contextmanager
def new_bench(
    plan: Experiment,
    bots: Sequence[AnyPath],
    against: Sequence[AnyPath],
    settings: Settings,
    complete: Callable[[Roster], None] = lambda _: None,
) -> Iterator[Bench]:
    """Fills in the plan's bots. Then `complete` may add to it or refuse it, before anything is stored."""
    check_destination(settings.db)
    settings = settings.with_fields(against)
    with connect(settings) as make_executor:
        with open_finder(settings) as finder:
            named = [finder.find(str(bot)) for bot in bots]
            opponents = fixed_opponents(finder, against, all_needed=False)
        ours = {each.entrant for each in named}
        seats = as_seats([*named, *(each for each in opponents if each.named or each.entrant not in ours)])
        with open_roster(settings, seats, "trial") as roster:
            entries = roster.admit(seats, [plan.table])
            for entry in entries:
                if entry.reason:
                    settings.say(f"{entry.entrant.name} is left out: {entry.reason.splitlines()[0]}")
            ready = [entry.entrant for entry in entries if not entry.reason]
            plan.bots, plan.against = ready[: len(named)], sorted(ready[len(named) :])
            if against and not plan.against:
                raise UsageError(
                    "--against names no other bot that starts; add one, such as --against greedy"
                )
            refuse_too_few_opponents(plan.against, plan.table.players)
            complete(roster)
            plan.access = roster.access
            with open_store(settings.db, create=True) as store:
                with store.writing():
                    for entrant in reversed(ready):
                        save_bot(store, roster.bots[entrant])
                    save_experiment(store, plan)
                with _holding(Bench(store, plan, roster, settings, make_executor)) as bench:
                    yield bench


@contextmanager
def stored_bench(store: Store, plan: Experiment, settings: Settings) -> Iterator[Bench]:
    """With the bots as they were when it began."""
    settings = settings.for_run(plan)
    bots = [load_bot(store, entrant) for entrant in (*plan.bots, *plan.against)]
    with (
        connect(settings) as make_executor,
        open_roster(settings, bots, "trial") as roster,
        _holding(Bench(store, plan, roster, settings, make_executor)) as bench,
    ):
        for entrant, reason in roster.readmit(bots, plan.table).items():
            raise _no_longer_starts(entrant, reason)
        plan.access = roster.access
        save_experiment(store, plan)
        yield bench


@contextmanager
def _holding(bench: Bench) -> Iterator[Bench]:
    workspace = Workspace(bench.settings.db)
    with try_lock(workspace.experiment_lock(bench.plan.id)) as held:
        if not held:
            raise UsageError(f"experiment {bench.plan.id} is running now; wait for it, or stop it")
        with workspace.keeping_output(bench.roster.installer.copies, bench.settings.say):
            yield bench


def _no_longer_starts(entrant: Entrant, reason: str) -> ArenaError:
    return ArenaError(
        f"{entrant.name} no longer starts here; restore what it needs, then try again: {reason}"
    )
