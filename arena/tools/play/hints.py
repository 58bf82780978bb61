"""A judge at a person's elbow."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from arena.core import Seat
from arena.core.identity import Deal
from arena.core.referee import Question
from arena.hosting.finding.snapshot import Bot
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.judge import JudgeProcess
from arena.hosting.wire.codec import encode
from arena.hosting.wire.messages import Act, Opinion
from arena.hosting.wire.openings import start_line
from arena.records.matches import Entrant, Table
from arena.records.settings import AnyPath, Settings
from arena.tools.review.costs import is_decided, noise_margin, ranking
from arena.tools.review.judges import Judges, blaming_judge
from arena.tools.review.output import worth_text
from arena.views.text import percent, wrapped

Hint = tuple[Entrant, Opinion]

_MOST_HINTED = 3


class WordedHint(NamedTuple):
    heading: str
    moves: list[tuple[int, str]]  # The best few, best first: an index into `legal`, and its worth in words.
    remark: str  # May be empty.


def word_hint(judge: Entrant, opinion: Opinion) -> WordedHint:
    """For the terminal and the page alike."""
    values, order = opinion.values, ranking(opinion)
    chance = "the share of a win and the lead in points" if opinion.leads else "the share of a win"
    remark = ""
    if order[1:] and is_decided(opinion, order[1]):
        remark = (
            f"The match is all but {'won' if max(values) > 0.5 else 'lost'}, so the lead ranks the moves."
        )
    elif order[1:] and opinion.noise and values[order[0]] - values[order[1]] <= noise_margin(opinion):
        remark = f"The first two are too close to call: noise can explain {percent(noise_margin(opinion))}."
    shown = [values[index] for index in order[:_MOST_HINTED]]
    if shown != sorted(shown, reverse=True) and not is_decided(opinion, order[1]):
        remark += " Where the chances are near 0 or 100%, the lead ranks the moves."
    return WordedHint(
        f"The best moves, with {chance} that {judge.name} expects for you:",
        [(index, worth_text(values, opinion.leads, index)) for index in order[:_MOST_HINTED]],
        f"{remark}\n{opinion.advice}".strip(),
    )


def hint_text(judge: Entrant, opinion: Opinion, choices: Sequence[str], numbered: bool) -> str:
    """`choices` are the actions in words. A menu counts them from 1."""
    heading, moves, remark = word_hint(judge, opinion)
    width = max(6, *(len(worth) for _, worth in moves))
    lines = [
        wrapped(f"{worth:>{width}}  {f'{index + 1}. ' * numbered}{choices[index]}", 2)
        for index, worth in moves
    ]
    return "\n".join([wrapped(heading), *lines, wrapped(remark)]).rstrip()


class Adviser:
    """It starts the judge for the first hint, and then sends the seat's messages that it has not had."""

    def __init__(
        self, judges: Judges, table: Table, start: bytes, settings: Settings, stack: ExitStack
    ) -> None:
        self._judges = judges
        self._table = table
        self._start = start
        self._settings = settings
        self._stack = stack
        self._judge: tuple[Entrant, JudgeProcess] | None = None
        self._heard: list[tuple[Question, Opinion]] = []

    def hint(self, questions: Sequence[Question]) -> Hint:
        """For the last of the seat's questions so far. Raises ArenaError in the judge's name."""
        table, heard = self._table, self._heard
        judge, process = self._judge = self._judge or self._judges.first_willing(self._open)
        with blaming_judge(judge, table, "over a hint"):
            taken_back = any(now != then for now, (then, _) in zip(questions, heard, strict=False))
            if taken_back or not process.running:
                self._restart(process)
            for question in questions[len(heard) :]:
                line = encode(Act(question.id, table.game, *question[1:]))
                heard.append((question, process.ask(line, question.id, len(question.legal))))
        return judge, heard[len(questions) - 1][1]

    def _open(self, bot: Bot) -> tuple[Entrant, JudgeProcess]:
        launch, supervisor = self._judges.install(bot, self._table), self._stack.enter_context(Supervisor())
        process = JudgeProcess(self._table, launch, self._settings.limits, supervisor, lambda: None)
        with blaming_judge(bot.entrant, self._table, "as it started"):
            self._restart(self._stack.enter_context(process))
        return bot.entrant, process

    def _restart(self, process: JudgeProcess) -> None:
        self._heard.clear()
        process.start()
        process.tell(self._start)


@contextmanager
def open_adviser(
    judge: AnyPath | None, table: Table, deal: Deal, seat: Seat, settings: Settings
) -> Iterator[Adviser]:
    with closing(Judges(judge, settings, "scratch")) as judges, ExitStack() as stack:
        yield Adviser(judges, table, start_line(table, deal, seat), settings, stack)
