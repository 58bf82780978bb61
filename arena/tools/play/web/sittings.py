"""The matches that people are playing, one for each, and what their pages are to show."""

import math
import secrets
import subprocess
from collections import defaultdict, deque
from collections.abc import AsyncGenerator, Hashable
from contextlib import aclosing, suppress

import orjson
import trio

from arena.core.errors import ArenaError, UsageError
from arena.core.text import counted
from arena.records.machine import core_count
from arena.tools.play.web.person import Json
from arena.tools.play.web.process import COMMAND, Order
from arena.views.web.captions import caption_of

_MOST_FRAMES = 200
_STOP_SECONDS = 3
_HOUR = 3600
_ENDINGS = ("result", "failure")
_PAUSES = ("question", "hint", *_ENDINGS)  # After such news, the process waits or ends.


class Full(Exception):
    """Every table is taken, or the player has had their share."""


class Sitting:
    def __init__(self, order: Order) -> None:
        self.order = order
        self.error: ArenaError | None = None
        self.scope = trio.CancelScope()
        caption = caption_of(order.table)
        self._state: Json = {
            "sitting": secrets.token_hex(8),
            "revision": 0,
            "turn": 0,  # Counts the questions, so that an answer to an old one is refused.
            "game": caption.game,
            "variant": order.table.variant,
            "seat": order.seat,
            "canSwap": order.past is None,
            "story": [],
        }
        self._frames: deque[Json] = deque(maxlen=_MOST_FRAMES)
        self._changed = trio.Event()
        self._send, self._commands = trio.open_memory_channel[Json](math.inf)

    @property
    def is_over(self) -> bool:
        return any(ending in self._state for ending in _ENDINGS)

    @property
    def is_seated(self) -> bool:
        return "names" in self._state

    async def changed(self) -> None:
        await self._changed.wait()

    def has_news(self, sitting: str, revision: int) -> bool:
        return (sitting, revision) != (self._state["sitting"], self._state["revision"])

    def state(self, sitting: str, revision: int) -> Json:
        """With the frames that a page lacks, which has been told of that sitting up to that revision."""
        since = revision if sitting == self._state["sitting"] else math.inf
        return {**self._state, "frames": [frame for frame in self._frames if frame["revision"] > since]}

    def obey(self, command: Json) -> bool:
        """False if it answers no question that is still open. Raises UsageError if it is no answer at all."""
        state = self._state
        question = state.get("question")
        if not question or (command.get("sitting"), command.get("turn")) != (state["sitting"], state["turn"]):
            return False
        match command:  # A move wakes no page, since what comes of it is about to.
            case {"do": "hint"} if state["hint"]:
                return True
            case {"do": "hint"}:
                self._update({"hint": {"heading": "The judge is thinking…", "best": []}})
            case {"do": "move", "move": int(move)} if 0 <= move < len(question["moves"]):
                state["question"] = None
            case {"do": "return", "key": str(key)} if key in question["returnable"]:
                state["question"] = None
            case {"do": "undo"} if question["canUndo"]:
                state["question"] = None
            case _:
                raise UsageError("that is not among your choices now; reload the page")
        self._send.send_nowait({name: command.get(name) for name in ("do", "move", "key")})
        return True

    def end(self, why: str) -> None:
        self.scope.cancel()
        if not self.is_over:
            self._update({"failure": why, "question": None})

    async def play(self, cores: trio.CapacityLimiter, idle_seconds: float) -> None:
        process = await _start_process()
        try:
            with self.scope, suppress(trio.BrokenResourceError):
                await self._converse(process, cores, idle_seconds)
        finally:
            self.end("The match was stopped. The server's own output may say why.")
            with trio.CancelScope(shield=True):
                await _stop(process, is_busy="result" not in self._state)

    async def _converse(
        self, process: trio.Process, cores: trio.CapacityLimiter, idle_seconds: float
    ) -> None:
        assert process.stdin and process.stdout
        request = self.order.pickled()
        async with aclosing(_lines(process.stdout)) as lines:
            while True:
                async with cores:
                    await process.stdin.send_all(request)
                    async for line in lines:
                        self._hear(news := orjson.loads(line))
                        if any(pause in news for pause in _PAUSES):
                            break
                    else:
                        return
                if self.is_over:
                    return
                with trio.move_on_after(idle_seconds) as waiting:
                    request = orjson.dumps(await self._commands.receive()) + b"\n"
                if waiting.cancelled_caught:
                    idle = counted(math.ceil(idle_seconds / 60), "minute")
                    return self.end(f"The match was ended after {idle} without a move, to free its table.")

    def _hear(self, news: Json) -> None:
        revision = self._state["revision"] + 1
        self._frames += ({**frame, "revision": revision} for frame in news.pop("frames", ()))
        if "question" in news:
            news |= {"turn": self._state["turn"] + 1, "hint": None}
        if "failure" in news:
            self.error = (UsageError if news.pop("isUsage") else ArenaError)(news["failure"])
            news["question"] = None
            if not self.order.shows_logs:
                self.order.settings.say(f"Warning: a member's match against a bot failed: {self.error}")
                news["failure"] = "This match could not be played. The organiser has been told why."
        self._update(news)

    def _update(self, fields: Json) -> None:
        self._state |= {**fields, "revision": self._state["revision"] + 1}
        self.wake_pages()

    def wake_pages(self) -> None:
        self._changed.set()
        self._changed = trio.Event()


