from itertools import pairwise
from random import Random

import pytest

from arena.games.registry import make_table
from arena.sdk import play_match, sample_request
from benchmarks.judging.matches import Table, strategy_for
from bots.expert.levels import OVERLOOKED, WORK, at_level

TABLES = [
    Table("fika", "standard"),
    *(Table("dicy-cards", variant, 3) for variant in ("A", "random")),
    *(Table("dice-girls", variant) for variant in ("three-set", "draft")),
]


@pytest.mark.parametrize(
    ("level", "allowed", "used"), [(5, 600, 1), (5, 0.3, 0.3), (3, 1, 0.1), (3, 0.01, 0.01)]
)
def test_work_follows_the_level_and_shrinks_only_to_fit_the_move_time(level, allowed, used):
    told = []
    at_level(told.append, make_table("fika", move_time=allowed).hello(), level)
    assert [hello["move_time"] for hello in told] == [used]


@pytest.mark.parametrize("overlooked", OVERLOOKED.values(), ids=OVERLOOKED)
def test_each_level_works_more_and_overlooks_no_more_than_the_one_below(overlooked):
    for (work, missed), (more_work, still_missed) in pairwise(zip(WORK, overlooked, strict=True)):
        assert (work < more_work, missed >= still_missed) == (True, True)
    assert overlooked[-1] == 0


def test_each_level_overlooks_fewer_moves_than_the_one_below():
    def misses(level):
        request, rng, count = sample_request("fika", "play"), Random(0), 0
        legal, choose = request.legal, at_level(lambda _: lambda seen: seen.legal[0], request.hello, level)
        for _ in range(300):
            request.legal, request.rng = legal[:], rng
            count += choose(request) != legal[0]
        return count

    counts = [misses(level) for level in range(1, 6)]
    assert (counts, counts[-1]) == (sorted(set(counts), reverse=True), 0)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_the_lowest_level_chooses_among_the_moves_that_it_sees(table):
    choose, overlooked = strategy_for(table, level=1), []

    def watched(request):
        offered, choice = len(request.legal), choose(request)
        if choice != {"do": "skip"}:  # Dicy Cards' last resort is never overlooked.
            assert request.index_of(choice) in map(request.index_of, request.legal)
        overlooked.append(len(request.legal) < offered)
        return choice

    play_match(table.game, [watched] * table.players, variant=table.variant)
    assert any(overlooked)
