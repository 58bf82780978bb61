"""Going on with a stopped comparison or tuning."""

from collections.abc import Callable, Sequence
from pathlib import Path

from arena.core.errors import UsageError
from arena.engine.entrants.workspace import Workspace
from arena.engine.experiments import reopen_experiment
from arena.hosting.scratch import is_locked
from arena.records.defaults import DB
from arena.records.experiment import Experiment
from arena.records.settings import AnyPath, Say, make_settings
from arena.store.database import Store, open_store
from arena.store.experiments import unfinished_experiments
from arena.store.tournaments import load_tournaments
from arena.tools.compare.run import Comparison, finish_comparison
from arena.tools.tune.run import Tuning, finish_tuning


def resume_experiment(
    experiment: int | None = None,
    *,
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: Callable[[Comparison | Tuning], None] | None = None,
) -> Comparison | Tuning | None:
    """Finish a comparison or a tuning, by default the last that was stopped. None if there is none."""
    settings = make_settings(
        db, on_message, trust=trust, sandbox=sandbox, sandbox_allow=sandbox_allow, jobs=jobs, cluster=cluster
    )
    with open_store(settings.db) as store:
        plan = _last_stopped(store) if experiment is None else _numbered(store, experiment)
        if plan is None:
            return None
        with reopen_experiment(store, plan, settings) as running:
            return (finish_tuning if plan.kind == "tune" else finish_comparison)(running, on_progress)


def experiment_to_resume(db: Path) -> int | None:
    """The last stopped one, unless a tournament that began later is stopped too."""
    with open_store(db) as store:
        plan, workspace = _last_stopped(store), Workspace(db)
        stopped = (run for run in load_tournaments(store) if not (run.finished or run.void))
        if plan and not any(
            run.created > plan.created and not workspace.is_running(run.id) for run in stopped
        ):
            return plan.id
    return None


def _last_stopped(store: Store) -> Experiment | None:
    lock_of = Workspace(store.path).experiment_lock
    return next(
        (plan for plan in unfinished_experiments(store)[::-1] if not is_locked(lock_of(plan.id))), None
    )


def _numbered(store: Store, number: int) -> Experiment:
    plans = {plan.id: plan for plan in unfinished_experiments(store)}
    if number not in plans:
        others = f"choose from {', '.join(map(str, list(plans)[-10:]))}" if plans else "none is"
        raise UsageError(f"no experiment {number} is unfinished; {others}")
    return plans[number]
