from arena.records.matches import Entrant
from arena.store.league.leagues import places_of
from arena.store.league.listings import latest_matches, losses_to
from arena.store.matches import read_matches
from tests.league.simulated import TABLE, Simulated


def test_a_replaced_version_leaves_the_board_with_its_matches_and_keeps_its_last_figures(store):
    league = Simulated(store)
    for name in "abc":
        league.enter(name)
    boards = []

    async def story():
        await league.until_rest()
        await league.standings.refresh(exactly=False)
        boards.append(league.standings.boards[TABLE.id])
        league.leave("a")
        league.enter("a", version="v2")
        boards.append(league.standings.boards[TABLE.id])
        await league.until_rest()
        await league.standings.refresh(exactly=False)
        await league.standings.refresh(exactly=True)
        boards.append(league.standings.boards[TABLE.id])

    league.during(story)
    before, at_once, after = ({row.entrant: row for row in board.ratings} for board in boards)
    old, new = Entrant("a", "v1"), Entrant("a", "v2")
    assert old not in at_once and at_once[new].matches == 0
    among = [match for match in read_matches(store) if old not in match.entrants]
    assert {entrant: row.matches for entrant, row in after.items()} == {
        entrant: sum(entrant in match.entrants for match in among) for entrant in after
    }
    assert [row.score for row in boards[2].ratings] == sorted(
        (row.score for row in after.values()), reverse=True
    )
    places = places_of(store, league.run.id, TABLE, "a")
    assert (places["v1"].score, places["v2"].score) == (before[old].score, after[new].score)
    assert store.execute("SELECT bot, version, mu FROM leaderboard").fetchall() == [
        (row.bot, row.version, round(row.mu, 2)) for row in boards[2].ratings
    ]


def test_a_pairing_that_was_stored_just_before_its_bot_left_is_not_counted(store):
    league = Simulated(store)
    for name in "abc":
        league.enter(name)

    async def story():
        await league.until_rest()
        league.leave("a")
        await league.standings.refresh(exactly=True)

    league.during(story)
    among = sum("a" not in match.bots for match in read_matches(store))
    assert [row.matches for row in league.standings.boards[TABLE.id].ratings] == [among, among]


def test_a_bots_page_lists_a_few_matches_against_each_rival_and_the_losses_to_one(store):
    league = Simulated(store)
    for name in "abc":
        league.enter(name)
    league.during(league.until_rest)
    entrant = Entrant("b", "v1")
    own = sorted((each for each in read_matches(store) if "b" in each.bots), key=lambda each: -each.round)
    listed = latest_matches(store, league.run.id, TABLE, entrant, rivals=8, each=4)
    assert len({match.id for match in listed}) == 8 and own[0].id in [match.id for match in listed[:4]]
    assert {name for match in listed for name, _ in match.entrants} == set("abc")
    assert [match.ranks[match.entrants.index(entrant)] for match in listed[::4]] == [1, 1]
    assert latest_matches(store, league.run.id, TABLE, entrant, rivals=1, each=4) == listed[:4]
    lost = [match.id for match in own if "a" in match.bots and match.ranks[match.bots.index("b")]]
    for most in (5, len(own)):
        found = losses_to(store, league.run.id, TABLE, entrant, "a", most)
        assert [match.id for match in found] == lost[:most] != []
