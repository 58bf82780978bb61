"""Which tables are checked, in what order, and how a problem is put."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf
from pathlib import Path
from random import Random

from arena.core import Game, GameInfo, UsageError
from arena.core.errors import suggest
from arena.core.identity import Deal
from arena.core.referee import GameError
from arena.core.text import counted, loose_name
from arena.games.conformance.findings import Breach, require, require_plain, require_same, through_json
from arena.games.conformance.inspection import Inspector
from arena.games.conformance.repetition import (
    bare_match,
    build,
    fingerprints,
    fingerprints_elsewhere,
    random_match,
)
from arena.games.conformance.rollouts import check_play_out, check_step_cost
from arena.games.registry import game_class, with_defaults
from arena.records.defaults import MOVE_TIME
from arena.records.matches import Table

# Unless told how many matches to play, the tables share this many steps, so long games get fewer.
_STEPS_IN_ALL = 2000
_MOST_MATCHES = 100


def check_game(
    game: str | type[Game],
    *,
    matches: int | None = None,
    seed: str = "check",
    options: Mapping[str, str] | None = None,
    progress: Callable[[str], None] | None = None,
) -> list[str]:
    """Play `matches` random matches at every table of a game, and return the first problem of each.

    `game` is an installed game's name, or a class. `progress` gets a line as each table is done.
    By default a table gets from 1 to 100 matches, fewer in a game with long matches or many tables.
    """
    if matches is not None and matches < 1:
        raise UsageError(f"the check needs at least 1 match a table, not {matches}")
    rules = game_class(game) if isinstance(game, str) else game
    if not isinstance(getattr(rules, "info", None), GameInfo):
        return [f"{rules.__name__}: info: the class needs a GameInfo named `info`"]
    if not rules.info.variants or not all(variant.players for variant in rules.info.variants.values()):
        return [f"{rules.info.name}: info: a game needs a variant, and each variant a number of players"]
    tell = progress or (lambda line: None)
    deals = [Deal(str(seed), rules.info.name, number) for number in range(matches or _MOST_MATCHES)]
    problems, sound = [], []
    settings = list(_settings(rules.info, options or {}))
    steps = inf if matches else _STEPS_IN_ALL / len(settings)
    for variant, players, chosen in settings:
        trial = _Trial(rules, variant, players, chosen)
        if problem := trial.run(deals, steps):
            problems.append(f"{trial.title}: {problem}")
        else:
            sound.append(trial)
        tell(f"{trial.title}: {'FAILED' if problem else 'ok'} ({counted(trial.played, 'match', 'matches')})")
    if sound and rules.encoding_class() is None:
        tell(f"{rules.info.name}: has no encoding, which only `arena.rl` needs")
    return problems + _check_other_processes(rules, sound, deals[:2], tell)


def assert_conforms(
    game: str | type[Game],
    *,
    matches: int | None = None,
    seed: str = "check",
    options: Mapping[str, str] | None = None,
) -> None:
    """`check_game` for a test: raises AssertionError with every problem."""
    __tracebackhide__ = True  # Tells pytest to show the caller's line.
    if problems := check_game(game, matches=matches, seed=seed, options=options):
        raise AssertionError("\n".join(problems))


def _settings(info: GameInfo, typed: Mapping[str, str]) -> Iterator[tuple[str, int, dict[str, str]]]:
    """Every variant at every size, and each other choice of an option at the variant's smallest."""
    keys = {loose_name(key): key for key in info.options}
    for key in typed:
        if loose_name(key) not in keys:
            raise UsageError(f"unknown option of {info.name} {key!r}; {suggest(key, info.options)}")
    given = {keys[loose_name(key)]: value for key, value in typed.items()}
    for variant, (_, sizes) in info.variants.items():
        known = {
            key: option for key, option in info.options.items() if variant in (option.variants or [variant])
        }
        options = with_defaults(info, variant, {key: given[key] for key in known if key in given})
        for players in sizes:
            yield variant, players, options
        for key, option in known.items():
            for choice in option.choices:
                if key not in given and choice != option.default:
                    yield variant, sizes[0], {**options, key: choice}


