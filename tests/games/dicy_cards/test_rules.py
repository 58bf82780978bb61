from collections import Counter

import pytest

from arena.core import KeyedChance
from arena.games.dicy_cards import DicyCards
from arena.games.registry import make_table
from arena.sdk import play_match
from tests.games.dicy_cards.helpers import SKIP, Position

A = ("any-two", "straight", "two-pairs", "odds", "no-six")
B = ("any-two", "low-three", "straight", "two-pairs", "no-six")
C = ("straight", "forty", "sixes", "odds", "unlike-sum")
DICE = (2, 2, 3, 5, 5, 6)


def reroll(card):
    return {"do": "reroll", "card": card}


def seats_that_choose(position, decision):
    seats = []
    while position.asked and position.asked[0][1] == decision:
        seats.append(position.asked[0][0])
        position.play(position.legal[0])
    return seats


def test_a_match_starts_with_seat_0_and_every_card_active():
    assert make_table("dicy-cards").variant == "A"
    state = DicyCards("A", 3, {}, {}).start(KeyedChance("start"), None)
    view = state.view(1)
    assert list(state.pending()) == [0]
    assert (view["seat"], view["round"], view["turn"], view["cards"]) == (1, 1, 0, A)
    assert (view["scores"], view["active"]) == ((0, 0, 0), (A, A, A))
    assert view["dice"] == tuple(sorted(KeyedChance("start").dice(6, "roll", 0, 1, 0)))


def test_random_draws_five_of_the_twelve_evenly():
    game = DicyCards("random", 2, {}, {})
    views = [game.start(KeyedChance(str(deal)), None).view(0) for deal in range(600)]
    assert all(len(set(view["cards"])) == 5 and view["active"] == (view["cards"],) * 2 for view in views)
    drawn = Counter(card for view in views for card in view["cards"])
    assert len(drawn) == 12
    assert all(200 < count < 300 for count in drawn.values())  # 250 expected, give or take 12.


def test_a_turn_offers_scores_then_rerolls_then_a_skip():
    position = Position(dice=DICE, active=[("straight", "two-pairs", "no-six"), A])
    assert position.legal == [
        {"do": "score", "card": "straight", "points": 11},
        {"do": "score", "card": "two-pairs", "points": 14},
        *map(reroll, ("straight", "two-pairs", "no-six")),
        SKIP,
    ]


def test_scoring_adds_the_points_freezes_the_card_and_passes_the_turn():
    position = Position(dice=DICE, scores=[7, 3])
    position.score("odds")
    assert position.view["scores"] == (20, 3)
    assert position.view["active"] == (("any-two", "straight", "two-pairs", "no-six"), A)
    assert position.asked == [(1, "turn")]


def test_a_reroll_freezes_a_card_without_its_side_effect_and_throws_the_chosen_dice():
    position = Position(dice=DICE)
    position.play(reroll("any-two"))
    assert position.asked == [(0, "reroll")]
    position.play({"dice": [2, 6]}, throws=[4, 1])
    assert position.asked == [(0, "turn")]
    assert (position.view["dice"], position.view["rerolls"]) == ((1, 2, 3, 4, 5, 5), 1)
    assert (position.view["active"], position.view["scores"]) == ((A[1:], A), (0, 0))


@pytest.mark.parametrize(("dice", "count"), [((4,) * 6, 6), (DICE, 35), ((1, 2, 3, 4, 5, 6), 63)])
def test_each_selection_of_at_least_one_die_is_offered_once(dice, count):
    offered = [tuple(action["dice"]) for action in Position(dice=dice, phase="reroll").legal]
    assert len(set(offered)) == len(offered) == count
    assert all(chosen and Counter(chosen) <= Counter(dice) for chosen in offered)
    assert offered == sorted(map(tuple, map(sorted, offered)), key=lambda chosen: (len(chosen), chosen))


def test_every_card_may_be_spent_and_then_only_a_skip_is_left():
    position = Position()
    for card in A:
        position.play(reroll(card))
        position.play(position.legal[0])
    assert position.legal == [SKIP]


