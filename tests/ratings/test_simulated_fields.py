"""The coverage benchmark is only as good as the truth that it measures against."""

from itertools import islice
from random import Random

import pytest

from arena.ratings.intervals import share_with_interval
from benchmarks.coverage.fields import Field, gauntlet_after_round_robin
from benchmarks.coverage.figures import Figure
from benchmarks.coverage.measure import measure, true_score


@pytest.mark.parametrize(
    ("deals", "settings"),
    [("shared", {"circle": 1}), ("fresh", {"collapse": 0.2}), ("fresh", {"players": 3})],
)
def test_a_long_simulation_ends_at_the_stated_truth(deals, settings):
    field = Field("long", deals, bots=4, rounds=1500, runs=1, **settings)
    points = field.play(Random(1))
    scores = [points.scores().score(bot, range(4)) for bot in range(4)]
    assert scores == pytest.approx([true_score(field, bot, range(4)) for bot in range(4)], abs=0.015)
    first_seat, _ = share_with_interval(points.seats[0].fair())
    assert first_seat == pytest.approx(field.true_first_seat_score(), abs=0.015)


@pytest.mark.parametrize(("value", "met"), [(92.9, False), (95, True), (97.1, False), (float("nan"), False)])
def test_a_figure_outside_its_target_is_a_miss(value, met):
    assert Figure("coverage", value, least=93, most=97).met == met


@pytest.mark.parametrize(("deals", "rounds"), [("fresh", 5), ("against", 10)])
def test_a_short_run_of_eight_bots_has_honest_and_tight_intervals(deals, rounds):
    field = Field("short", deals, 8, rounds, runs=60)
    coverage, width = islice(measure(field, seed=1, effort=1, tight=True), 2)
    assert coverage.met and width.met, f"{coverage}\n{width}"


def test_intervals_hold_for_thinly_played_pairs_that_beat_each_other_in_a_circle():
    field = Field("circle", "fresh", 6, 150, 25, gauntlet_after_round_robin, circle=1)
    coverage = next(measure(field, seed=1, effort=1))
    assert coverage.value > 88
