from dataclasses import replace
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records.matches import Entrant, Fault, Match, MatchSummary, Table
from arena.records.tournament import Entry, Tournament
from arena.store.database import open_if_there, open_store
from arena.store.matches import read_matches, save_matches
from arena.store.migrations.schema import SCHEMA_VERSION, migrations
from arena.store.ratings import ALL_TOURNAMENTS, current_tally, fold, refresh_ratings
from arena.store.schedules import drop_scheduled
from arena.store.tournaments import find_tournament, save_tournament

TABLE = Table("game", "variant", {}, 1, 2, 1.0, {})
BOTS = [Entrant(name, "v") for name in "ab"]
NOWHERE = Path("no such file")


def match(tournament, round_, rotation):
    ranks = [0, 1] if (tournament + round_ * round_ + rotation * round_) % 3 else [1, 0]
    place = (
        f"{tournament}-{round_}-{rotation}",
        TABLE,
        "tournament",
        tournament,
        str(tournament),
        round_,
        "x",
        rotation,
    )
    return Match(*place, BOTS[:: 1 - 2 * rotation], ranks, [0, 0], [1, 1], [[5, 5]] * 2, [0, 0])


def two_tournaments(store):
    for seed in "12":
        save_tournament(
            store, Tournament(seed, [TABLE], 5, entries=[Entry(TABLE.id, bot, "") for bot in BOTS])
        )


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["save", "save", "save", "drop", "refresh", "finish"]),
            *(st.integers(1, 2), st.integers(0, 4), st.integers(0, 1)),
        ),
        min_size=10,
        max_size=30,
    )
)
def test_saved_tallies_never_change_a_rating(steps):
    with open_if_there(NOWHERE) as store:
        two_tournaments(store)
        for action, tournament, round_, rotation in steps:
            if action == "save":
                save_matches(store, [match(tournament, round_, rotation)])
            elif action == "drop":
                drop_scheduled(
                    store,
                    find_tournament(store, tournament),
                    [MatchSummary.of(match(tournament, round_, rotation))],
                )
            else:
                refresh_ratings(store, TABLE, tournament, round_ if action == "refresh" else None)
            for scope in (ALL_TOURNAMENTS, 1, 2):
                assert (
                    current_tally(store, TABLE, scope).dump() == fold(store, TABLE, scope, None).tally.dump()
                )


def test_a_match_is_stored_once_and_comes_back_whole():
    fault = Fault(1, "timeout", "late", 1, "{}", "", 1.0, 0.5, "log")
    faulty = replace(
        match(1, 0, 0), entrants=tuple(BOTS), faults=[fault], choices=[0, None], details={"sets": [1, 0]}
    )
    with open_if_there(NOWHERE) as store:
        two_tournaments(store)
        save_matches(store, [faulty, replace(faulty, ranks=[9, 9])])
        assert list(read_matches(store)) == [faulty]


def test_the_schema_version_counts_the_migrations(tmp_path):
    with open_store(tmp_path / "arena.db", create=True) as store:
        assert len(migrations.applied(store)) == SCHEMA_VERSION == store.value("PRAGMA user_version")
