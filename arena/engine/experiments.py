"""What a comparison and a tuning share: bots that are ready, and a stored plan that can be resumed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from arena.core.errors import ArenaError, UsageError
from arena.engine.blocking import run_engine
from arena.engine.entrants.fixed_opponents import fixed_opponents, refuse_too_few_opponents
from arena.engine.entrants.naming import as_seats, as_typed
from arena.engine.entrants.preparation import open_finder, open_roster
from arena.engine.entrants.roster import Roster
from arena.engine.entrants.workspace import Workspace
from arena.engine.executors import MakeExecutor, connect
from arena.engine.scheduling.engine import Engine
from arena.engine.scheduling.source import Effort, Progress, Source
from arena.engine.scheduling.writer import ExperimentWriter
from arena.hosting.scratch import try_lock
from arena.records.experiment import Experiment
from arena.records.matches import Entrant, RunKind
from arena.records.settings import AnyPath, Settings
from arena.store.bots import load_bot, save_bot
from arena.store.database import Store, check_destination, open_store
from arena.store.experiments import save_experiment

Result = TypeVar("Result")


class Stopped(KeyboardInterrupt, Generic[Result]):
    """Ctrl-C stopped an experiment. `result` is how it stands."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


@dataclass(frozen=True)
class ExperimentRun:
    store: Store
    plan: Experiment
    roster: Roster
    settings: Settings
    make_executor: MakeExecutor
    # Not kept for `resume`, by when `mine` and `mine@previous` may mean other versions.
    typed: Mapping[Entrant, str] = field(default_factory=dict)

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
def start_experiment(
    plan: Experiment,
    bots: Sequence[AnyPath],
    against: Sequence[AnyPath],
    settings: Settings,
    complete: Callable[[Roster], None] = lambda _: None,
) -> Iterator[ExperimentRun]:
    """Fills in the plan's bots. Then `complete` may add to it or refuse it, before anything is stored."""
    check_destination(settings.db)
    settings = settings.with_fields(against)
    with connect(settings) as make_executor:
        with open_finder(settings) as finder:
            named = [finder.find(str(bot)) for bot in bots]
            opponents = fixed_opponents(finder, against, all_needed=False)
            ours = {each.entrant for each in named}
            others = (each for each in opponents if each.named or each.entrant not in ours)
            seats = as_seats([*named, *others], finder)
        with open_roster(settings, seats, "trial") as roster:
            entries = roster.admit(seats, [plan.table])
            for entry in entries:
                if entry.reason:
                    settings.say(f"{entry.entrant.name} is left out: {entry.reason.splitlines()[0]}")
            ready = [entry.entrant for entry in entries if not entry.reason]
            plan.bots, plan.against = ready[: len(named)], sorted(ready[len(named) :])
            typed = dict(zip(plan.bots, map(as_typed, plan.bots, map(str, bots)), strict=True))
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
                with _holding(ExperimentRun(store, plan, roster, settings, make_executor, typed)) as running:
                    yield running


@contextmanager
def reopen_experiment(store: Store, plan: Experiment, settings: Settings) -> Iterator[ExperimentRun]:
    """With the bots as they were when it began."""
    settings = settings.for_run(plan)
    bots = [load_bot(store, entrant) for entrant in (*plan.bots, *plan.against)]
    with (
        connect(settings) as make_executor,
        open_roster(settings, bots, "trial") as roster,
        _holding(ExperimentRun(store, plan, roster, settings, make_executor)) as running,
    ):
        for entrant, reason in roster.readmit(bots, plan.table).items():
            raise _no_longer_starts(entrant, reason)
        plan.access = roster.access
        save_experiment(store, plan)
        yield running


@contextmanager
def _holding(running: ExperimentRun) -> Iterator[ExperimentRun]:
    workspace = Workspace(running.settings.db)
    with try_lock(workspace.experiment_lock(running.plan.id)) as held:
        if not held:
            raise UsageError(f"experiment {running.plan.id} is running now; wait for it, or stop it")
        with workspace.keeping_output(running.roster.installer.copies, running.settings.say):
            yield running


def _no_longer_starts(entrant: Entrant, reason: str) -> ArenaError:
    return ArenaError(
        f"{entrant.name} no longer starts here; restore what it needs, then try again: {reason}"
    )
