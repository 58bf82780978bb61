"""What one submission's page tells. Of all that bots wrote, only its own words get in here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from arena.ratings.summary import HeadToHead
from arena.records.matches import Entrant, Match, labels_of
from arena.records.tournament import Tournament
from arena.store.database import Store
from arena.store.leaderboard import Leaderboard, read_leaderboards
from arena.store.matches import find_match
from arena.tools.marks.scoring import Mark, marks_of
from arena.tools.report.absences import cause_of_failure, cause_of_withdrawal
from arena.tools.report.contents import RunFacts, run_facts, scope_of
from arena.tools.report.disguise import Disguise
from arena.tools.report.logs import Log, cut_to_fit, fault_logs, run_logs
from arena.tools.report.sample import in_turns
from arena.tools.report.selection import FaultCount, Meeting, fault_counts, first_losses
from arena.views.web.captions import ShortNames, caption_of, table_names

MOST_LOSSES = 8
MOST_REVIEWED_LOSSES = 2


class Rival(NamedTuple):
    name: str
    record: HeadToHead
    left: bool  # It was withdrawn or replaced, so these matches count in no other bot's score.


class Part(NamedTuple):
    """The bot at one table."""

    title: str
    settings: Sequence[str]
    absence: str  # Why it did not play there, or stopped.
    rivals: Sequence[Rival]
    faults: Sequence[FaultCount]


@dataclass(frozen=True)
class Feedback:
    """Hidden bots are in disguise throughout."""

    label: str
    entrant: Entrant
    status: str
    place: int | None
    sharing: int  # How many others have that place.
    placed: int  # How many have any.
    score: float | None
    interval: tuple[float, float] | None
    matches: int
    against: Mapping[str, float | None]
    games: Mapping[str, float | None]
    parts: Sequence[Part]
    logs: Sequence[Log]
    run: RunFacts
    is_final: bool
    named_matches: Sequence[Match]
    losses: Sequence[str]  # Those that may have a replay, in the order of their interest.
    met_hidden: bool


class _Table(NamedTuple):
    title: str
    board: Leaderboard
    faults: Sequence[FaultCount]
    losses: Mapping[Entrant, Sequence[Sequence[Meeting]]]


class FeedbackReader:
    def __init__(self, store: Store, run: Tournament, game: str | None, disguise: Disguise) -> None:
        self._store = store
        self._run = run
        self._disguise = disguise
        self._all_marks = marks_of(store, run, game)
        boards = read_leaderboards(store, game=game, tournament=run)
        titles = table_names([caption_of(board.table) for board in boards])
        self._tables = list(map(self._read_table, titles, boards))
        self._logs: dict[Entrant, list[Log]] = defaultdict(list)
        for log in run_logs(store, [run], [board.table.id for board in boards]):
            self._logs[log.entrant].append(log)
        self._facts = run_facts(store, run, disguise)
        self._marks = [mark for mark in self._all_marks if not disguise.hides(mark.entrant)]
        self.short = ShortNames(disguise(entry.entrant) for entry in run.entries)
        self.games = [board.table.game for board in boards]
        self.labels = _labels(self._marks)

    def pages(self, named: Sequence[Match]) -> Iterator[Feedback]:
        """One for each of `labels`."""
        return (self._page(mark, label, named) for mark, label in zip(self._marks, self.labels, strict=True))

    def _read_table(self, title: str, board: Leaderboard) -> _Table:
        scope = scope_of(board, [self._run], whole_schedule=True)
        return _Table(
            title,
            board,
            fault_counts(self._store, scope, self._disguise.hidden),
            first_losses(self._store, scope, MOST_LOSSES),
        )

    def _page(self, mark: Mark, label: str, named: Sequence[Match]) -> Feedback:
        bot, disguise = mark.entrant, self._disguise
        faults = [each for table in self._tables for each in table.faults if each.entrant == bot]
        own_matches = [match for match in named if bot in match.entrants]
        examples = [*(find_match(self._store, each.example.id) for each in faults), *own_matches]
        logs = sorted(self._logs[bot], key=lambda log: not log.is_reason)
        logs += (log for log in fault_logs(examples, disguise) if log.entrant == bot)
        forfeits = [each.example.id for each in faults if not disguise.hides(*each.example.entrants)]
        fixed = list(map(disguise, self._run.against or self._run.gauntlet))
        places = [each.place for each in self._all_marks if each.place]
        pairs = (pair for table in self._tables for pair in table.board.head_to_head if pair.bot == bot)
        return Feedback(
            label=label,
            entrant=bot,
            status=mark.status,
            place=mark.place,
            sharing=places.count(mark.place) - 1 if mark.place else 0,
            placed=len(places),
            score=mark.score,
            interval=mark.interval,
            matches=mark.matches,
            against=dict(sorted(zip(labels_of(fixed), mark.against.values(), strict=True))),
            games=dict(zip((table.title for table in self._tables), mark.games.values(), strict=True)),
            parts=[self._part(table, bot) for table in self._tables],
            logs=cut_to_fit(logs),
            run=self._facts,
            is_final=bool(self._run.finished) and not self._run.void,
            named_matches=own_matches,
            losses=list(in_turns([forfeits, in_turns(self._losses(table, bot) for table in self._tables)])),
            met_hidden=any(disguise.hides(pair.opponent) for pair in pairs),
        )

    def _losses(self, table: _Table, bot: Entrant) -> Iterator[str]:
        """The rivals take turns, the weakest first: such a loss has the most to teach."""
        place = {row.entrant: number for number, row in enumerate(table.board.ratings)}
        shown = (met for met in table.losses.get(bot, ()) if not self._disguise.hides(*met[0].entrants))
        by_strength = sorted(shown, key=lambda met: -sum(map(place.__getitem__, met[0].entrants)))
        return in_turns([meeting.id for meeting in met] for met in by_strength)

    def _part(self, table: _Table, bot: Entrant) -> Part:
        disguise, board = self._disguise, table.board
        entries = {entry.entrant: entry for entry in self._run.entries if entry.table_id == board.table.id}
        entry, absence = entries.get(bot), ""
        if entry is None:
            absence = "It does not play this game."
        elif entry.status == "failed":
            absence = f"It was left out, because {cause_of_failure(entry)}."
        elif entry.status == "withdrawn":
            absence = f"It was withdrawn {cause_of_withdrawal(entry)}."
        left = set(
            chain(
                (each for each, its in entries.items() if its.status == "withdrawn"),
                (mark.entrant for mark in self._all_marks if mark.status == "replaced"),
            )
        )
        everyone = [row.entrant for row in board.ratings]
        names = dict(zip(everyone, labels_of(list(map(disguise, everyone))), strict=True))
        uncounted = left.intersection(self._run.against) if bot in left else left
        rivals = [
            Rival(names[pair.opponent], disguise.pair(pair), pair.opponent in uncounted)
            for pair in board.head_to_head
            if pair.bot == bot
        ]
        faults = [
            each._replace(example=disguise.meeting(each.example))
            for each in table.faults
            if each.entrant == bot
        ]
        # By name, so that the page does not give away the others' places.
        return Part(
            table.title,
            caption_of(board.table).settings,
            absence,
            sorted(rivals, key=lambda each: each.name),
            faults,
        )


def _labels(marks: Sequence[Mark]) -> list[str]:
    """A name's row that counts keeps the plain name."""
    order = sorted(marks, key=lambda mark: ("rated", "withdrawn", "replaced", "failed").index(mark.status))
    first = {mark.bot: mark for mark in reversed(order)}
    return [
        mark.bot if first[mark.bot] is mark else f"{mark.bot}@{(mark.version or 'unusable')[:8]}"
        for mark in marks
    ]
