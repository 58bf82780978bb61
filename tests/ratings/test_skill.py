import subprocess
import sys
from math import isfinite
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.core import ranks_of
from arena.ratings.skill import Skill, rate, trueskill


def matches(mus):
    seat = st.tuples(mus, st.floats(0.01, 25 / 3), st.integers(0, 3))
    return st.lists(seat, min_size=2, max_size=2) | st.lists(seat, min_size=3, max_size=6)


@settings(max_examples=50)
@given(matches(st.floats(-10, 60)))
def test_updates_equal_the_librarys(seats):
    ranks = ranks_of([score for _, _, score in seats])
    expected = trueskill.TrueSkill(tau=0).rate(
        [(trueskill.Rating(mu, sigma),) for mu, sigma, _ in seats], ranks
    )
    skills = [Skill(mu, sigma) for mu, sigma, _ in seats]
    rate(skills, ranks)
    for skill, (rating,) in zip(skills, expected, strict=True):
        assert (skill.mu, skill.sigma) == pytest.approx((rating.mu, rating.sigma), abs=1e-7)


@settings(max_examples=50)
@given(matches(st.floats(-1000, 1000)))
def test_any_gap_can_be_rated(seats):
    skills = [Skill(mu, sigma) for mu, sigma, _ in seats]
    rate(skills, ranks_of([score for _, _, score in seats]))
    for skill, (_, sigma, _) in zip(skills, seats, strict=True):
        assert isfinite(skill.mu)
        assert 0 < skill.sigma <= sigma + 1e-9


def test_an_upset_across_a_huge_gap_moves_both_ratings():
    weak, strong = Skill(0, 1), Skill(500, 1)
    rate([weak, strong], [0, 1])
    assert weak.mu > 1
    assert strong.mu < 499


def test_a_first_import_gives_no_warning(tmp_path):
    command = [
        sys.executable,
        "-W",
        "error",
        "-X",
        f"pycache_prefix={tmp_path}",
        "-c",
        "import arena.ratings.skill",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("players", [3, 6])
def test_a_long_run_ends_where_the_librarys_does(players):
    """`arena verify` holds the ratings that the library stored to these."""
    rng, library = Random(players), trueskill.TrueSkill(tau=0)
    skills, expected = [Skill() for _ in range(8)], [library.create_rating() for _ in range(8)]
    for _ in range(100):
        bots = rng.sample(range(8), players)
        ranks = ranks_of([round(rng.gauss(bot, 2)) for bot in bots])
        rate([skills[bot] for bot in bots], ranks)
        rated = library.rate([(expected[bot],) for bot in bots], ranks)
        for bot, (rating,) in zip(bots, rated, strict=True):
            expected[bot] = rating
    for skill, rating in zip(skills, expected, strict=True):
        assert (skill.mu, skill.sigma) == pytest.approx((rating.mu, rating.sigma), abs=1e-10)
