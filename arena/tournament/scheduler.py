"""The trio scheduler: it opens rounds in waves, keeps the pool busy, and settles matches in order."""

import heapq
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from time import monotonic

import trio

from arena.core.errors import ArenaError
from arena.core.records import Entrant, Match, RunKind
from arena.store.database import Store
from arena.store.matches import Sketch, rounds_begun, sketches_with_seed
from arena.store.tournaments import Tournament
from arena.tournament.backlog import Backlog, Piece
from arena.tournament.batch import Batch
from arena.tournament.judges import Judge
from arena.tournament.pool import Pool, WorkerLost
from arena.tournament.schedule import Schedule
from arena.tournament.writer import Writer

# A wave bounds memory. It spans at least a few rounds, since each wave starts every seating's bots anew.
_WAVE_MATCHES = 50_000
_WAVE_ROUNDS = (16, 4096)
_MOST_UNSETTLED = 3 * _WAVE_MATCHES
_MOST_UNWRITTEN = 20_000
_TICK = 0.1
_MOST_LOST_WORKERS = 3
_MOST_ERRORS_IN_A_ROW = 20


@dataclass(frozen=True)
class Progress:
    done: int  # Matches of the schedule that are stored, by now or from before.
    total: int | None  # None while only a duration limits the run.
    seconds_left: float | None


@dataclass
class Effort:
    """What one sitting of a run did."""

    new_matches: int = 0
    rounds: int = 0  # Opened.
    settled_rounds: int = 0
    process_starts: int = 0
    starting_seconds: float = 0.0
    busy_seconds: float = 0.0  # Summed over the workers.
    seconds: float = 0.0
    unplayed: int = 0  # Matches that failed through no bot's fault.
    errors: list[str] = field(default_factory=list)  # The first few different reasons.
    interrupted: bool = False


