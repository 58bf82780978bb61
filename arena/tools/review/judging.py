"""Putting seats' messages to a judge, on several cores."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from arena.core import Seat
from arena.core.errors import ArenaError
from arena.core.identity import Deal
from arena.hosting.process.containment.supervisor import Heartbeat, Supervisor
from arena.hosting.process.judge import JudgeProcess
from arena.hosting.process.launch import Launch
from arena.hosting.process.parallel import in_parallel
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Match, Table
from arena.records.reference import SHORT_ID, Reference
from arena.records.settings import Settings
from arena.store.messages import Message, messages_of
from arena.tools.blame import blaming_game
from arena.tools.review.judges import blaming_judge


class PlayedSeat(NamedTuple):
    """One seat of one match."""

    match: Match
    seat: Seat

    @property
    def requests(self) -> int:
        return self.match.asked[self.seat]


def judge_all(
    cases: Sequence[PlayedSeat],
    table: Table,
    launch: Launch,
    settings: Settings,
    on_opinion: Callable[[], None],
    deliver: Callable[[PlayedSeat, list[Opinion]], None],
) -> None:
    """Each case has a request or more. The callbacks come from several threads.

    `table` is what the judge's `hello` says.
    """
    waiting = deque(_deals_apart(cases))

    def judge_seat(process: JudgeProcess, case: PlayedSeat, heard: set[Deal]) -> list[Opinion]:
        with blaming_game(table):
            _, start, first, *rest = messages_of(case.match, case.seat)
        opinions: list[Opinion] = []

        def put(*messages: Message) -> None:
            for line, question, _ in messages:
                if question is None:
                    process.tell(line)
                    continue
                place = Reference(case.match.id[:SHORT_ID], str(case.seat), question.id)
                with blaming_judge(launch.entrant, table, f"at the decision {place}"):
                    opinions.append(process.ask(line, question.id, len(question.legal)))
                on_opinion()

        # A process that has seen this deal from another seat could remember the hidden cards.
        if process.running and case.match.deal not in heard:
            with suppress(ArenaError):  # It may have exited after the last `end`, which is no fault.
                put(start, first)
        if not opinions:
            heard.clear()
            with blaming_judge(launch.entrant, table, "as it started"):
                process.start()
            put(start, first)
        put(*rest)
        return opinions

    def work(_: int, supervisor: Supervisor, heartbeat: Heartbeat) -> None:
        heard: set[Deal] = set()
        with JudgeProcess(table, launch, settings.limits, supervisor, heartbeat) as process:
            try:
                while case := _next(waiting):
                    deliver(case, judge_seat(process, case, heard))
                    heard.add(case.match.deal)
                    if any(fault.seat == case.seat for fault in case.match.faults):
                        process.stop()  # An offender's messages have no `end`.
            finally:
                waiting.clear()  # After an error, the other threads take no more.

    threads = min(settings.jobs, len(cases))
    in_parallel(work, range(threads), threads)


def _next(waiting: deque[PlayedSeat]) -> PlayedSeat | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _deals_apart(cases: Sequence[PlayedSeat]) -> list[PlayedSeat]:
    """Every deal once, then every deal again, so that a process lasts long."""
    seen, turns = Counter[Deal](), []
    for case in cases:
        turns.append(seen[case.match.deal])
        seen[case.match.deal] += 1
    return [case for _, case in sorted(zip(turns, cases, strict=True), key=lambda pair: pair[0])]
