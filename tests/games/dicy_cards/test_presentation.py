import pytest

from tests.games.dicy_cards.helpers import SKIP, Position

NAMES = ["north", "south"]
DICE = (2, 2, 3, 5, 5, 6)


def told(position):
    return [position.game.describe_event(event, NAMES) for event in position.log.take(None)]


def test_a_turn_is_told_move_by_move():
    position = Position(dice=DICE, scores=[90, 0], round=9)
    position.play({"do": "reroll", "card": "odds"})
    position.play({"dice": [2, 3]}, throws=[6, 1])
    position.score("any-two")
    position.play({"card": "no-six"})
    position.play(SKIP)
    position.play({"card": "odds"})
    assert told(position) == [
        "north freezes odds to reroll.",
        "north throws 2 3 again and has 1 2 5 5 6 6.",
        "north scores 12 with any-two and has 102. This round is the last.",
        "south must freeze a card: no-six.",
        "south rolls 1 1 1 1 1 1.",
        "south skips and thaws every card.",
        "north must thaw a card: odds.",
        "north wins with 102 points.",
    ]


@pytest.mark.parametrize(
    ("scores", "ranks", "text"),
    [
        ([101, 101], [1, 0], "south wins with 101 points, on active cards."),
        ([101, 101], [0, 0], "north and south share the win with 101 points."),
        ([1, 0], [0, 1], "The match stops at the limit of 200 rounds. north wins with 1 point."),
    ],
)
def test_the_finish_says_why(scores, ranks, text):
    event = {"type": "finish", "round": 200, "scores": scores, "ranks": ranks}
    assert Position().game.describe_event(event, NAMES) == text


def test_choices_are_put_in_words():
    position = Position(dice=DICE, active=[["any-two"], []])
    view, describe = position.state.view(0), position.game.describe_action
    assert [describe("turn", action, view) for action in position.legal] == [
        "Score 11 with any-two (5 6); each neighbour freezes a card",
        "Reroll by freezing any-two (your last card: you must then skip)",
        "Skip: thaw all your cards; every other player thaws one",
    ]
    assert describe("reroll", {"dice": [2, 6]}, view) == "Throw 2 6, keep 2 3 5 5"
    assert describe("thaw", {"card": "odds"}, view) == "Thaw odds"


def test_the_scene_shows_the_dice_and_each_seats_active_and_frozen_cards():
    position = Position(dice=DICE, active=[["straight", "odds"], ["any-two", "two-pairs"]])
    position.play({"do": "score", "card": "odds", "points": 13}, throws=[6, 5, 4, 3, 2, 1])
    dice, north, south = position.game.draw(position.view, position.log.take(None), NAMES).rows
    assert [piece.dice for piece in dice.pieces] == [(1,), (2,), (3,), (4,), (5,), (6,)]
    assert (dice.note, north.note, south.note) == ("south to play", "13 points", "0 points")
    assert [(piece.title, piece.subtitle, piece.mark, piece.badge) for piece in north.pieces] == [
        ("any-two", "frozen", "frozen", ""),
        ("straight", "active", "none", ""),
        ("two-pairs", "frozen", "frozen", ""),
        ("odds", "frozen", "frozen", "+13"),
        ("no-six", "frozen", "frozen", ""),
    ]
    assert [piece.subtitle for piece in south.pieces[:3]] == ["worth 11", "frozen", "no score"]
    assert south.pieces[0].help == "Any two dice score their sum; each neighbour freezes a card."