class Scheduler:
    def __init__(
        self,
        store: Store,
        tournament: Tournament,
        kind: RunKind,
        judge: Judge,
        pool: Pool,
        on_progress: Callable[[Progress], None],
        stop: threading.Event | None = None,
    ) -> None:
        self._tournament = tournament
        self._kind = kind
        self._judge = judge
        self._pool = pool
        self._on_progress = on_progress
        self._schedule = Schedule(tournament)
        self._writer = Writer(store, tournament)
        self._backlog = Backlog()
        self._effort = Effort()
        self._unsettled: list[Sketch] = []  # A heap.
        self._scopes: dict[Piece, trio.CancelScope] = {}
        self._wake = trio.Event()
        self._stop = stop or threading.Event()
        self._done = 0
        self._errors_in_a_row = 0
        self._per_round = sum(map(self._schedule.matches_a_round, tournament.tables))
        self._last_wave = 0
        self._rounds_owed = rounds_begun(store, tournament.id)
        self._began = monotonic()
        self._seconds_before = tournament.seconds

    def run(self) -> Effort:
        """Play to the end, or to Ctrl-C. trio gets a thread, so the caller's may be running asyncio."""
        with ThreadPoolExecutor(1) as thread:
            try:
                running = thread.submit(trio.run, self._run)
                while not running.done():
                    try:
                        wait([running], _TICK)
                    except KeyboardInterrupt:
                        self._stop.set()
            finally:
                self._stop.set()  # Whatever ends the wait, the thread must not play on.
        error = running.exception()
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if error:
            raise error
        return self._effort

    async def _run(self) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._writer.keep_writing)
                await self._dispatch(nursery)
                nursery.cancel_scope.cancel()
        finally:
            await self._pool.close()
            self._effort.settled_rounds = await self._writer.flush()

    async def _dispatch(self, nursery: trio.Nursery) -> None:
        report_due = 0.0
        while not self._stop.is_set():
            self._wake = trio.Event()
            self._effort.seconds = monotonic() - self._began
            self._tournament.seconds = self._seconds_before + self._effort.seconds
            self._settle()
            idle = await self._pool.capacity() - len(self._backlog.running)
            if len(self._writer.pending.matches) > _MOST_UNWRITTEN:
                idle = 0
            while idle > 0 and self._backlog:
                piece = self._backlog.take(idle)
                self._scopes[piece] = trio.CancelScope()
                nursery.start_soon(self._play, piece)
                idle -= 1
            wave = range(0) if self._backlog else self._next_wave()
            finished = not (wave or self._backlog or self._backlog.running)
            if finished or monotonic() > report_due:
                self._on_progress(self._progress(finished))
                report_due = monotonic() + 2 * _TICK
            if finished:
                return
            if wave and idle > 0 and len(self._unsettled) < _MOST_UNSETTLED:
                await self._open(wave)
            else:
                with trio.move_on_after(_TICK):
                    await self._wake.wait()
        self._effort.interrupted = True

    def _next_wave(self) -> range:
        tournament, start = self._tournament, self._effort.rounds
        if not self._per_round:  # Nobody is left, but an earlier sitting may have stored matches to drop.
            return range(start, min(self._rounds_owed, start + _WAVE_ROUNDS[0]))
        size = min(max(_WAVE_MATCHES // self._per_round, _WAVE_ROUNDS[0]), _WAVE_ROUNDS[1])
        if tournament.duration is not None:
            # Waves shrink as the time runs out, so that the run can end on a whole round.
            left = tournament.duration - tournament.seconds
            fitting = int(left / 2 * self._rate() / self._per_round)
            wanted = max(1, min(fitting, 4 * self._last_wave)) if left > 0 or not start else 0
            size = min(size, max(wanted, self._rounds_owed - start))
        return range(
            start, start + size if tournament.rounds is None else min(start + size, tournament.rounds)
        )

    async def _open(self, wave: range) -> None:
        stored: dict[tuple[str, int], dict[int, Sketch]] = {}
        if self._kind == "tournament":
            seed = self._tournament.seed
            for sketch in await self._writer.read(lambda store: sketches_with_seed(store, seed, wave)):
                stored.setdefault((sketch.lineup, sketch.rotation), {})[sketch.round] = sketch
        scheduled = 0
        for seating, rounds in self._schedule.seatings(wave):
            played = stored.get((seating.lineup, seating.rotation), {})
            sketches = [sketch for round_, sketch in played.items() if round_ in rounds]
            self._done += len(sketches)
            self._unsettled += sketches
            if not self._judge.bars(seating.table.id, seating.members):
                scheduled += len(rounds)
                self._backlog.add(Piece(seating, (round_ for round_ in rounds if round_ not in played)))
        self._drop_barred()
        self._effort.rounds, self._last_wave = wave.stop, len(wave)
        self._per_round = -(-scheduled // len(wave))

    async def _play(self, piece: Piece) -> None:
        last_words: dict[Entrant, str] = {}  # They stand in for the logs if the batch is cut short.

        def deliver(matches: Sequence[Match]) -> None:
            if not piece.rounds:  # Barred meanwhile.
                return
            for match in matches:
                piece.rounds.popleft()
                heapq.heappush(self._unsettled, Sketch.of(match))
                for fault in match.faults:
                    last_words[match.entrants[fault.seat]] = fault.stderr
            self._writer.pending.matches += matches
            self._effort.new_matches += len(matches)
            self._done += len(matches)
            if matches:
                piece.lost_workers = self._errors_in_a_row = 0

        run, rounds, wary = self._tournament, tuple(piece.rounds), piece.lost_workers > 0
        batch = Batch(self._kind, run.id or None, run.seed, run.limits, piece.seating, rounds, wary)
        with self._scopes[piece]:
            try:
                receipt = await self._pool.play(batch, deliver)
            except WorkerLost as lost:
                piece.lost_workers += 1
                if piece.lost_workers >= _MOST_LOST_WORKERS:
                    self._pass_over(piece, str(lost))
            else:
                self._effort.process_starts += receipt.starts
                self._effort.starting_seconds += receipt.starting_seconds
                self._effort.busy_seconds += receipt.seconds
                last_words = receipt.logs
                if receipt.error:
                    self._pass_over(piece, receipt.error)
            finally:
                self._writer.pending.logs += last_words.items()
        del self._scopes[piece]
        self._backlog.add(piece)
        self._wake.set()

    def _pass_over(self, piece: Piece, reason: str) -> None:
        """Leave out a match that the host or the game failed at. `resume` tries it again."""
        if not piece.rounds:
            return
        piece.rounds.popleft()
        piece.lost_workers = 0
        self._effort.unplayed += 1
        if reason not in self._effort.errors and len(self._effort.errors) < 3:
            self._effort.errors.append(reason)
        self._errors_in_a_row += 1
        if self._errors_in_a_row >= _MOST_ERRORS_IN_A_ROW:
            again = "`arena resume`" if self._kind == "tournament" else "the command again"
            raise ArenaError(
                f"{self._errors_in_a_row} matches in a row could not be played, through no bot's fault: "
                f"{reason}; mend that, then run {again}"
            )

    def _settle(self) -> None:
        """Pass the judge every match that has no unplayed one before it."""
        while True:
            frontier = self._backlog.earliest() or (self._effort.rounds, "", 0)
            ruled = False
            while self._unsettled and self._unsettled[0][:3] < frontier and not ruled:
                ruled = self._judge.hear(heapq.heappop(self._unsettled))
            if not ruled:
                self._writer.pending.settled_rounds = frontier[0]
                return
            self._drop_barred()
            for piece in self._backlog.remove(
                lambda seating: self._judge.bars(seating.table.id, seating.members)
            ):
                self._scopes[piece].cancel()

    def _drop_barred(self) -> None:
        kept = []
        for sketch in self._unsettled:
            if not self._judge.bars(sketch.table_id, sketch.entrants):
                kept.append(sketch)
                continue
            self._done -= 1
            if sketch.tournament == (self._tournament.id or None):
                self._writer.pending.dropped.append(sketch)
        heapq.heapify(kept)
        self._unsettled = kept

    def _rate(self) -> float:
        return self._effort.new_matches / max(self._effort.seconds, _TICK)

    def _progress(self, finished: bool) -> Progress:
        tournament, estimates, total = self._tournament, [], None
        if finished:
            return Progress(self._done, self._done, 0.0)
        if tournament.rounds is not None:
            unopened = (tournament.rounds - self._effort.rounds) * self._per_round
            total = self._done + self._backlog.matches() + unopened
            if self._rate():
                estimates.append((total - self._done) / self._rate())
        if tournament.duration is not None:
            estimates.append(max(tournament.duration - tournament.seconds, 0.0))
        return Progress(self._done, total, min(estimates, default=None))
