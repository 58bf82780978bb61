"""One match between a person and bots. Unless it is to be stored, it leaves nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from arena.core import Game, Outcome, Seat, UsageError
from arena.core.identity import Deal, digest
from arena.core.narration import NarratedStep, Narrator
from arena.core.referee import Question, Referee
from arena.core.text import counted
from arena.engine.entrants.naming import as_typed
from arena.engine.entrants.preparation import open_finder, seat_bots
from arena.engine.entrants.roster import Roster
from arena.games.registry import open_game
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.process.host import Host
from arena.hosting.process.stuck import GameWatch
from arena.hosting.trust import trust_of
from arena.records.matches import PERSONS_VERSION, Entrant, Fault, Match, Table, labels_of, match_id
from arena.records.reference import parse_reference
from arena.records.settings import Settings
from arena.store.bots import save_bot
from arena.store.database import check_destination, open_store
from arena.store.matches import find_match, save_matches
from arena.store.tournaments import save_table
from arena.tools.blame import blaming_game
from arena.tools.debug.position import position_at
from arena.tools.debug.run import as_confined
from arena.tools.play.hints import Adviser, Hint, open_adviser
from arena.tools.play.plan import TakeBack

_PERSON = "Human"  # Not "you": games tell their events in the third person.
DEFAULT_RIVAL = "greedy"


class Left(BaseException):
    """The person quit, or the input ended. Not an Exception, so that it is never taken for a game's error."""


class Person(Protocol):
    """Is shown only what their seat may know, and has no clock."""

    def recall(self, step: NarratedStep) -> None:
        """A step from before they took the seat."""

    def see(self, step: NarratedStep) -> None: ...

    def choose(self, question: Question, hint: Callable[[], Hint]) -> int:
        """It may raise TakeBack, or Left."""

    def hear_of(self, fault: Fault) -> None: ...

    def finish(self, match: Match) -> None: ...


class Past(NamedTuple):
    """What has happened before a person's turn."""

    deal: Deal
    choices: Sequence[int | None] = ()
    faults: Sequence[Fault] = ()


class Opening(NamedTuple):
    """A stored match, for a person to take over."""

    table: Table
    seat: Seat
    rivals: Sequence[str]
    past: Past
    settings: Settings


def opening_at(reference: str, settings: Settings) -> Opening:
    wanted = parse_reference(reference)
    with open_store(settings.db) as store:
        match = find_match(store, wanted.match)
    return opening_in(match, wanted.seat_in(match), wanted.request_id, settings)


def opening_in(match: Match, seat: Seat, request_id: int, settings: Settings) -> Opening:
    with open_store(settings.db) as store:
        settings = as_confined(store, match, settings)
    with blaming_game(match.table):
        before = position_at(open_game(match.table), match, seat, request_id).choices_before
    # The bot that gives up its seat takes any that a person had.
    bots = [match.entrants[seat] if entrant.is_person else entrant for entrant in match.entrants]
    rivals = [str(entrant) for other, entrant in enumerate(bots) if other != seat]
    return Opening(
        match.table, seat, rivals, Past(match.deal, match.choices[:before], match.faults), settings
    )


def play_with_person(
    bots: Sequence[str],
    table: Table,
    seat: Seat,
    settings: Settings,
    seat_person: Callable[[Game, Sequence[str]], Person],
    *,
    past: Past | None = None,
    judge: str | None = None,
    stored: bool = False,
    called: str | None = None,
) -> Match:
    """The bots take the other seats in order, and greedy any that are left.

    `seat_person` gets the names. The game tells of the person as `called`, if that is given.
    """
    if seat not in range(table.players):
        raise UsageError(f"--seat must be from 0 to {table.players - 1} at this table, not {seat}")
    room = table.players - 1
    if len(bots) > room:
        raise UsageError(
            f"a table of {table.players} has room for you and {counted(room, 'bot')}, "
            f"not {len(bots)}; name fewer{', or raise --players' * (past is None)}"
        )
    if stored:
        check_destination(settings.db)
    typed = [*bots, *[DEFAULT_RIVAL] * (room - len(bots))]
    with open_finder(settings) as finder:  # --trust may name a rival or the judge, which start apart.
        named = [finder.find(each).bot for each in (*typed, *filter(None, [judge]))] if settings.trust else []
    places = trust_of(settings, {bot.origin: bot.name for bot in named}).places
    settings = replace(settings, trust=(), standing_trust=list(map(str, places)))
    past = past or Past(Deal(settings.seed, table.game, 0))
    with (
        open_adviser(judge, table, past.deal, seat, settings) as adviser,
        seat_bots(typed, table, settings, "trial" if stored else "scratch") as (roster, rivals),
        Supervisor() as supervisor,
        blaming_game(table),
        GameWatch().breaking_in(),
    ):
        entrants = list(rivals)
        names = [
            label if each.endswith(f"@{rival.version}") else as_typed(rival, each)
            for rival, label, each in zip(rivals, labels_of(rivals), typed, strict=True)
        ]
        names.insert(seat, f"{_PERSON} (you)" if _PERSON in names else _PERSON)
        entrants.insert(seat, Entrant(names[seat], ""))
        names[seat] = called or names[seat]
        game = open_game(table)
        session = _Session(table, game, entrants, names, seat, seat_person(game, names), adviser, past)
        while True:
            # After a move is taken back, fresh processes hear the match again from its start.
            with Host(table, roster.launches(rivals, table), settings.limits, supervisor) as host:
                if match := session.play(host):
                    if stored:
                        _store(match, roster, settings)
                    session.person.finish(match)
                    return match


