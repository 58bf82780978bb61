"""Tuning a bot's parameters: a search, then a comparison with where it started."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from arena.core.errors import ArenaError
from arena.core.identity import digest
from arena.core.text import counted
from arena.engine.entrants.roster import Roster
from arena.engine.experiments import ExperimentRun, Stopped, start_experiment
from arena.engine.scheduling.source import Progress
from arena.games.registry import make_table
from arena.ratings.sequential import DEFAULT_MARGIN
from arena.records.defaults import DB, MOVE_TIME
from arena.records.experiment import Experiment
from arena.records.limits import Limits
from arena.records.matches import Entrant, Table
from arena.records.params import Values, split_typed, with_values
from arena.records.seeds import run_seed
from arena.records.settings import AnyPath, Say, as_list, check_length, make_settings
from arena.store.bots import save_bot
from arena.store.experiments import finish_experiment
from arena.store.matches import find_match
from arena.tools.compare.deals import deals_a_round, matches_a_deal
from arena.tools.compare.run import Comparison, play_comparison
from arena.tools.tune.choice import Ranges, chosen_params
from arena.tools.tune.search import Search, default_budget
from arena.tools.versions.listing import on_disk

_FEWEST_CHECK_ROUNDS = 200


@dataclass(frozen=True)
class FaultyValues:
    params: dict[str, float]
    faults: int
    match: str  # The first in which they faulted.
    message: str


@dataclass(frozen=True)
class Tuning:
    params: dict[str, float]  # The values found.
    start: dict[str, float]
    bot: str  # The BOT to use: with the values found, unless they did worse.
    matches: int  # Of the search.
    rounds: int  # Of the search, so far.
    budget: int
    check: Comparison | None  # The values found against the starting ones, once the search is over.
    idle: list[str]  # Moving one to the far end of its range changed no result, so it keeps its start.
    unclear: list[str]  # Moving one that far changed results, but not the score by more than chance.
    faulty: list[FaultyValues]
    history: list[tuple[int, dict[str, float]]] = field(repr=False)  # The values after so many deals.
    version: str
    seed: str
    table: Table = field(repr=False)
    kept_start: bool = False
    experiment: int = field(default=0, compare=False)
    # While it runs: for the search, and at most for the check, which ends at its verdict.
    seconds_left: tuple[float, float] | None = field(default=None, compare=False, repr=False)


OnTuning = Callable[[Tuning], None] | None


def tune(
    bot: AnyPath,
    game: str,
    *,
    rounds: int | None = None,
    params: Ranges | None = None,
    against: Sequence[AnyPath] = (),
    variant: str | None = None,
    players: int = 2,
    options: Mapping[str, str] | None = None,
    move_time: float = MOVE_TIME,
    seed: str | int | None = None,
    limits: Limits | None = None,
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
    on_progress: OnTuning = None,
) -> Tuning:
    """Search for better values of a bot's parameters, and check them on new deals. See `arena tune`."""
    check_length(rounds)
    table = make_table(game, variant, players, options, move_time)
    settings = make_settings(
        db,
        on_message,
        seed=seed,
        limits=limits,
        trust=trust,
        sandbox=sandbox,
        sandbox_allow=sandbox_allow,
        jobs=jobs,
        cluster=cluster,
    )
    plan = Experiment(settings.seed, "tune", table, 0, DEFAULT_MARGIN, limits=settings.limits)

    def complete(roster: Roster) -> None:
        start, *copies = plan.bots
        plan.bots, plan.against = [start], plan.against or sorted(copies)
        plan.params = chosen_params(roster.parameters(start, table), start, params)
        plan.rounds = rounds or default_budget(len(plan.params))
        plan.typed = split_typed(str(bot))[0] if start.params else str(bot)

    # With more than two seats, playing itself means meeting copies that keep the starting values.
    seats = [bot] * (players if players > 2 and not against else 1)
    with start_experiment(plan, seats, as_list(against), settings, complete) as running:
        return finish_tuning(running, on_progress)


