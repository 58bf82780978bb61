from collections import Counter
from itertools import product

import pytest

from arena.games.dicy_cards import CARDS
from arena.games.registry import make_table
from tests.games.dicy_cards.helpers import Position

ROLLS = Counter(tuple(sorted(roll)) for roll in product(range(1, 7), repeat=6))

# Of all 46,656 rolls: the variants with the card, how many rolls score, and their points together.
TABLE = {
    "any-two": ("AB", 46_656, 482_632),
    "low-three": ("BD", 46_656, 313_818),
    "straight": ("ABC", 43_870, 490_450),
    "forty": ("C", 46_656, 886_464),
    "sixes": ("CD", 31_031, 279_936),
    "two-pairs": ("AB", 25_950, 369_600),
    "pair": ("D", 45_936, 768_404),
    "alike": ("D", 46_656, 561_780),
    "odds": ("AC", 45_927, 419_904),
    "unlike": ("D", 46_656, 744_744),
    "no-six": ("AB", 15_625, 281_250),
    "unlike-sum": ("C", 46_656, 650_931),
}


@pytest.mark.parametrize("variant", "ABCD")
def test_the_scores_on_offer_over_all_rolls_match_the_table(variant):
    scoring, summed = Counter(), Counter()
    position = Position(variant)
    for position.state.dice, ways in ROLLS.items():
        for action in position.legal:
            if action["do"] == "score":
                scoring[action["card"]] += ways
                summed[action["card"]] += ways * action["points"]
    expected = {card: (rolls, points) for card, (sets, rolls, points) in TABLE.items() if variant in sets}
    assert ROLLS.total() == 46_656
    assert {card: (scoring[card], summed[card]) for card in scoring} == expected


@pytest.mark.parametrize(
    ("card", "dice", "points"),
    [
        ("any-two", "163425", 11),
        ("low-three", "661324", 6),
        ("straight", "123556", 11),  # The short run 5 6 beats the long run 1 2 3.
        ("straight", "113355", 0),
        ("forty", "666666", 4),
        ("sixes", "126366", 18),
        ("sixes", "123455", 0),
        ("two-pairs", "114466", 20),
        ("two-pairs", "555512", 0),  # Four alike are not two pairs of different values.
        ("pair", "111155", 20),
        ("pair", "123456", 0),
        ("alike", "111166", 20),
        ("alike", "123456", 5),
        ("odds", "123455", 14),
        ("odds", "224466", 0),
        ("unlike", "112266", 12),
        ("no-six", "555555", 30),
        ("no-six", "555556", 0),
        ("unlike-sum", "123456", 20),
    ],
)
def test_a_card_takes_the_best_dice(card, dice, points):
    assert CARDS[card].points(map(int, dice)) == points


def test_setup_says_what_the_cards_do():
    setup = make_table("dicy-cards", "D").setup
    assert (setup["target"], setup["round_limit"]) == (100, 200)
    assert {name: (card["effect"], card["affects"]) for name, card in setup["cards"].items()} == {
        "low-three": ("freeze", "others"),
        "sixes": ("thaw", "neighbours"),
        "pair": (None, None),
        "alike": (None, None),
        "unlike": (None, None),
    }
    assert (
        setup["cards"]["sixes"]["text"] == "One or more sixes score their sum; each neighbour thaws a card."
    )
    assert list(make_table("dicy-cards", "random").setup["cards"]) == list(TABLE)
