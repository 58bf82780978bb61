from itertools import combinations
from math import comb
from random import Random

import pytest

from arena.ratings.intervals import share_with_interval, student_t
from arena.ratings.sums import DealSums
from arena.ratings.tally import Tally
from arena.records.matches import Entrant
from tests.ratings.rounds import (
    A,
    B,
    C,
    D,
    E,
    all_draw,
    alphabetical,
    by_skill,
    first_seat_wins,
    play,
    result,
    rotations,
    round_robin,
    standings,
)


def width(row):
    return row.interval[1] - row.interval[0]


def test_two_bots_score_their_share_of_the_points():
    rng = Random(1)
    summary = round_robin([A, B], lambda seated: [rng.randint(0, 2) for _ in seated], 150).summary()
    for row, pair in zip(summary.standings, summary.pairs, strict=True):
        assert row.score == pytest.approx((row.wins + row.draws / 2) / 300)
        assert (row.score, *row.interval) == pytest.approx((pair.score, *pair.interval))


def test_one_match_says_nothing():
    tally = Tally(2)
    tally.add_round("seed", 0, [result((A, B), (0, 1))])
    rows = tally.summary().standings
    assert [(row.score, row.interval, row.inseparable_from_next) for row in rows] == [
        (1, (0, 1), True),
        (0, (0, 1), False),
    ]


@pytest.mark.parametrize(("judge", "score"), [(alphabetical, 1), (all_draw, 0.5), (first_seat_wins, 0.5)])
def test_identical_deals_give_an_interval_that_narrows_but_stays_open(judge, score):
    few, many = (standings(round_robin([A, B], judge, rounds))[A] for rounds in (10, 1000))
    assert few.score == many.score == score
    assert 0.002 < width(many) < 0.01
    assert 0.2 < width(few) < 0.5


def test_seat_scores_show_the_first_seats_advantage():
    seats = round_robin([A, B, C], first_seat_wins, 30, players=3).summary().seats
    assert [(row.seat, row.matches, row.score) for row in seats] == [(0, 90, 1), (1, 90, 0.5), (2, 90, 0)]
    assert seats[0].interval[0] > 0.85


def test_opponents_on_one_deal_are_not_independent_evidence():
    rng, wide, narrow = Random(2), Tally(2), Tally(2)
    for round_ in range(60):
        form = {A: rng.choice([-1, 1])}

        def judge(seated, form=form):
            return [form.get(bot, 0) for bot in seated]

        play(wide, list(combinations([A, B, C, D, E], 2)), judge, [round_])
        play(narrow, [(A, B)], judge, [round_])
    assert standings(wide)[A].interval == pytest.approx(standings(narrow)[A].interval, abs=0.003)


def test_a_deal_counts_once_when_a_later_tournament_brings_more_of_it():
    def lucky_on_odd_rounds(tally, lineups):
        for round_ in range(40):
            play(tally, lineups, alphabetical if round_ % 2 else all_draw, [round_])
        return tally

    together = lucky_on_odd_rounds(Tally(2), [(A, B), (A, C), (B, C)])
    apart = lucky_on_odd_rounds(lucky_on_odd_rounds(Tally(2), [(A, B)]), [(A, C), (B, C)])
    assert standings(apart)[A].interval == pytest.approx(standings(together)[A].interval)


def test_a_missing_rotation_is_left_out_until_it_is_played():
    tally = round_robin([A, B], first_seat_wins, 10)
    first, second = rotations((A, B), first_seat_wins)
    for round_ in range(10, 30):
        tally.add_round("seed", round_, [first])
    assert (standings(tally)[A].wins, standings(tally)[A].score) == (30, 0.5)
    assert tally.summary().seats[0].matches == 20
    for round_ in range(10, 30):
        tally.add_round("seed", round_, [second])
    unbroken = round_robin([A, B], first_seat_wins, 30)
    assert standings(tally)[A].interval == pytest.approx(standings(unbroken)[A].interval)
    assert tally.summary().seats == unbroken.summary().seats


def test_wins_from_one_seat_alone_prove_nothing():
    tally = Tally(2)
    for round_ in range(50):
        tally.add_round("seed", round_, [result((A, B), (0, 1))])
    assert standings(tally)[A].interval == (0, 1)


def test_playing_the_weakest_more_often_does_not_raise_a_score():
    tally = play(round_robin([A, B, C], alphabetical, 10), [(B, C)], alphabetical, range(10, 300))
    assert list(tally.scores().values()) == pytest.approx([1, 0.5, 0], abs=0.03)


def test_no_row_stands_above_a_higher_figure():
    for seed in range(10):
        tally = round_robin([A, B, C, D], by_skill(dict.fromkeys([A, B, C, D], 0), Random(seed)), 3)
        for rank_by in ("score", "mu", "elo"):
            summary = tally.summary() if rank_by == "score" else tally.summary(rank_by=rank_by)
            figures = [getattr(row, rank_by) for row in summary.standings]
            assert figures == sorted(figures, reverse=True)


