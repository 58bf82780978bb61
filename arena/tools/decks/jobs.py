"""The pieces of a balance's work. Each depends only on its arguments, so any process may take it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from arena.games.dice_girls.cards import HAND_SIZE, TEAMS
from arena.games.dice_girls.planning import Plan
from arena.games.dice_girls.planning.lineups import best_trios, varied
from arena.games.dice_girls.planning.search import best_with, best_without, explore, samples_for
from arena.games.dice_girls.planning.sparring import Sparring
from arena.ratings.sums import GROUPS, DealSums
from arena.tools.decks.figures import CardSums, Leads, points
from arena.tools.decks.table import Table

Trio = list[Plan]


class Dealt(NamedTuple):
    cards: dict[int, CardSums]
    first_seat: DealSums


class Found(NamedTuple):
    trio: Trio
    others: list[Plan]  # Good plans that differ, and the best for each idea.


def deal(table: Table, seed: str, variant: str, groups: Sequence[int], matches: int) -> Dealt:
    """Those of the matches of `basic` or `draft` that belong to these groups."""
    found = Dealt(defaultdict(CardSums), DealSums())
    for group in groups:
        rng = Random(f"{seed} {variant} {group}")
        for _ in range(group, matches, GROUPS):
            if variant == "draft":
                hands = table.draft(rng)
            else:
                cards = rng.sample(table.cards, 2 * HAND_SIZE)
                hands = [cards[:HAND_SIZE], cards[HAND_SIZE:]]
            pips, played, acted = table.play_hands(hands, rng)
            found.first_seat.add_deal(group, points(*pips), 2)
            for seat, hand in enumerate(hands):
                for card in hand:
                    sums = found.cards[card]
                    sums.score.add_deal(group, points(pips[seat], pips[1 - seat]), 2)
                    sums.played.add_deal(group, card in played[seat], 1)
                    if card in played[seat]:
                        sums.acts.add_deal(group, card in acted[seat], 1)
    return found


def search(table: Table, seed: str, budget: int) -> Found:
    sparring = Sparring(table.planner, table.company, budget, seed)
    ideas = explore(sparring, samples_for(budget), until=1)
    proven = sparring.proven()
    return Found(best_trios(sparring, proven)[0], varied(proven, 12, shared=3) + ideas)


def search_again(table: Table, seed: str, budget: int, best: Found, card: int) -> Trio:
    """The best line-up without the card if the best one plays it, and otherwise the best with it."""
    sparring = Sparring(table.planner, table.company, budget, f"{seed} {card}")
    sparring.meet(best.trio, samples_for(4 * budget))
    if any(card in plan for plan in best.trio):
        return best_without(sparring, best.trio, varied(best.others, 8), card)
    return best_with(sparring, best.trio, [plan for plan in best.others if card in plan][:4], card)


def duel(table: Table, seed: str, matches: int, ours: Trio, theirs: Trio, card: int | None) -> CardSums:
    """Matches of three-set with the teams in random order. With no card to follow, we keep the first seat."""
    rng, sums = Random(f"{seed} duel {card}"), CardSums()
    for match in range(matches):
        seat, lead, acted = 0 if card is None else match % 2, 0, False
        for number, plans in enumerate(zip(rng.sample(ours, TEAMS), rng.sample(theirs, TEAMS), strict=True)):
            result = table.play_plans(plans[::-1] if seat else plans, rng, number)
            lead += result.pips[seat] - result.pips[1 - seat]
            acted |= card in result.acted[seat]
        group = match // 2 % GROUPS
        sums.score.add_deal(group, points(lead, 0), 2)
        sums.acts.add_deal(group, acted, 1)
    return sums


def round_robin(table: Table, seed: str, rounds: int, plans: Sequence[Plan]) -> list[Leads]:
    rng, leads = Random(f"{seed} teams"), [Leads() for _ in plans]
    for round_ in range(rounds):
        for a, b in combinations(range(len(plans)), 2):
            for number in (0, 1):
                ours, theirs = table.play_plans((plans[a], plans[b]), rng, number).pips
                leads[a].add(round_ % GROUPS, ours - theirs)
                leads[b].add(round_ % GROUPS, theirs - ours)
    return leads
