"""Touching pieces: the keys of every action, and the pictures within a step."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from arena.core import Piece
from arena.core.identity import Deal
from arena.core.narration import Narrator
from arena.core.referee import Referee
from arena.games.conformance.findings import Breach, through_json
from arena.games.conformance.keys import check_keys
from arena.games.registry import game_class, make_table, open_game

TABLES = [
    (game, variant, max(sizes))
    for game in ("fika", "dicy-cards", "dice-girls")
    for variant, (_, sizes) in game_class(game).info.variants.items()
]


def questions(game, matches, watcher=None):
    rng = Random(1)
    for round_ in range(matches):
        referee = Referee(game, Deal("keys", game.info.name, round_), watcher)
        while referee.waiting:
            asked = {seat: referee.question(seat) for seat in referee.waiting}
            yield from asked.values()
            referee.answer({seat: rng.randrange(len(each.legal)) for seat, each in asked.items()})


@pytest.mark.parametrize(("name", "variant", "players"), TABLES)
def test_pieces_on_the_table_lead_to_every_legal_action(name, variant, players):
    game, kinds = open_game(make_table(name, variant, players)), set()
    for _, decision, view, _, legal in questions(game, 4 if name == "fika" else 1):
        check_keys(game, decision, legal, view)
        keys = [tuple(sorted(game.keys(decision, action, view))) for action in legal]
        assert max(Counter(keys).values()) <= 6, "the buttons that are left must be few"
        labels = [game.describe_action(decision, action, view) for action in legal]
        assert len(set(zip(keys, labels, strict=True))) == len(legal)
        kinds |= {action.get("do", decision) for action, its in zip(legal, keys, strict=True) if not its}
    assert kinds <= {"pass", "skip", "rank_suit"}


@pytest.mark.parametrize("keys", [["nowhere"], ["pink1"] * 2, "pink1", [Piece("card", "no key")]])
def test_the_conformance_check_finds_keys_that_cannot_be_touched(keys, monkeypatch):
    game = open_game(make_table("fika"))
    _, decision, view, _, legal = next(questions(game, 1))
    monkeypatch.setattr(game, "keys", lambda *_: keys)
    with pytest.raises(Breach, match="`keys` of"):
        check_keys(game, decision, legal, view)


@pytest.mark.parametrize(
    ("name", "variant", "players", "fields"),
    [("dice-girls", "basic", 6, ["table", "hands"]), ("dicy-cards", "D", 3, ["scores"])],
)
def test_the_views_within_a_step_end_at_the_real_table(name, variant, players, fields):
    game, steps, changes = open_game(make_table(name, variant, players)), [], 0
    list(questions(game, 1, Narrator(game, "abcdef"[:players], 0, steps.append)))
    for before, step in pairwise(steps):
        view = before.view
        for event in step.events:
            if after := game.view_after(view, event):
                view, changes = after, changes + 1
                game.draw(view, [event], step.names)
        assert all(through_json(view[field]) == through_json(step.view[field]) for field in fields)
    assert changes > 30
