"""The solver against the referee, and the measures that the expert's figures rest on."""

from functools import cache
from itertools import cycle
from math import exp
from random import Random

import numpy as np
import pytest

from arena.games.dicy_cards import VARIANT_CARDS
from benchmarks.judging.calibration import Forecast, mean_error
from benchmarks.judging.matches import Table, own_play
from benchmarks.judging.perfect import Perfect, gap_to_the_rules, random_turn
from benchmarks.training import calibration as fitting
from benchmarks.training import playouts
from benchmarks.training.dicy_cards import exact, grid
from bots.expert.dice_girls.outlook import lead_of

SIZE = 3


@cache
def solved(variant):
    return exact.solve(VARIANT_CARDS[variant], SIZE)


def turn(variant, mover, scores, *hands):
    view = random_turn(VARIANT_CARDS[variant], Random(0))
    return {**view, "turn": mover, "scores": scores, "active": [hand.split() for hand in hands]}


@pytest.mark.parametrize(
    "position",
    [
        ("B", 0, [97, 99], "any-two low-three", "straight no-six"),
        ("B", 1, [104, 97], "straight no-six", "low-three two-pairs"),  # A freeze can break a tie.
        ("D", 1, [97, 98], "pair", "low-three sixes"),
        ("D", 0, [98, 98], "sixes", "alike"),  # A thaw, by a score or by a skip.
        ("D", 0, [99, 97], "", ""),
    ],
)
def test_the_solution_agrees_with_the_referees_rules(position):
    variant = position[0]
    assert gap_to_the_rules(Perfect(VARIANT_CARDS[variant], solved(variant)), variant, turn(*position)) < 1e-5


def test_a_wrong_solution_fails_that_check():
    spoilt = solved("D").copy()
    spoilt[1] *= 0.99
    view = turn("D", 1, [98, 98], "alike", "sixes")
    assert gap_to_the_rules(Perfect(VARIANT_CARDS["D"], spoilt), "D", view) > 1e-3


def test_the_rough_solver_is_right_where_its_grid_has_every_score():
    rough = grid.chance_of(grid.Race(VARIANT_CARDS["D"], range(1, SIZE + 1)).solve())
    assert np.abs(rough - solved("D")).max() < 2e-3


def test_a_solution_is_kept_and_not_worked_out_twice(tmp_path, monkeypatch):
    answers = [solved("D")]
    monkeypatch.setattr(exact, "solve", lambda cards: answers.pop())
    for _ in range(2):
        assert (exact.solution("D", tmp_path / "new") == solved("D")).all()
    assert len(list((tmp_path / "new").iterdir())) == 1


def test_kept_matches_are_those_that_were_played(tmp_path):
    def choices(count, keep):
        return [
            [choice for _, choice in m.moves] for m in own_play(Table("dicy-cards", "C"), "t", count, keep)
        ]

    first = choices(1, tmp_path)
    assert choices(2, tmp_path) == [*first, choices(2, None)[1]]


def test_the_mean_error_tells_true_chances_from_boasts():
    rng = Random(0)
    drawn = [(chance, float(rng.random() < chance)) for chance in (rng.random() for _ in range(8000))]
    error, by_luck = mean_error([[Forecast(*pair)] for pair in drawn])
    assert error < 0.02 and error == pytest.approx(by_luck, rel=0.6)
    boasts = [[Forecast(min(chance + 0.1, 1), won)] for chance, won in drawn]
    assert mean_error(boasts)[0] == pytest.approx(0.095, abs=0.015)
    # More positions from the same matches are no more evidence.
    assert mean_error([[Forecast(*pair)] * 3 for pair in drawn]) == pytest.approx((error, by_luck))


def test_the_fits_find_what_was_put_in():
    rng = Random(0)
    odds = [rng.gauss(0, 2) for _ in range(4000)]
    fitted = fitting.logistic_fit(odds, [1 / (1 + exp(0.3 - 0.7 * odd)) for odd in odds])
    assert fitted == pytest.approx({"slope": 0.7, "shift": -0.3}, abs=0.015)
    misses = [fitting.Miss("play", 0.5, rng.gauss(-0.2, 1.3)) for _ in range(20_000)]
    expected = {"shift": -0.4, "scale": 1.3, "error": 0.2}
    assert fitting.fit_dice_girls(misses, 0.2)["play"] == pytest.approx(expected, abs=0.05)


def test_playouts_find_the_error_of_a_judge_that_leans(monkeypatch):
    def leaning(endings):
        lead = lead_of(endings)
        return lead.corrected(next(leans), 1)

    leans = cycle([2, -2])
    monkeypatch.setattr(playouts, "lead_of", leaning)
    monkeypatch.setattr(playouts, "POSITIONS", {"basic": 3})
    monkeypatch.setattr(playouts, "crudeness", lambda _: 1)
    monkeypatch.setattr(playouts, "PLAYOUTS", 2)
    assert playouts.plan_error(Table("dice-girls", "basic")) == pytest.approx(4, abs=1)