class Sittings:
    def __init__(
        self, nursery: trio.Nursery, most: int = 1, idle_seconds: float = math.inf, an_hour: float = math.inf
    ) -> None:
        self._nursery = nursery
        self._most = most
        self._idle_seconds = idle_seconds
        self._an_hour = an_hour
        self._starts: dict[Hashable, list[float]] = {}  # When, within the last hour.
        self._by_player: dict[Hashable, Sitting] = {}
        self._turns: dict[Hashable, trio.Lock] = defaultdict(trio.Lock)
        # So people at most double the machine's load, and a bot's clock makes up for more than that.
        self._cores = trio.CapacityLimiter(core_count())

    def of(self, player: Hashable) -> Sitting | None:
        return self._by_player.get(player)

    def start(self, player: Hashable, order: Order) -> Sitting:
        """In place of the player's last. Raises Full."""
        last = self.of(player)
        if sum(not each.is_over for each in self._by_player.values() if each is not last) >= self._most:
            raise Full(f"all {self._most} tables are taken; try again in a few minutes")
        now = trio.current_time()
        starts = [each for each in self._starts.get(player, ()) if each > now - _HOUR]
        if len(starts) >= self._an_hour:
            wait = counted(math.ceil((starts[0] + _HOUR - now) / 60), "minute")
            raise Full(f"you have started {len(starts)} matches within an hour; try again in {wait}")
        self._starts[player] = [*starts, now]
        if last:
            last.end("You have started another match.")
            last.wake_pages()  # A match that was over already has no news for them.
        self._by_player[player] = sitting = Sitting(order)
        self._nursery.start_soon(self._play, player, sitting)
        return sitting

    async def _play(self, player: Hashable, sitting: Sitting) -> None:
        async with self._turns[player]:  # However fast they start matches, they have one process.
            try:
                if not sitting.is_over:
                    await sitting.play(self._cores, self._idle_seconds)
            except OSError as error:
                sitting.end(f"The server could not start the match: {error.strerror}.")


async def _start_process() -> trio.Process:
    # In a session of its own, so that Ctrl-C reaches only the server, which stops it in good order.
    return await trio.lowlevel.open_process(
        COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    )


async def _lines(stream: trio.abc.ReceiveStream) -> AsyncGenerator[bytes, None]:
    rest = b""
    async for data in stream:
        *lines, rest = (rest + data).split(b"\n")
        for line in lines:
            yield line


async def _stop(process: trio.Process, *, is_busy: bool) -> None:
    assert process.stdio
    if is_busy:
        process.terminate()
    await process.stdio.aclose()
    with trio.move_on_after(_STOP_SECONDS):
        await process.wait()
    process.kill()  # Its guard then ends its bots.
    await process.wait()
