from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.fika import CARDS, SUITS, multipliers, objectives_met, score_round
from tests.games.fika.tables import cards

EMPTY = "- - - - -"


def scored(first, second=EMPTY, groups=(), order=SUITS):
    """`groups` are pairs of a space and the seat with three cups."""
    street = [{"slot": slot, "triple": triple, "card": None} for slot, triple in groups]
    return score_round([cards(first), cards(second)], street, order)


@pytest.mark.parametrize(
    ("cafe", "pay"),
    [
        ("p1 g1 - - -", [5, 5, 0, 0, 0]),
        ("p1 - - g5 b5", [5, 0, 0, 0, 0]),  # A card need not be part of its pattern.
        ("p1 g4 b4 g5 b5", [5, 0, 0, 0, 0]),  # Two pairs pay once.
        ("p1 - g1 - -", [0, 0, 0, 0, 0]),
        ("p1 g2 b4 g6 b1", [0, 0, 0, 0, 0]),  # The ends are not neighbours.
        ("p1 g2 - - b6", [0, 6, 0, 0, 0]),
        ("b6 g2 p2 - p1", [0, 6, 6, 0, 5]),
        ("- p1 g2 - b6", [0, 0, 0, 0, 0]),
        ("p6 g2 - - b6", [0, 0, 0, 0, 0]),
        ("p3 g3 b3 - -", [0, 0, 0, 0, 0]),
        ("g4 p1 p3 p6 -", [7, 0, 0, 0, 0]),
        ("- - b2 b4 b1", [0, 0, 0, 7, 0]),
        ("p4 p1 - p3 -", [0, 0, 0, 0, 0]),
        ("p4 p1 g2 b5 p3", [0, 0, 0, 0, 0]),
        ("p5 - g1 b2 p3", [8, 0, 0, 0, 0]),
        ("- p5 g4 b3 -", [0, 8, 0, 0, 0]),
        ("p5 g4 b5 - -", [0, 0, 0, 0, 0]),
        ("p5 g3 b1 - -", [0, 0, 0, 0, 0]),
        ("p5 g4 - b3 -", [0, 0, 0, 0, 0]),
        ("p5 g6 b1 - -", [0, 0, 0, 0, 0]),  # Numbers do not wrap.
        ("g4 p5 - - b3", [0, 0, 0, 0, 0]),  # Nor do slots.
        ("- g1 b2 - p5", [0, 0, 0, 0, 0]),  # A gap is no zero.
        ("p1 p3 g6 p5 p2", [0, 0, 9, 0, 0]),
        ("p6 p3 - p5 p2", [9, 0, 0, 0, 0]),
        ("p6 p3 g1 p5 b2", [0, 0, 0, 0, 0]),
        ("p2 p3 p4 p5 p6", [0, 0, 7, 8, 9]),
    ],
)
def test_objectives(cafe, pay):
    assert scored(cafe).cafes[0].pay == pay
    assert scored(EMPTY, cafe).cafes[1].coins == sum(pay)


def test_a_group_triples_one_side_and_doubles_the_other():
    first, second = scored("p3 p1 g1 - b3", "g3 b5 b4 - -", groups=[(0, 0), (1, 1)]).cafes
    assert first.pay == [21, 10, 5, 0, 0]
    assert second.pay == [14, 0, 0, 0, 0]


def test_groups_beside_the_street_multiply_nothing():
    assert multipliers([{"slot": None, "triple": None}, {"slot": 4, "triple": 1}], 0) == [1, 1, 1, 1, 2]


def test_objectives_met_has_a_bit_for_each_number():
    assert objectives_met(cards("p1 p2 p3 g3 p6")) == 0b1110110
    assert objectives_met(cards(EMPTY)) == 0


def test_a_whole_round():
    result = scored("p1 p3 p4 p5 g6", "b6 b4 b5 g2 b2", groups=[(1, 0), (3, 1)])
    assert [cafe.pay for cafe in result.cafes] == [[0, 21, 7, 16, 9], [9, 14, 8, 0, 0]]
    assert result.cafes[1].numbers == (3, 4, 5, 2, 2)
    assert result.winner == 0


class TestSixFacingOne:
    def test_it_is_no_longer_a_six(self):
        assert scored("p1 g2 - - b6").cafes[0].coins == 6
        assert scored("p1 g2 - - b6", "- - - - g1").cafes[0].coins == 0

    def test_it_cannot_become_a_one(self):
        assert scored("p1 b6 - - -", "- g1 - - -").cafes[0].coins == 0

    def test_a_one_elsewhere_changes_nothing(self):
        assert scored("b6 - - - -", "- g1 - - -").cafes[0].numbers[0] == 6

    def test_it_keeps_its_suit_objective_and_price(self):
        assert scored("p6 p3 - p5 p2", "g1 - - - -").cafes[0].pay == [9, 0, 0, 0, 0]

    def test_it_does_not_gain_the_objective_of_its_new_number(self):
        score = scored("p6 g4 b3 - g5", "g1 - - - -").cafes[0]
        assert (score.numbers[0], score.pay) == (5, [0, 0, 0, 0, 8])

    def test_it_takes_the_number_that_earns_most(self):
        # As a 3 it makes a pair, for 5. As a 4 it makes a run, for 8. A tripled 1 turns that round.
        assert scored("p1 g5 b6 p3 -", "- - g1 - -").cafes[0].pay == [0, 8, 0, 0, 0]
        assert scored("p1 g5 b6 p3 -", "- - g1 - -", groups=[(0, 0)]).cafes[0].pay == [15, 0, 0, 0, 0]

    def test_several_are_chosen_together(self):
        score = scored("g2 p6 b6 - p5", "- g1 b1 - -").cafes[0]
        assert (score.numbers, score.coins) == ((2, 3, 4, 0, 5), 8)

    def test_equal_coins_go_to_the_best_tie_break(self):
        assert scored("p6 - - - -", "g1 - - - -").cafes[0].numbers[0] == 5
        # Either 3 4 5 or 5 4 3 makes a run: the stronger suit takes the 5.
        cafe, facing = "b6 g4 p6 - g5", "g1 - b1 - -"
        assert scored(cafe, facing).cafes[0].numbers[:3] == (3, 4, 5)
        assert scored(cafe, facing, order=["brown", "green", "pink"]).cafes[0].numbers[:3] == (5, 4, 3)

    def test_coins_come_before_the_tie_break(self):
        assert scored("p6 g2 - b1 -", "g1 - - - -").cafes[0].numbers[0] == 2


