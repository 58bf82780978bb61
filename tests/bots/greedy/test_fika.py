"""The two bots that look no further than their own play."""

import pytest

from benchmarks.baselines import fika_lookahead
from tests.games.fika.tables import Table, ask, at_random, bot_module, hello, match, score

greedy = bot_module("bots/greedy", "greedy_fika").make_strategy(hello())
either = pytest.mark.parametrize("bot", [greedy, fika_lookahead.choose], ids=["greedy", "lookahead"])


@either
def test_it_sets_a_group_before_its_3(bot):
    table = Table(("p5 g1 g2 b2 b4", "b1 p1 p2 p4 g4"), ("- - - g3 -", "g6 - - - -")).reveal("p5", "b1")
    assert ask(bot, table.place(0), 0)["slot"] == 3


@either
def test_it_takes_a_paying_card_from_the_other_seat(bot):
    table = Table(("p2 g1 b4 g4", "b5 p1 b2 p6"), ("g6 - b1 - -", "g3 - p4 - -")).reveal("p2", "b5")
    table.play(4, {"do": "group", "group": 0, "slot": 0}).place(3)
    assert ask(bot, table, 0) == {"do": "across", "slot": 0}


def test_the_lookahead_chooses_a_card_for_its_effect():
    table = Table(("p5 g1 g2 b2 b6", "b1 p1 p2 p4 g4"), ("- - - g3 -", "g6 - - - -"))
    assert ask(fika_lookahead.choose, table, 0) == {"card": "pink5"}


def test_greedy_beats_random():
    assert score(greedy, at_random, deals=40) >= 0.9


def test_greedy_does_not_depend_on_earlier_matches():
    first = match([greedy, at_random], 1)
    match([greedy, greedy], 2)
    assert match([greedy, at_random], 1) == first


def test_greedy_goes_on_after_a_peek_that_it_would_not_have_chosen():
    asked = []

    def peeking(request):
        asked.append(request.decision)
        peeks = [index for index, action in enumerate(request.legal) if action.get("do") == "peek"]
        return peeks[0] if peeks else greedy(request)

    assert score(peeking, at_random, deals=40) >= 0.7
    assert "put_back" in asked
