"""A bot running as a judge: it hears one seat's messages, and says what each action is worth."""

from collections.abc import Callable
from typing import Self, TypeVar

from arena.core.text import loose_name, printable
from arena.hosting.process.bot_process import BotProcess, CannotRun
from arena.hosting.process.clock import Clock
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.diagnosis import diagnose
from arena.hosting.process.launch import Launch
from arena.hosting.wire.codec import BadLine, asks_for_words, offers_to_judge, parse_opinion, parse_ready
from arena.hosting.wire.messages import Opinion
from arena.hosting.wire.openings import hello_line
from arena.hosting.wire.wording import Wording
from arena.records.limits import Limits
from arena.records.matches import FaultKind, Table

T = TypeVar("T")

# Valuing every action is more work than choosing one, and nobody gains by a judge's timeout.
_TIME_IN_MOVES = 10
_LEAST_SECONDS = 10.0


class JudgeFault(Exception):
    def __init__(self, kind: FaultKind, message: str, stderr: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.stderr = stderr


class NoJudge(Exception):
    """The bot starts, but does not offer to judge this table."""


class JudgeProcess:
    """Started on demand. After `stop` or a fault, the next `start` makes a fresh process."""

    def __init__(
        self, table: Table, launch: Launch, limits: Limits, supervisor: Supervisor, heartbeat: Heartbeat
    ) -> None:
        self._table = table
        self._launch = launch
        self._limits = limits
        self._supervisor = supervisor
        self._clock = Clock(limits, heartbeat)
        self._bot: BotProcess | None = None
        self._wording: Wording | None = None  # If it asked for words.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def running(self) -> bool:
        return self._bot is not None

    def start(self) -> None:
        """Raises NoJudge or JudgeFault."""
        self.stop()
        try:
            self._bot = BotProcess(self._launch, self._limits, self._supervisor, lambda _: None)
        except CannotRun as error:
            raise JudgeFault("crash", printable(str(error))) from None
        self._clock.watch(self._bot)
        hello = hello_line(self._table, params=self._launch.entrant.params, judge=True)
        if refusal := self._exchange(hello, self._refusal_in, starting=True):
            self.stop()
            raise NoJudge(refusal)

    def stop(self) -> None:
        self._clock.stop_all(gently=False)
        self._bot = None

    def tell(self, line: bytes) -> None:
        assert self._bot
        self._bot.send(self._worded(line))

    def ask(self, line: bytes, request_id: int, legal_count: int) -> Opinion:
        """Raises JudgeFault."""
        return self._exchange(self._worded(line), lambda reply: parse_opinion(reply, request_id, legal_count))

    def _worded(self, line: bytes) -> bytes:
        return self._wording.add(line) if self._wording else line

    def _refusal_in(self, ready: bytes) -> str | None:
        self._wording = Wording(self._table) if asks_for_words(ready) else None
        games = parse_ready(ready).games
        if games is not None and self._table.game not in map(loose_name, games):
            return f"{self._table.game} is not among the `games` of its `ready`"
        return None if offers_to_judge(ready) else 'its `ready` lacks "judge":true'

    def _exchange(self, line: bytes, parse: Callable[[bytes], T], *, starting: bool = False) -> T:
        bot = self._bot
        assert bot
        patience = max(_TIME_IN_MOVES * self._table.move_time, _LEAST_SECONDS)
        limit = self._limits.startup_time if starting else patience
        bot.send(line)
        self._clock.await_answers([bot], limit)
        if isinstance(bot.answer, bytes):
            try:
                return parse(bot.answer)
            except BadLine as bad:
                bot.answer = bad
        exit_code = bot.exit_code(patience=0.5) if bot.answer == "ended" else None
        self.stop()
        kind, message = diagnose(bot, exit_code, self._limits, limit, starting=starting)
        raise JudgeFault(kind, message, self._launch.readable(bot.stderr_tail))