def _store(match: Match, roster: Roster, settings: Settings) -> None:
    with open_store(settings.db, create=True) as store, store.writing():
        save_table(store, match.table)
        for entrant in match.entrants:
            if not entrant.is_person:
                save_bot(store, roster.bots[entrant])
        save_matches(store, [match])


@dataclass
class _Session:
    table: Table
    game: Game
    entrants: Sequence[Entrant]
    names: Sequence[str]
    seat: Seat
    person: Person
    adviser: Adviser
    past: Past
    past_is_news: bool = True

    def play(self, host: Host) -> Match | None:
        """None if the person took a move back, which `past` then leads up to."""
        deal, recorded, _ = self.past
        faults = {fault.seat: fault for fault in self.past.faults}
        unseen: list[NarratedStep] = []
        told: set[Seat] = set()
        referee = Referee(self.game, deal, Narrator(self.game, self.names, self.seat, unseen.append))
        others = [other for other in range(self.table.players) if other != self.seat]
        host.begin(referee, deal, dict(zip(others, host.players, strict=True)))
        absent = {fault.seat for fault in self.past.faults if fault.request_id == 0}
        if not referee.offenders <= absent:  # The recorded choices are another set of seats'.
            recorded = ()
        referee.forfeit(absent)
        questions: list[Question] = []
        reached: list[int] = []  # For each question, how many choices came before it.

        def tell(*, old: bool) -> None:
            faults.update((fault.seat, fault) for fault in host.faults)
            for offender in sorted(referee.offenders - told):
                if self.past_is_news or not old:
                    self.person.hear_of(faults[offender])
                told.add(offender)
            for step in unseen:
                if not old:
                    self.person.see(step)
                elif self.past_is_news:
                    self.person.recall(step)
            unseen.clear()

        tell(old=bool(recorded) or not self.past_is_news)
        while referee.waiting:
            answers = host.ask(referee)
            again = dict(zip(referee.waiting, recorded[len(referee.choices) :], strict=False))
            if any(answer is None and again.get(seat) is not None for seat, answer in answers.items()):
                again, recorded = {}, ()  # A bot has failed where it once did not, and that stands.
            if self.seat in referee.waiting:
                questions.append(referee.question(self.seat))
                reached.append(len(referee.choices))
            if self.seat in referee.waiting and not again:
                try:
                    answers[self.seat] = self.person.choose(
                        questions[-1], lambda: self.adviser.hint(questions)
                    )
                except TakeBack as wish:
                    kept = referee.choices[: reached[wish.request_id - 1]]
                    self.past, self.past_is_news = Past(deal, kept, [*faults.values()]), False
                    return None
            for seat in again:  # A note is of the bot's own answer.
                if seat in answers and answers[seat] != again[seat]:
                    host.notes.pop((seat, referee.asked[seat] + 1), None)
            referee.answer(again or answers)
            tell(old=bool(again))
        outcome = host.end(referee)
        return self._record(
            referee, host, outcome, [faults[offender] for offender in sorted(referee.offenders)]
        )

    def _record(self, referee: Referee, host: Host, outcome: Outcome, faults: Sequence[Fault]) -> Match:
        seed, _, round_ = self.past.deal
        # A person's moves are their version, so that playing a deal again replaces no other match.
        entrants = list(self.entrants)
        entrants[self.seat] = entrants[self.seat]._replace(
            version=PERSONS_VERSION + digest(referee.choices)[:10]
        )
        thinking = [(round(bot.thinking * 1e6), round(bot.slowest * 1e6)) for bot in host.players]
        thinking.insert(self.seat, (0, 0))
        return Match(
            id=match_id(self.table, seed, round_, entrants, "match"),
            table=self.table,
            kind="match",
            tournament=None,
            seed=seed,
            round=round_,
            lineup="",
            rotation=0,
            entrants=entrants,
            ranks=list(outcome.ranks),
            scores=list(outcome.scores),
            asked=referee.asked,
            thinking=thinking,
            choices=referee.choices,
            faults=faults,
            details=outcome.details,
            notes=host.notes,
            worded=host.worded,
        )
