from random import Random

import pytest

from arena.engine.scheduling.difference import UntilDifference
from arena.records.matches import Entrant, MatchSummary
from benchmarks.tuning.errors import NEW, OLD, simulate


def test_a_gain_against_one_opponent_and_a_loss_against_another_cancel():
    rule = simulate([(0, 1), (1, 0)], 1, Random(1), most_rounds=50)
    assert (rule.test.verdict, rule.test.score, rule.matches) == ("undecided", 0.5, 400)
    assert [test.verdict for test in rule.by_opponent.values()] == ["better", "worse"]


@pytest.mark.parametrize(("new", "verdict"), [(0.7, "better"), (0.3, "worse")])
def test_the_verdict_is_about_the_difference(new, verdict):
    rule = simulate([(0.5, new)] * 3, 0.5, Random(1))
    low, high = rule.test.interval
    assert (rule.test.verdict, low < (1 + new - 0.5) / 2 < high) == (verdict, True)


def test_with_three_seats_each_opponent_has_its_own_difference():
    a, b = Entrant("a", ""), Entrant("b", "")
    rule = UntilDifference(NEW, OLD, [a, b], 3, 0.02)
    for side, ranks in [(NEW, [1, 2, 0])] * 3 + [(OLD, [2, 1, 0])] * 3:
        rule.hear(MatchSummary(0, "", 0, "", "", "seed", (side, a, b), ranks, ()))
    assert [2 * test.score - 1 for test in (rule.test, *rule.by_opponent.values())] == [0.5, 1, 0]
