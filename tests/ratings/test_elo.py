import subprocess
import sys
from itertools import combinations
from math import log
from random import Random

import numpy
import pytest

from arena.ratings.tally import Tally
from arena.records.matches import Entrant
from tests.ratings.rounds import (
    A,
    B,
    C,
    D,
    E,
    alphabetical,
    by_skill,
    play,
    result,
    rotations,
    round_robin,
    standings,
)

RANDOM = Entrant("random", "v1")


def uneven_deals(bots, players, rng):
    judge = by_skill({bot: rng.gauss(0, 1) for bot in bots}, rng)
    return [
        (str(lineup), round_, rotations(lineup, judge))
        for lineup in combinations(bots, players)
        for round_ in range(rng.choice([2, 10, 40]))
    ]


def tally_of(deals, players):
    tally = Tally(players)
    for deal in deals:
        tally.add_round(*deal)
    return tally


@pytest.mark.parametrize(("bots", "players"), [(2, 2), (5, 2), (5, 3)])
def test_elo_is_the_fit_that_choix_finds_when_one_match_in_fifty_goes_by_a_coin(bots, players):
    import choix  # It takes a second, which every process of the suite would pay.

    field, rng = [A, B, C, D, E][:bots], Random(bots)
    summary = round_robin(
        field, by_skill({bot: rng.gauss(0, 1) for bot in field}, rng), 20, players
    ).summary()
    wins = numpy.zeros((bots, bots))
    for pair in summary.pairs:
        wins[field.index(pair.bot), field.index(pair.opponent)] = 0.99 * pair.wins + 0.01 * pair.losses
    expected = choix.ilsr_pairwise_dense(wins) * 400 / log(10)
    elos = {row.entrant: row.elo for row in summary.standings}
    assert [elos[bot] - elos[A] for bot in field] == pytest.approx(list(expected - expected[0]), abs=0.1)
    assert sum(1 / (1 + 10 ** (elo / 400)) for elo in elos.values()) == pytest.approx(bots / 2, abs=1e-3)
    assert list(elos.values()) == sorted(elos.values(), reverse=True)


def test_the_order_of_play_changes_mu_and_not_elo():
    deals = uneven_deals([A, B, C, RANDOM], 2, Random(1))
    forth, back = standings(tally_of(deals, 2)), standings(tally_of(deals[::-1], 2))
    assert forth[A].mu != pytest.approx(back[A].mu, abs=0.1)
    assert {bot: (row.elo, row.elo_interval) for bot, row in forth.items()} == {
        bot: (row.elo, row.elo_interval) for bot, row in back.items()
    }


def test_the_short_cut_for_two_bots_agrees_with_the_full_fit():
    tally = round_robin([A, B], by_skill({A: 1, B: 0}, Random(2)), 80)
    alone = standings(tally)[A]
    shown = standings(play(tally, [(C, D)], alphabetical, range(80)), [A, B])[A]
    assert (alone.elo, *alone.elo_interval) == pytest.approx((shown.elo, *shown.elo_interval), abs=3)


@pytest.mark.parametrize("field", [[A, RANDOM], [A, B, C, RANDOM]])
def test_the_length_of_a_sweep_moves_no_rating(field):
    short, long = (standings(round_robin(field, alphabetical, rounds)) for rounds in (10, 300))
    assert [row.elo for row in short.values()] == [row.elo for row in long.values()]
    assert short[A].elo_interval[0] < long[A].elo_interval[0] < long[A].elo


def test_more_sweeps_of_random_do_not_draw_the_sweepers_together():
    tally = round_robin([A, B, RANDOM], by_skill({A: 1.5, B: 0, RANDOM: -30}, Random(1)), 50)
    before = standings(tally)
    after = standings(play(tally, [(A, RANDOM), (B, RANDOM)], alphabetical, range(50, 700)))
    assert after[A].elo - after[B].elo == pytest.approx(before[A].elo - before[B].elo, rel=0.1)


def test_bots_that_are_far_apart_have_ranges_apart_though_both_sweep_random():
    rows = standings(round_robin([A, B, RANDOM], by_skill({A: 1.2, B: 0, RANDOM: -30}, Random(1)), 30))
    for above, below in ((A, B), (B, RANDOM)):
        assert rows[above].elo_interval[0] > rows[below].elo_interval[1]


