"""Real matches, played through the referee in this process, and runs drawn from them.

Every pair plays every deal of a pool in both seatings. A run draws its deals from the pool with replacement,
so the pool's means are exactly the true shares.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Any

from arena.core import Game
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.registry import make_table, open_game
from arena.ratings.points import Points
from arena.ratings.sums import Pair
from arena.sdk import Request
from benchmarks.coverage.fields import Deals, dealt_by, seed_of
from benchmarks.coverage.figures import Figure
from benchmarks.coverage.measure import measure
from benchmarks.coverage.slips import SLIPS, Strategy, choice_of, greedy_for

Ranks = Sequence[int]
Pool = dict[Pair, list[tuple[Ranks, Ranks]]]  # For each deal: with the lower number first, and second.


def play_pool(game_name: str, deals: int, seed: int) -> Pool:
    table = make_table(game_name, None, 2)
    game, hello = open_game(table), table.hello()
    greedy = greedy_for(hello)
    pool: Pool = {pair: [] for pair in combinations(range(len(SLIPS)), 2)}
    for number in range(deals):
        deal = Deal(f"pool {seed} {number}", game_name, 0)
        for (a, b), played in pool.items():
            first, second = (_match(game, hello, greedy, deal, seated) for seated in ((a, b), (b, a)))
            played.append((first, second))
    return pool


def _match(game: Game, hello: dict[str, Any], greedy: Strategy, deal: Deal, seated: Pair) -> Ranks:
    referee, rngs = Referee(game, deal), [Random(deal.bot_seed(seat)) for seat in range(2)]

    def choice(seat: int) -> int:
        return choice_of(seated[seat], greedy, Request(hello, referee.question(seat)._asdict(), rngs[seat]))

    while referee.waiting:
        referee.answer({seat: choice(seat) for seat in referee.waiting})
    return referee.outcome().ranks


@dataclass(frozen=True)
class RealField:
    name: str
    pool: Pool
    deals: Deals
    rounds: int
    runs: int
    bots: int = len(SLIPS)
    twins: Pair | None = None

    def true_share(self, bot: int, opponent: int) -> float:
        if bot > opponent:
            return 1 - self.true_share(opponent, bot)
        leads = (first[1] - first[0] + second[0] - second[1] for first, second in self.pool[bot, opponent])
        return 0.5 + fmean(leads) / 4

    def play(self, rng: Random) -> Points:
        points, run = Points(2), rng.random()
        keys = {pair: dealt_by(self.deals, pair, self.bots) for pair in self.pool}
        keys = {pair: key for pair, key in keys.items() if self.deals != "against" or len(key) == 1}
        for round_ in range(self.rounds):
            drawn = {key: rng.randrange(len(self.pool[0, 1])) for key in dict.fromkeys(keys.values())}
            for (a, b), key in keys.items():
                first, second = self.pool[a, b][drawn[key]]
                points.add_round(seed_of(run, key), round_, [("", (a, b), first), ("", (b, a), second)])
        return points


POOL_DEALS = {"dicy-cards": 400, "fika": 170, "dice-girls": 90}
RUNS: tuple[tuple[Deals, int, int], ...] = (  # Their deals, their rounds, and how many.
    ("fresh", 5, 400),
    ("fresh", 20, 150),
    ("against", 10, 300),
    ("shared", 5, 400),
    ("shared", 20, 150),
)


def real_figures(seed: int, effort: float) -> Iterator[Figure]:
    for game, size in POOL_DEALS.items():
        pool = play_pool(game, max(5, int(size * effort)), seed)
        for deals, rounds, runs in RUNS:
            field = RealField(f"{game}, {deals}, 8 bots, {rounds} rounds", pool, deals, rounds, runs)
            yield from measure(field, seed, effort, tight=deals == "fresh")
