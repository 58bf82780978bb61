"""The expert's matches against itself, with the requests that each seat got."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from arena.games.registry import make_table
from arena.records.defaults import MOVE_TIME
from arena.sdk import Request, play_match
from bots.expert.chances import Opinion
from bots.expert.levels import at_level


class Table(NamedTuple):
    game: str
    variant: str
    players: int = 2
    score: str | None = None  # Dice Girls' option.

    def __str__(self) -> str:
        by = f" by {self.score}" if self.score else ""
        return f"{self.game} {self.variant}{by}, {self.players} seats"

    @property
    def options(self) -> Mapping[str, str]:
        return {"score": self.score} if self.score else {}

    def hello(self, move_time: float = MOVE_TIME) -> Any:
        return json.loads(json.dumps(make_table(*self[:3], self.options, move_time).hello()))


class Match(NamedTuple):
    moves: list[tuple[Request, int]]  # Every seat's, in order, with the index that was chosen.
    ranks: list[int]
    scores: list[int]

    def share(self, seat: int) -> float:
        rank, rivals = self.ranks[seat], len(self.ranks) - 1
        return 1 - (rank + (self.ranks.count(rank) - 1) / 2) / rivals


def _module(table: Table, name: str) -> Any:
    return import_module(f"bots.expert.{table.game.replace('-', '_')}.{name}")


@cache
def strategy_for(table: Table, level: int = 5, move_time: float = MOVE_TIME) -> Callable[[Request], Any]:
    return at_level(_module(table, "strategy").make_strategy, table.hello(move_time), level)


@cache
def judge_for(table: Table, effort: float = 1.0) -> Callable[[Request], Opinion]:
    judge: Callable[[Request], Opinion] = _module(table, "judge").make_judge(table.hello(), effort)
    return judge


def play(table: Table, choose: Callable[[Request], Any], seed: str, number: int) -> Match:
    """One match in which `choose` decides for every seat."""
    moves: list[tuple[Request, int]] = []

    def noted(request: Request) -> int:
        moves.append((request, request.index_of(choose(request))))
        return moves[-1][1]

    bots = [noted] * table.players
    played = play_match(
        table.game, bots, variant=table.variant, options=table.options, seed=seed, round=number
    )
    return Match(moves, played.ranks, played.scores)


def replay(table: Table, choices: Sequence[int], seed: str, number: int) -> Match:
    answers = iter(choices)
    return play(table, lambda _: next(answers), seed, number)


def own_play(table: Table, seed: str, count: int, keep: Path | None = None) -> Iterator[Match]:
    """Matches at the default move time. The folder `keep` holds their choices for the next time."""
    path = keep / f"{table} {seed}.jsonl" if keep else None
    kept = path.read_text().splitlines() if path and path.exists() else []
    for number in range(count):
        if number < len(kept):
            choices = json.loads(kept[number])
        else:
            choices = [choice for _, choice in play(table, strategy_for(table), seed, number).moves]
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("a") as file:
                    file.write(json.dumps(choices) + "\n")
        # Played again, so that a request's `rng` is the same whether or not the match was kept.
        yield replay(table, choices, seed, number)
