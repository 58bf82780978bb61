"""How long a move would have taken on an idle machine."""

from collections.abc import Sequence

from arena.hosting.process.containment.usage import ThreadTimes, cpu_seconds, is_runnable, thread_times

_NEW_THREAD = ThreadTimes(0.0, 0.0)
_COARSE_ERROR = 0.02


class Stopwatch:
    """Read at every tick, since a thread takes its figures with it when it ends."""

    def __init__(self, members: Sequence[int], cores: int) -> None:
        self.queued = 0.0  # Tick by tick, the longest that any thread waited for a core.
        self._longest = 0.0  # Likewise, the longest that any thread ran.
        self._summed = 0.0
        self._cores = cores
        self._threads = thread_times(members)
        self._unmoved: list[int] = []
        self._cpu_before = self._cpu = cpu_seconds(members)

    def read(self, members: Sequence[int]) -> None:
        self.note(thread_times(members), cpu_seconds(members))

    def note(self, threads: dict[int, ThreadTimes], cpu: float) -> None:
        before = [self._threads.get(thread, _NEW_THREAD) for thread in threads]
        pairs = list(zip(threads.values(), before, strict=True))
        ran = [now.running - then.running for now, then in pairs]
        self._summed += sum(ran)
        self._longest += max(ran, default=0.0)
        self.queued += max((now.queued - then.queued for now, then in pairs), default=0.0)
        self._unmoved = [thread for thread, (now, then) in zip(threads, pairs, strict=True) if now == then]
        self._threads, self._cpu = threads, max(cpu, self._cpu)

    @property
    def running(self) -> float:
        """CPU time, over all threads and children."""
        return max(self._summed, self._cpu - self._cpu_before - _COARSE_ERROR)

    @property
    def work(self) -> float:
        """The least time that its cores need for that. So waiting behind its own threads earns nothing."""
        return max(self._longest, self.running / self._cores)

    def is_kept_waiting(self) -> bool:
        """Whether a thread has waited for a core since the tick before, which `queued` does not show yet."""
        return any(map(is_runnable, self._unmoved))
