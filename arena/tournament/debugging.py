"""Running one seat's bot again on a stored match's exact messages, with no clock."""

import os
import select
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from arena.core import Seat, UsageError
from arena.core.errors import ArenaError
from arena.core.records import Match
from arena.games.registry import game_target, open_game
from arena.hosting.discovery import built_in
from arena.hosting.install import Bot, InstallError, Launch
from arena.hosting.limits import Limits
from arena.hosting.warden import Warden
from arena.referee.referee import Question
from arena.referee.replay import replay
from arena.store.bots import load_bot
from arena.store.database import Store
from arena.store.tournaments import find_tournament
from arena.tournament.field import Finder
from arena.tournament.settings import Say
from arena.tournament.workspace import Workspace, make_sandbox
from arena.wire.codec import BadLine, encode, parse_choice, parse_ready
from arena.wire.lines import LineReader
from arena.wire.messages import Act, End
from arena.wire.openings import hello_line, start_line


class Message(NamedTuple):
    line: bytes
    question: Question | None = None
    choice: int | None = None  # As stored. None for a question at which the seat faulted.


def messages_of(match: Match, seat: Seat) -> list[Message]:
    """Every line that a seat was sent, from `hello` on."""
    table = match.table
    messages = [Message(hello_line(table)), Message(start_line(table, match.deal, seat))]

    def record(asked: Seat, question: Question, choice: int | None) -> None:
        if asked == seat:
            messages.append(Message(encode(Act(question.id, table.game, *question[1:])), question, choice))

    referee = replay(open_game(table), match, on_question=record)
    if seat not in referee.offenders:
        messages.append(
            Message(encode(End(list(match.ranks), list(match.scores), referee.last_events(seat))))
        )
    return messages


def likeliest_seat(match: Match, name: str | None) -> Seat:
    """The named bot's seat; or else the user's own bot, an offender before a loser."""
    offenders, ours = {fault.seat for fault in match.faults}, built_in()
    return max(
        range(match.table.players),
        key=lambda seat: (
            match.bots[seat] == name,
            seat in offenders,
            match.bots[seat] not in ours,
            match.ranks[seat],
        ),
    )


@contextmanager
def bot_to_debug(
    store: Store, match: Match, seat: Seat | None, typed: str | None, sandbox: bool, say: Say
) -> Iterator[tuple[Seat, Launch]]:
    """By default the seat's bot as it is now, so that edits count. A sandboxed run stays sandboxed."""
    shared = find_tournament(store, match.tournament).sandbox if match.tournament else None
    shared = [] if sandbox and shared is None else shared
    finder = Finder(store, say, confined=shared is not None)
    bot: Bot | None = finder.find(typed).bot if typed else None
    seat = likeliest_seat(match, bot.name if bot else None) if seat is None else seat
    played = match.entrants[seat]
    if bot is None:
        bot = load_bot(store, played)
        if os.path.lexists(bot.origin):
            bot = finder.find(bot.origin).renamed(played.name).bot
    state = "as it played" if bot.entrant.version == played.version else f"in place of {played}"
    say(f"Seat {seat}: running {bot.entrant}, {state}{'' if shared is None else ', in the sandbox'}.")
    with Workspace(store.path).trial(make_sandbox(shared, store.path, [bot.origin])) as workshop:
        try:
            with Warden() as warden:
                workshop.install(bot, warden, lambda: None)
            launch = workshop.launch(bot, game_target(match.table.game))
        except InstallError as error:
            raise UsageError(f"{bot.name} cannot play: {error}") from None
        yield seat, launch


class Rerun(NamedTuple):
    answered: int
    differences: list[tuple[Message, int]]  # With the new choice.
    failure: str | None


def rerun(
    launch: Launch, messages: Sequence[Message], stop_at: int | None, on_stderr: Callable[[str], None]
) -> Rerun:
    """The messages stay as stored, whatever the bot now chooses."""
    requests = sum(message.question is not None for message in messages)
    if stop_at is not None and not launch.is_python:
        raise UsageError("--pdb is for Python bots; --save FILE writes the messages for any other debugger")
    if stop_at is not None and not 1 <= stop_at <= requests:
        raise UsageError(f"this seat had {requests} decisions, so --pdb takes 1 to {requests}, not {stop_at}")
    answered, differences, failure = 0, [], None
    with Warden() as warden, ExitStack() as stack:
        bot = _Unclocked(launch, warden, stack, stop_at or 0, on_stderr)
        try:
            parse_ready(bot.ask(messages[0].line))
            for message in messages[1:]:
                if message.question is None:
                    bot.tell(message.line)
                    continue
                choice = parse_choice(bot.ask(message.line), message.question.id, len(message.question.legal))
                answered += 1
                if choice != message.choice:
                    differences.append((message, choice))
        except BadLine as bad:
            failure = f"{bad.kind}: {bad}"
        bot.finish(patient=failure is None)
    return Rerun(answered, differences, failure)


class _Unclocked:
    """Relays the bot's stderr to the user, and the user's typing to its debugger."""

    def __init__(
        self, launch: Launch, warden: Warden, stack: ExitStack, stop_at: int, on_stderr: Callable[[str], None]
    ) -> None:
        (its_stdin, stdin), (stdout, its_stdout), (stderr, its_stderr), (its_keys, keys) = (
            os.pipe() for _ in range(4)
        )
        self._stdin, self._keys = (stack.enter_context(os.fdopen(end, "wb", 0)) for end in (stdin, keys))
        self._stdout, self._stderr = (
            stack.enter_context(os.fdopen(end, "rb", 0)) for end in (stdout, stderr)
        )
        theirs = (its_stdin, its_stdout, its_stderr, its_keys)
        environment = {**launch.environment, "ARENA_DEBUG": f"{its_keys} {stop_at}"}
        try:
            self._process = warden.spawn(launch.command, launch.folder, environment, theirs)
        except OSError as error:
            raise ArenaError(f"cannot run {launch.command[0]!r}: {error.strerror}") from None
        finally:
            for end in theirs:
                os.close(end)
        stack.callback(warden.kill, self._process)
        self._sources = [self._stdout.fileno(), self._stderr.fileno(), *([0] if launch.is_python else [])]
        self._reader = LineReader(Limits().max_line)
        self._launch = launch
        self._on_stderr = on_stderr

    def tell(self, line: bytes) -> None:
        with suppress(BrokenPipeError):
            self._stdin.write(line)

    def ask(self, request: bytes) -> bytes:
        self.tell(request)
        while (line := self._reader.next_line()) is None:
            if not self._relay() and self._process.poll() is not None:
                raise BadLine("crash", f"exited with code {self._process.returncode}")
        return line

    def finish(self, *, patient: bool) -> None:
        """Give it a second to deal with `end` and exit."""
        self._stdin.close()
        if self._stdout.fileno() in self._sources:
            self._sources.remove(self._stdout.fileno())
        for _ in range(20):
            if not self._relay() and (self._process.poll() is not None or not patient):
                break

    def _relay(self) -> bool:
        ready = select.select(self._sources, [], [], 0.05)[0]
        for source in ready:
            data = os.read(source, 65536)
            if not data:
                self._sources.remove(source)
            if source == self._stdout.fileno():
                self._reader.feed(data)
            elif source == self._stderr.fileno():
                self._on_stderr(self._launch.readable(data))
            elif data:
                with suppress(BrokenPipeError):
                    self._keys.write(data)
            else:
                self._keys.close()
        return bool(ready)
