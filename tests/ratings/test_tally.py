from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.ratings.summary import Summary
from arena.ratings.sums import SeatedSums
from arena.ratings.tally import HISTORY_POINTS, RatedMatch, Tally
from arena.records.matches import Entrant
from tests.ratings.rounds import (
    A,
    B,
    C,
    D,
    E,
    alphabetical,
    by_skill,
    play,
    result,
    rotations,
    round_robin,
    standings,
)


def test_an_empty_tally_has_empty_tables():
    assert Tally.load(Tally(2).dump()).summary() == Summary([], [], [], [])


def test_a_win_is_sole_first_place_and_a_draw_is_shared_first_place():
    tally = Tally(3)
    tally.add_round(
        "seed",
        0,
        [result((A, B, C), (0, 1, 1)), result((B, C, A), (0, 2, 0), [1]), result((C, A, B), (2, 1, 0))],
    )
    rows = standings(tally)
    assert {bot: (row.matches, row.wins, row.draws, row.losses, row.faults) for bot, row in rows.items()} == {
        A: (3, 1, 1, 1, 0),
        B: (3, 1, 1, 1, 0),
        C: (3, 0, 0, 3, 1),
    }
    assert [rows[bot].score for bot in (A, B, C)] == pytest.approx([9 / 12, 8 / 12, 1 / 12])
    pairs = {(row.bot, row.opponent): (row.wins, row.draws, row.losses) for row in tally.summary().pairs}
    assert (pairs[B, C], pairs[C, B], len(pairs)) == ((2, 1, 0), (0, 1, 2), 6)


def test_thinking_times_are_by_move():
    tally = Tally(2)
    first = RatedMatch("ab", (A, B), (0, 1), (), (1, 0), ((500_000, 500_000), (0, 0)))
    second = RatedMatch("ab", (B, A), (0, 1), (), (0, 3), ((0, 0), (300_000, 200_000)))
    tally.add_round("seed", 0, [first, second])
    rows = standings(tally)
    assert (rows[A].mean_move_seconds, rows[A].slowest_move_seconds) == pytest.approx((0.2, 0.5))
    assert (rows[B].mean_move_seconds, rows[B].slowest_move_seconds) == (0, 0)


def test_entrants_come_in_the_order_of_their_last_matches():
    tally = play(Tally(2), [(A, B), (C, D), (A, C)], alphabetical, range(1))
    assert tally.entrants() == [B, D, A, C]


def test_only_the_shown_entrants_that_played_are_listed_best_first():
    summary = round_robin([C, B, A], alphabetical, 10).summary([C, E, B])
    assert [(row.entrant, row.score) for row in summary.standings] == [(B, 1), (C, 0)]
    assert [(row.bot, row.opponent) for row in summary.pairs] == [(B, C), (C, B)]
    assert set(summary.history[-1].mu) == {B, C}


def test_history_is_thinned_and_ends_at_the_present():
    tally = round_robin([A, B], alphabetical, 500)
    play(tally, [(A, C)], alphabetical, range(500, 701))
    history = tally.summary().history
    assert HISTORY_POINTS / 2 <= len(history) <= HISTORY_POINTS
    assert (history[-1].matches, history[-1].mu) == (
        1402,
        {bot: row.mu for bot, row in standings(tally).items()},
    )
    earlier = round_robin([A, B], alphabetical, history[3].matches // 2)
    assert history[3].mu == {bot: row.mu for bot, row in standings(earlier).items()}


@settings(max_examples=40)
@given(st.integers(2, 4), st.integers(1, 12), st.integers(0, 10**6))
def test_any_schedule_gives_sound_tables_that_a_save_does_not_change(players, rounds, seed):
    rng = Random(seed)
    bots = [Entrant(f"bot é{number}", "v1") for number in range(7)]
    straight, saved = Tally(players), Tally(players)
    for _ in range(rounds):
        results = []
        for lineup in rng.sample(list(combinations(bots, players)), rng.randint(1, 2)):
            matches = rotations(lineup, lambda seated: [rng.randint(0, 2) for _ in seated])
            results += matches[: rng.choice([1, players, players])]
        deal = rng.choice("xy"), rng.randrange(5)
        straight.add_round(*deal, results)
        saved = Tally.load(saved.dump())
        saved.add_round(*deal, results)
    shown = rng.choice([None, bots[:1], bots[:4]])
    summary = straight.summary(shown)
    assert (saved.dump(), saved.summary(shown)) == (straight.dump(), summary)
    for row in (*summary.standings, *summary.pairs, *summary.seats):
        low, high = row.interval
        assert 0 <= low <= row.score <= high <= 1
        assert high - low > 0.01


def test_the_state_grows_only_by_its_digits():
    judge = by_skill({A: 1, B: 0, C: 0}, Random(1))
    assert len(round_robin([A, B, C], judge, 800).dump()) < 1.3 * len(
        round_robin([A, B, C], judge, 200).dump()
    )


@pytest.mark.parametrize("dumped", [b"", b"[]", b"{}", b'{"check": 0}'])
def test_a_damaged_state_is_refused(dumped):
    with pytest.raises(ValueError):
        Tally.load(dumped)


def test_damage_among_the_pairs_is_found_on_loading():
    with pytest.raises(ValueError, match="damaged"):
        Tally.load(round_robin([A, B, C], alphabetical, 3).dump()[:-1])


def test_saving_new_matches_unpacks_no_pair_of_the_earlier_entrants(monkeypatch):
    straight = round_robin([A, B, C, D], alphabetical, 3)
    saved = Tally.load(straight.dump())
    monkeypatch.delattr(SeatedSums, "from_json")
    for tally in (straight, saved):
        play(tally, [(A, E), (D, E)], alphabetical, range(3))
    assert (saved.dump(), saved.totals()) == (straight.dump(), straight.totals())
