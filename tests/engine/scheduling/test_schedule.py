from collections import Counter
from itertools import combinations, permutations

import pytest

from arena.engine.scheduling.rounds import Rounds
from arena.engine.scheduling.schedule import Schedule
from arena.engine.scheduling.source import Effort
from arena.engine.scheduling.stop_rules import Withdrawals
from arena.engine.scheduling.work_queue import Task, WorkQueue
from arena.records.matches import Entrant, Table
from arena.records.tournament import Entry, Tournament
from tests.engine.scheduling.fakes import plan


def schedule(bots, seats, late=0, gauntlet=None):
    table = Table("game", "variant", {}, 1, seats, 1.0, {})
    entries = [
        Entry(table.id, Entrant(f"bot{number}", "v"), "", joined=int(number >= bots))
        for number in range(bots + late)
    ]
    return Schedule(Tournament("seed", [table], None, entries=entries, gauntlet=gauntlet))


def seated(plan, rounds):
    """The bots' names by seat, for every match of these rounds."""
    return [
        tuple(seating.members[index].name for index in seating.order(round_))
        for seating, played in plan.seatings(rounds)
        for round_ in played
    ]


@pytest.mark.parametrize(("bots", "seats", "rounds"), [(50, 2, 1), (4, 3, 2), (5, 4, 6), (5, 5, 24)])
def test_every_order_round_the_table_comes_once(bots, seats, rounds):
    names = [f"bot{number}" for number in range(bots)]
    assert sorted(seated(schedule(bots, seats), range(rounds))) == sorted(permutations(names, seats))


@pytest.mark.parametrize(("bots", "seats"), [(50, 4), (16, 3), (13, 6), (12, 6), (24, 4)])
def test_a_sampled_round_is_balanced(bots, seats):
    plan = schedule(bots, seats)
    matches = seated(plan, range(5, 6))
    assert len(set(matches)) == len(matches) <= 500 * seats
    in_seat = Counter((seat, name) for match in matches for seat, name in enumerate(match))
    assert len(in_seat) == bots * seats
    assert len(set(in_seat.values())) == 1
    assert (
        len({pair for match in matches for pair in combinations(sorted(match), 2)}) == bots * (bots - 1) // 2
    )
    assert set(map(frozenset, matches)) != set(map(frozenset, seated(plan, range(17, 18))))


@pytest.mark.parametrize("seats", [2, 4])
def test_waves_and_late_bots_change_no_match(seats):
    whole = Counter(seated(schedule(20, seats), range(30)))
    assert Counter(seated(schedule(20, seats), range(7)) + seated(schedule(20, seats), range(7, 30))) == whole
    extended = seated(schedule(20, seats, late=1), range(30))
    assert Counter(match for match in extended if "bot20" not in match) == whole
    assert len(extended) > whole.total()


def test_a_gauntlet_has_its_bot_in_every_match():
    matches = seated(schedule(6, 2, gauntlet=[Entrant("bot3", "v")]), range(1))
    assert len(matches) == 10
    assert all("bot3" in match for match in matches)


def test_the_queue_shares_few_seatings_among_many_workers():
    queue = WorkQueue()
    for seating, rounds in schedule(2, 2).seatings(range(100)):
        queue.add(Task(seating, rounds))
    tasks = [queue.take(idle) for idle in range(8, 0, -1)]
    assert Counter(round_ for task in tasks for round_ in task.rounds) == dict.fromkeys(range(100), 2)
    assert max(len(task.rounds) for task in tasks) <= 26


def test_a_comparison_opens_few_rounds_at_first():
    source = Rounds(plan(rounds=20_000), "compare", Withdrawals)
    waves = [range(0)]
    for _ in range(3):
        waves.append(source.next_wave(Effort(rounds=waves[-1].stop)))
        source.open(waves[-1])
    assert waves[1:] == [range(16), range(16, 64), range(64, 256)]
