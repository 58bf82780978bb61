"""What a seat is told, what it is not, and the worlds that it can imagine."""

import json
from itertools import permutations
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.core import EventLog, RandomChance
from arena.games.fika import CARDS
from arena.games.fika.knowledge import Knowledge, Peek, Sighting
from tests.games.fika.tables import GAME, Table, cards, secretive, steps, through_json, trade


def imagined_groups(state, seat):
    """Every pair of cards that imagined worlds put under the groups."""
    view, rng = through_json(state.view(seat)), Random(0)
    worlds = [GAME.imagine(state.pending()[seat].name, view, rng) for _ in range(300)]
    return {tuple(group["card"] for group in world.view(None)["groups"]) for world in worlds}


def after_a_trade():
    """Seat 1 has been seen to take the green 2 into its hand."""
    table = Table(("p1 p2 p3 p5 p6", "g3 g4 g5 b3 b6"), ("p4 - - - -", "g2 - - - -"), under="b4 b5")
    return table.reveal("p1", "g4").play(1, trade([0], g5=0)).play(1)


def test_a_card_seen_going_into_a_hand_is_there_until_it_is_played():
    table = after_a_trade()
    assert table.view(0)["seen"] == [{"card": "green2", "seat": 1, "groups": []}]
    assert imagined_groups(table.state, 0) == set(permutations(cards("g3 b3 b6 b4 b5"), 2))
    assert table.reveal("p2", "g2").view(0)["seen"] == []


def test_after_a_peek_it_may_be_under_that_group():
    table = after_a_trade().reveal("p2", "g3").peek(2, 1, put_back="b6")
    assert table.view(0)["seen"] == [{"card": "green2", "seat": 1, "groups": [1]}]
    pairs = permutations(cards("g2 b3 b6 b4 b5"), 2)
    assert imagined_groups(table.state, 0) == {pair for pair in pairs if pair[0] != "green2"}


def test_a_look_of_our_own_settles_the_doubt():
    table = after_a_trade().reveal("p2", "g3").peek(2, 1, put_back="b6").play(2)
    view = table.reveal("p3", "b5").play(3).peek(3, 1, put_back="p5").view(0)
    assert [seen for seen in view["seen"] if seen["seat"] == 1] == [
        {"card": "green2", "seat": 1, "groups": []}
    ]


def test_only_the_peeking_seat_sees_either_card():
    table = after_a_trade().reveal("p2", "g3").peek(2, 1, put_back="b6")
    for seat, taken, left in (0, None, None), (1, "brown5", "brown6"), (None, "brown5", "brown6"):
        assert [event["card"] for event in table.events("peek", seat)] == [taken]
        assert [event["card"] for event in table.events("put_back", seat)] == [left]
        assert table.view(seat)["groups"][1]["card"] == left


def test_a_group_is_unknown_again_once_the_other_seat_has_peeked_whatever_it_put_back():
    told = set()
    for put_back in "p6", "g2", "b6":
        table = after_a_trade().reveal("p3", "g3").peek(2, 0, put_back="p6")
        assert table.view(0)["groups"][0]["card"] == "pink6"
        table.peek(2, 0, put_back)
        assert table.view(0)["groups"][0]["card"] is None
        assert {"card": "pink6", "seat": 1, "groups": [0]} in table.view(0)["seen"]
        told.add(received(table.state, table.log, 0))
    assert len(told) == 1


def test_what_was_known_by_elimination_outlives_the_next_peek():
    table = Table(("p1 p2 b1 b2 g1", "g3 g4 b3 b4"), ("p4 - - - -", "g2 g5 - - -"), under="b5 b6")
    table.reveal("p1", "g4").play(2, trade([0, 1], b4=0)).play(1)
    table.reveal("p2", "g3").peek(1, 1, put_back="g2").play(2)
    table.reveal("b1", "b6").play(3).play(3)
    # The brown 5 is now the only card that seat 0 has not seen, so it must be the untouched group.
    table.reveal("b2", "b3")
    assert allowed_pairs(table.state, 0) == {("brown5", "green2"), ("brown5", "green5")}
    table.peek(4, 0, put_back="g5")
    pairs = permutations(cards("b5 g2 g5"), 2)
    assert imagined_groups(table.state, 0) == {pair for pair in pairs if pair[1] != "brown5"}


def test_so_does_what_was_known_of_a_card_seen_before():
    # Only the pink 1 can be group 0, so group 1 is one of the others.
    seen = Sighting("pink1", 1, (0, 1)), Sighting("pink2", 1, (1,)), Sighting("pink3", 1, (1,))
    after = Knowledge(seen, (Peek(1), Peek(1))).after_peek(1, 0, ["pink3"], ["pink1", "pink2"])
    assert [after.candidates(group, cards("p1 p2 p3")) for group in (0, 1)] == [
        cards("p1 p2 p3"),
        cards("p2 p3"),
    ]


def received(state, log, seat):
    return json.dumps([state.view(seat), log.peek(seat), state.pending().get(seat)])


