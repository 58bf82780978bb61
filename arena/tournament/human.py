"""One match between a person and bots. It stores nothing and leaves nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from arena.core import Game, Outcome, Seat, UsageError
from arena.core.identity import Deal
from arena.core.records import Fault, Table, labels_of
from arena.core.text import counted
from arena.games.registry import game_target, open_game
from arena.hosting.host import Host
from arena.hosting.limits import Limits
from arena.hosting.warden import Warden
from arena.referee.narration import Narrator, Step
from arena.referee.referee import Question, Referee
from arena.store.database import open_if_there
from arena.tournament.admission import admit
from arena.tournament.field import Finder, Submission, as_seats
from arena.tournament.settings import Say
from arena.tournament.workspace import scratch_workshop

_PERSON = "Human"  # Not "you": games tell their events in the third person.
_DEFAULT_RIVAL = "greedy"


class Person(Protocol):
    """Is shown only what their seat may know, and has no clock."""

    def see(self, step: Step) -> None: ...

    def choose(self, question: Question) -> int: ...

    def hear_of(self, fault: Fault) -> None: ...

    def finish(self, outcome: Outcome) -> None: ...


def play_with_person(
    bots: Sequence[str],
    table: Table,
    seat: Seat,
    *,
    seed: str,
    limits: Limits,
    sandbox: bool,
    db: Path,
    say: Say,
    seat_person: Callable[[Game, Sequence[str]], Person],
) -> None:
    """The bots take the other seats in order, and greedy any that are left. `seat_person` gets the names."""
    if seat not in range(table.players):
        raise UsageError(f"--seat must be from 0 to {table.players - 1} at this table, not {seat}")
    rivals = _rivals(bots, table, sandbox, db, say)
    names = labels_of([rival.entrant for rival in rivals])
    names.insert(seat, f"{_PERSON} (you)" if _PERSON in names else _PERSON)
    with scratch_workshop(rivals, sandbox, db) as workshop:
        admit(rivals, [table], workshop, limits, len(rivals))
        launches = [workshop.launch(rival.bot, game_target(table.game)) for rival in rivals]
        game, deal = open_game(table), Deal(seed, table.game, 0)
        with Warden() as warden, Host(table, launches, limits, warden) as host:
            person = seat_person(game, names)
            referee = Referee(game, deal, Narrator(game, names, seat, person.see))
            others = (other for other in range(table.players) if other != seat)
            host.begin(referee, deal, dict(zip(others, host.players, strict=True)))
            _play(referee, host, seat, person)


def _rivals(bots: Sequence[str], table: Table, sandbox: bool, db: Path, say: Say) -> list[Submission]:
    free = table.players - 1
    if len(bots) > free:
        raise UsageError(
            f"a table of {table.players} has room for you and {counted(free, 'bot')}, not {len(bots)}; "
            "name fewer, or raise --players"
        )
    with open_if_there(db) as store:
        finder = Finder(store, say, confined=sandbox)
        return as_seats([finder.find(bot) for bot in (*bots, *[_DEFAULT_RIVAL] * (free - len(bots)))])


def _play(referee: Referee, host: Host, seat: Seat, person: Person) -> None:
    for fault in host.faults:
        person.hear_of(fault)
    while referee.waiting:
        known = len(host.faults)
        answers = host.ask(referee)
        if seat in referee.waiting:
            answers[seat] = person.choose(referee.question(seat))
        for fault in host.faults[known:]:
            person.hear_of(fault)
        referee.answer(answers)
    person.finish(host.end(referee))
