"""A comparison in words."""

from dataclasses import replace

import pytest

from arena.engine.entrants.naming import as_typed
from arena.games.registry import make_table
from arena.records.matches import Entrant
from arena.tools.compare.output import comparison_text
from arena.tools.compare.run import Comparison, OpponentResult, names_of
from tests.support import flat

NEW, OLD = Entrant("mine:risk=1", "aaaaaa11"), Entrant("mine", "bbbbbb22")
BETTER = Comparison("better", 40, 0.8, (0.6, 0.9), 20, 0.02, None, NEW, OLD, 0, 0, "1", make_table("fika"))


def told(labels=None, **changes):
    result = replace(BETTER, **changes)
    everyone = [result.new, result.old, *(Entrant(each.bot, each.version) for each in result.opponents)]
    return flat(comparison_text(replace(result, names=names_of(everyone, labels or {}))))


def test_two_versions_of_a_bot_are_told_apart_whatever_their_values():
    assert "mine:risk=1@aaaaaa is better than mine@bbbbbb." in told()
    assert "mine:risk=1@v2 is better than mine@bbbbbb." in told({NEW.plain: "v2"})
    assert "mine:risk=1 is better than mine." in told(old=NEW.plain)
    rivals = [OpponentResult("ana", version, 0.5, 0.1, (0, 0.2), 1) for version in ("cccccc33", "dddddd44")]
    text = told(difference=0.1, difference_interval=(0, 0.2), opponents=rivals)
    assert all(part in text for part in ("ana@cccccc 50.0%", "ana@dddddd 50.0%", "ana@dddddd forfeited"))


def test_no_score_is_told_before_a_deal_is_over():
    assert "%" not in told(verdict="undecided", matches=0, rounds=0)


@pytest.mark.parametrize(("require", "passing"), [("better", ["better"]), ("not-worse", ["better", "equal"])])
def test_an_undecided_comparison_meets_no_requirement(require, passing):
    verdicts = ("better", "equal", "worse", "undecided")
    assert [each for each in verdicts if replace(BETTER, verdict=each, require=require).passed] == passing


def test_the_lead_stands_beside_the_verdict_and_says_what_it_leaves_out():
    lead = {"lead": -2.5, "lead_interval": (-4.01, -0.99)}
    assert "is -2.5 of the game's points a match (95% range -4.1 to -0.9)." in told(**lead)
    assert "in the deals with no fault." in told(**lead, old_faults=1)


@pytest.mark.parametrize(
    ("name", "typed", "shown"),
    [
        ("mine", "mine@previous", "mine@previous"),
        ("mine:risk=1", "bots/mine.py@v2:risk=1.0", "mine:risk=1@v2"),
        ("ana@x.edu", "ana@x.edu", "ana@x.edu"),
        ("ana@x.edu", "ana@x.edu@v2", "ana@x.edu@v2"),
    ],
)
def test_a_version_is_called_what_was_typed(name, typed, shown):
    assert as_typed(Entrant(name, "v"), typed) == shown
