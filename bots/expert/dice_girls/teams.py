"""Dice Girls: the line-ups to pick from, and choosing among one's teams unpredictably."""

import json
from collections.abc import Callable, Sequence
from itertools import permutations
from math import exp
from pathlib import Path

from arena.games.dice_girls.planning import USUAL_BUDGET, Lineup, Planner, Team, search_teams

# By deck hash, what a far longer search found. `python -m benchmarks.training.dice_girls` writes it.
LINEUPS_FILE = Path(__file__).with_name("lineups.json")
TEMPERATURE = 2.0  # In pips: an order of teams that is this much worse is chosen e times less often.


def find_lineups(planner: Planner, effort: float) -> list[Lineup]:
    stored = json.loads(LINEUPS_FILE.read_text(encoding="utf-8")).get(planner.game.options.get("deck"))
    if stored:
        return [tuple(Team(tuple(cards[:-1]), cards[-1]) for cards in lineup) for lineup in stored]
    return search_teams(planner, int(USUAL_BUDGET * effort))


def team_odds(
    own: Sequence[int], rival: Sequence[int], lead: Callable[[int, int, int], float]
) -> list[float]:
    """How often to choose each of the `own` teams now.

    `lead(own team, rival team, sets from now)` is what a meeting is worth. Both sides are taken to choose
    an order for their teams, each leaning towards what does well against the other's mixture.
    """
    ours, theirs = list(permutations(own)), list(permutations(rival))
    payoffs = [[sum(map(lead, our, their, range(len(own)))) for their in theirs] for our in ours]
    losses = [[-payoff for payoff in column] for column in zip(*payoffs, strict=True)]
    our_mix = their_mix = [1 / len(ours)] * len(ours)
    for step in range(2, 30):
        our_mix, their_mix = (
            _leaning(our_mix, payoffs, their_mix, step),
            _leaning(their_mix, losses, our_mix, step),
        )
    return [sum(odds for odds, order in zip(our_mix, ours, strict=True) if order[0] == team) for team in own]


def _leaning(mix: list[float], payoffs: list[list[float]], other: list[float], step: int) -> list[float]:
    means = [sum(payoff * odds for payoff, odds in zip(row, other, strict=True)) for row in payoffs]
    weights = [exp((mean - max(means)) / TEMPERATURE) for mean in means]
    return [odds + (weight / sum(weights) - odds) / step for odds, weight in zip(mix, weights, strict=True)]
