"""The deal, the order of play, and how rounds and matches end."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.core import EventLog, KeyedChance, RandomChance, State
from arena.games.fika import CARDS
from tests.games.fika.tables import GAME, PASS, Table, cards, steps, trade

HANDS = "p1 p2 g3 g4 b5 b6", "g1 g2 p3 p4 p5 g6"


def test_the_deal():
    view = GAME.start(KeyedChance("deal"), None).view(None)
    assert [len(hand) for hand in view["hands"]] == [6, 6]
    assert len(view["supply"]) == 4
    assert [(group["slot"], group["triple"]) for group in view["groups"]] == [(None, None)] * 2
    assert view["cafes"] == [[None] * 5] * 2
    assert (view["round"], view["tips"], view["suit_order"]) == (1, [0, 0], [])


def test_seat_0_names_the_strongest_suit_and_seat_1_the_second():
    table = Table(HANDS)
    table.state = GAME.start(KeyedChance("deal"), None)
    assert (table.asked, len(table.legal)) == ((0, "rank_suit"), 3)
    table.act({"suit": "brown"})
    assert (table.asked, table.legal) == ((1, "rank_suit"), [{"suit": "pink"}, {"suit": "green"}])
    assert table.view(1)["suit_order"] == ["brown"]
    table.act({"suit": "green"})
    assert table.view(0)["suit_order"] == ["brown", "green", "pink"]
    assert [decision.name for decision in table.state.pending().values()] == ["play", "play"]


@pytest.mark.parametrize(
    ("first", "second", "leader"),
    [("b5", "p4", 0), ("p2", "g6", 1), ("p1", "g1", 0), ("g3", "p3", 1), ("b6", "g6", 1)],
)
def test_the_higher_number_goes_first_and_then_the_stronger_suit(first, second, leader):
    table = Table(HANDS).reveal(first, second)
    assert table.asked == (leader, "place")
    assert table.view(1 - leader)["revealed"] == cards(f"{first} {second}")
    assert table.place(3).asked == (leader, "effect")
    assert table.view(1 - leader)["placed"] == 3
    assert table.act(PASS).asked == (1 - leader, "place")
    assert table.view(leader)["placed"] is None


def test_a_card_goes_in_any_empty_slot():
    table = Table(("p1 p2 g3 g4", "g1 g2 p3 p4"), ("b5 - - b6 -", "- p5 g6 - -")).reveal("g4", "g1")
    assert table.legal == [{"slot": 1}, {"slot": 2}, {"slot": 4}]


def last_turn(**more):
    return Table(("p2 g4", "g1 b2"), ("p1 p3 p4 p5 -", "b6 b4 b5 g2 -"), **more)


def test_the_round_ends_only_after_both_cards_of_the_turn():
    table = last_turn().reveal("g4", "g1").play(4)
    assert table.view()["finished"] is None
    assert {action.get("cafe") for action in table.place(4).legal} == {None, 0, 1}
    table.act(PASS)
    # Seat 0: two 4s and a 5. Seat 1: the 6 faces a 1 and becomes a 3, so the 4 and the 5 pay.
    [event] = table.events("round_end", seat=1)
    assert (event["coins"], event["winner"]) == ([22, 15], 0)
    assert event["cafes"] == [cards("p1 p3 p4 p5 g4"), cards("b6 b4 b5 g2 g1")]
    assert event["groups"] == [{"slot": None, "triple": None, "card": None}] * 2
    assert event["suit_order"] == ["pink", "green", "brown"]
    assert table.events("round_end", seat=0) == [event]


def test_the_loser_starts_the_next_round_on_a_clean_table():
    table = last_turn().reveal("g4", "g1").play(4).play(4)
    view = table.view(1)
    assert table.asked == (1, "rank_suit")
    assert (view["round"], view["tips"], view["suit_order"], len(view["hand"])) == (2, [1, 0], [], 6)
    assert view["cafes"] == [[None] * 5] * 2
    assert table.act({"suit": "pink"}).asked == (0, "rank_suit")


def test_two_tips_win():
    table = last_turn(tips=(1, 1)).reveal("g4", "g1").play(4).play(4)
    assert table.state.pending() == {}
    assert table.state.outcome()[:2] == ([0, 1], [2, 1])


def test_each_round_has_its_own_deal_whatever_was_played():
    def deals(choice):
        chance, log = KeyedChance("deal"), EventLog(2)
        state = GAME.start(chance, log)
        while pending := state.pending():
            state.apply({seat: legal[choice] for seat, (_, legal) in pending.items()}, chance, log)
        return [event["cards"] for event in log.take(0) if event["type"] == "hand"][:2]

    assert deals(0) == deals(-1)
    assert deals(0)[0] != deals(0)[1]


class TestExtraPlays:
    def one_behind(self):
        """Seat 0 fills its cafe a turn early."""
        table = Table(("p4 p5 p6", "g1 b2 b6"), ("p1 p2 p3 - -", "g2 g3 g5 - -"))
        return table.reveal("p4", "b2").play(3, trade([0], p5=0, p6=4)).play(3)

    def far_behind(self, hand):
        table = Table(("p4 p5", hand), ("p1 p2 p3 p6 -", "g2 - - - -"))
        return table.reveal("p5", "b2").play(4).play(1)

    def test_the_other_seat_must_play_on_alone(self):
        table = self.one_behind()
        assert (table.view(1)["finished"], table.asked) == (0, (1, "play"))
        assert table.legal == [{"card": "brown6"}, {"card": "green1"}]

    def test_they_end_when_the_cafe_is_full(self):
        assert len(self.one_behind().choose("b6").play(4).events("round_end")) == 1

    def test_there_are_at_most_two(self):
        table = self.far_behind("b2 b3 b5 b6 g1").choose("b6").play(2)
        assert (table.view(1)["extra_plays"], table.events("round_end")) == (1, [])
        [event] = table.choose("g1").play(4).events("round_end")
        assert event["cafes"][1] == cards("g2 b2 b6 - g1")

    @pytest.mark.parametrize("played", ["g1", "b6"])
    def test_they_cannot_touch_the_finished_cafe(self, played):
        assert {action.get("cafe") for action in self.one_behind().choose(played).place(4).legal} == {None, 1}

    def test_a_2_has_nothing_to_exchange_with(self):
        table = Table(("p4 p5", "b2 b3 b1"), ("p1 p3 p6 p2 -", "g2 g3 g4 - -"))
        assert table.reveal("p5", "b1").play(4).play(3).choose("b2").place(4).legal == [PASS]

    def test_groups_can_still_be_moved_and_peeked_at(self):
        table = self.far_behind("b2 b3 b5 b6 g1").choose("b5").play(2, {"do": "group", "group": 0, "slot": 3})
        [event] = table.choose("b3").peek(3, 1, put_back="g1").events("round_end")
        # The group doubles the finished cafe's 6: 18, and 8 for the 5. Seat 1's 3 is tripled.
        assert event["coins"] == [26, 21]

    def test_seat_0_gets_them_too(self):
        table = Table(("g1 g4", "p5 p6"), ("g2 g3 g5 b1 -", "p1 p2 p3 p4 -"))
        table.reveal("g4", "p5").play(4).play(4, trade([0, 1], g1=1))
        assert (table.view(0)["finished"], table.asked) == (1, (0, "play"))


def assert_all_cards_are_there(view):
    groups = [group["card"] for group in view["groups"]]
    places = [*view["hands"], *view["cafes"], view["supply"], view["revealed"], groups]
    assert sorted(card for place in places for card in place if card) == sorted(CARDS)
    assert len(view["supply"]) == 4
    for seat in (0, 1):
        held = [*view["hands"][seat], *view["cafes"][seat], view["revealed"][seat]]
        assert sum(map(bool, held)) == (7 if view["peeking"] is not None and view["active"] == seat else 6)


@settings(max_examples=60)
@given(st.integers())
def test_18_cards_are_always_accounted_for_and_every_match_ends(seed):
    for count, (state, _) in enumerate(steps(seed)):
        assert count < 400
        assert_all_cards_are_there(state.view(None))
    assert sorted(state.outcome().scores) in ([0, 2], [1, 2])


@settings(max_examples=20)
@given(st.integers())
def test_seats_that_stall_with_trades_cannot_hold_a_match_up(seed):
    def delay(action):
        return len(action.get("take", ())) - len(action.get("put", ())) + (action.get("card", " ")[-1] == "4")

    rng = Random(seed)
    state = GAME.start(RandomChance(rng), None)
    for _ in range(400):
        if pending := state.pending():
            choices = {
                s: max(legal, key=lambda a: delay(a) + rng.random()) for s, (_, legal) in pending.items()
            }
            state.apply(choices, RandomChance(rng), None)
    assert not state.pending()


@settings(max_examples=5)
@given(st.integers())
def test_a_rollout_from_any_point_ends_properly_and_leaves_the_original_alone(seed):
    for state, _ in steps(seed):
        before, copy = state.view(None), state.clone()
        copy.play_out(Random(seed))
        assert_all_cards_are_there(copy.view(None))
        assert (copy.pending(), max(copy.tips)) == ({}, 2)
        assert state.view(None) == before


@pytest.mark.parametrize("hands", [("p4 g3 g1", "b4 b6 b2"), ("b4 p5 b2", "g1 g3 p4")])
def test_fast_rollouts_end_like_plain_ones(hands):
    start = Table(hands, ("p1 - p3 p6 -", "g2 g4 - g5 -"), tips=(1, 1)).state

    def endings(play_out):
        rng, counts = Random(1), Counter()
        for _ in range(1500):
            play_out(state := start.clone(), rng)
            view = state.view(None)
            counts.update((s, slot, card) for s in (0, 1) for slot, card in enumerate(view["cafes"][s]))
            counts.update([("winner", view["tips"][0]), ("finished", view["finished"])])
            counts.update(tuple(group.values()) for group in view["groups"])
        return counts

    fast, plain = endings(type(start).play_out), endings(State.play_out)
    for key in fast | plain:
        assert abs(fast[key] - plain[key]) <= 4 * (fast[key] + plain[key]) ** 0.5, key
