"""Seeded random matches, played here or in a fresh process, to see that one seed repeats."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any

from arena.core import Game, Seat
from arena.core.identity import Deal, digest
from arena.core.referee import Referee, Watcher
from arena.games.conformance.encodings import build_encoding
from arena.games.conformance.findings import through_json
from arena.records.matches import Table

_CHILD = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from arena.games.conformance.repetition import answer_parent; answer_parent()"
)


def build(rules: type[Game], table: Table) -> Game:
    return rules(table.variant, table.players, table.options, table.setup)


def bare_match(game: Game, deal: Deal) -> object:
    """Play one match with no messages, and return its choices and its end."""
    referee = Referee(game, deal)
    for _ in _random_steps(referee, deal):
        pass
    return referee.choices, referee.outcome(), referee.state.view(None)


def random_match(game: Game, deal: Deal, watcher: Watcher | None = None) -> list[Any]:
    """Play the same match, and return every request and the result as they were when sent."""
    referee = Referee(game, deal, watcher)
    sent: list[Any] = []
    for waiting in _random_steps(referee, deal):
        sent += [through_json(referee.question(seat)._asdict()) for seat in waiting]
    ranks, scores, _ = referee.outcome()
    events = [referee.last_events(seat) for seat in range(game.players)]
    return [*sent, through_json({"ranks": list(ranks), "scores": list(scores), "events": events})]


def _random_steps(referee: Referee, deal: Deal) -> Iterator[Iterable[Seat]]:
    """Yields the waiting seats, and then answers for them."""
    rng = Random(digest("check", *deal))
    while waiting := referee.waiting:
        yield waiting
        referee.answer({seat: rng.randrange(len(legal)) for seat, (_, legal) in waiting.items()})


def fingerprints(rules: type[Game], tables: Sequence[Table], deals: Sequence[Deal]) -> list[str]:
    """For each table, `MESSAGES/NUMBERS`: hashes of its matches, and of their encoding."""
    prints = []
    for table in tables:
        matches = [random_match(build(rules, table), deal) for deal in deals]
        # As text, because `digest` would sort the keys, and their order reaches the bots.
        prints.append(f"{digest(json.dumps(matches))}/{digest(_encoded(build(rules, table), matches[0]))}")
    return prints


def _encoded(game: Game, match: Sequence[Any]) -> object:
    if not (encoding := build_encoding(game)):
        return None
    rows = [
        [float(number) for number in encoding.observe(sent["decision"], sent["view"])] for sent in match[:-1]
    ]
    return encoding.features(), encoding.moves(0), rows


def fingerprints_elsewhere(
    rules: type[Game], tables: Sequence[Table], deals: Sequence[Deal], hash_seed: int
) -> list[str] | None:
    """From a process whose sets of strings have another order. None: it cannot import the game."""
    try:
        job = pickle.dumps(sys.path) + pickle.dumps((rules, tables, deals))
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    command = [sys.executable, "-P", "-c", _CHILD]
    child = subprocess.run(command, input=job, capture_output=True, env=environment, check=False)
    return None if child.returncode else child.stdout.decode().split()


def answer_parent() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr  # A game in the making may print.
    print(*fingerprints(*pickle.load(sys.stdin.buffer)), file=answers)
