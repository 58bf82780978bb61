"""Costs, mistakes, luck and intervals, from opinions that the tests make up."""

from random import Random

import pytest

from arena.games.registry import open_game
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Entrant
from arena.store.messages import messages_of
from arena.tools.review.costs import is_mistake, net_cost, review_of
from arena.tools.review.output import bots_text, match_text
from arena.tools.review.summary import cost_interval, summarise
from tests.tools.report.matches import played


def reviewed(match, values, noise=0.0):
    """`values` gets the seat and its message."""
    opinions = {
        seat: [
            Opinion(values(seat, message), noise) for message in messages_of(match, seat) if message.question
        ]
        for seat in range(match.table.players)
    }
    return review_of(open_game(match.table), match, Entrant("umpire", "1"), opinions)


def one_slip_by_seat_0(seat, message):
    slip = (seat, message.question.id) == (0, 1)
    return [0.6 - 0.3 * (slip and index == message.choice) for index in range(len(message.question.legal))]


@pytest.mark.parametrize(
    ("values", "noise", "mistake"),
    [
        ([0.28, 0.3], 0, True),
        ([0.29, 0.3], 0, False),
        ([0.2, 0.3], 0.04, True),
        ([0.2, 0.3], 0.05, False),
        ([0.2, *[0.3] * 40], 0.04, False),  # The best of forty is more often lucky than the best of two.
    ],
)
def test_a_mistake_is_beyond_the_noise_and_worth_telling(values, noise, mistake):
    assert is_mistake(Opinion(values, noise), 0) is mistake


@pytest.mark.parametrize("actions", [2, 6, 60])
def test_noise_alone_makes_few_mistakes_and_little_net_cost(actions):
    rng, noise = Random(actions), 0.08
    opinions = [Opinion([rng.gauss(0.5, noise / 2**0.5) for _ in range(actions)], noise) for _ in range(1500)]
    assert sum(is_mistake(opinion, 0) for opinion in opinions) <= 0.015 * len(opinions)
    gross = sum(max(opinion.values) - opinion.values[0] for opinion in opinions)
    assert sum(net_cost(opinion, 0) for opinion in opinions) < gross / (2 if actions == 2 else 3)


def test_a_clear_cost_is_hardly_shrunk():
    assert net_cost(Opinion([0.1, 0.6], 0.02), 0) == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize("players", [2, 4])
def test_what_one_seat_gives_up_its_rivals_gain_and_the_rest_is_luck(players):
    match = played("dicy-cards", players=players)
    review = reviewed(match, one_slip_by_seat_0)
    assert len(review.decisions) == match.decisions
    assert [(each.seat, each.request_id) for each in review.decisions if each.best != each.choice] == [(0, 1)]
    assert [seat.play for seat in review.seats] == pytest.approx([-0.3] + [0] * (players - 1))
    assert [seat.rivals for seat in review.seats] == pytest.approx(
        [0] + [0.3 / (players - 1)] * (players - 1)
    )
    winner = review.seats[match.ranks.index(0)]
    assert (winner.result, winner.luck) == (1, pytest.approx(0.5 - winner.play - winner.rivals))
    assert sum(seat.luck for seat in review.seats) == pytest.approx(0)


def test_a_forfeit_is_neither_luck_nor_a_choice():
    review = reviewed(played("dicy-cards", faults={1: 3}), one_slip_by_seat_0)
    assert [each.request_id for each in review.decisions if each.seat == 1] == [1, 2]
    assert [seat.forfeits for seat in review.seats] == pytest.approx([0.6, -0.6])
    assert review.seats[1].luck == pytest.approx(0.6 - 0.5 - 0.3)
    assert "ben also forfeited 1 of its matches" in bots_text(summarise([review]), "", latest_only=False)


def test_an_offender_gains_nothing_from_the_mistakes_that_follow_its_forfeit():
    match = played("dicy-cards", players=3, faults={1: 1})
    review = reviewed(match, lambda seat, message: one_slip_by_seat_0(2 - seat, message))
    assert [seat.rivals for seat in review.seats] == pytest.approx([0.3, 0, 0])


@pytest.mark.parametrize("players", [2, 3])
def test_values_that_know_nothing_of_a_forfeit_are_said_to(players):
    review = reviewed(played("dicy-cards", players=players, faults={1: 3}), one_slip_by_seat_0)
    assert ("still playing" in match_text(review, "")) == (players > 2)


@pytest.mark.parametrize(("noise", "is_doubtful"), [(0.01, False), (0.3, True)])
def test_a_costly_decision_within_the_noise_is_shown_but_called_no_mistake(noise, is_doubtful):
    match = played("dicy-cards")
    text = match_text(reviewed(match, one_slip_by_seat_0, noise), "")
    assert ("No mistake" in text, "Costly, but within" in text) == (is_doubtful, is_doubtful)
    assert text.count(f"arena replay {match.id[:8]}") == text.count("cost 30.0% of a win") == 1


@pytest.mark.parametrize("deals", [5, 40])
@pytest.mark.parametrize("kind", ["long tail", "rare blunder"])
def test_the_interval_holds_the_true_cost_though_a_deals_matches_are_alike(deals, kind):
    rng, mean = Random(deals), 0.2 if kind == "long tail" else 0.02

    def deal():
        return [rng.expovariate(5) if kind == "long tail" else 0.4 * (rng.random() < 0.05)] * 4

    intervals = [cost_interval([deal() for _ in range(deals)]) for _ in range(600)]
    assert sum(low <= mean <= high for low, high in intervals) >= 0.935 * len(intervals)
    assert sorted(high - low for low, high in intervals)[300] < 1.5 / deals**0.5


def test_one_deal_gives_no_interval():
    assert cost_interval([[0.1, 0.3]]) is None
