"""The soak's bots, and what their tournament must come to.

The expectation uses the rules and the referee, but no process, schedule, judge or database of the arena's.
"""

import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

import orjson

from arena.core import Game
from arena.core.identity import Deal, digest
from arena.core.referee import Referee
from arena.games.registry import open_game
from arena.hosting.finding.snapshot import take_snapshot
from arena.records.matches import Table
from arena.records.seeds import is_fresh, match_seed

# Each habit, and the kind of fault that it must be charged as.
HABITS = {
    "hopeless": "crash",  # At every request, so it is withdrawn.
    "sleeper": "timeout",
    "breeder": "crash",  # Leaves a child in a session of its own, which ignores SIGTERM and holds the pipes.
    "babbler": "malformed",
    "hog": "crash",
    "cheat": "illegal",
    "flooder": "malformed",
    "crasher": "crash",
    "shouter": None,  # 1 MiB to stderr.
    "quitter": None,  # Exits after each match.
}


class Player(NamedTuple):
    name: str
    version: str
    habit: str
    salt: int
    rarity: int


class Played(NamedTuple):
    round: int
    bots: tuple[str, ...]
    choices: tuple[int | None, ...]
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    faults: tuple[tuple[int, str], ...]  # Seat and kind.


def write_field(folder: Path, bots: int, unruly: int, rarity: int, rng: Random) -> list[Player]:
    program, players = folder.with_name("program"), []
    subprocess.run(["cc", "-O1", "-o", program, Path(__file__).with_name("soak_bot.c")], check=True)
    for number in range(bots):
        habit = list(HABITS)[number % len(HABITS)] if number < unruly else "steady"
        home, salt = folder / f"{habit}-{number}", rng.getrandbits(30)
        home.mkdir(parents=True)
        shutil.copy(program, home / "bot")
        (home / "bot.toml").write_text(f'command = "./bot {habit} {salt} {rarity}"\n')
        players.append(Player(home.name, take_snapshot(home).version, habit, salt, rarity))
    return players


def expected_round(table: Table, seed: str, players: Sequence[Player], round_: int) -> list[Played]:
    """Every pair in both seatings, in schedule order, as if nobody were ever withdrawn."""

    def place(pair: Sequence[Player]) -> str:
        return digest("lineup", table.id, [player[:2] for player in pair])

    def deal_of(pair: Sequence[Player]) -> Deal:
        return Deal(match_seed(seed, (player.name for player in pair)), table.game, round_)

    game = open_game(table)
    pairs = sorted(combinations(sorted(players), 2), key=place)
    return [_expected_match(game, deal_of(pair), seats) for pair in pairs for seats in (pair, pair[::-1])]


def _expected_match(game: Game, deal: Deal, seats: Sequence[Player]) -> Played:
    referee, faults = Referee(game, deal), []
    states = [deal.bot_seed(seat) + player.salt for seat, player in enumerate(seats)]
    while referee.waiting:
        choices: dict[int, int | None] = {}
        for seat in referee.waiting:
            player, question = seats[seat], referee.question(seat)
            request = orjson.dumps({"type": "act", "game": deal.game, **question._asdict()}) + b"\n"
            state = (states[seat] + len(request)) * 2654435761 % 2**32
            states[seat] = state = state ^ state >> 15
            choices[seat] = (state >> 16) % len(question.legal)
            tempted = player.habit == "hopeless" or (question.id == 3 and state % player.rarity == 0)
            if tempted and (kind := HABITS.get(player.habit)):
                choices[seat] = None
                faults.append((seat, kind))
        referee.answer(choices)
    outcome, names = referee.outcome(), tuple(player.name for player in seats)
    results = (referee.choices, outcome.ranks, outcome.scores, sorted(faults))
    return Played(deal.round, names, *map(tuple, results))  # type: ignore[arg-type]


def after_withdrawals(matches: Iterable[Played], seed: str, withdrawn: set[str]) -> Iterator[Played]:
    """The matches that count. Adds to `withdrawn` each bot that faults ten times in a row, on three deals."""
    streaks: defaultdict[str, list[object]] = defaultdict(list)
    for match in matches:
        if withdrawn.isdisjoint(match.bots):
            deal = (match.round, is_fresh(seed) and frozenset(match.bots))
            for seat, bot in enumerate(match.bots):
                streaks[bot] = [*streaks[bot], deal] if seat in dict(match.faults) else []
                if len(streaks[bot]) >= 10 and len(set(streaks[bot])) >= 3:
                    withdrawn.add(bot)
            yield match
