"""Dice Girls: guessing the face-down cards of a rival who chose them."""

from collections.abc import Collection, Sequence
from math import sqrt
from random import Random
from typing import TypeAlias

from arena.games.dice_girls.planning import Planner, Team

from ..chances import mean, variance

Shown: TypeAlias = tuple[tuple[int | None, ...], ...]  # A seat's teams, with None for a face-down card.

_TASTES = (0, 0.3, -0.3, 0.7, -0.7, 1.5, -1.5, 3, -3, 8, -8)  # How much a builder likes good cards.


def guess_teams(
    shown: Shown, planner: Planner, models: Sequence[Team], rng: Random, count: int
) -> list[list[list[int]]]:
    """`count` guesses at all of a rival's teams.

    A team that is like one of the expert's own gets that one's other cards. What is still open gets cards as
    good as those on show.
    """
    seen = {card for team in shown for card in team if card is not None}
    known, taken = [], set(seen)
    for team in shown:
        cards = [card for card in team if card is not None]
        if model := likest(cards, models):
            cards += [card for card in (*model.plan, model.spare) if card not in taken][: team.count(None)]
        taken.update(cards)
        known.append(cards)

    free = sorted(set(range(len(planner.worths))).difference(taken))
    gaps = [len(team) - len(cards) for cards, team in zip(known, shown, strict=True)]
    draws = _cards_like(seen, free, sum(gaps), planner.worths, rng, count)
    return [
        [[*cards, *(drawn.pop() for _ in range(gap))] for cards, gap in zip(known, gaps, strict=True)]
        for drawn in draws
    ]


def likest(cards: Collection[int], models: Sequence[Team]) -> Team | None:
    """The first of the teams that hold most of these cards, if that is over half of them."""

    def shared(team: Team) -> int:
        return sum([card in cards for card in (*team.plan, team.spare)])

    model = max(models, key=shared, default=None)
    return model if model and 2 * shared(model) > len(cards) else None


def _cards_like(
    seen: set[int], free: Sequence[int], size: int, worths: Sequence[float], rng: Random, count: int
) -> list[list[int]]:
    """Draws of `size` free cards, by the taste that makes them as good on average as those seen."""
    if not size:
        return [[] for _ in range(count)]
    spread, target = sqrt(variance(worths)) or 1.0, mean([worths[card] for card in seen])
    whims = [{card: rng.gauss(0, spread) for card in free} for _ in range(count)]

    def draws(taste: float) -> list[list[int]]:
        return [sorted(free, key=lambda card: taste * worths[card] + whim[card])[-size:] for whim in whims]

    best = min(
        map(draws, _TASTES), key=lambda found: abs(mean([worths[c] for d in found for c in d]) - target)
    )
    return [rng.sample(drawn, size) for drawn in best]
