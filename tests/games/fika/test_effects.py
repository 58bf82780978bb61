import pytest

from tests.games.fika.tables import PASS, Table, card, cards, trade


def placed(text, slot=2):
    """Seat 0 has just placed a card, after seat 1 put its brown 6 in slot 4 (or before, for the pink 6)."""
    spare = [other for other in ("p2", "p3", "p4", "p5", "p6", "g1") if other != text]
    hand, supply = [text, *spare[:3]], [*spare[3:], "g6", "b5"]
    table = Table((" ".join(hand), "b6 b1 b2 b3"), ("p1 g2 - - -", "g3 - g4 - -"), " ".join(supply), "g5 b4")
    table.reveal(text, "b6")
    return table.place(slot) if text == "p6" else table.play(4).place(slot)


@pytest.mark.parametrize("text", ["g1", "p2", "p3", "p4", "p5", "p6"])
def test_every_effect_is_optional(text):
    table = placed(text)
    before = table.view()
    assert table.legal[0] == PASS
    after = table.act(PASS).view()
    assert all(after[key] == before[key] for key in ("cafes", "hands", "supply", "groups"))


class TestOne:
    def test_any_supply_card_for_any_cafe_card_itself_included(self):
        legal = placed("g1").legal[1:]
        assert len(legal) == 4 * 6
        assert {(a["cafe"], a["slot"]) for a in legal} == {(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (1, 4)}
        assert {a["card"] for a in legal} == set(cards("p5 p6 g6 b5"))

    def test_the_cards_change_places_and_the_new_one_does_not_fire(self):
        table = placed("g1").act({"do": "supply", "card": "pink6", "cafe": 1, "slot": 2})
        assert table.view()["cafes"][1] == cards("g3 - p6 - b6")
        assert table.view()["supply"] == cards("p5 g4 g6 b5")
        assert [decision.name for decision in table.state.pending().values()] == ["play", "play"]


class TestTwo:
    def test_both_slots_must_hold_a_card(self):
        assert placed("p2").legal == [PASS, {"do": "across", "slot": 0}, {"do": "across", "slot": 2}]

    def test_it_can_cross_the_street_itself(self):
        table = placed("p2").act({"do": "across", "slot": 2})
        assert table.view()["cafes"] == [cards("p1 g2 g4 - -"), cards("g3 - p2 - b6")]


class TestThree:
    def test_either_group_can_be_taken_and_any_hand_card_put_back(self):
        table = placed("p3")
        assert table.legal == [PASS, {"do": "peek", "group": 0}, {"do": "peek", "group": 1}]
        table.act({"do": "peek", "group": 1})
        assert table.asked == (0, "put_back")
        assert table.view(0)["hand"] == [action["card"] for action in table.legal] == cards("b4 p2 p4 p5")

    @pytest.mark.parametrize(("put_back", "hand"), [("p4", "b4 p2 p5"), ("b4", "p2 p4 p5")])
    def test_the_group_keeps_its_place_and_direction(self, put_back, hand):
        table = Table(("p3 p2 p4 p5", "b5 b1 b2 b3"), ("p1 g2 - - -", "g3 - g4 - -"), under="g5 b4")
        table.reveal("p3", "b5").play(4, {"do": "group", "group": 1, "slot": 3}).peek(2, 1, put_back)
        assert table.view(0)["groups"][1] == {"slot": 3, "triple": 1, "card": card(put_back)}
        assert table.view(0)["hand"] == cards(hand)


class TestFour:
    def test_the_number_of_trades(self):
        # Two other cards, two empty slots and three hand cards.
        legal = placed("p4").legal[1:]
        shapes = [(len(action["take"]), len(action["put"])) for action in legal]
        assert [shapes.count(shape) for shape in [(1, 1), (2, 1), (1, 2), (2, 2)]] == [6, 6, 24, 6]
        assert len({str(action) for action in legal}) == 42

    def test_it_stays_and_only_hand_cards_go_down_in_slot_order(self):
        for action in placed("p4").legal[1:]:
            slots = [placement["slot"] for placement in action["put"]]
            assert set(action["take"]) <= {0, 1}
            assert {placement["card"] for placement in action["put"]} <= set(cards("p2 p3 p5"))
            assert set(slots) <= set(action["take"]) or set(action["take"]) < set(slots)
            assert (slots, action["take"]) == (sorted(set(slots)), sorted(action["take"]))

    @pytest.mark.parametrize(
        ("action", "cafe", "hand"),
        [
            (trade([1], p5=1), "p1 p5 p4 - -", "g2 p2 p3"),
            (trade([0, 1], p5=0, p2=1), "p5 p2 p4 - -", "g2 p1 p3"),
            (trade([0, 1], p3=0), "p3 - p4 - -", "g2 p1 p2 p5"),
            (trade([0, 1], p3=1), "- p3 p4 - -", "g2 p1 p2 p5"),
            (trade([0], p3=0, p2=4), "p3 g2 p4 - p2", "p1 p5"),
        ],
    )
    def test_trades(self, action, cafe, hand):
        view = placed("p4").act(action).view(0)
        assert (view["cafes"][0], view["hand"]) == (cards(cafe), cards(hand))

    def test_alone_in_its_cafe_it_has_nothing_to_trade(self):
        assert Table(("p1 p2 g3 g4 b5 b6", "g1 g2 p3 p4 p5 g6")).reveal("g4", "g1").place(0).legal == [PASS]


class TestFive:
    def test_either_group_can_come_onto_any_space(self):
        table = placed("p5")
        assert [(a["group"], a["slot"]) for a in table.legal[1:]] == [
            (g, s) for g in (0, 1) for s in range(5)
        ]
        table.act({"do": "group", "group": 1, "slot": 3})
        assert [(g["slot"], g["triple"]) for g in table.view(1)["groups"]] == [(None, None), (3, 0)]

    def after_a_group_is_set(self):
        table = Table(("p5 g5 p1 p2 p3 p4", "b1 b2 b3 b4 b5 b6")).reveal("p5", "b5")
        return table.play(0, {"do": "group", "group": 0, "slot": 2})

    def test_one_group_a_space_and_the_other_seat_may_turn_it(self):
        table = self.after_a_group_is_set().place(0)
        moves = [(action["group"], action["slot"]) for action in table.legal[1:]]
        assert moves == [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (1, 1), (1, 3), (1, 4)]
        group = table.act({"do": "group", "group": 0, "slot": 2}).view(0)["groups"][0]
        assert (group["slot"], group["triple"]) == (2, 1)

    def test_a_move_that_changes_nothing_is_not_offered(self):
        table = self.after_a_group_is_set().play(0).reveal("g5", "b1").place(1)
        assert [action["slot"] for action in table.legal[1:] if action["group"] == 0] == [0, 1, 3, 4]


class TestSix:
    def test_any_two_slots_of_either_cafe_unless_both_are_empty(self):
        legal = placed("p6").legal[1:]
        own = [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4], [2, 3], [2, 4]]
        assert [action["slots"] for action in legal if action["cafe"] == 0] == own
        # The brown 6 is revealed but not placed, so it is out of reach.
        other = [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [2, 3], [2, 4]]
        assert [action["slots"] for action in legal if action["cafe"] == 1] == other

    def test_it_can_swap_itself(self):
        table = placed("p6").act({"do": "swap", "cafe": 0, "slots": [0, 2]})
        assert table.view()["cafes"][0] == cards("p6 g2 p1 - -")

    def test_a_move_frees_the_slot_for_the_next_card(self):
        table = placed("p6").act({"do": "swap", "cafe": 1, "slots": [2, 3]})
        assert table.view()["cafes"][1] == cards("g3 - - g4 -")
        assert table.legal == [{"slot": 1}, {"slot": 2}, {"slot": 4}]