class Observer:
    """Every pair of group cards that fits one seat's events, kept by brute force."""

    def __init__(self, seat):
        self.seat = seat

    def see(self, event):
        kind, ours = event["type"], event.get("seat") == self.seat
        if kind == "round_start":
            self.hidden = set(CARDS) - set(event["supply"])  # In the other hand or under a group.
            self.pairs = set(permutations(self.hidden, 2))
        elif kind in ("hand", "reveal"):
            self.shown(event["cards"])
        elif kind == "trade" and not ours:
            self.shown([placement["card"] for placement in event["put"]])
            self.hidden |= set(event["taken"])
        elif kind == "peek":
            group = event["group"]
            fitting = [pair for pair in self.pairs if not ours or pair[group] == event["card"]]
            self.pairs = {replaced(pair, group, None) for pair in fitting}
            self.hidden.discard(event["card"])
        elif kind == "put_back":
            self.hidden |= {event["card"]} - {None}
            options = [event["card"]] if ours else self.hidden
            self.pairs = {replaced(p, event["group"], c) for p in self.pairs for c in options if c not in p}

    def shown(self, shown):
        self.hidden -= set(shown)
        self.pairs = {pair for pair in self.pairs if self.hidden.issuperset(pair)}


def replaced(pair, index, value):
    return (value, pair[1]) if index == 0 else (pair[0], value)


def allowed_pairs(state, seat):
    """The pairs that the engine's record leaves open."""
    board = state.board
    unknown = [g for g in (0, 1) if g != state.peeking and not board.knowledge.knows(seat, g)]
    hidden = board.hands[1 - seat] + [board.under[group] for group in unknown]
    options = [
        board.knowledge.candidates(group, hidden) if group in unknown else [board.under[group] or None]
        for group in (0, 1)
    ]
    return {(first, second) for first in options[0] for second in options[1] if first != second}


@settings(max_examples=100)
@given(st.integers())
def test_a_seat_knows_exactly_what_follows_from_its_events(seed):
    observers = [Observer(0), Observer(1)]
    for state, log in steps(seed):
        for seat, observer in enumerate(observers):
            for event in log.take(seat):
                observer.see(event)
            assert allowed_pairs(state, seat) == observer.pairs


@settings(max_examples=20)
@given(st.integers())
def test_a_view_names_only_cards_that_the_seat_saw_this_round(seed):
    story = ["", ""]
    for state, log in steps(seed):
        for seat in (0, 1):
            for event in log.take(seat):
                story[seat] = ("" if event["type"] == "round_start" else story[seat]) + str(event)
            view = str(state.view(seat))
            assert [card for card in CARDS if card in view and card not in story[seat]] == []


@settings(max_examples=8)
@given(st.integers())
def test_imagined_and_scrambled_worlds_look_the_same_to_the_seat(seed):
    rng = Random(seed)
    for state, log in steps(seed):
        for seat in (0, 1):
            told = received(state, log, seat)
            assert received(state.scrambled(seat, rng), log, seat) == told
            if decision := state.pending().get(seat):
                world = GAME.imagine(decision.name, through_json(state.view(seat)), rng)
                assert received(world, log, seat) == told
                assert allowed_pairs(world, seat) == allowed_pairs(state, seat)


def test_scrambling_moves_every_secret():
    state, rng = after_a_trade().state, Random(0)
    pairs = {tuple(state.scrambled(0, rng).board.under) for _ in range(300)}
    assert pairs == set(permutations(cards("g3 b3 b6 b4 b5"), 2))


class Stacked(RandomChance):
    def __init__(self, deck):
        self.deck = deck

    def shuffled(self, items, *key):
        return list(self.deck if key == ("deal", 1) else items)


@settings(max_examples=80)
@given(st.permutations(CARDS), st.integers(0, 1), st.integers())
def test_changing_a_secret_never_changes_the_bytes_that_a_seat_receives(deck, seat, seed):
    """Play a round, change the places of all the cards that the seat never saw, and play it again."""
    rng, history = Random(seed), []

    def first_round(deck, choose):
        chance, log, told = Stacked(deck), EventLog(2), []
        state = GAME.start(chance, log)
        while state.round == 1:
            told.append(received(state, log, seat))
            log.take(seat)
            state.apply(choose(state.pending()), chance, log)
        return [*told, received(state, log, seat)]

    def record(pending):
        history.append({mover: secretive(legal, rng) for mover, (_, legal) in pending.items()})
        return history[-1]

    def repeat(pending):
        actions = history.pop(0)
        return {
            s: {**a, "card": moved.get(a["card"], a["card"])} if "card" in a else a
            for s, a in actions.items()
        }

    told = first_round(deck, record)
    # Which cards were seen is worked out from the moves, so that a leak cannot hide itself.
    unseen = never_seen(deck, history, seat)
    moved = dict(zip(unseen, unseen[1:] + unseen[:1], strict=True))
    assert first_round([moved.get(c, c) for c in deck], repeat) == told


def never_seen(deck, history, seat):
    under, peeking = list(deck[16:]), None
    seen = {*deck[6 * seat : 6 * seat + 6], *deck[12:16]}
    for mover, action in (move for actions in history for move in actions.items()):
        if peeking is not None:
            under[peeking], peeking = action["card"], None
        elif action.get("do") == "peek":
            peeking = action["group"]
            seen |= {under[peeking]} if mover == seat else set()
        else:
            seen |= {action.get("card"), *(placement["card"] for placement in action.get("put", ()))}
    return [c for c in deck if c not in seen]
