"""A comparison in words."""

from dataclasses import replace

from arena.games.registry import make_table
from arena.records.matches import Entrant
from arena.tools.compare.run import Comparison, OpponentResult
from arena.tools.tune.output import comparison_text
from tests.support import flat

NEW, OLD = Entrant("mine:risk=1", "aaaaaa11"), Entrant("mine", "bbbbbb22")
BETTER = Comparison("better", 40, 0.8, (0.6, 0.9), 20, 0.02, None, NEW, OLD, 0, 0, "1", make_table("fika"))


def test_two_versions_of_a_bot_are_told_apart_whatever_their_values():
    assert "mine:risk=1@aaaaaa is better than mine@bbbbbb." in comparison_text(BETTER)
    assert "mine:risk=1 is better than mine." in comparison_text(replace(BETTER, old=NEW.plain))
    rivals = [OpponentResult("ana", version, 0.5, 0.1, (0, 0.2), 1) for version in ("cccccc33", "dddddd44")]
    text = flat(
        comparison_text(replace(BETTER, difference=0.1, difference_interval=(0, 0.2), opponents=rivals))
    )
    assert all(part in text for part in ("ana@cccccc 50.0%", "ana@dddddd 50.0%", "ana@dddddd forfeited"))


def test_no_score_is_told_before_a_deal_is_over():
    assert "%" not in comparison_text(replace(BETTER, verdict="undecided", matches=0, rounds=0))