def finish_tuning(running: ExperimentRun, on_progress: OnTuning) -> Tuning:
    plan, [start] = running.plan, running.plan.bots

    def vary(values: Values) -> Entrant:
        return running.roster.vary(start, {**start.params, **values}, besides=plan.against)

    def report(progress: Progress) -> None:
        if on_progress:
            seconds, left = progress.seconds_left, (progress.total or 0) - progress.done
            times = (seconds, seconds / left * to_check) if seconds and left else None
            on_progress(replace(_standing(plan, search), seconds_left=times))

    to_check = _check_rounds(plan) * deals_a_round(plan) * matches_a_deal(plan)
    search = Search(plan, vary)
    name = running.typed.get(start, str(start))
    rivals = ", ".join(each.name for each in plan.against) or "itself"
    running.settings.say(
        f"Tuning {counted(len(plan.params), 'parameter')} of {name} against {rivals}, "
        f"in {counted(plan.rounds, 'deal')}\n  {plan.table.title}\n"
        f"  {plan.rounds * matches_a_deal(plan):,} matches, then up to {to_check:,} more to check the result"
    )
    effort = running.play(search, "tune", report)
    result = replace(_standing(plan, search), faulty=_faulty(running, search))
    if effort.interrupted:
        raise Stopped(result)
    if search.always_faults:
        finish_experiment(running.store, plan)
        raise ArenaError(
            f"{start.name} faults whatever its values, as in `arena debug {result.faulty[0].match[:10]}`: "
            + result.faulty[0].message
        )
    result = _checked(running, result, on_progress)
    finish_experiment(running.store, plan)
    _tell_of_an_edit(running, result)
    return result


def _tell_of_an_edit(running: ExperimentRun, result: Tuning) -> None:
    """A tuning can outlast its file, and the advice names the bot as it was typed."""
    plan, [start] = running.plan, running.plan.bots
    now = on_disk(running.store, plan.typed)
    if now is None or now.entrant.version != start.version:
        values = start.params if result.kept_start else _to_set(plan, result.params)
        tuned = with_values(str(start.plain), values)
        running.settings.say(f"Warning: {plan.typed} has changed since this began. The tuned bot is {tuned}")


def _check_rounds(plan: Experiment) -> int:
    return max(plan.rounds // deals_a_round(plan), _FEWEST_CHECK_ROUNDS)


def _checked(running: ExperimentRun, result: Tuning, on_progress: OnTuning) -> Tuning:
    """On deals that the search never saw, since it has fitted the luck of those that it did."""
    plan, [start] = running.plan, running.plan.bots
    found = running.roster.vary(start, _to_set(plan, result.params), besides=[start, *plan.against])
    save_bot(running.store, running.roster.bots[found])  # So that `matches` and `review` know its name.
    check = replace(
        plan,
        seed=run_seed(digest("check", plan.seed), "fresh"),
        rounds=_check_rounds(plan),
        bots=[found, start],
    )

    def report(so_far: Comparison, progress: Progress) -> None:
        if on_progress:
            times = (0.0, progress.seconds_left) if progress.seconds_left else None
            on_progress(replace(result, check=so_far, seconds_left=times))

    try:
        comparison = play_comparison(replace(running, plan=check), report)
    except Stopped as stop:
        raise Stopped(replace(result, check=stop.result)) from None
    lead = comparison.score - 0.5 if comparison.difference is None else comparison.difference
    defaults = {name: param.default for name, param in running.roster.parameters(start, plan.table).items()}
    is_the_start = defaults | found.params == defaults | start.params
    faults_more = comparison.new_faults > comparison.old_faults
    keep = is_the_start or lead < 0 or (faults_more and comparison.verdict != "better")
    to_use = with_values(plan.typed, start.params) if keep else result.bot
    return replace(result, check=comparison, bot=to_use, kept_start=keep)


def _standing(plan: Experiment, search: Search) -> Tuning:
    start = {name: param.default for name, param in plan.params.items()}
    idle = [name for name, probe in search.probes.items() if probe.changed_nothing]
    unclear = [name for name, probe in search.probes.items() if name not in idle and not probe.is_clear]
    found = search.values
    return Tuning(
        params=found,
        start=start,
        bot=with_values(plan.typed, _to_set(plan, found)),
        matches=sum(duel.matches for duel in search.duels),
        rounds=max((duel.rounds.stop for duel in search.duels), default=0),
        budget=plan.rounds,
        check=None,
        idle=idle,
        unclear=unclear,
        faulty=[],
        history=list(search.history),
        version=plan.bots[0].version,
        seed=plan.seed,
        table=plan.table,
        experiment=plan.id,
    )


def _to_set(plan: Experiment, found: Values) -> Values:
    return {**plan.bots[0].params, **found}


def _faulty(running: ExperimentRun, search: Search) -> list[FaultyValues]:
    listed = []
    for entrant, faults, first in (each for duel in search.duels for each in duel.faulty()):
        match = find_match(running.store, first)
        fault = next(fault for fault in match.faults if match.entrants[fault.seat] == entrant)
        listed.append(FaultyValues(entrant.params, faults, first, f"{fault.kind}: {fault.message}"))
    return listed
