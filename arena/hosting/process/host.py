"""The bots at one table: started, asked, and ended when they fault."""

import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from time import monotonic
from typing import Self

import orjson

from arena.core import Outcome, Seat
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.core.text import loose_name, printable
from arena.hosting.process.bot_process import BotProcess, CannotRun
from arena.hosting.process.clock import Clock
from arena.hosting.process.containment.outage import HostFailure, check_disks, out_of_memory_kills
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.diagnosis import diagnose
from arena.hosting.process.launch import Launch
from arena.hosting.wire.codec import BadLine, asks_for_words, encode, note_in, parse_choice, parse_ready
from arena.hosting.wire.messages import Act, End
from arena.hosting.wire.openings import hello_line, start_line
from arena.hosting.wire.wording import Wording
from arena.records.limits import Limits
from arena.records.matches import Fault, Table

_KEPT_REPLY_BYTES = 2000
_BARE_REPLY_BYTES = len('{"id":1,"choice":0,"note":""}')  # No shorter reply has a note.
_CATCH_UP_SECONDS = 0.25
_QUICK_OPENING = 0.005


class HostedBot:
    """A bot across all the processes that it takes."""

    def __init__(self, launch: Launch, log_size: int, echo: Callable[[Launch, bytes], None] | None) -> None:
        self.launch = launch
        self.process: BotProcess | None = None
        self.games: list[str] | None = None  # As its `ready` listed them.
        self.declared: object = None  # The `params` of its `ready`, unchecked.
        self.wants_words = False
        self.start_line = b""
        self.opening = b""  # That line, until its process has it. It goes out with the message after it.
        self.is_new_to_match = False  # It has yet to answer a request of this match.
        self.opens_quickly = False  # So it did no work between its last two matches.
        self.thinking = self.slowest = 0.0
        self._log = bytearray()
        self._log_size = log_size
        self._echo = echo

    def note_stderr(self, data: bytes) -> None:
        self._log += data
        del self._log[: -self._log_size]
        if self._echo:
            self._echo(self.launch, data)

    def take_log(self) -> str:
        """The end of what it wrote to stderr since the last call."""
        log, self._log = self._log, bytearray()
        return self.launch.readable(log) if log else ""


_Request = tuple[Seat, HostedBot, int, int, bytes]  # With its id, the number of legal actions, and its line.


