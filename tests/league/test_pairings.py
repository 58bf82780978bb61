from collections import Counter
from functools import partial

import pytest
import trio

from arena.league.matchmaker import Rest
from arena.league.recorder import MOST_NOTES
from arena.records.matches import Entrant
from arena.store.database import open_store
from arena.store.matches import read_matches
from arena.store.tournaments import load_logs
from tests.league.simulated import Simulated

ENDLESS = Rest(fewest=10**9)


def deals_in(store):
    return Counter(match.round for match in read_matches(store))


def test_only_whole_deals_are_stored_and_none_is_used_again_after_a_stop(store):
    first = Simulated(store, workers=1)
    for name in "abc":
        first.enter(name)
    first.during(partial(trio.sleep, 1.1))
    stored = deals_in(store)
    assert set(stored.values()) == {2}
    assert {round_ for round_, _ in first.seen} > stored.keys()

    second = Simulated(store)
    for name in "abc":
        second.enter(name)
    second.during(second.until_rest)
    assert second.run.id == first.run.id
    assert len(first.dealt | second.dealt) == len(first.seen + second.seen)
    assert len(deals_in(store)) == len(stored) + len(second.seen) / 2


def test_every_bot_of_a_new_league_plays_in_its_first_matches(store):
    league = Simulated(store, workers=1)
    for name in "abc":
        league.enter(name)
    league.during(league.until_rest)
    assert {bot for match in read_matches(store) if match.round < 8 for bot in match.bots} == set("abc")


def test_a_restored_backup_repeats_no_deal(store, tmp_path):
    def play(store):
        league = Simulated(store)
        league.enter("a")
        league.enter("b")
        league.during(league.until_rest)
        return league

    play(store)
    store.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    with open_store(tmp_path / "backup.db") as backup:
        lost, restored = play(store), play(backup)
    assert set(lost.seen) & set(restored.seen) and lost.dealt.isdisjoint(restored.dealt)


def test_one_versions_notes_cannot_fill_the_disk_or_cost_a_rival_its_own(store):
    league = Simulated(store)
    league.notes = {"a": "x" * (MOST_NOTES // 20), "b": "brief"}
    league.enter("a")
    league.enter("b")
    league.during(league.until_rest)
    noted = Counter(match.bots[seat] for match in read_matches(store) for seat, _ in match.notes)
    assert noted == {"a": 20, "b": len(league.seen)}


def test_a_match_that_cannot_be_played_costs_its_deal_alone(store):
    league = Simulated(store)
    league.broken_rounds = {3}
    league.enter("a")
    league.enter("b")
    league.during(league.until_rest)
    assert [round_ in deals_in(store) for round_ in (2, 3, 4)] == [True, False, True]


@pytest.mark.parametrize(("workers", "seems"), [(1, None), (2, 0.005)])
def test_a_slow_bot_cannot_take_the_others_time_even_if_it_seemed_quick(store, workers, seems):
    league = Simulated(store, workers, ENDLESS)
    for number in range(11):
        league.enter(f"quick{number}", 0.2)
    league.enter("slow", 10, seems)
    league.during(partial(trio.sleep, 300 / workers))
    assert 0 < league.spent["slow"] < 0.25 * league.spent.total()
    assert league.spent.total() > 0.85 * 300
    assert any("slow" in match.bots for match in read_matches(store))


def test_a_newcomer_does_not_wait_for_a_slow_match(store):
    league = Simulated(store)
    for name in "abc":
        league.enter(name)
    league.enter("slow", 100)

    async def story():
        await trio.sleep(20)
        league.enter("new")
        await trio.sleep(3)

    league.during(story)
    assert sum("new" in match.bots for match in read_matches(store)) >= 150


def test_slow_bots_alone_use_every_worker(store):
    league = Simulated(store)
    for name in "abc":
        league.enter(name, 5)
    league.during(partial(trio.sleep, 105))
    assert league.spent.total() == 200


def test_a_log_waits_until_its_deal_is_over_in_every_seating(store):
    league = Simulated(store, workers=1)
    league.enter("a", 5)
    league.enter("b", 5)
    logs = []

    async def story():
        for _ in range(2):
            await trio.sleep(11)
            logs.append(load_logs(store, league.run.id).get(Entrant("a", "v1"), ""))

    league.during(story)
    assert [set(log.split()) for log in logs] == [set(), {"0"}]


def test_a_version_that_comes_back_gets_none_of_its_old_processes(store):
    league, old = Simulated(store, workers=1, rest=ENDLESS), Entrant("a", "v1")
    for name in "abc":
        league.enter(name)
    kept = []

    async def story():
        await trio.sleep(10)
        league.leave("a")
        await trio.sleep(10)
        kept.append(old in league.has_process)
        league.has_process.add("a mark that only ending the workers clears")
        league.enter("a")
        await trio.sleep(10)

    league.during(story)
    assert kept == [True]
    assert league.has_process == {Entrant(name, "v1") for name in "abc"}
