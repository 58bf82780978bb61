from itertools import combinations

import numpy as np
import pytest

from arena.games.dicy_cards import CARDS, VARIANT_CARDS
from arena.sdk import play_match
from benchmarks.training.dicy_cards import exact
from benchmarks.training.dicy_cards import tables as build
from bots.expert.dicy_cards import strategy as expert
from bots.expert.dicy_cards import turn as search
from bots.expert.dicy_cards import value
from tests.games.dicy_cards.helpers import SKIP, VARIANTS, Position, bot_module, hello, share_beaten

baseline = bot_module("benchmarks/baselines", "dicy_most_points")
FULL = value.FULL


def estimator(variant):
    return value.Tables(variant).estimator(VARIANT_CARDS[variant])


def choice(position):
    return expert.make_strategy(hello(position.game.variant))(position.request())


def test_on_the_last_turn_it_gambles_when_a_score_would_lose():
    last_turn = {"turn": 1, "dice": (1, 5, 5, 5, 5, 6), "active": [[], ["any-two", "odds"]]}
    assert choice(Position(scores=[100, 80], **last_turn)) == {"do": "score", "card": "odds", "points": 21}
    position = Position(scores=[100, 75], **last_turn)
    assert choice(position) == {"do": "reroll", "card": "any-two"}
    position.play({"do": "reroll", "card": "any-two"})
    # Throwing the 6 alone wins 1 time in 6. So does throwing the 1 with it, which draws as often too.
    assert choice(position) == {"dice": [1, 6]}


def test_it_uses_a_side_effect_to_win_a_tie():
    active = [["straight", "odds"], ["any-two", "straight", "no-six"]]
    position = Position(turn=1, dice=(1, 1, 3, 3, 5, 6), scores=[101, 90], active=active)
    assert choice(position) == {"do": "score", "card": "any-two", "points": 11}


def test_it_skips_with_a_poor_last_card_early_but_not_when_that_card_wins():
    poor = {"turn": 1, "dice": (1, 1, 1, 2, 3, 4), "active": [VARIANT_CARDS["D"], ["low-three"]]}
    assert choice(Position("D", scores=[20, 20], **poor)) == SKIP
    assert choice(Position("D", scores=[95, 97], **poor))["do"] == "score"


def test_the_chances_of_a_last_turn_are_those_of_the_dice():
    cards = VARIANT_CARDS["C"]
    hands = [0, value.hand_of(cards, ["sixes"])]  # Its thaw leaves the rival a card up, to win a tie.
    some_six, one_six = 1 - (5 / 6) ** 6, (5 / 6) ** 5
    for deficit, chance in [(5, some_six), (6, some_six - one_six), (37, 0)]:
        found = estimator("C").position_value(1, 1, [100, 100 - deficit], hands)
        assert found == pytest.approx(chance, abs=0.003)


def test_a_position_is_worth_more_with_more_points_or_cards_and_the_seats_values_add_up():
    worth = estimator("A").position_value
    even = worth(0, 0, [40, 40], [FULL, FULL])
    assert worth(0, 0, [40, 40], [1, FULL]) < even < worth(0, 0, [50, 40], [FULL, FULL])
    assert even + worth(1, 0, [40, 40], [FULL, FULL]) == pytest.approx(1)
    assert sum(worth(seat, 2, [30, 55, 41, 90], [3, 7, 9, 1]) for seat in range(4)) == pytest.approx(2)
    assert [worth(seat, 3, [101, 101, 90], [1, 3, FULL]) for seat in range(3)] == [0.5, 1, 0]


@pytest.mark.parametrize(("variant", "error"), [*((variant, 0.015) for variant in "ABCD"), ("random", 0.04)])
def test_the_stored_values_agree_with_a_search_of_the_next_turn(variant, error):
    tables, errors = value.Tables(variant), []
    judge = tables.estimator(VARIANT_CARDS.get(variant, VARIANT_CARDS["D"]))
    for scores in [(10, 14), (45, 38), (66, 75), (88, 84)]:
        for seat, hand, rival_hand in [(0, 0b10110, 0b00111), (1, 0b01101, FULL), (1, 0b00011, 0b11000)]:
            hands = [hand, rival_hand] if seat == 0 else [rival_hand, hand]
            searched = search.Turn(judge, seat, scores, hands).keeps(hand, 4)[-1]  # It keeps no dice.
            errors.append(abs(searched - judge.position_value(seat, seat, scores, hands)))
    assert sum(errors) / len(errors) < error


def test_the_build_command_gives_the_stored_values_near_the_finish():
    cards = VARIANT_CARDS["B"]
    solved = exact.solve(cards, 6)
    worth = estimator("B").position_value
    stored = [[worth(0, 0, [94, 96], [hand, rival]) for rival in range(32)] for hand in range(32)]
    assert np.abs(solved[0, 5, 3] - stored).mean() < 0.01
    assert build.last_turn_table(cards) == value.Tables("B").stored["last_turn"]
    assert build.solitaire_table(cards) == value.Tables("random").stored["solitaire"][value.cards_key(cards)]


def test_in_every_set_of_random_a_full_hand_beats_an_empty_one():
    tables = value.Tables("random")
    for cards in combinations(CARDS, 5):
        worth = tables.estimator(cards).position_value
        assert worth(0, 0, [50, 50], [FULL, 0]) > 0.5 > worth(0, 0, [50, 50], [0, FULL])


@pytest.mark.parametrize(("variant", "players"), [*((variant, 2) for variant in VARIANTS), ("random", 4)])
def test_it_beats_the_baseline(variant, players):
    strategy = expert.make_strategy(hello(variant, players, move_time=0.01))
    assert share_beaten(strategy, baseline.choose, variant, deals=16 // players, players=players) > 0.7


def test_earlier_matches_change_nothing():
    def choices(strategy, deal):
        return play_match("dicy-cards", [strategy] * 3, variant="random", round=deal).choices

    used = expert.make_strategy(hello("random", 3))
    choices(used, 0)
    assert choices(used, 1) == choices(expert.make_strategy(hello("random", 3)), 1)
