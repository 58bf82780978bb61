"""The source of a planned run: its schedule, in waves, for so many rounds or so much time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from arena.engine.scheduling.schedule import Schedule
from arena.engine.scheduling.source import Effort, Progress
from arena.engine.scheduling.stop_rules import StopRule
from arena.engine.workers.batch import Batch
from arena.records.matches import RunKind
from arena.records.seating import Seating
from arena.records.seeds import is_fresh
from arena.records.tournament import Entry, Tournament

# A wave bounds memory. It spans at least a few rounds, since each wave starts every seating's bots anew.
WAVE_MATCHES = 50_000
_WAVE_ROUNDS = (16, 4096)
_SHORTEST_MEASURE = 0.1


Rule = TypeVar("Rule", bound=StopRule)


class Rounds(Generic[Rule]):
    def __init__(
        self, plan: Tournament, kind: RunKind, make_rule: Callable[[], Rule], rounds_begun: int = 0
    ) -> None:
        """Whatever the time, it finishes the `rounds_begun` that hold stored matches."""
        self._plan = plan
        self._kind = kind
        self._make_rule = make_rule
        self._rounds_owed = rounds_begun
        self._start_over()

    def enter(self, entries: Sequence[Entry]) -> None:
        """Take late bots. The schedule is then walked again, so the run ends as an extension would."""
        self._plan.enter(entries)
        self._has_grown = True

    def next_wave(self, effort: Effort) -> range | None:
        if not self._has_grown:
            return self._wave_from(effort.rounds if self._last_wave else 0, effort) or None
        if effort.settled_rounds < effort.rounds:
            return range(0)
        self._rounds_owed = max(self._rounds_owed, effort.rounds)
        self._start_over()
        return self.next_wave(effort)

    def open(self, wave: range) -> list[tuple[Seating, range]]:
        seatings = list(self._schedule.seatings(wave))
        live = (len(rounds) for each, rounds in seatings if not self.rule.bars(each.table.id, each.members))
        self._per_round, self._last_wave = -(-sum(live) // len(wave)), len(wave)
        return seatings

    def batch(self, seating: Seating, rounds: Sequence[int]) -> Batch:
        plan = self._plan
        seed, lasting = plan.seed_for(seating.members), is_fresh(plan.seed)
        return Batch(self._kind, plan.id or None, seed, plan.limits, seating, rounds, lasting=lasting)

    def progress(self, effort: Effort, queued: int) -> Progress:
        estimates, total = [], None
        if self._plan.rounds is not None:
            total = effort.done + queued + (self._plan.rounds - effort.rounds) * self._per_round
            if effort.new_matches:
                estimates.append((total - effort.done) / _rate(effort))
        if (left := self._seconds_left(effort)) is not None:
            estimates.append(max(left, 0.0))
        return Progress(effort.done, total, min(estimates, default=None))

    def _start_over(self) -> None:
        self.rule = self._make_rule()
        self._schedule = Schedule(replace(self._plan, entries=list(self._plan.entries)))
        self._per_round = sum(map(self._schedule.matches_a_round, self._plan.tables))
        self._last_wave = 0
        self._has_grown = False

    def _wave_from(self, start: int, effort: Effort) -> range:
        if not self._per_round:  # Nobody is left, but an earlier run may have stored matches to drop.
            return range(start, min(self._rounds_owed, start + _WAVE_ROUNDS[0]))
        size = min(max(WAVE_MATCHES // self._per_round, _WAVE_ROUNDS[0]), _WAVE_ROUNDS[1])
        if self._kind == "compare":  # Its verdict may come early, and needs every seating of a deal.
            size = min(size, max(3 * start, _WAVE_ROUNDS[0]))
        if (left := self._seconds_left(effort)) is not None:
            # Waves shrink as the time runs out, so that the run can end on a whole round.
            fitting = int(left / 2 * _rate(effort) / self._per_round)
            wanted = max(1, min(fitting, 4 * self._last_wave)) if left > 0 or not start else 0
            size = min(size, max(wanted, self._rounds_owed - start))
        return range(
            start, start + size if self._plan.rounds is None else min(start + size, self._plan.rounds)
        )

    def _seconds_left(self, effort: Effort) -> float | None:
        plan = self._plan
        return None if plan.duration is None else plan.duration - plan.seconds - effort.seconds


def _rate(effort: Effort) -> float:
    return effort.new_matches / max(effort.seconds, _SHORTEST_MEASURE)