def test_a_skip_thaws_all_own_cards_and_one_of_each_other_player():
    position = Position(players=4, turn=2, active=[A[:3], A, (), ()])
    position.play(SKIP)
    assert position.view["active"][2] == A
    assert position.view["affected"] == (3, 0)
    position.play({"card": "odds"})
    assert position.asked == [(0, "thaw")]
    assert position.legal == [{"card": "odds"}, {"card": "no-six"}]  # There is no declining.
    position.play({"card": "no-six"})
    assert position.view["active"] == ((*A[:3], "no-six"), A, A, ("odds",))
    assert position.asked == [(3, "turn")]


def test_a_skip_with_nothing_frozen_still_makes_the_others_thaw():
    position = Position(active=[A, ()])
    position.play(SKIP)
    assert position.asked == [(1, "thaw")]


@pytest.mark.parametrize(
    ("card", "players", "mover", "seats"),
    [
        ("any-two", 2, 0, [1]),
        ("any-two", 3, 1, [2, 0]),
        ("any-two", 4, 0, [1, 3]),
        ("any-two", 4, 2, [3, 1]),
        ("low-three", 2, 1, [0]),
        ("low-three", 4, 2, [3, 0, 1]),
        ("straight", 4, 0, []),
    ],
)
def test_who_freezes_and_in_what_order(card, players, mover, seats):
    position = Position("B", players, turn=mover, dice=DICE)
    position.score(card)
    assert seats_that_choose(position, "freeze") == seats
    sizes = [len(active) for active in position.view["active"]]
    assert sizes == [4 if seat in (mover, *seats) else 5 for seat in range(players)]


def test_the_affected_player_chooses_among_their_active_cards():
    position = Position(dice=DICE, active=[A, ("straight", "odds")])
    position.score("any-two")
    assert (position.view["turn"], position.legal) == (0, [{"card": "straight"}, {"card": "odds"}])
    position.play({"card": "odds"})
    assert position.view["active"][1] == ("straight",)


def test_a_player_with_nothing_to_freeze_is_passed_over():
    position = Position("B", 3, dice=DICE, active=[B, (), B])
    position.score("low-three")
    assert seats_that_choose(position, "freeze") == [2]


def test_sixes_thaw_the_neighbours_only():
    position = Position("C", 4, dice=DICE, active=[C, (), (), ()])
    position.score("sixes")
    assert seats_that_choose(position, "thaw") == [1, 3]
    assert position.view["active"][1:] == (("straight",), (), ("straight",))


def test_the_round_is_finished_after_100_and_a_later_seat_can_overtake():
    position = Position(players=3, turn=1, dice=DICE, scores=[99, 87, 95])
    position.score("odds")
    assert (position.view["scores"], position.asked) == ((99, 100, 95), [(2, "turn")])
    position.score("odds")  # Six ones.
    assert position.asked == []
    assert position.state.outcome()[:2] == ([2, 1, 0], [99, 100, 101])


@pytest.mark.parametrize(("before", "asked"), [(86, [(0, "turn")]), (87, [])])
def test_99_points_play_on_and_100_end_the_match(before, asked):
    position = Position(turn=1, dice=DICE, scores=[0, before])
    position.score("odds")
    assert position.asked == asked


def test_ties_go_to_the_most_active_cards_and_are_then_shared():
    position = Position(players=4, scores=[104, 104, 104, 103], active=[A[:2], A[:1], A[3:], A])
    assert position.state.outcome().ranks == [0, 2, 0, 3]


def test_a_side_effect_on_the_last_turn_can_break_a_tie():
    position = Position(turn=1, dice=DICE, scores=[105, 94], active=[A[:2], A[:3]])
    position.score("any-two")
    assert seats_that_choose(position, "freeze") == [0]
    assert position.asked == []
    assert position.state.outcome()[:2] == ([1, 0], [105, 105])


def test_a_match_stops_after_200_rounds_and_is_ranked_as_it_stands():
    rounds = []

    def scores_once(request):
        rounds.append(request.view["round"])
        return 0 if request.view["round"] == 200 else SKIP

    played = play_match("dicy-cards", [lambda request: SKIP, scores_once], variant="C")
    assert rounds == list(range(1, 201))
    assert (played.ranks, played.scores[0]) == ([1, 0], 0)
