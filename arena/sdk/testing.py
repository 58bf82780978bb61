"""Matches refereed in this process, for tests and quick experiments."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from arena.core import Seat, UsageError
from arena.core.errors import ArenaError, suggest
from arena.core.identity import Deal
from arena.core.narration import NarratedStep, Narrator
from arena.core.referee import Referee
from arena.games.registry import (
    game_class,
    make_table,
    open_game,
    seat_counts,
    variant_name,
)
from arena.records.defaults import MOVE_TIME
from arena.records.matches import Table
from arena.sdk.request import Request

if TYPE_CHECKING:
    from arena.engine.entrants.opponents import Opponents

# A `choose` function, or a bot as the commands name one.
Player: TypeAlias = Callable[[Request], Any] | str | os.PathLike[str]

_SAMPLE_ROUNDS = 200


class Played(NamedTuple):
    ranks: list[int]
    scores: list[int]
    choices: list[int]  # Every answer in order, seats ascending within a step.


def play_match(
    game: str,
    bots: Sequence[Player],
    *,
    variant: str | None = None,
    options: Mapping[str, str] | None = None,
    seed: str | int = "0",
    round: int = 0,
    move_time: float = MOVE_TIME,
    prepare: Callable[[Mapping[str, Any]], object] | None = None,
    tell: Callable[[str], object] | None = None,
    trust: Sequence[str | os.PathLike[str]] = (),
    sandbox: bool = False,
    sandbox_allow: Sequence[str | os.PathLike[str]] = (),
) -> Played:
    """Seat a `choose` function or a named bot in each place, with the deal and messages of a real match.

    A function has no clock, and its exception reaches the caller. A named bot's fault raises ArenaError.
    `tell=print` narrates.
    """
    if isinstance(bots, str):
        raise UsageError(f"give a list with one bot for each seat, such as [choose, {bots!r}]")
    info = game_class(game).info
    variant = variant_name(info, variant)
    if len(bots) not in info.variants[variant].players:
        raise UsageError(
            f"for {info.name} ({variant}), give {seat_counts(info, variant)} bots, not {len(bots)}"
        )
    table = make_table(game, variant, len(bots), options, move_time)
    rules, deal = open_game(table), Deal(str(seed), table.game, round)
    hello = as_sent(**table.hello())
    if prepare:
        prepare(hello)
    rngs = [Random(deal.bot_seed(seat)) for seat in range(table.players)]
    names = [f"Seat {seat}" for seat in range(table.players)]
    referee = Referee(rules, deal, Narrator(rules, names, None, _by_line(tell)) if tell else None)
    functions = {seat: bot for seat, bot in enumerate(bots) if callable(bot)}
    named = start_bots(bots, table, table.players, trust=trust, sandbox=sandbox, sandbox_allow=sandbox_allow)
    try:
        if named:
            named.begin(referee, deal, dict(enumerate(bots)))
        while referee.waiting:
            choices = named.ask(referee) if named else {}
            if named and named.forfeits():
                break
            for seat in referee.waiting:
                if seat in functions:
                    choices[seat] = ask(functions[seat], referee, seat, hello, rngs[seat])
            referee.answer(choices)
        if named and (forfeits := named.end(referee)):
            raise ArenaError(f"a bot forfeited the match: {forfeits[0]}")
    finally:
        if named:
            named.close()
    outcome = referee.outcome()
    answers = [choice for choice in referee.choices if choice is not None]
    return Played(list(outcome.ranks), list(outcome.scores), answers)


def ask(
    choose: Callable[[Request], Any], referee: Referee, seat: Seat, hello: Mapping[str, Any], rng: Random
) -> int:
    """A function's choice, from the request that a bot in its seat would get."""
    act = as_sent(type="act", game=hello["game"], **referee.question(seat)._asdict())
    request: Request = Request(hello, act, rng)
    return request.index_of(choose(request))


def start_bots(players: Sequence[Player], table: Table, seats: int, **hosting: Any) -> "Opponents | None":
    """Those players that are not functions, each ready for up to `seats` seats. None if there are none."""
    for player in players:
        if not (callable(player) or isinstance(player, str | os.PathLike)):
            raise UsageError(
                f"{player!r:.80} is no bot; give a bot's name or path, or a function of one request"
            )
    typed = list(dict.fromkeys(os.fspath(player) for player in players if not callable(player)))
    if not typed:
        return None
    try:  # Only now: functions play anywhere, and with nothing installed.
        from arena.engine.entrants.opponents import Opponents
    except ModuleNotFoundError as error:
        raise UsageError(
            f"{typed[0]} runs as a process, which needs arena installed on Linux or macOS, and "
            f"{error.name} is missing here; give a function in its place"
        ) from None
    return Opponents(typed, table, seats, **hosting)


def sample_request(
    game: str,
    decision: str | None = None,
    *,
    seat: Seat | None = None,
    where: Callable[[Request], object] | None = None,
    players: int = 2,
    variant: str | None = None,
    options: Mapping[str, str] | None = None,
    seed: str | int = "0",
    move_time: float = MOVE_TIME,
) -> Request:
    """The first request, in matches of random play, of this decision and seat for which `where` holds."""
    rng = Random(str(seed))
    seen: set[str] = set()

    def look(request: Request) -> int:
        seen.add(request.decision)
        wanted = decision in (None, request.decision) and seat in (None, request.seat)
        if wanted and (where is None or where(request)):
            raise _Found(request)
        return rng.randrange(len(request.legal))

    bots = [look] * players
    try:
        for number in range(_SAMPLE_ROUNDS):
            play_match(
                game, bots, variant=variant, options=options, seed=seed, round=number, move_time=move_time
            )
    except _Found as found:
        return found.request
    if decision is not None and decision not in seen:
        raise UsageError(f"no seat was asked the decision {decision!r}; {suggest(decision, sorted(seen))}")
    raise UsageError(f"no such request came up in {_SAMPLE_ROUNDS} random matches; loosen `seat` or `where`")


class _Found(Exception):
    def __init__(self, request: Request) -> None:
        self.request = request


def as_sent(**message: Any) -> Any:
    return json.loads(json.dumps(message))


def _by_line(tell: Callable[[str], object]) -> Callable[[NarratedStep], None]:
    def tell_step(step: NarratedStep) -> None:
        for line in step.lines:
            tell(line)

    return tell_step
