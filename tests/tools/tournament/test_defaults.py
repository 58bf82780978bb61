"""What a flag implies, and what it does not."""

import os
from collections import defaultdict

import pytest

from arena.store.database import open_store
from arena.store.tournaments import find_tournament
from tests.support import needs
from tests.tools.shell_bots import shell_bot


def stored_run(desk, db):
    with open_store(desk.path / db) as store:
        return find_tournament(store, "last")


def deals_by_line_up(desk, db):
    deals = defaultdict(set)
    for match in desk.matches(db):
        deals[frozenset(match.bots)].add(match.deal)
    return {line_up: frozenset(each) for line_up, each in deals.items()}


@needs("sandbox")
def test_a_seed_fixes_the_deals_and_nothing_else(desk):
    for name in "abc":
        shell_bot(desk, name, top='[ -z "$ARENA_TEST_FOLDER" ] || exit 1')
    desk.write_game()
    runs = {
        "unseeded.db": (),
        "seeded.db": ("--seed", 7),
        "again.db": ("--seed", 7),
        "other.db": ("--seed", 8),
        "shared.db": ("--seed", 7, "--deals", "shared"),
    }
    for db, flags in runs.items():
        desk.run(
            "tournament", "--game", "quick", "--bots", "bots", "--rounds", 1, "--jobs", 1, "--db", db, *flags
        )
    unseeded, seeded, again, other, shared = (deals_by_line_up(desk, db) for db in runs)
    assert seeded == again
    assert len({*unseeded.values(), *seeded.values(), *other.values()}) == 9  # Each line-up has its own.
    assert (len(shared), len({*shared.values()})) == (3, 1)
    with_seed, without = (vars(stored_run(desk, db)) for db in ("seeded.db", "unseeded.db"))
    times = {"created", "finished", "seconds"}
    assert {name for name in without if with_seed[name] != without[name]} - times == {"seed"}


@pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2, reason="needs two cores"
)
@pytest.mark.parametrize(
    ("flags", "cores"),
    [(("--against", "staff"), 1), (("--against", "staff", "--cores", 0), None), (("--bots", "staff"), None)],
    ids=["against", "lifted", "round-robin"],
)
def test_against_keeps_a_bot_to_one_core_unless_that_is_lifted(desk, flags, cores):
    tell = "print(len(os.sched_getaffinity(0)), file=sys.stderr)"
    desk.bot("mine", start=tell)
    desk.bot("staff/boss.py", start=tell)
    desk.play("--bot", "mine", *flags)
    told = {
        (bot, int(word)) for bot, log in desk.query("SELECT bot, stderr FROM logs") for word in log.split()
    }
    assert told == {(bot, cores or len(os.sched_getaffinity(0))) for bot in ("mine", "boss")}
    assert stored_run(desk, desk.db).limits.cores == cores
