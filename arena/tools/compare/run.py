"""Finding out whether one bot is better than another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from arena.core.errors import ArenaError, UsageError
from arena.core.text import counted
from arena.engine.experiments import ExperimentRun, Stopped, start_experiment
from arena.engine.scheduling.rounds import Rounds
from arena.engine.scheduling.source import Progress
from arena.engine.scheduling.stop_rules import FAULTS_IN_A_ROW, UntilVerdict
from arena.games.registry import make_table
from arena.ratings.sequential import DEFAULT_MARGIN, SequentialTest, Verdict
from arena.records.defaults import DB, MAX_COMPARE_ROUNDS, MOVE_TIME
from arena.records.experiment import Experiment, Requirement
from arena.records.limits import Limits
from arena.records.matches import Entrant, Table, labels_of
from arena.records.seeds import run_seed
from arena.records.settings import AnyPath, Say, as_list, check_length, make_settings
from arena.records.tournament import Entry, Tournament
from arena.store.experiments import finish_experiment, rounds_compared
from arena.store.labels import version_labels
from arena.tools.compare.deals import Deals, deals_a_round

_ACCEPTED = {"better": ("better",), "not-worse": ("better", "equal")}


@dataclass(frozen=True)
class OpponentResult:
    """NEW's score against one fixed opponent, and by how much it passes OLD's."""

    bot: str
    version: str
    score: float
    difference: float
    difference_interval: tuple[float, float]
    faults: int  # The opponent's own.


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    matches: int
    score: float  # NEW's share of the points: against OLD, or against the fixed opponents.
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
    difference: float | None = None  # Against fixed opponents: NEW's score less OLD's.
    difference_interval: tuple[float, float] | None = None
    opponents: Sequence[OpponentResult] = ()
    experiment: int = field(default=0, compare=False)
    require: Requirement | None = None
    lead: float | None = None  # In the game's own points: over OLD, or over the fixed opponents less OLD's.
    lead_interval: tuple[float, float] | None = None
    names: Mapping[Entrant, str] = field(default_factory=dict, compare=False, repr=False)  # For people.

    @property
    def passed(self) -> bool:
        """Whether the verdict is one that `require` accepts."""
        return self.require is None or self.verdict in _ACCEPTED[self.require]


OnComparison = Callable[[Comparison], None] | None


def compare(
    new: AnyPath,
    old: AnyPath,
    game: str,
    *,
    max_rounds: int = MAX_COMPARE_ROUNDS,
    margin: float = DEFAULT_MARGIN,
    require: Requirement | None = None,
    with_bots: Sequence[AnyPath] = (),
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
    on_progress: OnComparison = None,
) -> Comparison:
    """Play duplicate deals until a sequential test says whether `new` is better. See `arena compare`."""
    check_length(max_rounds, flag="--max-rounds")
    SequentialTest(margin)  # Refuses a bad margin before anything is built.
    if require not in (None, *_ACCEPTED):
        raise UsageError(f"--require must be better or not-worse, not {require!r}")
    table = make_table(game, variant, players, options, move_time)
    if against and with_bots:
        raise UsageError("the bots of --against fill the other seats; name these with --against, not --with")
    if not against and len(with_bots) != players - 2:
        raise UsageError(
            f"a table of {players} has {counted(players - 2, 'seat')} beside NEW and OLD, and --with names "
            f"{len(with_bots)}; give one --with BOT for each, or change --players"
        )
    seed = run_seed(seed, "fresh") if against else seed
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
    plan = Experiment(
        settings.seed, "compare", table, max_rounds, margin, require=require, limits=settings.limits
    )
    with start_experiment(plan, [new, old, *with_bots], as_list(against), settings) as running:
        return finish_comparison(running, on_progress)


def finish_comparison(running: ExperimentRun, on_progress: OnComparison) -> Comparison:
    result = play_comparison(running, on_progress and (lambda so_far, _: on_progress(so_far)))
    finish_experiment(running.store, running.plan)
    return result


def play_comparison(
    running: ExperimentRun, on_progress: Callable[[Comparison, Progress], None] | None
) -> Comparison:
    plan, deals = running.plan, Deals(running.plan)
    names = {**names_of([*plan.bots, *plan.against], version_labels(running.store)), **running.typed}
    new, old = (names[bot] for bot in plan.bots[:2])

    def report(progress: Progress) -> None:
        if on_progress and deals.rule.test.deals:
            on_progress(_standing(plan, deals, names), progress)

    entries = [Entry(plan.table.id, entrant, "") for entrant in (*plan.bots, *plan.against)]
    run = Tournament(
        plan.seed, [plan.table], plan.rounds, limits=plan.limits, against=plan.against, entries=entries
    )
    field = f", each playing {counted(len(plan.against), 'opponent')}" if plan.against else ""
    running.settings.say(f"{new} against {old}{field}, for up to {counted(plan.rounds, 'round')}")
    running.settings.say(f"  {plan.table.title}")
    source = Rounds(run, "compare", lambda: deals, rounds_compared(running.store, plan.id))
    if running.play(source, "compare", report).interrupted:
        raise Stopped(_standing(plan, deals, names, by_opponent=True))
    if deals.both_are_broken:
        finish_experiment(running.store, plan)
        raise ArenaError(
            f"both bots faulted in {FAULTS_IN_A_ROW} matches in a row; `arena check BOT` says why"
        )
    return _standing(plan, deals, names, by_opponent=True)


def names_of(entrants: Sequence[Entrant], labels: Mapping[Entrant, str]) -> dict[Entrant, str]:
    """With the version wherever a bot has two, whatever their values. `mine` alone means the file on disk."""
    plain = labels_of([entrant.plain for entrant in entrants], labels)
    return {
        entrant: entrant.name + label.removeprefix(entrant.plain.name)
        for entrant, label in zip(entrants, plain, strict=True)
    }


def _standing(
    plan: Experiment, deals: Deals, names: Mapping[Entrant, str], by_opponent: bool = False
) -> Comparison:
    """Intervals are dear, so each opponent's waits for the end."""
    rule, a_round, (new, old) = deals.rule, deals_a_round(plan), plan.bots[:2]
    test = rule.test
    share = test if isinstance(rule, UntilVerdict) else rule.new_score
    more = -(-test.more_deals() // a_round) if test.verdict == "undecided" else None
    result = Comparison(
        *(test.verdict, rule.matches, share.score, share.interval, test.deals // a_round, plan.margin, more),
        *(new, old, rule.faults[new], rule.faults[old], plan.seed, plan.table),
        experiment=plan.id,
        require=plan.require,
        lead=deals.lead.mean,
        lead_interval=deals.lead.interval,
        names=names,
    )
    if isinstance(rule, UntilVerdict):
        return result
    opponents = [
        OpponentResult(*bot, rule.new_by_opponent[bot].score, *_difference(its), rule.faults[bot])
        for bot, its in rule.by_opponent.items()
        if by_opponent
    ]
    difference, interval = _difference(test)
    return replace(result, difference=difference, difference_interval=interval, opponents=opponents)


def _difference(test: SequentialTest) -> tuple[float, tuple[float, float]]:
    low, high = test.interval
    return 2 * test.score - 1, (2 * low - 1, 2 * high - 1)
