from math import exp

import pytest

from arena.ratings.strengths import Strengths


def share(gap):
    return 1 / (1 + exp(-gap))


def test_strengths_predict_along_a_chain():
    results = {(0, 1): (share(1), 10**5), (1, 2): (share(-2), 10**5), (2, 3): (share(3), 10**5)}
    assert Strengths(4, results).share(0, 3) == pytest.approx(share(2), abs=1e-3)


def test_sensitivity_is_the_slope_of_the_prediction():
    results = {(0, 1): (0.7, 100), (1, 2): (0.4, 40), (0, 2): (0.5, 10), (2, 3): (0.9, 60)}
    strengths = Strengths(4, results)
    weights, _ = strengths.sensitivity(0, [3])
    for weight, (pair, (observed, matches)) in zip(weights, results.items(), strict=True):
        moved = Strengths(4, {**results, pair: (observed + 0.005, matches)})
        assert (moved.share(0, 3) - strengths.share(0, 3)) / 0.005 == pytest.approx(weight, rel=0.05)


def test_a_long_chain_of_huge_sweeps_has_a_fit():
    strengths = Strengths(30, {(bot, bot + 1): (1.0, 10**7) for bot in range(29)})
    gaps = strengths.values[:-1] - strengths.values[1:]
    assert 8 < gaps.min() < gaps.max() < 20
    assert list(gaps) == pytest.approx(list(gaps[::-1]))
