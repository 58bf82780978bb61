"""From plans that were tried to three teams of six that share no card."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from math import inf
from operator import sub
from typing import NamedTuple

from arena.games.dice_girls.cards import TEAMS
from arena.games.dice_girls.planning.luck import BLOCK
from arena.games.dice_girls.planning.planner import Plan
from arena.games.dice_girls.planning.sparring import Sparring

MOST_TRIOS = 32
STAND_INS = 8
AS_USEFUL = 0.25  # Pips a set by which a spare card may trail the best and still be taken.


class Team(NamedTuple):
    plan: Plan
    spare: int


Lineup = tuple[Team, ...]


def different(ranked: Iterable[Plan], count: int, shared: int = 2) -> list[Plan]:
    """The first plans that share at most that many cards with each one before."""
    found: list[Plan] = []
    for plan in ranked:
        if len(found) < count and all(len(set(plan).intersection(other)) <= shared for other in found):
            found.append(plan)
    return found


def varied(ranked: Sequence[Plan], count: int, shared: int = 2) -> list[Plan]:
    """As `different`, but half share no card at all: one combination may head most of a ranking."""
    return different([*different(ranked, (count + 1) // 2 + 1, shared=0), *ranked], count, shared)


def some_trio(sparring: Sparring, ranked: Sequence[Plan], taken: Iterable[int] = ()) -> list[Plan]:
    """Three plans that share no card: each time the best left, with stand-ins for the cards gone."""
    plans: list[Plan] = []
    gone = set(taken)
    while len(plans) < TEAMS:
        options = [sparring.company.completed(plan, gone) for plan in varied(ranked, 8)]
        plans.append(sparring.ranked(options, BLOCK)[0])
        gone.update(plans[-1])
    return sparring.ranked(plans)


def best_trios(
    sparring: Sparring, plans: Sequence[Plan], margin: float = 0, needs: int = -1
) -> list[list[Plan]]:
    """Of plans that stand best first, the threes that share no card and are within `margin` of the best.

    With `needs`, only those that play that card count.
    """
    leads, cards = list(map(sparring.lead, plans)), [sum([1 << card for card in plan]) for plan in plans]
    found: list[tuple[float, list[Plan]]] = []
    floor = -inf
    for a, b in combinations(range(len(plans)), 2):
        if 3 * leads[a] <= floor:
            break
        if cards[a] & cards[b] or leads[a] + 2 * leads[b] <= floor:
            continue
        used = cards[a] | cards[b]
        for c in range(b + 1, len(plans)):
            if (total := leads[a] + leads[b] + leads[c]) <= floor:
                break
            if not cards[c] & used and (needs < 0 or (cards[c] | used) >> needs & 1):
                found.append((total, [plans[a], plans[b], plans[c]]))
                found = sorted(found, reverse=True)[:MOST_TRIOS]
                floor = max(found[0][0] - margin, found[-1][0] if len(found) == MOST_TRIOS else -inf)
    return [trio for total, trio in found if total >= floor]


def with_spares(sparring: Sparring, plans: Sequence[Plan]) -> Lineup:
    teams, taken = [], {card for plan in plans for card in plan}
    for plan in plans:
        uses = {card: use for card, use in _stand_ins(sparring, plan).items() if card not in taken}
        if good := [card for card, use in uses.items() if use >= max(uses.values()) - AS_USEFUL]:
            spare = sparring.rng.choice(good)
        else:
            free = [card for card in range(len(sparring.planner.worths)) if card not in taken]
            spare = max(free, key=partial(sparring.company.fit, others=plan))
        teams.append(Team(plan, spare))
        taken.add(spare)
    return tuple(teams)


def _stand_ins(sparring: Sparring, plan: Plan) -> dict[int, float]:
    """What a sixth card is worth: mostly the pips that it gains against rivals where it beats the plan."""

    def use(other: Plan) -> float:
        gains = list(map(sub, sparring.leads[other], sparring.leads[plan]))
        best = sum([max(0.0, sum(gains[rival::TEAMS])) for rival in range(TEAMS)])
        return (best + sum(gains) / 4) / (len(gains) + BLOCK)

    near = [other for other in sparring.leads if len(set(other).difference(plan)) == 1]
    uses: dict[int, float] = {}
    for other in sorted(near, key=use, reverse=True)[:STAND_INS]:
        if sparring.spent < 1.1:
            sparring.lead(other)
        (card,) = set(other).difference(plan)
        uses[card] = max(uses.get(card, -inf), use(other))
    return uses
