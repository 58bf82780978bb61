"""A few seconds' trial of a bot against random moves: does it fault, how slow is it, does it repeat?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import le
from time import monotonic

from arena.core import Game, UsageError
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.engine.entrants.finder import Submission
from arena.engine.entrants.naming import as_field
from arena.engine.entrants.preparation import open_finder, open_roster
from arena.games.registry import open_game, tables_for
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.host import Host
from arena.hosting.process.launch import Launch
from arena.hosting.process.parallel import in_parallel
from arena.records.defaults import DB, MOVE_TIME
from arena.records.limits import Limits
from arena.records.matches import Fault, Table
from arena.records.params import Param, TextParam
from arena.records.settings import AnyPath, Say, as_list, make_settings

_MOST_MATCHES = 8
_SECONDS_A_GAME = 0.8  # No further match begins after this, and the first is cut short at three times it.
_HANDFUL = 3  # The decisions of a slow bot in one game.
_SLOW_MOVE = 0.1  # Seconds.


@dataclass
class Trial:
    """One bot in one game."""

    table: Table
    seed: str
    matches: int = 0
    decisions: int = 0
    slowest: float = 0.0  # Seconds, of one move.
    startup: float | None = None  # Seconds from launch to `ready`, at its slowest start.
    note: str = ""  # Its last.
    is_brief: bool = False  # The bot is slow, so it got only a handful of decisions.
    repeats: bool | None = None  # None: it failed before that could be seen.
    fault: Fault | None = None
    problem: str | None = None  # Why it did not start.
    params: dict[str, Param | TextParam] = field(default_factory=dict)
    params_problem: str | None = None  # Why its `params` cannot be read. It plays all the same.

    @property
    def result(self) -> str:
        return "no start" if self.problem else self.fault.kind if self.fault else "ok"

    @property
    def passed(self) -> bool:
        return not (self.fault or self.problem)


@dataclass
class Check:
    name: str
    version: str  # Empty if no snapshot could be taken.
    startup_time: float  # The limit that it was held to.
    trials: list[Trial] = field(default_factory=list)  # One for each game that it claims.

    @property
    def passed(self) -> bool:
        return bool(self.trials) and all(trial.passed for trial in self.trials)


def check_bots(
    bots: AnyPath | Sequence[AnyPath],
    game: str = "all",
    *,
    variant: str | None = None,
    players: int = 2,
    options: Mapping[str, str] | None = None,
    move_time: float = MOVE_TIME,
    seed: str | int = "check",
    limits: Limits | None = None,
    trust: Sequence[AnyPath] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[AnyPath] = (),
    jobs: int | None = None,
    db: AnyPath = DB,
    on_message: Say | None = None,
) -> list[Check]:
    """Try bots, or folders or archives of bots, against random moves. See `arena check`."""
    settings = make_settings(
        db,
        on_message,
        seed=seed,
        limits=limits,
        trust=trust,
        sandbox=sandbox,
        sandbox_allow=sandbox_allow,
        jobs=jobs,
    )
    tables = tables_for(game, variant, players, options, move_time, settings.say)
    typed = [str(bot) for bot in as_list(bots)]
    settings = settings.with_fields(typed)
    with open_finder(settings) as finder:
        found = [each for bot in typed for each in finder.find_all(bot, broken_too=True)]
    submissions, by_id = as_field(found), {table.id: table for table in tables}
    with open_roster(settings, submissions, "scratch") as roster:

        def check(submission: Submission, supervisor: Supervisor, heartbeat: Heartbeat) -> Check:
            entries = roster.entries_of(submission, tables, supervisor, heartbeat)
            trials = [Trial(by_id[entry.table_id], settings.seed, problem=entry.reason) for entry in entries]
            for trial in trials:
                if not trial.problem:
                    [launch] = roster.launches([submission.entrant], trial.table)
                    try_game(trial, launch, settings.limits, supervisor, heartbeat)
                    try:
                        trial.params = roster.parameters(submission.entrant, trial.table)
                    except UsageError as error:
                        trial.params_problem = str(error)
            return Check(*submission.entrant, settings.limits.startup_time, trials)

        checks = [check for check in in_parallel(check, submissions, settings.jobs) if check.trials]
    if not checks:
        raise UsageError(f"there is no bot in {', '.join(typed)}; `arena new NAME` writes one")
    return checks


def try_game(
    trial: Trial, launch: Launch, limits: Limits, supervisor: Supervisor, heartbeat: Heartbeat
) -> None:
    """Play some deals, then the same in reverse order in a new process, which exposes any memory."""
    game = open_game(trial.table)
    with Host(trial.table, [launch], limits, supervisor, heartbeat) as host:
        played = play_deals(trial, host, game, _MOST_MATCHES, sparing=trial.table.move_time > MOVE_TIME)
    if trial.fault:
        return
    repeats = True
    with Host(trial.table, [launch], limits, supervisor, heartbeat) as host:
        for round_, choices in reversed(list(enumerate(played))):
            repeats &= _play(trial, host, game, round_, partial(le, len(choices))) == choices
            if trial.fault:
                return
    trial.repeats = repeats


def play_deals(
    trial: Trial, host: Host, game: Game, most: int, *, sparing: bool = False
) -> list[list[int | None]]:
    """The choices of the host's one bot in each, until it faults or its time is up.

    `sparing` stops a slow bot after a handful. One that asks for words counts as slow, since it may be
    paying a model for each answer, however soon that comes.
    """
    [player] = host.players

    def has_had_enough(decisions: int) -> bool:
        if sparing and trial.decisions + decisions >= _HANDFUL:
            trial.is_brief |= player.wants_words or player.thinking > _SLOW_MOVE * max(decisions, _HANDFUL)
        return trial.is_brief or (decisions > 0 and monotonic() > began + 3 * _SECONDS_A_GAME)

    began = monotonic()
    played: list[list[int | None]] = []
    while len(played) < most and not (trial.fault or trial.is_brief):
        if played and monotonic() > began + _SECONDS_A_GAME:
            break
        played.append(_play(trial, host, game, len(played), has_had_enough))
        trial.matches += 1
        trial.decisions += len(played[-1])
    return played


def _play(
    trial: Trial, host: Host, game: Game, round_: int, has_had_enough: Callable[[int], bool]
) -> list[int | None]:
    """The bot's choices in one match, which ends early if so many decisions are enough."""
    deal, seat, player = Deal(trial.seed, trial.table.game, round_), round_ % game.players, host.players[0]
    referee, luck = Referee(game, deal), deal.chance()
    choices: list[int | None] = []
    is_starting = player.process is None
    host.begin(referee, deal, {seat: player})
    if is_starting and player.process:
        trial.startup = max(trial.startup or 0.0, player.process.seconds)
    while referee.waiting and not host.faults:
        if seat in referee.waiting and has_had_enough(len(choices)):
            break
        answers = host.ask(referee)
        choices += answers.values()
        for rival in referee.waiting.keys() - {seat}:
            answers[rival] = luck.below(
                len(referee.waiting[rival].legal), "check", rival, referee.asked[rival]
            )
        referee.answer(answers)
    host.end(referee)
    trial.slowest = max(trial.slowest, player.slowest)
    trial.note = next(reversed(host.notes.values()), trial.note)
    trial.fault = next(iter(host.faults), None)
    return choices