class Host:
    """Plays matches one after another. A process is kept until it faults or the host is closed."""

    def __init__(
        self,
        table: Table,
        launches: Sequence[Launch],
        limits: Limits,
        supervisor: Supervisor,
        heartbeat: Heartbeat = lambda: None,
        echo: Callable[[Launch, bytes], None] | None = None,
    ) -> None:
        self.players = [HostedBot(launch, limits.log_size, echo) for launch in launches]
        self.faults: list[Fault] = []  # Of the current match, as are the notes.
        self.notes: dict[tuple[Seat, int], str] = {}  # By seat and request.
        self.starts = 0
        self.starting_seconds = 0.0
        self._table = table
        self._wording = Wording(table)
        self._limits = limits
        self._supervisor = supervisor
        self._clock = Clock(limits, heartbeat)
        self._takes_turns = limits.cores is not None
        self._kills_before = _recent_kills(int(monotonic()))
        self._seated: Mapping[Seat, HostedBot] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._clock.stop_all(gently=kind is None)

    @property
    def worded(self) -> list[Seat]:
        """The seats of the current match that asked for words."""
        return [seat for seat, player in self._seated.items() if player.wants_words]

    def adopt(self, index: int, player: HostedBot) -> None:
        """Take a player that another host has released, in place of one that has not started."""
        self.players[index] = player
        if player.process:
            self._clock.watch(player.process)
            if not self._takes_turns:
                player.process.tree.resume()

    def release(self) -> None:
        """Leave the players' processes running. The caller must end them."""
        for player in self.players:
            if player.process:
                self._clock.forget(player.process)

    def play(self, referee: Referee, deal: Deal, seated: Mapping[Seat, HostedBot]) -> Outcome:
        """One whole match, with a bot in every seat."""
        self.begin(referee, deal, seated)
        while referee.waiting:
            referee.answer(self.ask(referee))
        return self.end(referee)

    def begin(self, referee: Referee, deal: Deal, seated: Mapping[Seat, HostedBot]) -> None:
        self._seated, self.faults, self.notes = seated, [], {}
        for seat, player in seated.items():
            player.start_line = start_line(self._table, deal, seat)
            player.opening = self._line_for(player, player.start_line)
            player.is_new_to_match = True
            player.thinking = player.slowest = 0.0
        if absent := {seat: player for seat, player in seated.items() if player.process is None}:
            self.faults += self.start(absent)
            if self.faults:
                referee.forfeit([fault.seat for fault in self.faults])

    def start(self, players: Mapping[Seat, HostedBot]) -> list[Fault]:
        """Start processes, and wait for each one's `ready`."""
        if self._takes_turns and len(players) > 1:
            return [fault for seat, player in players.items() for fault in self.start({seat: player})]
        began, faults, started = monotonic(), [], {}
        for seat, player in players.items():
            try:
                bot = BotProcess(player.launch, self._limits, self._supervisor, player.note_stderr)
            except CannotRun as error:
                faults.append(Fault(seat, "crash", printable(str(error))))
                continue
            player.process = started[seat] = bot
            self._clock.watch(bot)
            bot.send(self._hello(player))
        self._clock.await_answers(list(started.values()), self._limits.startup_time)
        for seat, bot in started.items():
            line, player = bot.answer, players[seat]
            if isinstance(line, bytes):
                try:
                    games = parse_ready(line).games
                    player.games = games and [loose_name(game) for game in games]
                    player.declared = orjson.loads(line).get("params")
                    player.wants_words = asks_for_words(line)
                    player.opening = player.start_line and self._line_for(player, player.start_line)
                    if self._takes_turns:
                        bot.tree.pause()
                    continue
                except BadLine as bad:
                    bot.answer = bad
            faults.append(self._dismiss(seat, player, 0, self._hello(player), line))
        self.starts += len(started)
        self.starting_seconds += monotonic() - began
        return faults

    def ask(self, referee: Referee) -> dict[Seat, int | None]:
        """Put the waiting bots' questions to them, all at once. None: the bot faulted."""
        game, waiting, asked = self._table.game, referee.waiting, []
        for seat in waiting:
            if player := self._seated.get(seat):
                request_id, decision, view, events, legal = referee.question(seat)
                request = encode(Act(request_id, game, decision, view, events, legal))
                bot = player.process
                if bot and len(waiting) == 1 and not (player.is_new_to_match or self._takes_turns):
                    bot.send(self._line_for(player, request))  # The usual case, by the shortest way.
                    self._clock.await_answers((bot,), self._table.move_time)
                    return {seat: self._choice(seat, player, request_id, len(legal), request)}
                asked.append((seat, player, request_id, len(legal), request))
        if self._takes_turns:  # One at a time, or a bot with many threads would crowd out the other.
            return {seat: choice for each in asked for seat, choice in self._exchange([each]).items()}
        return self._exchange(asked)

    def end(self, referee: Referee) -> Outcome:
        outcome = referee.outcome()
        for seat, player in self._seated.items():
            if player.process:
                ending = End(list(outcome.ranks), list(outcome.scores), referee.last_events(seat))
                player.process.send(player.opening + encode(ending))
                player.process.matches += 1
                if player.process.matches == 1:
                    player.process.survey()
                    player.process.tree.note_usual_size()
        self.faults.sort(key=lambda fault: fault.seat)
        return outcome

    def _hello(self, player: HostedBot) -> bytes:
        return hello_line(self._table, params=player.launch.entrant.params)

    def _line_for(self, player: HostedBot, line: bytes) -> bytes:
        return self._wording.add(line) if player.wants_words else line

    def _exchange(self, asked: Sequence[_Request]) -> dict[Seat, int | None]:
        for seat, player, request_id, _, _ in asked:
            if player.is_new_to_match:
                self._ready_for_match(seat, player, request_id)
        bots = []
        # All words are made before anybody's clock starts.
        for player, line in [(player, self._line_for(player, request)) for _, player, _, _, request in asked]:
            if player.process:
                player.process.send(player.opening + line)
                bots.append(player.process)
                if self._takes_turns:
                    player.process.tree.resume()
        self._clock.await_answers(bots, self._table.move_time)
        return {each[0]: self._choice(*each) for each in asked}

    def _choice(
        self, seat: Seat, player: HostedBot, request_id: int, legal: int, request: bytes
    ) -> int | None:
        """What a bot's answer comes to. None: a fault."""
        bot, choice = player.process, None
        if bot is None:  # It did not start again.
            return None
        line = bot.answer
        if type(line) is bytes:
            try:
                choice = parse_choice(line, request_id, legal)
                if len(line) > _BARE_REPLY_BYTES and (note := note_in(line)):
                    self.notes[seat, request_id] = note
                if self._takes_turns:
                    bot.tree.pause()
            except BadLine as bad:
                bot.answer = bad
        if player.is_new_to_match:
            if choice is None and bot.matches and _left_over_from_last_match(bot):
                self._retire(player)
                return self._exchange([(seat, player, request_id, legal, request)])[seat]
            player.opening, player.is_new_to_match = b"", False
            player.opens_quickly &= bot.seconds < _QUICK_OPENING
        player.thinking += bot.seconds
        if bot.seconds > player.slowest:
            player.slowest = bot.seconds
        if choice is None:
            self.faults.append(self._dismiss(seat, player, request_id, request, line))
        return choice

    def _ready_for_match(self, seat: Seat, player: HostedBot, request_id: int) -> None:
        """Before a match's first request, replace a process that did not get through the last `end`."""
        bot = player.process
        if bot and bot.matches:
            bot.stderr_tail = b""
            if bot.excess or bot.tree.is_worn() or not self._catch_up(player, bot):
                self._retire(player)
        if player.process is None:
            self.faults += [replace(fault, request_id=request_id) for fault in self.start({seat: player})]

    def _catch_up(self, player: HostedBot, bot: BotProcess) -> bool:
        """Wait, on no clock, for what a bot does after `end`. That is over once it reads the next line."""
        began, patience = monotonic(), max(self._table.move_time, _CATCH_UP_SECONDS)
        bot.tree.resume()
        if not self._clock.await_reading(bot, patience):
            return False
        if player.opens_quickly:  # Not worth a second wait. If this time is different, it is asked again.
            return True
        bot.send(player.opening)
        player.opening = b""
        has_caught_up = self._clock.await_reading(bot, patience)
        player.opens_quickly = monotonic() - began < _QUICK_OPENING
        return has_caught_up

    def _retire(self, player: HostedBot) -> None:
        assert player.process
        self._clock.stop(player.process)
        player.process = None

    def _dismiss(self, seat: Seat, player: HostedBot, request_id: int, request: bytes, line: object) -> Fault:
        bot = player.process
        assert bot
        exit_code = bot.exit_code(patience=0.5) if bot.answer == "ended" else None
        if bot.answer == "ended" and not bot.excess and bot.tree.ran_out_of_memory():
            bot.answer = "memory"
        self._retire(player)
        self._check_machine(bot, exit_code)
        starting = request_id == 0
        time_limit = self._limits.startup_time if starting else self._table.move_time
        kind, message = diagnose(bot, exit_code, self._limits, time_limit, starting=starting)
        reply = line if isinstance(line, bytes) else bot.reader.unfinished
        return Fault(
            seat,
            kind,
            message,
            request_id,
            request.decode().strip(),
            printable(reply[:_KEPT_REPLY_BYTES].decode(errors="replace")),
            round(bot.seconds, 4),
            bot.cpu_seconds,
            player.launch.readable(bot.stderr_tail),
        )

    def _check_machine(self, bot: BotProcess, exit_code: int | None) -> None:
        """Raise HostFailure if the machine, and not the bot, may have caused its fault."""
        if bot.excess or bot.answer == "memory":
            return
        check_disks(bot.launch.folder, bot.stderr_tail.decode(errors="replace"))
        # A shell or bubblewrap passes the signal on in the second way.
        if (
            exit_code in (-signal.SIGKILL, 128 + signal.SIGKILL)
            and out_of_memory_kills() > self._kills_before
        ):
            raise HostFailure(
                f"the machine ran out of memory, and its kernel ended {bot.launch.entrant.name}; "
                "lower --jobs or --memory, or free some memory"
            )


@lru_cache(maxsize=1)
def _recent_kills(_second: int) -> int:
    """Read once a second, since a large field makes many hosts in one."""
    return out_of_memory_kills()


def _left_over_from_last_match(bot: BotProcess) -> bool:
    """Whether a first request failed through what the bot did once the last match was over.

    A fresh process is then asked, so that no result depends on where a batch happens to begin.
    """
    if isinstance(bot.answer, BadLine):
        return bot.answer.stray
    return bot.has_unread_input() if bot.answer == "ended" else True
