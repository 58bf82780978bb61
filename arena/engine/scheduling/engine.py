"""The engine: it opens a source's rounds in waves, keeps an executor busy, and settles matches in order."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import replace

import trio

from arena.core.errors import ArenaError
from arena.engine.scheduling.source import Effort, Progress, Source
from arena.engine.scheduling.work_queue import Task, WorkQueue
from arena.engine.scheduling.writer import Sink
from arena.engine.workers.batch import Batch
from arena.engine.workers.executor import Executor, WorkerLost, ungrouped
from arena.records.matches import Entrant, Match, MatchSummary
from arena.records.seating import Seating

MOST_UNSETTLED = 150_000
MOST_UNWRITTEN = 20_000
_TICK = 0.1
_MOST_LOST_WORKERS = 3
_MOST_ERRORS_IN_A_ROW = 20


class Engine:
    def __init__(
        self,
        source: Source,
        executor: Executor,
        sink: Sink,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.effort = Effort()
        self._source = source
        self._executor = executor
        self._sink = sink
        self._on_progress = on_progress or (lambda _: None)
        self._queue = WorkQueue()
        self._unsettled: list[MatchSummary] = []  # A heap.
        self._scopes: dict[Task, trio.CancelScope] = {}
        self._wake = trio.Event()
        self._errors_in_a_row = 0

    async def run(self) -> None:
        """Play until the source has no more. However it ends, bots are ended and matches stored."""
        self.effort.interrupted = True
        try:
            with ungrouped():
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._sink.keep_writing)
                    await self._dispatch(nursery)
                    self.effort.interrupted = False
                    logs = await self._executor.finish()
                    self._sink.pending.logs += logs
                    nursery.cancel_scope.cancel()
        finally:
            with trio.CancelScope(shield=True):
                await self._executor.close()
                await self._sink.flush()

    async def _dispatch(self, nursery: trio.Nursery) -> None:
        effort, queue = self.effort, self._queue
        began = report_due = trio.current_time()
        while True:
            self._wake = trio.Event()
            idle = await self._executor.capacity() - len(queue.running)
            effort.seconds = self._sink.pending.seconds = trio.current_time() - began
            self._settle()
            if len(self._sink.pending.matches) > MOST_UNWRITTEN:
                idle = 0
            while idle > 0 and queue:
                task = queue.take(idle)
                self._scopes[task] = trio.CancelScope()
                nursery.start_soon(self._play, task)
                idle -= 1
            wave = range(0) if queue else self._source.next_wave(effort)
            if wave is None and not queue.running:
                self._on_progress(Progress(effort.done, effort.done, 0.0))
                return
            if trio.current_time() >= report_due:
                self._on_progress(self._source.progress(effort, queue.matches()))
                report_due = trio.current_time() + 2 * _TICK
            if wave and idle > 0 and len(self._unsettled) < MOST_UNSETTLED:
                await self._open(wave)
            else:
                with trio.move_on_after(_TICK):
                    await self._wake.wait()

    async def _open(self, wave: range) -> None:
        stored: dict[tuple[str, int], dict[int, MatchSummary]] = {}
        seatings = list(self._source.open(wave))
        for summary in await self._sink.claim(wave, seatings):
            stored.setdefault((summary.lineup, summary.rotation), {})[summary.round] = summary
        if not wave.start:
            self.effort.done = 0
        for seating, rounds in seatings:
            played = stored.get((seating.lineup, seating.rotation), {})
            summaries = [summary for round_, summary in played.items() if round_ in rounds]
            self.effort.done += len(summaries)
            self._unsettled += summaries
            if not self._is_barred(seating):
                self._queue.add(Task(seating, (round_ for round_ in rounds if round_ not in played)))
        self._drop_barred()
        self.effort.rounds = wave.stop

    async def _play(self, task: Task) -> None:
        last_words: dict[Entrant, str] = {}  # They stand in for the logs if the batch is cut short.

        def deliver(matches: Sequence[Match]) -> None:
            if not task.rounds:  # Barred meanwhile.
                return
            for match in matches:
                task.rounds.popleft()
                heapq.heappush(self._unsettled, MatchSummary.of(match))
                for fault in match.faults:
                    last_words[match.entrants[fault.seat]] = fault.stderr
            self._sink.pending.matches += matches
            self.effort.new_matches += len(matches)
            self.effort.done += len(matches)
            if matches:
                task.lost_workers = self._errors_in_a_row = 0

        batch = replace(self._source.batch(task.seating, tuple(task.rounds)), wary=task.lost_workers > 0)
        with self._scopes[task]:
            try:
                receipt = await self._executor.play(batch, deliver)
            except WorkerLost as lost:
                task.lost_workers += 1
                if task.lost_workers >= _MOST_LOST_WORKERS:
                    self._pass_over(task, batch, str(lost))
            else:
                self.effort.process_starts += receipt.starts
                self.effort.starting_seconds += receipt.starting_seconds
                self.effort.busy_seconds += receipt.seconds
                last_words.clear()
                self._sink.pending.logs += receipt.logs
                if receipt.error:
                    self._pass_over(task, batch, receipt.error)
            finally:
                self._sink.pending.logs += last_words.items()
        del self._scopes[task]
        self._queue.add(task)
        self._wake.set()

    def _pass_over(self, task: Task, batch: Batch, reason: str) -> None:
        """Leave out a match that the host or the game failed at. `resume` tries it again."""
        if not task.rounds:
            return
        task.rounds.popleft()
        task.lost_workers = 0
        self.effort.unplayed += 1
        if reason not in self.effort.errors and len(self.effort.errors) < 3:
            self.effort.errors.append(reason)
        self._errors_in_a_row += 1
        if self._errors_in_a_row >= _MOST_ERRORS_IN_A_ROW:
            again = "`arena resume`" if batch.tournament else "the command again"
            raise ArenaError(
                f"{self._errors_in_a_row} matches in a row could not be played, through no bot's fault: "
                f"{reason}; mend that, then run {again}"
            )

    def _settle(self) -> None:
        """Pass the stop rule every match that has no unplayed one before it."""
        while True:
            frontier = self._queue.earliest() or (self.effort.rounds, "", 0)
            ruled = False
            while self._unsettled and self._unsettled[0][:3] < frontier and not ruled:
                ruled = self._source.rule.hear(heapq.heappop(self._unsettled))
            if not ruled:
                self.effort.settled_rounds = self._sink.pending.settled_rounds = frontier[0]
                return
            self._drop_barred()
            for task in self._queue.remove(self._is_barred):
                self._scopes[task].cancel()

    def _is_barred(self, seating: Seating) -> bool:
        return self._source.rule.bars(seating.table.id, seating.members)

    def _drop_barred(self) -> None:
        kept: list[MatchSummary] = []
        for summary in self._unsettled:
            barred = self._source.rule.bars(summary.table_id, summary.entrants)
            (self._sink.pending.dropped if barred else kept).append(summary)
        self.effort.done -= len(self._unsettled) - len(kept)
        heapq.heapify(kept)
        self._unsettled = kept
