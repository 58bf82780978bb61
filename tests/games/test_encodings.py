"""What the built-in games' numbers say, and that they keep saying it."""

import json
from random import Random

import pytest

from arena.core.identity import Deal, digest
from arena.core.referee import Referee
from arena.games.conformance.encodings import build_encoding
from arena.games.registry import make_table, open_game
from arena.sdk import sample_request


def table(game, variant=None, players=2):
    rules = open_game(make_table(game, variant, players))
    return rules, build_encoding(rules)


def questions(game, rounds):
    rng = Random(0)
    for number in range(rounds):
        referee = Referee(game, Deal("encodings", game.info.name, number))
        while referee.waiting:
            yield from map(referee.question, referee.waiting)
            referee.answer({seat: int(rng.random() * len(d.legal)) for seat, d in referee.waiting.items()})


def by_feature(encoding, decision, view):
    numbers = iter(encoding.observe(decision, view))
    return {name: [next(numbers) for _ in range(size)] for name, size, _ in encoding.features()}


def marked(numbers):
    return {index: number for index, number in enumerate(numbers) if number}


@pytest.mark.parametrize(
    ("game", "variant", "players", "version", "expected"),
    [
        ("fika", None, 2, 1, "d5f39fdbb840"),
        ("dicy-cards", "random", 3, 1, "05d8c8cc0410"),
        ("dice-girls", "three-set", 2, 1, "378ee6008975"),
        ("dice-girls", "basic", 4, 1, "eb3c43203fb0"),
        ("dice-girls", "draft", 3, 1, "a0d5490c36c1"),
    ],
)
def test_the_numbers_of_a_version_never_change(game, variant, players, version, expected):
    """Trained bots depend on them. With a deliberate change, raise the encoding's `version` too."""
    rules, encoding = table(game, variant, players)
    rows = [list(encoding.observe(asked.decision, asked.view)) for asked in questions(rules, 3)]
    found = digest(encoding.features(), encoding.moves(1), rows)[:12]
    assert (encoding.version, found) == (version, expected)


BY_SEAT = {"tips", "cafes", "revealed", "scores", "active", "hands", "table", "points", "teams", "used"}
SEATS = {"seat", "triple", "finished", "active", "turn", "first", "affected"}


def turned(value, players, key=None):
    """A view of the same table, with every seat's number one higher."""
    if isinstance(value, dict):
        return {name: turned(item, players, name) for name, item in value.items()}
    if isinstance(value, list):
        items = [turned(item, players, "seat" if key == "affected" else None) for item in value]
        return items[-1:] + items[:-1] if key in {*BY_SEAT, "pips", "played"} else items
    return (value + 1) % players if key in SEATS - {"affected"} and value is not None else value


@pytest.mark.parametrize(
    ("game", "variant", "players"),
    [("fika", None, 2), ("dicy-cards", "D", 4), ("dice-girls", "three-set", 2), ("dice-girls", "draft", 3)],
)
def test_every_seat_sees_the_table_from_its_own_side(game, variant, players):
    rules, encoding = table(game, variant, players)
    for asked in questions(rules, 2):
        view, seat = json.loads(json.dumps(asked.view)), asked.view["seat"]
        ours, theirs = (by_feature(encoding, asked.decision, v) for v in (view, turned(view, players)))
        # Dicy Cards' round ends with the last seat, so there a seat's number matters.
        assert [name for name in ours if ours[name] != theirs[name]] == ["seat"] * (game == "dicy-cards")
        moved = [
            {key: (v + 1) % players if key in ("seat", "cafe") else v for key, v in action.items()}
            for action in asked.legal
        ]
        numbers = encoding.numbers(asked.decision, asked.legal, seat)
        assert encoding.numbers(asked.decision, moved, (seat + 1) % players) == numbers