class _Trial:
    """All the checks of one table."""

    def __init__(self, rules: type[Game], variant: str, players: int, options: Mapping[str, str]) -> None:
        chosen = "".join(f", {key}={value}" for key, value in options.items())
        self.title = f"{rules.info.name} ({variant}{chosen}, {players} players)"
        self.played = 0
        self._rules = rules
        self._settings = variant, players, options
        self._place: Callable[[], str] = str
        self._prepared = False

    def run(self, deals: Sequence[Deal], steps: float) -> str:
        """Play until the deals or the steps run out. Returns the first problem, or nothing."""
        try:
            self._check(deals, steps)
        except Breach as breach:
            return f"{breach}{self._place()}"
        except GameError as error:
            return f"ends: {error}{self._place()}"
        except Exception as error:
            if isinstance(error, UsageError) and not self._prepared:
                raise  # A bad option is the user's mistake, and not the game's.
            return f"raises: {type(error).__name__}: {error}, {_origin(error)}{self._place()}"
        return ""

    def _check(self, deals: Sequence[Deal], steps: float) -> None:
        rules, (variant, players, typed) = self._rules, self._settings
        options, setup = rules.prepare(variant, players, typed)
        self._prepared = True
        require_plain(dict(options), "options")
        require_plain(dict(setup), "setup")
        info = rules.info
        self.table = Table(
            info.name, variant, dict(options), info.rules_version, players, MOVE_TIME, dict(setup)
        )
        game = build(rules, self.table)
        bots_game = rules(variant, players, through_json(dict(options)), through_json(dict(setup)))
        rng = Random(f"{deals[0].seed}/{variant}/{players}")
        inspector = Inspector(game, bots_game, rng)
        for deal in deals:
            self.played += 1
            self._check_match(game, inspector, deal)
            steps -= inspector.step
            if steps <= 0:
                break
        self._place = str
        inspector.conclude()
        check_step_cost(game, bots_game)
        check_play_out(game, self.played, rng)

    def _check_match(self, game: Game, inspector: Inspector, deal: Deal) -> None:
        in_match = f"seed {deal.seed!r}, match {deal.round}"
        self._place = lambda: f" [{in_match}]"
        # First with no inspection, which would make an endless match take minutes to notice.
        first, second = (bare_match(game, deal) for _ in range(2))
        require(first == second, "repeats", "one seed gives two matches; draw only from `chance`")
        inspector.begin(deal.chance())
        self._place = lambda: f" [{in_match}, step {inspector.step}{', after the end' * inspector.is_over}]"
        inspected = random_match(game, deal, inspector)
        self._place = lambda: f" [{in_match}]"
        inspector.end()
        alone = random_match(build(self._rules, self.table), deal)
        message = "a match changes when copies of it are played, or other matches before it"
        require_same(alone, inspected, "repeats", message)


def _origin(error: Exception) -> str:
    """The last line of the traceback that is outside the standard library."""
    frames = traceback.extract_tb(error.__traceback__)
    library = Path(traceback.__file__).parent
    own = [frame for frame in frames if Path(frame.filename).parent not in (library, library / "json")]
    return f"in {own[-1].name} at {own[-1].filename}:{own[-1].lineno}"


def _check_other_processes(
    rules: type[Game], trials: Sequence[_Trial], deals: Sequence[Deal], tell: Callable[[str], None]
) -> list[str]:
    tables = [trial.table for trial in trials]
    here = fingerprints(rules, tables, deals)
    for hash_seed in (1, 2) if trials else ():
        there = fingerprints_elsewhere(rules, tables, deals, hash_seed)
        if there is None:
            tell(f"{rules.info.name}: not tried in a fresh process, which could not run {rules.__name__}")
            break
        if problems := [
            f"{trial.title}: {_what_changed(ours, theirs)} in a fresh process; look for the order of a set, "
            "hash() or id(), and for state kept in the module"
            for trial, ours, theirs in zip(trials, here, there, strict=True)
            if ours != theirs
        ]:
            return problems
    return []


def _what_changed(ours: str, theirs: str) -> str:
    if ours.partition("/")[0] != theirs.partition("/")[0]:
        return "repeats: one seed gives another match"
    return "encoding: the same match gives other numbers"
