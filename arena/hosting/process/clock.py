"""Waiting for bots, fairly.

One poll serves all the bots at a table. It blocks, since a worker plays one match at a time and a trip
through an event loop would cost more than a quick bot's move.
"""

import os
import select
from collections.abc import Sequence
from functools import cache
from time import monotonic

from arena.hosting.process.bot_process import BotProcess
from arena.hosting.process.containment.supervisor import Heartbeat
from arena.hosting.process.stopwatch import Stopwatch
from arena.records.limits import Limits
from arena.records.machine import core_count

TICK = 0.02
# A longer step means that the arena was paused or starved. That time is on no bot's clock.
_LONGEST_STEP = TICK + 0.005
_PROMPT_MILLISECONDS = 1
# A wait that outlasts the kernel's tick spares it from setting the hardware timer, which is dear in a VM.
_LONE_PROMPT_MILLISECONDS = 8
_HEARTBEAT_INTERVAL = 0.05
# A bot kept waiting for a core gets that time back, up to this many times its limit in all.
_MOST_STRETCH = 5
_EXIT_GRACE = 0.25
_SHORTEST_POLL = 0.002
# A move gets no stopwatch for its first half tick, kept between these shares of the limit.
_LEAST_UNWATCHED, _MOST_UNWATCHED = 0.01, 0.05

_machines_cores = cache(core_count)


class Clock:
    def __init__(self, limits: Limits, heartbeat: Heartbeat) -> None:
        self._cores = limits.cores
        self._heartbeat = heartbeat
        self._next_heartbeat = monotonic() + _HEARTBEAT_INTERVAL
        self._poller = select.poll()
        self._by_stderr: dict[int, BotProcess] = {}
        self._running: list[BotProcess] = []
        self._stopwatches: dict[BotProcess, Stopwatch] = {}

    def watch(self, bot: BotProcess) -> None:
        self._running.append(bot)
        self._by_stderr[bot.stderr] = bot
        self._poller.register(bot.stderr, select.POLLIN)

    def forget(self, bot: BotProcess) -> None:
        self._running.remove(bot)
        if self._by_stderr.pop(bot.stderr, None):
            self._poller.unregister(bot.stderr)

    def stop(self, bot: BotProcess) -> None:
        self.forget(bot)
        bot.close()

    def stop_all(self, *, gently: bool) -> None:
        """Gently: end their input first, and give them a moment to exit."""
        try:
            if gently:
                for bot in self._running:
                    bot.end_input()
                deadline = monotonic() + _EXIT_GRACE
                while self._by_stderr and monotonic() < deadline:
                    self._poll({}, TICK)
        finally:
            for bot in list(self._running):
                self.stop(bot)

    def await_answers(self, bots: Sequence[BotProcess], limit: float) -> None:
        """Set `answer` and `seconds` of each bot. They have just been sent their lines."""
        began = monotonic()
        # Among several, a long wait for one would count against the next.
        prompt = _LONE_PROMPT_MILLISECONDS if len(bots) == 1 and limit >= 0.2 else _PROMPT_MILLISECONDS
        for bot in bots:  # The usual case first: quick bots cost less than a turn of the full wait.
            bot.answer = bot.prompt_line(prompt)
            if bot.answer is None:
                self._await_slowly(bots[bots.index(bot) :], limit, began)
                break
            bot.seconds = min(monotonic() - began, _LONGEST_STEP)
        if began >= self._next_heartbeat:
            self._make_rounds()
        for bot in bots:
            if bot.excess:
                bot.answer = bot.excess

    def _await_slowly(self, bots: Sequence[BotProcess], limit: float, before: float) -> None:
        waiting: dict[int, BotProcess] = {}
        for bot in bots:
            bot.seconds = 0.0
            bot.take_line()
            if bot.answer is None:
                waiting[bot.stdout] = bot
                self._poller.register(bot.stdout, select.POLLIN)
        spent, unwatched = 0.0, max(min(TICK / 2, _MOST_UNWATCHED * limit), _LEAST_UNWATCHED * limit)
        self._stopwatches.clear()
        while waiting:
            # Judged before the poll, so that whatever had arrived by then is read before any ruling.
            judged = spent
            left = unwatched - spent if spent < unwatched else self._least_left(spent, limit)
            self._poll(waiting, min(max(left, _SHORTEST_POLL), TICK))
            now = monotonic()
            spent += min(now - before, _LONGEST_STEP)
            before = now
            if now >= self._next_heartbeat:
                self._make_rounds()
            for bot in list(waiting.values()):
                if bot.answer is None and bot.unsent:
                    bot.send()
                if bot.answer is None and bot.exit_code() is not None:
                    if judged >= limit or not bot.has_output():  # A child may be holding the pipe open.
                        bot.answer = "ended"
                elif bot.answer is None and spent >= unwatched:
                    self._check_silent(bot, judged, limit)
                if bot.answer is not None:
                    bot.seconds = spent
                    del waiting[bot.stdout]
                    self._poller.unregister(bot.stdout)
        if spent > TICK / 2:  # Long enough to have filled some memory.
            for bot in bots:
                bot.survey()

    def await_reading(self, bot: BotProcess, limit: float) -> bool:
        """Wait until a bot has read all that it was sent. False if it never does."""
        started = monotonic()
        while bot.has_unread_input():
            waited = monotonic() - started
            if waited > limit or bot.exit_code() is not None:
                return False
            if waited < 0.001:
                os.sched_yield()
            else:
                bot.send()
                self._poll({}, 0.001)
                if monotonic() >= self._next_heartbeat:
                    self._make_rounds()
        return True

    def _poll(self, waiting: dict[int, BotProcess], seconds: float) -> None:
        for descriptor, _ in self._poller.poll(seconds * 1000):
            if descriptor in waiting:
                waiting[descriptor].read_stdout()
            elif not self._by_stderr[descriptor].read_stderr():
                del self._by_stderr[descriptor]
                self._poller.unregister(descriptor)

    def _least_left(self, spent: float, limit: float) -> float:
        """How soon a bot can run out of time."""
        watches = (watch for bot, watch in self._stopwatches.items() if bot.answer is None)
        left = (limit - max(spent - watch.queued, watch.work) for watch in watches)
        return min(left, default=limit - spent)

    def _check_silent(self, bot: BotProcess, spent: float, limit: float) -> None:
        watch = self._stopwatches.get(bot)
        if watch is None:
            cores = min(self._cores or _machines_cores(), _machines_cores())
            self._stopwatches[bot] = Stopwatch(bot.tree.members(), cores)
            return
        # Without --cores, no amount of work is too much before the time is up.
        overworked = watch.work >= limit and (spent >= limit or self._cores is not None)
        watch.read(bot.tree.members())
        late = spent - watch.queued >= limit
        kept_waiting = late and watch.is_kept_waiting()
        if overworked or (late and not kept_waiting) or spent >= _MOST_STRETCH * limit:
            bot.answer, bot.cpu_seconds = "timeout", watch.running
            bot.queued_seconds = spent if kept_waiting else watch.queued

    def _make_rounds(self) -> None:
        for bot in self._running:
            bot.survey()
        self._heartbeat()
        self._next_heartbeat = monotonic() + _HEARTBEAT_INTERVAL