def test_a_few_matches_of_a_late_bot_do_not_overturn_thousands():
    tally = round_robin([A, B], by_skill({A: 0.2, B: 0}, Random(1)), 1000)
    play(tally, [(A, C)], first_seat_wins, range(2))
    rows = standings(play(tally, [(B, C)], alphabetical, range(2)))
    assert list(rows) == [A, B, C]
    assert rows[A].predicted and not rows[A].inseparable_from_next
    assert tally.marks([A], [C])[A].score == 0.5


def test_a_round_robin_that_was_stopped_within_a_round_is_scored_as_played():
    tally = round_robin([A, B, C], by_skill({A: 1, B: 0, C: 0}, Random(1)), 2)
    rows = standings(play(tally, [(A, B)], alphabetical, [2]))
    assert {bot: row.score for bot, row in rows.items()} == {
        bot: mark.score for bot, mark in tally.marks(rows, rows).items()
    }
    assert not any(row.predicted for row in rows.values())


def test_a_gauntlet_scores_the_field_as_a_round_robin_would():
    judge = by_skill({A: 1.5, B: 1, C: 0.5, D: 0}, Random(3))
    everyone = standings(round_robin([A, B, C, D], judge, 800))
    gauntlet = standings(play(Tally(2), [(A, B), (A, C), (A, D)], judge, range(800)))
    assert gauntlet[B].wins < gauntlet[B].losses
    for bot, row in everyone.items():
        assert gauntlet[bot].score == pytest.approx(row.score, abs=0.03)
    assert width(gauntlet[B]) > 2 * width(everyone[B])
    assert not any(row.inseparable_from_next for row in gauntlet.values())


def test_bots_with_nothing_to_link_them_are_not_told_apart():
    tally = play(Tally(2), [(A, B), (C, D)], by_skill({A: 2, B: 0, C: 0, D: 0}, Random(4)), range(200))
    top = tally.summary([A, C]).standings[0]
    assert top.inseparable_from_next
    assert width(top) > 0.8


def test_a_bot_shown_alone_is_scored_against_all_it_met():
    assert standings(round_robin([A, B, C], alphabetical, 5), [B])[B].score == 0.5


def test_a_copy_is_marked_and_a_better_bot_is_not():
    rng, tally = Random(5), Tally(2)
    for round_ in range(200):
        luck = [rng.gauss(0, 1), rng.gauss(0, 1)]

        def judge(seated, luck=luck):
            return [{A: 1, B: 0, C: 0, D: -1}[bot] + luck[seat] for seat, bot in enumerate(seated)]

        play(tally, list(combinations([A, B, C, D], 2)), judge, [round_])
    assert [row.inseparable_from_next for row in tally.summary().standings] == [False, True, False, False]


def test_a_withdrawn_bot_does_not_hide_a_clear_difference():
    judge = by_skill({A: 0.3, B: 0, C: -9}, Random(6))
    tally = play(round_robin([A, B, C], judge, 2), [(A, B)], judge, range(2, 1000))
    assert not standings(tally)[A].inseparable_from_next


@pytest.mark.parametrize("deals", [5, 12, 30])
def test_exact_coverage_when_every_deal_goes_one_way_or_the_other(deals):
    stake = dict.fromkeys(range(deals), 4)
    intervals = [
        share_with_interval(DealSums(deals, {deal: 4 * (deal < won) for deal in stake}, stake))[1]
        for won in range(deals + 1)
    ]
    for truth in (step / 200 for step in range(201)):
        chances = [comb(deals, won) * truth**won * (1 - truth) ** (deals - won) for won in range(deals + 1)]
        assert (
            sum(
                chance for chance, (low, high) in zip(chances, intervals, strict=True) if low <= truth <= high
            )
            >= 0.93
        )


@pytest.mark.parametrize(("freedom", "point"), [(3, 3.182), (5, 2.571), (10, 2.228), (100, 1.984)])
def test_students_t_is_that_of_the_tables(freedom, point):
    assert student_t(freedom) == pytest.approx(point, rel=0.01)


def with_fresh_deals(entrants, judge, rounds):
    tally = Tally(2)
    for lineup in combinations(entrants, 2):
        play(tally, [lineup], judge, range(rounds), str(lineup))
    return tally


def test_a_clean_sweep_of_fresh_deals_says_more_than_one_of_shared_deals():
    fresh, shared = (
        standings(run([A, B, C, D, E], alphabetical, 5)) for run in (with_fresh_deals, round_robin)
    )
    assert 0.05 < width(fresh[A]) < 0.15 < 0.3 < width(shared[A])
    assert not any(row.inseparable_from_next for row in fresh.values())


def test_one_round_of_fresh_deals_says_something_and_one_of_shared_deals_does_not():
    field = [Entrant(chr(65 + number), "v1") for number in range(20)]
    fresh, shared = (
        standings(run(field, alphabetical, 1))[field[0]] for run in (with_fresh_deals, round_robin)
    )
    assert fresh.interval[0] > 0.7
    assert shared.interval == (0, 1)
