"""The source of a tuning: the search's steps, then a probe of each parameter. Each is one duel."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

from arena.core.chance import KeyedChance
from arena.core.identity import digest
from arena.engine.scheduling.source import Effort, Progress
from arena.engine.workers.batch import Batch
from arena.records.experiment import Experiment
from arena.records.matches import Entrant, MatchSummary
from arena.records.params import Values
from arena.records.seating import Seating
from arena.tools.compare.deals import matches_a_deal
from arena.tools.tune.duels import Duel, clear_winners
from arena.tools.tune.spsa import Setting, Spsa

_DEALS_A_PARAMETER = 400
_FEWEST_BY_DEFAULT = 2000
_DEALS_A_STEP = 64  # Enough matches to outweigh starting the step's processes.
_MOST_STEPS = 2000
_HOPELESS_STEPS = 8
_PROBE_DEALS = (20, 200)


def default_budget(params: int) -> int:
    return max(_FEWEST_BY_DEFAULT, _DEALS_A_PARAMETER * params)


def share_out(budget: int, params: int) -> tuple[list[int], int]:
    """The deals of each step, and of each probe. A small budget has no room for probes."""
    probe = min(max(budget // (10 * params), _PROBE_DEALS[0]), _PROBE_DEALS[1])
    probe *= 2 * probe * params <= budget
    deals = budget - probe * params
    steps = min(max(deals // _DEALS_A_STEP, min(max(20, 3 * params), deals // 4), 1), _MOST_STEPS)
    return [(deals + step) // steps for step in range(steps)], probe


class Search:
    """A duel begins only when the last is settled, so `--jobs` changes nothing. It is its own stop rule."""

    def __init__(self, plan: Experiment, vary: Callable[[Values], Entrant]) -> None:
        """`vary` makes the entrant with those values."""
        self.steps: list[Duel] = []
        self.duels: list[Duel] = []  # All that are over.
        self.probes: dict[str, Duel] = {}  # The value found, against an end of its range.
        self.history: list[tuple[int, Setting]] = []  # After so many deals.
        self._plan = plan
        self._settings: dict[Entrant, Setting] = {}
        self._found: Setting | None = None  # Once the steps are over.
        self._vary = vary
        steps, probe = share_out(plan.rounds, len(plan.params))
        self._spsa = Spsa(plan.params, len(steps), KeyedChance(digest("search", plan.seed)))
        self._course = self._in_turn(steps, probe)
        self._duel: Duel | None = next(self._course)
        self._is_open = False

    @property
    def rule(self) -> Self:
        return self

    @property
    def values(self) -> Setting:
        """The best so far."""
        return self._found or self._spsa.estimate()

    @property
    def always_faults(self) -> bool:
        return len(self.steps) >= _HOPELESS_STEPS and all(step.both_faulted for step in self.steps)

    def next_wave(self, effort: Effort) -> range | None:
        if effort.unplayed:  # A gap would send the search another way than an unbroken one.
            return None
        if effort.settled_rounds < effort.rounds:
            return range(0)
        if self._is_open:
            self._duel, self._is_open = next(self._course, None), False
        return self._duel.rounds if self._duel else None

    def open(self, wave: range) -> Iterable[tuple[Seating, range]]:
        assert self._duel
        self._is_open = True
        return self._duel.seatings()

    def batch(self, seating: Seating, rounds: Sequence[int]) -> Batch:
        return Batch(
            "tune",
            None,
            self._plan.seed,
            self._plan.limits,
            seating,
            rounds,
            lasting=bool(self._plan.against),
        )

    def progress(self, effort: Effort, queued: int) -> Progress:
        """It counts the matches of a duel that was cut short as done."""
        total = self._plan.rounds * matches_a_deal(self._plan)
        left = (self._plan.rounds - effort.rounds) * matches_a_deal(self._plan) + queued
        pace = effort.seconds / effort.new_matches if effort.new_matches else None
        return Progress(total - left, total, pace and pace * left)

    def hear(self, match: MatchSummary) -> bool:
        assert self._duel
        self._duel.hear(match)
        return self._duel.is_cut_short

    def bars(self, table_id: str, members: Sequence[Entrant]) -> bool:
        return self._duel is not None and self._duel.is_cut_short

    def _in_turn(self, steps: Sequence[int], probe: int) -> Iterator[Duel]:
        """Each duel has been played by the time that the next is asked for."""
        ends = accumulate([0, *steps, *[probe] * len(self._plan.params) * bool(probe)])
        waves = [range(*pair) for pair in pairwise(ends)]
        for wave in waves[: len(steps)]:
            yield (duel := self._duel_of(*self._spsa.trials(), wave))
            self.duels.append(duel)
            self.steps.append(duel)
            self._spsa.learn(duel.difference)
            self.history.append((wave.stop, self.values))
            if self.always_faults:
                return
        self._settle_on(self.values)
        for name, wave in zip(self._plan.params, waves[len(steps) :], strict=False):
            yield from self._probe(name, wave)
            start = {name: self._plan.params[name].default}
            self._settle_on(self.values | start if self.probes[name].changed_nothing else self.values)

    def _settle_on(self, values: Setting) -> None:
        """Or on whatever has clearly beaten them: the steps can be too short to reach it."""
        self._found, passed = values, set()
        while entrant := next((each for each, its in self._settings.items() if its == self._found), None):
            passed.add(entrant)
            winners = [each for each in clear_winners(self.duels, entrant) if each not in passed]
            if not winners:
                return
            self._found = self._settings[winners[0]]
            self.probes.clear()  # They were of other values.

    def _probe(self, name: str, wave: range) -> Iterator[Duel]:
        """Against the further end of the range.

        Past a threshold all values may play alike, however much it gained to cross it. So if the start lies
        on the other side, and half of the deals show nothing, the rest go to the end on that side.
        """
        param, found = self._plan.params[name], self.values
        near, far = sorted((param.low, param.high), key=lambda end: abs(end - found[name]))
        start_is_behind = (param.default - found[name]) * (far - found[name]) < 0
        half = len(wave) // 2 if start_is_behind else len(wave)
        yield (duel := self._duel_of(found, {**found, name: far}, wave[:half]))
        if (rest := wave[half:]) and duel.changed_nothing:
            self.duels.append(duel)
            yield (duel := self._duel_of(found, {**found, name: near}, rest))
        elif rest:
            duel.rounds = rest
            if not duel.is_cut_short:
                yield duel
        self.duels.append(duel)
        self.probes[name] = duel

    def _duel_of(self, first: Setting, second: Setting, wave: range) -> Duel:
        sides = self._vary(first), self._vary(second)
        self._settings.update(zip(sides, (first, second), strict=True))
        return Duel(self._plan.table, sides, self._plan.against, wave, len(self.duels))
