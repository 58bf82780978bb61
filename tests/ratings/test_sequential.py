from collections import Counter
from itertools import cycle, islice
from math import nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.core import UsageError
from arena.ratings.sequential import DEFAULT_MARGIN, SequentialTest


def run(scores, margin=DEFAULT_MARGIN):
    test = SequentialTest(margin)
    for score in scores:
        test.add(score)
        if test.verdict != "undecided":
            break
    return test


def test_before_any_deal_nothing_is_known():
    test = SequentialTest(DEFAULT_MARGIN)
    assert (test.deals, test.score, test.interval, test.verdict) == (0, 0.5, (0, 1), "undecided")
    assert test.more_deals() > 0


@pytest.mark.parametrize(
    ("pattern", "verdict", "most_deals"),
    [([1], "better", 10), ([0], "worse", 10), ([0.5], "equal", 160), ([1, 1, 0, 1, 1], "better", 50)],
)
def test_plain_cases_are_settled_soon(pattern, verdict, most_deals):
    test = run(islice(cycle(pattern), most_deals))
    assert (test.verdict, test.more_deals()) == (verdict, 0)
    assert test.interval[1] - test.interval[0] > 0.01


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([0, 0.25, 1 / 3, 0.5, 1]), min_size=1, max_size=6),
    st.sampled_from([0.02, 0.1, 0.3]),
)
def test_the_verdict_is_what_the_interval_shows(pattern, margin):
    test = run(islice(cycle(pattern), 200), margin)
    low, high = test.interval
    assert 0 <= low <= test.score <= high <= 1
    inside = 0.5 - margin < low and high < 0.5 + margin
    assert test.verdict == (
        "better" if low > 0.5 else "worse" if high < 0.5 else "equal" if inside else "undecided"
    )


def test_every_run_of_twelve_deals_between_equals_rarely_ends_in_a_verdict():
    going, stopped = {0: 1.0}, 0.0  # By deals won: a verdict depends only on how many there were.
    for deals in range(1, 13):
        reached = Counter()
        for won, chance in going.items():
            reached.update({won: chance / 2, won + 1: chance / 2})
        going = {}
        for won, chance in reached.items():
            test = SequentialTest()
            for deal in range(deals):
                test.add(deal < won)
            if test.verdict == "undecided":
                going[won] = chance
            else:
                stopped += chance
    assert 0 < stopped <= 0.05


@pytest.mark.parametrize("pattern", [[1, 0.5, 0, 0.5], [1, 0, 1, 0, 0.5, 1, 0, 0.5, 1, 0.5], [0.5]])
def test_more_deals_foretells_the_end(pattern):
    early = run(islice(cycle(pattern), 100))
    assert early.verdict == "undecided"
    assert early.deals + early.more_deals() == pytest.approx(run(cycle(pattern)).deals, rel=0.3)


@pytest.mark.parametrize("margin", [0, -0.1, 0.5, 2, nan])
def test_a_bad_margin_is_explained(margin):
    with pytest.raises(UsageError, match="share of the points"):
        SequentialTest(margin)


@pytest.mark.parametrize("score", [-0.1, 2, nan])
def test_a_score_out_of_range_is_refused(score):
    with pytest.raises(ValueError, match="from 0 to 1"):
        SequentialTest(DEFAULT_MARGIN).add(score)