def test_dicy_cards_by_hand():
    _, encoding = table("dicy-cards", "A", 3)
    view = {
        **sample_request("dicy-cards", players=3).view,
        **{"seat": 2, "turn": 1, "phase": "freeze", "affected": [2, 0], "dice": [1, 1, 3, 4, 6, 6]},
        **{"scores": [10, 135, 30], "active": [["any-two"], [], ["straight", "odds"]], "round": 7},
    }
    seen = by_feature(encoding, "freeze", view)
    assert seen["decision"] == seen["phase"] == [0, 0, 1, 0]
    assert (seen["seat"], seen["turn"], seen["affected"]) == ([0, 0, 1], [0, 0, 1], [1, 1, 0])
    assert list(marked(seen["dice"])) == [0, 6, 14, 21, 29, 35]
    assert seen["faces"] == [2, 0, 1, 1, 0, 2]
    assert seen["points"] == [12, 5, 7, 19, 12, 14, 24, 10, 5, 16, 0, 14]
    assert list(marked(seen["active"])) == [2, 8, 12]
    assert (seen["scores"], seen["round"]) == ([30, 10, 135], [7])


def test_fika_by_hand():
    _, encoding = table("fika")
    view = {
        **sample_request("fika").view,
        **{"seat": 1, "active": 1, "tips": [1, 0], "hand": ["pink2", "brown6"], "placed": 4},
        "cafes": [["green3", None, None, None, None], [None, None, None, None, "brown5"]],
        "groups": [{"slot": 2, "triple": 0, "card": "pink1"}, {"slot": None, "triple": None, "card": None}],
        "peeked": [{"seat": 1, "in_seen": False}, {"seat": 0, "in_seen": True}],
        "seen": [{"card": "green1", "seat": 0, "groups": [1]}],
        "suit_order": ["brown", "pink", "green"],
    }
    seen = by_feature(encoding, "effect", view)
    del seen["supply"]
    assert {name: list(marked(numbers)) for name, numbers in seen.items() if any(numbers)} == {
        **{"decision": [3], "hand": [1, 17], "suit_order": [2, 3, 7], "group_slot": [2], "group_triple": [1]},
        **{"peeked": [0, 3], "in_seen": [1], "seen": [24], "seen_groups": [24], "placed": [4], "active": [0]},
        **{"tips": [1], "cafes": [36 + 4, 36 + 8, 45 + 2, 45 + 7], "group_card": [0, 6]},
    }


def test_dice_girls_by_hand_with_more_dice_than_it_counts():
    _, encoding = table("dice-girls", "basic")
    view = {
        **{"seat": 1, "first": 0, "points": [600, 4], "hands": [[None] * 4, [3, 8]], "ability": 7},
        "table": [[{"card": 5, "dice": []}, {"card": 9, "dice": [6] * 100}], [{"card": 7, "dice": [1, 3]}]],
        "resolving": {
            **{"seat": 1, "step": 1, "asks": "die", "amount": 2, "target": {"seat": 0, "card": 9}},
            **{"picked": [6], "same": None, "affected": 0, "fired": 0},
            "queue": [{"seat": 1, "card": 7, "mix": 2}],
        },
    }
    seen = by_feature(encoding, "target", view)
    assert {name: marked(numbers) for name, numbers in seen.items() if any(numbers)} == {
        **{"decision": {4: 1}, "first": {1: 1}, "points": {0: 4, 1: 255}, "lead": {1: 100}},
        **{"hand_sizes": {0: 2, 1: 4}, "hands": {3: 1, 8: 1}, "table": {7: 1, 39 + 5: 1, 39 + 9: 2}},
        **{"dice": {7: 2, 48: 24}, "pips": {7: 4, 48: 120}, "faces": {0: 1, 2: 1, 6 * 6 + 5: 12}},
        **{"ability": {7: 1}, "chooser": {0: 1}, "step": {1: 1}, "asks": {1: 1}, "amount": {0: 2}},
        **{"target": {6: 1}, "picked": {5: 1}, "queue": {0: 1}},
    }


@pytest.mark.parametrize("game", ["fika", "dicy-cards", "dice-girls"])
def test_every_move_has_the_number_of_its_place(game):
    _, encoding = table(game)
    for seat in (0, 1):
        moves = encoding.moves(seat)
        assert [encoding.numbers(name, [fields], seat)[0] for name, fields in moves] == [*range(len(moves))]