@pytest.mark.parametrize(
    ("winner", "loser", "order"),
    [
        ("p5 - g1 - -", "p4 - g6 - b6", "pgb"),  # The highest card of the strongest suit.
        ("p4 - g6 - b6", "p5 - g1 - -", "gpb"),
        ("p5 - - - -", "p4 - p3 - p2", "pgb"),  # Not the sum, nor the count.
        ("- - p1 - -", "g6 - - - b6", "pgb"),  # A card beats none.
        ("g2 - - - -", "b6 - g1 - -", "pgb"),  # Neither has the strongest suit.
        ("b2 - - - -", "- - b1 - -", "pgb"),  # Nor the second.
        ("p6 - - - -", "g1 - p4 - -", "pgb"),  # A changed 6 is a 5 at best...
        ("g1 - p5 - p2", "p6 - - - -", "pgb"),  # ...so the next card decides: one beats none,
        ("p6 - p3 - -", "g1 - p5 - p2", "pgb"),  # and a 3 beats a 2.
        ("g1 - p5 - -", "p6 - b5 - -", "pgb"),  # Level in the strongest suit: on to the second,
        ("p6 - b5 - -", "g1 - p5 - -", "pbg"),  # whichever that is,
        ("p6 - b2 - -", "b1 - p5 - -", "pgb"),  # and then the third.
    ],
)
def test_tie_breaks(winner, loser, order):
    suits = [{"p": "pink", "g": "green", "b": "brown"}[letter] for letter in order]
    for seat, cafes in enumerate([(winner, loser), (loser, winner)]):
        result = scored(*cafes, order=suits)
        assert result.cafes[0].coins == result.cafes[1].coins
        assert result.winner == seat


def test_a_six_lowered_for_coins_stays_low_in_the_tie_break():
    # Each side earns 5 for a pair, for which the pink 6 counts as a 2. So the pink 3 is the highest.
    result = scored("p6 g2 - b1 -", "g1 - p3 g3 -")
    assert ([cafe.coins for cafe in result.cafes], result.winner) == ([5, 5], 1)


def test_coins_come_before_suits():
    assert scored("b1 g1 - - -", "p6 - p5 - p4").winner == 0


def slow_merit(cafe, facing, cups, order):
    """Coins and tie-break by trying everything, with text patterns in place of the engine's arithmetic."""
    suits = "".join(card[0] if card else "-" for card in cafe)
    options = [
        "-" if not card else "2345" if card[-1] == "6" and (other or " ")[-1] == "1" else card[-1]
        for card, other in zip(cafe, facing, strict=True)
    ]
    merits = []
    for line in map("".join, product(*options)):
        pays = {
            "1": 5 * any(digit * 2 in line for digit in "123456"),
            "2": 6 * (line[0] + line[4] in ("16", "61")),
            "4": 7 * any(letter * 3 in suits for letter in "pgb"),
            "5": 8 * any(run in line or run[::-1] in line for run in ("123", "234", "345", "456")),
            "6": 9 * any(suits.count(letter) > 3 for letter in "pgb"),
        }
        coins = sum(pays.get(c[-1], 7 * (n > 1)) * n for c, n in zip(cafe, cups, strict=True) if c)
        ranking = [sorted(line[i] for i in range(5) if suits[i] == suit[0])[::-1] for suit in order]
        merits.append((coins, ["".join(digits).ljust(5, "0") for digits in ranking]))
    return max(merits)


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_scores_agree_with_a_slow_count_and_never_end_level(rng):
    for _ in range(100):
        dealt = rng.sample([*CARDS, None, None], 10)
        cafes, order = [dealt[:5], dealt[5:]], rng.sample(SUITS, 3)
        groups = [
            {"slot": slot, "triple": rng.randrange(2)} for slot in rng.sample(range(5), rng.randrange(3))
        ]
        merits = [slow_merit(cafes[s], cafes[1 - s], multipliers(groups, s), order) for s in (0, 1)]
        result = score_round(cafes, groups, order)
        assert [cafe.coins for cafe in result.cafes] == [coins for coins, _ in merits]
        assert merits[result.winner] > merits[1 - result.winner]
