"""Running one seat's bot again on a stored match's exact messages, with no clock."""

import os
import select
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from arena.core import Seat, UsageError
from arena.core.errors import ArenaError
from arena.engine.entrants.preparation import finder_for, open_roster
from arena.hosting.building.installer import InstallError
from arena.hosting.finding.folders import built_in
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.bot_process import BotProcess, CannotRun
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.launch import Launch
from arena.hosting.wire.codec import BadLine, asks_for_words, parse_choice, parse_ready
from arena.hosting.wire.openings import hello_line
from arena.hosting.wire.wording import Wording
from arena.records.access import Access
from arena.records.limits import Limits
from arena.records.matches import Match, Table
from arena.records.params import split_name
from arena.records.settings import Settings
from arena.store.bots import load_bot
from arena.store.database import Store
from arena.store.experiments import access_of_experiment
from arena.store.messages import Message
from arena.store.tournaments import find_tournament


def likeliest_seat(match: Match, name: str | None) -> Seat:
    """The named bot's seat; or else the user's own bot, an offender before a loser."""
    offenders, ours = {fault.seat for fault in match.faults}, built_in()
    return max(
        range(match.table.players),
        key=lambda seat: (
            not match.entrants[seat].is_person,
            match.bots[seat] == name,
            match.entrants[seat].plain.name == split_name(name or "")[0],
            seat in offenders,
            match.bots[seat] not in ours,
            match.ranks[seat],
        ),
    )


def as_confined(store: Store, match: Match, settings: Settings) -> Settings:
    """A match's bots see the folders that they saw in its run. Trust is not passed on."""
    run = find_tournament(store, match.tournament) if match.tournament else None
    theirs = run.access if run else access_of_experiment(store, match)
    return replace(settings, access=settings.access | Access(theirs.allowed))


@contextmanager
def bot_to_debug(
    store: Store, match: Match, seat: Seat | None, typed: str | None, settings: Settings
) -> Iterator[tuple[Seat, Launch]]:
    """By default the seat's bot as it is now, so that edits count."""
    settings = as_confined(store, match, settings)
    finder = finder_for(store, settings)
    bot: Bot | None = finder.find(typed).bot if typed else None
    seat = likeliest_seat(match, bot.name if bot else None) if seat is None else seat
    played = match.entrants[seat]
    if bot is None and played.is_person:
        raise UsageError(f"a person played seat {seat}; name a bot to put there with --bot")
    if bot is None:
        bot = load_bot(store, played)
        if os.path.lexists(bot.origin):
            bot = finder.find(bot.origin).renamed(played.name).bot
    is_same = (bot.entrant.version, bot.entrant.params) == (played.version, played.params)
    state = "as it played" if is_same else f"in place of {played}"
    settings.say(f"Seat {seat}: running {bot.entrant}, {state}.")
    with open_roster(settings, [bot], "trial") as roster:
        try:
            with Supervisor() as supervisor:
                if typed:  # Stored values stand, even if an edit has since narrowed a range.
                    roster.check_values(bot, [match.table], supervisor, lambda: None)
                [launch] = roster.install(bot, [match.table], supervisor, lambda: None)
        except InstallError as error:
            raise UsageError(f"{bot.name} cannot play: {error}") from None
        yield seat, launch


class Rerun(NamedTuple):
    answers: list[tuple[Message, int]]  # Each request that it answered, with the new choice.
    failure: str | None

    @property
    def answered(self) -> int:
        return len(self.answers)

    @property
    def differences(self) -> list[tuple[Message, int]]:
        return [(message, choice) for message, choice in self.answers if choice != message.choice]


def check_stop(launch: Launch, requests: int, stop_at: int | None) -> None:
    if stop_at is not None and not launch.is_python:
        raise UsageError("--pdb is for Python bots; --save FILE writes the messages for any other debugger")
    if stop_at is not None and not 1 <= stop_at <= requests:
        raise UsageError(f"this seat had {requests} decisions, so --pdb takes 1 to {requests}, not {stop_at}")


def rerun(
    launch: Launch,
    table: Table,
    messages: Sequence[Message],
    stop_at: int | None,
    on_stderr: Callable[[str], None],
) -> Rerun:
    """The messages stay as stored, whatever the bot now chooses. Parameters and words are its own."""
    answers, failure = [], None
    with _unclocked(launch, stop_at or 0, on_stderr) as (bot, relay):

        def ask(request: bytes) -> bytes:
            bot.send(request)
            bot.take_line()
            while not isinstance(bot.answer, bytes | BadLine):
                if not relay() and bot.exit_code() is not None:
                    raise BadLine("crash", f"exited with code {bot.exit_code()}")
            if isinstance(bot.answer, BadLine):
                raise bot.answer
            return bot.answer

        try:
            parse_ready(ready := ask(hello_line(table, params=launch.entrant.params)))
            wording = Wording(table) if asks_for_words(ready) else None
            for message in messages[1:]:
                line = wording.add(message.line) if wording else message.line
                if message.question is None:
                    bot.send(line)
                    continue
                choice = parse_choice(ask(line), message.question.id, len(message.question.legal))
                answers.append((message, choice))
        except BadLine as bad:
            failure = f"{bad.kind}: {bad}"
        bot.end_input()
        for _ in range(20):  # Give it a second to deal with `end` and exit.
            if not relay() and (failure or bot.exit_code() is not None):
                break
    return Rerun(answers, failure)


@contextmanager
def _unclocked(
    launch: Launch, stop_at: int, on_stderr: Callable[[str], None]
) -> Iterator[tuple[BotProcess, Callable[[], bool]]]:
    """The bot, and a function that passes on its output and the user's typing: False if there was none."""
    its_keys, keys = os.pipe()
    launch = replace(launch, environment={**launch.environment, "ARENA_DEBUG": f"{its_keys} {stop_at}"})

    def relay() -> bool:
        if bot.unsent:
            bot.send()
        awaited = [bot.stdout] if bot.answer is None else []
        ready = select.select([*sources, *awaited], [], [], 0.05)[0]
        if bot.stdout in ready:
            bot.read_stdout()
        if bot.stderr in ready and not bot.read_stderr():
            sources.remove(bot.stderr)
        if 0 in ready and not keyboard.write(os.read(0, 4096)):
            sources.remove(0)
            keyboard.close()
        return bool(ready)

    with Supervisor() as supervisor, os.fdopen(its_keys, "rb"), os.fdopen(keys, "wb", 0) as keyboard:
        os.set_blocking(keys, False)  # Typing that no debugger reads must not hold up the bot.
        try:
            bot = BotProcess(
                launch, Limits(), supervisor, lambda data: on_stderr(launch.readable(data)), its_keys
            )
        except CannotRun as error:
            raise ArenaError(str(error)) from None
        sources = [bot.stderr, *([0] if launch.is_python else [])]
        with closing(bot):
            yield bot, relay
