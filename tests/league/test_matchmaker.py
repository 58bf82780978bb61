from collections import Counter

import numpy
import pytest

from arena.league.matchmaker import PROVISIONAL_MATCHES, Matchmaker, Rest
from arena.records.matches import Entrant
from benchmarks.league.matchmaking import one_field


def bot(name):
    return Entrant(name, "v")


def maker_of(strengths, players=2, fixed=(), rest=None):
    maker = Matchmaker(players, fixed, rest)
    for name in strengths:
        maker.enter(bot(name))
    return maker


def play(maker, strengths, pairings=10_000, matches=64):
    """Until it rests. Returns the line-ups, by name."""
    random, lineups = numpy.random.default_rng(1), []
    while len(lineups) < pairings and (choice := maker.choose()):
        names = [member.name for member in choice.members]
        merits = [strengths[name] for name in names] + random.gumbel(size=(matches, len(names)))
        maker.record(choice.members, (-merits).argsort().argsort().tolist())
        lineups.append(tuple(names))
    return lineups


def test_the_matches_go_to_the_pair_whose_order_is_in_doubt_and_then_it_rests():
    strengths = {"weak": -2, "twin1": 0, "twin2": 0, "strong": 2}
    maker = maker_of(strengths)
    counts = Counter(play(maker, strengths))
    assert maker.choose() is None
    assert counts["twin1", "twin2"] > counts.total() / 3
    assert all(
        64 * sum(n for pair, n in counts.items() if name in pair) >= Rest().fewest for name in strengths
    )


def test_a_newcomer_plays_until_it_is_placed_before_anyone_else_and_meets_several_rivals():
    strengths = {f"old{number}": 0 for number in range(8)}
    maker = maker_of(strengths)
    play(maker, strengths, pairings=40)
    maker.enter(bot("new"))
    first = play(maker, strengths | {"new": 3}, pairings=-(-PROVISIONAL_MATCHES // 64))
    assert all("new" in lineup for lineup in first)
    assert len(set(first)) == len(first)
    assert not maker.choose().has_newcomer


def test_a_replaced_version_takes_its_matches_along():
    strengths = {"a": 0, "b": 2, "c": 4}
    maker = maker_of(strengths)
    play(maker, strengths)
    maker.leave(bot("b"))
    maker.record((bot("a"), bot("b")), [(0, 1)])  # A pairing that was still under way.
    assert set(play(maker, strengths)) == {("a", "c")}


def test_results_from_before_a_restart_count():
    maker = maker_of(["a"])
    maker.enter(bot("b"), {bot("a"): (500, 0.9)})
    assert maker.choose() is None


def test_a_line_up_under_way_and_a_bot_that_must_wait_are_not_chosen():
    maker = maker_of("abc")
    assert bot("a") not in maker.choose({bot("a")}).members
    maker.book((bot("b"), bot("c")), 2)
    assert maker.choose({bot("a")}) is None


@pytest.mark.parametrize("players", [2, 3])
def test_with_fixed_opponents_each_line_up_has_one_other_bot(players):
    strengths = {"easy": -1, "hard": 1, "mid": 0, "ana": 0, "ben": 0.5}
    lineups = play(maker_of(strengths, players, ["easy", "hard", "mid"]), strengths)
    assert {len({"ana", "ben"}.intersection(lineup)) for lineup in lineups} == {1}
    assert {len(set(lineup)) for lineup in lineups} == {players}


def test_bots_that_can_never_be_told_apart_come_to_rest():
    strengths = {"staff": 50, "ana": 0, "ben": 0}
    lineups = play(maker_of(strengths, fixed=["staff"], rest=Rest(most=1000)), strengths)
    assert Counter(lineups) == {("ana", "staff"): 16, ("ben", "staff"): 16}


def test_it_orders_a_field_better_than_a_round_robin_of_as_many_matches():
    _, halved, league = numpy.mean([one_field(16, 300, 40, seed) for seed in range(30)], axis=0)
    assert league < 0.8 * halved