def test_a_bot_with_no_link_to_the_others_could_be_anywhere():
    tally = play(
        Tally(2), [(A, B), (C, RANDOM)], by_skill({A: 0, B: 0, C: 0, RANDOM: 0}, Random(3)), range(99)
    )
    low, high = standings(tally)[A].elo_interval
    assert low < -500 and high > 500


def test_only_a_score_with_an_unplayed_part_is_marked_as_predicted():
    tally = play(Tally(2), [(A, B), (A, C), (A, D)], alphabetical, range(2))
    assert [row.predicted for row in map(standings(tally).get, (A, B, C, D))] == [False, True, True, True]
    assert not any(row.predicted for row in standings(tally, [A, B]).values())


def crash(tally, lineup, crashing, rounds):
    """Of the crashing bots, the one in the earlier seat faults first."""
    for round_ in rounds:
        matches = []
        for seated in (lineup, lineup[::-1]):
            seat = next(seat for seat, bot in enumerate(seated) if bot in crashing)
            matches.append(result(seated, (1 - seat, seat), [seat]))
        tally.add_round("seed", round_, matches)


def test_bots_that_only_crash_stand_below_the_worst_that_works():
    tally = round_robin([A, B, C], alphabetical, 200)
    for lineup in [(A, D), (A, E), (D, E)]:
        crash(tally, lineup, (D, E), range(2))
    rows = standings(tally)
    assert list(rows)[:3] == [A, B, C]
    for bot in (D, E):
        assert rows[bot].mu > rows[C].mu
        assert (rows[bot].score, rows[C].score) == (0.125, 0.5)


@pytest.mark.parametrize("field", [[A, B], [A, B, C]])
@pytest.mark.parametrize("last_match", ["crashes", "loses", "wins"])
def test_a_crasher_moves_no_rating_even_if_it_finishes_a_match(field, last_match):
    def elos():
        rows = standings(tally)
        return [figure for bot in field for figure in (rows[bot].elo, *rows[bot].elo_interval)]

    tally = round_robin(field, by_skill({A: 0.8, B: 0, C: -0.4}, Random(1)), 30)
    before = elos()
    for bot in field:
        crash(tally, (bot, D), [D], range(3))
    ranks, offenders = (1, 0) if last_match == "wins" else (0, 1), [1] * (last_match == "crashes")
    tally.add_round("seed", 3, [result((A, D), ranks, offenders), result((D, A), (1, 0), [0])])
    assert elos() == pytest.approx(before, abs=5)
    assert elos()[::3] == pytest.approx(before[::3], abs=1)
    assert standings(tally)[D].elo < min(before) - 200


def test_no_number_of_faults_is_a_cliff_in_the_scale():
    def leader(faults):
        tally = round_robin([A, B], by_skill({A: 0.8, B: 0}, Random(1)), 20)
        for round_ in range(20):
            for number, bot in enumerate((A, B), 2 * round_):
                falls = number < faults
                both = [result((bot, D), (0, 1), [1] * falls), result((D, bot), (1, 0), [0] * falls)]
                tally.add_round("seed", round_, both)
        return standings(tally)[A].elo

    elos = [leader(faults) for faults in range(0, 24)]
    assert max(map(abs, numpy.diff(elos))) < (elos[0] - elos[-1]) / 8


def test_a_bot_that_met_only_a_crashing_one_is_not_taken_for_one():
    tally = Tally(2)
    crash(tally, (A, B), [B], range(5))
    crash(tally, (A, B), [A], [5])
    rows = standings(tally)
    assert list(rows) == [A, B]
    assert rows[A].elo > 0 > rows[B].elo


def test_a_field_in_which_every_bot_crashes_is_still_rated():
    tally = Tally(2)
    crash(tally, (A, B), (A, B), range(5))
    assert [(row.score, row.elo) for row in tally.summary().standings] == [(0.5, 0)] * 2


def test_a_table_of_two_bots_loads_no_numpy():
    program = """
import sys
from tests.ratings.rounds import *
round_robin([A, B, C], alphabetical, 3).scores()
round_robin([A, B], alphabetical, 3).summary()
print(sorted({"numpy", "scipy"} & sys.modules.keys()))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "[]\n"
