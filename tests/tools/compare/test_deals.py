"""NEW's lead in the game's own points, and two bots that never finish a match."""

from dataclasses import replace
from random import Random

import pytest

from arena.core import ranks_of
from arena.ratings.leads import Lead
from arena.records.experiment import Experiment
from arena.records.matches import Entrant, MatchSummary
from arena.tools.compare.deals import Deals
from benchmarks.coverage.leads import Rivals, run_compare
from tests.engine.scheduling.fakes import TABLE

NEW, OLD, X, Y = (Entrant(name, "v") for name in ("new", "old", "x", "y"))


def deals_of(seats=2, against=()):
    table = replace(TABLE, players=seats)
    return Deals(Experiment("1", "compare", table, 100, 0.02, [NEW, OLD], against=list(against)))


def hear(deals, round_, points, faulty=(), seed="seed"):
    """`points` is by entrant, in the order of their seats."""
    entrants, scores = tuple(points), list(points.values())
    ranks = ranks_of([(entrant not in faulty, score) for entrant, score in points.items()])
    offenders = list(map(entrants.index, faulty))
    return deals.hear(MatchSummary(round_, "", 0, "", "", seed, entrants, ranks, offenders, scores))


def test_the_luck_of_the_seats_cancels_and_half_a_deal_counts_for_nothing():
    deals = deals_of()
    hear(deals, 0, {NEW: 52, OLD: 10})
    hear(deals, 0, {OLD: 50, NEW: 12})
    hear(deals, 1, {NEW: 90, OLD: 0})
    assert (deals.lead.mean, deals.lead.interval) == (2, None)


def test_a_forfeit_counts_for_the_verdict_and_takes_its_whole_deal_out_of_the_lead():
    deals = deals_of()
    hear(deals, 0, {NEW: 52, OLD: 10})
    hear(deals, 0, {OLD: 0, NEW: 3}, faulty=[NEW])
    assert (deals.lead.mean, deals.rule.test.deals, deals.rule.test.score) == (None, 1, 0.5)


def test_a_third_seat_is_no_part_of_the_lead():
    deals = deals_of(3)
    for points in ({NEW: 9, OLD: 3, X: 99}, {OLD: 5, X: 0, NEW: 5}, {X: 70, NEW: 4, OLD: 1}):
        hear(deals, 0, points)
    assert deals.lead.mean == 3


def test_against_a_field_a_gain_shows_though_every_match_is_lost():
    deals, rng = deals_of(against=[X, Y]), Random(1)
    for round_ in range(30):
        for luck in (rng.randrange(20), rng.randrange(20)):
            for side, skill in ((NEW, 5), (OLD, 0)):
                hear(deals, round_, {side: luck + skill, X: 100}, seed="x")
                hear(deals, round_, {side: 0, Y: 0}, faulty=[Y], seed="y")
    low, high = deals.lead.interval
    assert (deals.rule.test.score, deals.lead.mean, deals.lead.deals) == (0.5, 5, 30)
    assert 4 < low < 5 < high < 6


@pytest.mark.parametrize(("crashing", "broken"), [((NEW, OLD), True), ((NEW,), False)])
def test_two_bots_that_take_turns_to_crash_are_not_called_equal(crashing, broken):
    deals = deals_of()
    for number in range(10):
        seated = (NEW, OLD)[:: 1 - 2 * (number % 2)]
        faulty = [bot for bot in seated if bot in crashing][:1]
        ended = hear(deals, number // 2, dict.fromkeys(seated, 0), faulty)
    assert (ended, deals.both_are_broken) == (broken, broken)


@pytest.mark.parametrize("each", [0, 1, 100])
def test_matches_that_all_end_alike_leave_the_interval_open(each):
    lead = Lead()
    for _ in range(9):
        lead.add([each, each])
    low, high = lead.interval
    assert low < 0.8 * each <= each < high


@pytest.mark.parametrize("rivals", [Rivals("points", 20), Rivals("wins", 30, wins_only=True)])
def test_the_interval_holds_where_the_verdict_stops_the_run(rivals):
    rng = Random(1)
    intervals = [run_compare(rivals, rng).interval for _ in range(100)]
    assert sum(low <= rivals.truth <= high for low, high in intervals) >= 93
    assert sum(low > 0 for low, _ in intervals) >= 90
