"""The search for three-set's teams.

Each pair of cards that gain from each other gets teams built on it, improved a swap at a time with no rival,
which is quick. The best that differ are improved against the best teams so far, and then three that share no
card side by side. Each `until` is the share of the budget at which a stage ends.
"""

from collections.abc import Collection, Sequence
from itertools import permutations

from arena.games.dice_girls.cards import HAND_SIZE, TEAMS
from arena.games.dice_girls.planning.company import Company
from arena.games.dice_girls.planning.lineups import (
    Lineup,
    best_trios,
    different,
    some_trio,
    varied,
    with_spares,
)
from arena.games.dice_girls.planning.luck import BLOCK
from arena.games.dice_girls.planning.planner import SET_WORK, Plan, Planner
from arena.games.dice_girls.planning.sparring import Sparring

USUAL_BUDGET = 8_000  # Sets.
AS_GOOD = 3.0  # Pips a match by which a line-up may trail the best and still be played.
MOST_LINEUPS = 8
PLAIN_TEAMS = 4  # Of cards that are good alone, to start from.


def search_teams(planner: Planner, budget: int = USUAL_BUDGET, seed: int | str = 0) -> list[Lineup]:
    """Line-ups that are about as good as each other, best first, for about the work of `budget` sets."""
    company = Company(planner, budget // 4)
    sparring = Sparring(planner, company, budget - company.work // SET_WORK, seed)
    explore(sparring, samples_for(budget), until=0.9)
    # The best of many were partly lucky, so the finalists get more trials.
    finalists = [
        plan for trio in best_trios(sparring, _best_orders(sparring), 1.5 * AS_GOOD) for plan in trio
    ]
    sparring.samples *= 3
    for number, plan in enumerate(finalists):
        if number < TEAMS or sparring.spent < 1:
            sparring.lead(plan)
    trios = best_trios(sparring, _best_orders(sparring), AS_GOOD)
    sparring.samples //= 3
    lineups: dict[frozenset[frozenset[int]], Lineup] = {}
    for number in range(4 * MOST_LINEUPS):
        lineup = with_spares(sparring, trios[number % len(trios)])
        lineups.setdefault(frozenset([frozenset([*plan, spare]) for plan, spare in lineup]), lineup)
    return list(lineups.values())[:MOST_LINEUPS]


def samples_for(budget: int) -> int:
    """A longer search goes mostly into telling near-equal plans apart."""
    return BLOCK * max(1, round(3 * float((budget / USUAL_BUDGET) ** 0.8)))


def explore(sparring: Sparring, samples: int, until: float) -> list[Plan]:
    """Leaves the plans that it tried in `sparring`, and returns those that came of the ideas."""
    ideas = _try_ideas(sparring, 0.38 * until)
    sparring.meet(some_trio(sparring, ideas), samples)
    hopefuls = sparring.ranked(varied(ideas, min(30, samples + 2), shared=3), BLOCK)
    _improve_each(sparring, [(plan, ()) for plan in varied(hopefuls, 7)], 0.65 * until)

    # A card may do more for the line-up in a team other than the one where it does most.
    best = varied(sparring.proven(), 6, shared=3)
    clashes = [(sparring.company.completed(a, b), b) for a, b in permutations(best, 2) if set(a) & set(b)]
    clashes.sort(key=lambda clash: -sparring.lead(clash[0], BLOCK) - sparring.lead(clash[1], BLOCK))
    _improve_each(sparring, clashes[:4], 0.78 * until)

    some_trio(sparring, sparring.proven())
    for share in (0.9, 1):
        _improve_trio(sparring, best_trios(sparring, sparring.proven())[0], share * until)
    return ideas


def best_without(sparring: Sparring, trio: Sequence[Plan], hopefuls: Sequence[Plan], card: int) -> list[Plan]:
    """The best three that can be made from a good trio and other good plans, once a card is banned."""

    def allowed() -> list[Plan]:
        return [plan for plan in sparring.proven() if card not in plan]

    kept = sparring.ranked([plan for plan in trio if card not in plan])
    for taken, until in (({card}, 0.25), ({card}.union(*kept), 0.7)):
        starts = [sparring.company.completed(plan, taken) for plan in (*trio, *hopefuls) if plan not in kept]
        starts = different(sparring.ranked(starts, BLOCK), 2)
        _improve_each(sparring, [(plan, taken) for plan in starts], until)
    some_trio(sparring, allowed(), [card])
    return _improve_trio(sparring, best_trios(sparring, allowed())[0], 1, taken=[card])


def best_with(sparring: Sparring, trio: Sequence[Plan], hopefuls: Sequence[Plan], card: int) -> list[Plan]:
    """The same, once a card that the trio leaves out must be played."""
    company = sparring.company
    own = [company.completed((card,)), *(plan for plan in hopefuls if card in plan)]
    starts = []
    for team in sparring.ranked(trio):
        taken = {other for plan in trio for other in plan}.difference(team)
        options = [*company.grafted((card,), team), *(company.completed(plan, taken) for plan in own)]
        start = sparring.ranked(options, BLOCK)[0]
        starts.append((sparring.lead(team) - sparring.lead(start), start, taken))
    for (_, start, taken), until in zip(sorted(starts), (0.4, 0.6, 0.75), strict=True):
        sparring.improve(start, until, taken, keep=[card])
    return _improve_trio(sparring, best_trios(sparring, sparring.proven(), needs=card)[0], 1, keep=[card])


def _best_orders(sparring: Sparring) -> list[Plan]:
    """Of the plans that were tried in full, the best with each five cards."""
    orders: dict[frozenset[int], Plan] = {}
    for plan in sparring.proven():
        orders.setdefault(frozenset(plan), plan)
    return list(orders.values())


def _try_ideas(sparring: Sparring, until: float) -> list[Plan]:
    company, cards = sparring.company, range(len(sparring.planner.worths))
    plans: list[Plan] = []
    while len(plans) < min(PLAIN_TEAMS, len(cards) // HAND_SIZE):
        taken = {card for plan in plans for card in plan}
        best = sorted(set(cards) - taken, key=lambda card: -sparring.planner.worths[card])[:8]
        start = sparring.ranked([company.completed((card,), taken) for card in best], 2)[0]
        plans.append(sparring.improve(start, sparring.part(until, 25), taken))
    for pair, guesses in company.ideas():
        if sparring.spent > until:
            break
        hosts = different(sparring.ranked(plans), TEAMS, shared=1)
        if any(set(pair).issubset(host) for host in hosts):
            continue
        for options in (guesses, *(company.grafted(pair, host) for host in hosts)):
            end = sparring.part(until, 16 if options is guesses else 100)
            plans.append(sparring.improve(sparring.ranked(options, 2)[0], end, keep=pair))
    return sparring.ranked(plans)


def _improve_each(sparring: Sparring, starts: Sequence[tuple[Plan, Collection[int]]], until: float) -> None:
    """Each start is a plan, and the cards that it may not take."""
    for done, (plan, taken) in enumerate(starts):
        sparring.improve(plan, sparring.part(until, len(starts) - done), taken)


def _improve_trio(
    sparring: Sparring,
    trio: list[Plan],
    until: float,
    taken: Collection[int] = (),
    keep: Collection[int] = (),
) -> list[Plan]:
    for team in reversed(range(TEAMS)):
        others = set(taken).union(*trio).difference(trio[team])
        trio[team] = sparring.improve(trio[team], sparring.part(until, team + 1), others, keep)
    return trio
