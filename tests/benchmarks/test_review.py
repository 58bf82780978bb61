"""The default judge finds what it should. `python -m benchmarks.review` does the same at length."""

from itertools import permutations

import pytest

import arena
from benchmarks.review.blunders import by_mcts, plants, reviewed
from benchmarks.review.matches import built_in, store_match
from benchmarks.review.playouts import real_cost
from tests.games.fika.tables import Table as FikaTable
from tests.games.fika.tables import ask

TABLES = [("fika", "standard"), ("dicy-cards", "A"), ("dice-girls", "basic")]


@pytest.mark.parametrize(("game", "variant"), TABLES)
def test_a_blunder_planted_in_the_expert_comes_out_on_top(tmp_path, game, variant):
    db = tmp_path / "arena.db"
    found = reviewed(db, next(plants(db, game, variant, by_mcts, move_time=0.1, confirm=False)))
    assert (found.place, found.mistake) == (1, True)


def test_playouts_tell_a_round_thrown_away_from_one_that_is_kept():
    table = FikaTable(("p2 g6", "p5 b6"), ("p6 b4 g1 p4 -", "g3 b2 g4 g2 -"), under="g5 b5")
    table.state.board.spaces, table.state.board.triples = (0, None), (1, None)
    table.reveal("p2", "b6").play(4).place(4)
    requests = []
    ask(lambda request: requests.append(request) or 0, table, 0)
    costs = {real_cost(requests[0], good, 0, 0.15) for good in range(len(requests[0].legal))}
    assert costs == {0, 0.5}


def test_expert_greedy_and_random_come_out_in_that_order(tmp_path):
    db, ladder = tmp_path / "arena.db", ["expert", "greedy", "random"]
    bots = {name: built_in(name, "dicy-cards") for name in ladder}
    matches = [
        store_match(db, "dicy-cards", {name: bots[name] for name in pair}, round_=number)
        for number, pair in enumerate(permutations(ladder, 2))
    ]
    assert [row.bot for row in arena.review(matches, jobs=1, db=db).bots] == ladder
