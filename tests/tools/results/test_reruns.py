"""What a second run does to the first one's tables."""

from dataclasses import replace

import pytest

import arena
from arena.store.bots import load_bot, save_bot
from arena.store.database import open_store
from arena.tools.results.logs import read_log
from arena.tools.results.output import matches_table
from arena.tools.results.reading import search_matches, stored_entrants, stored_labels
from arena.tools.results.verification import rebuild_ratings, verify_ratings
from arena.views.formats import markdown
from arena.views.ratings import leaderboard_text, places_table
from tests.support import flat
from tests.tools.results.course import LITTLE, Killed


@pytest.fixture
def three(course):
    for skill, name in enumerate(("ana", "ben", "cy")):
        course.write(name, skill)
    return course


def overall(course, **which):
    return {row.bot: row for row in arena.read_ratings(db=course.db, **which)[0].ratings}


def test_a_reverted_bot_stands_as_the_version_entered_last(three):
    three.run(seed=1)
    first = overall(three)["ana"].version
    three.write("ana", 5)
    three.run(seed=1)
    second = overall(three)["ana"].version
    three.write("ana", 0)
    assert three.run(seed=1).new_matches == 0
    assert overall(three)["ana"].version == three.marks()["ana"].version == first != second
    assert read_log(three.db, "ana", None).text.startswith(f"log of ana@{first}")
    for typed in (f"ana@{second[:4]}", "ana@previous"):
        assert read_log(three.db, typed, None)[:2] == (("ana", second), 2)
    listed = matches_table(three.matches(), stored_labels(three.db))
    assert (f"ana@{first[:6]}" in listed, f"ana@{second[:6]}" in listed, "ben@" in listed) == (
        True,
        True,
        False,
    )


def test_a_resubmission_that_does_not_start_leaves_a_note_on_the_old_version(three):
    three.run()
    three.write("ana", 0, "broken")
    three.run()
    [board] = arena.read_ratings(db=three.db)
    for text in (flat(leaderboard_text(board, None)), markdown(board, "ratings")):
        assert "its later entry in tournament 2 did not start" in text
    assert read_log(three.db, "ana", None).failure == "SyntaxError"


def test_forfeits_under_other_limits_are_played_again_and_stay_on_record(three):
    three.write("ana", 9, "hungry")
    three.run(seed=1, limits=LITTLE)
    assert three.marks()["ana"].status == "withdrawn"
    assert three.run(seed=1).new_matches == 16
    assert (overall(three)["ana"].faults, overall(three)["ana"].wins) == (0, 16)
    assert three.marks(tournament=1)["ana"].faults == 10


def test_a_void_run_leaves_the_ratings_and_comes_back(three):
    three.run(seed=1)
    before = overall(three)
    three.run(seed=2)
    both = overall(three)
    assert arena.void_tournament(2, db=three.db) == 24
    assert (overall(three), len(three.matches())) == (before, 48)
    assert three.marks(tournament=2)["ana"].reason == "tournament 2 is void"
    with pytest.raises(arena.UsageError, match="arena void 2 --undo"):
        three.extend(rounds=9)
    assert arena.void_tournament(2, undo=True, db=three.db) == 24
    assert overall(three) == both != before


def test_without_withdraws_a_bot_until_it_is_named_again(three):
    three.life = 5
    with pytest.raises(Killed):
        three.run(seed=1)
    three.life = 99
    assert arena.resume_tournament(without=["ANA"], db=three.db).finished
    assert (three.marks()["ana"].status, three.marks()["ben"].matches) == ("withdrawn", 8)
    assert "--without" in three.marks()["ana"].reason
    three.extend(bots=[three.path / "class" / "ana.py"])
    assert {(mark.status, mark.matches) for mark in three.marks().values()} == {("rated", 16)}


def test_two_gauntlets_both_hold_and_predicted_scores_are_marked(three):
    three.write("dee", 3)
    result = three.run(gauntlet=["ana", "ben"], seed=1)
    assert result.new_matches == 5 * 8
    [board] = result.leaderboards
    assert {row.bot for row in board.ratings if row.predicted} == {"cy", "dee"}
    assert "* predicted in part" in leaderboard_text(board, None)
    assert markdown(board, "ratings").count("predicted") == 2


def test_fresh_deals_follow_from_the_seed_and_the_names(three):
    def deals(**which):
        return {frozenset(match.bots): match.seed for match in three.matches(**which)}

    seed = three.run().seed
    three.write("ana", 7)
    three.write("dee")
    three.run(seed=seed)
    assert deals(tournament=1).items() < deals(tournament=2).items()
    assert len({seed, *deals().values()}) == 1 + 6
    three.run(seed=1, deals="shared")
    assert set(deals(tournament=3).values()) == {"1"}


def test_a_missing_game_earns_no_place(three):
    three.write("cafe", 20, "cafe")
    three.write("cy", 10)
    lines = places_table(three.run("all", seed=1).leaderboards).splitlines()
    assert lines[2].split() == ["cy", "1", "1", "2"]
    assert lines[-1].split() == ["cafe", "-", "-", "1"]


def test_the_matches_of_a_table_are_those_behind_its_leaderboard(three):
    three.run("all", seed=1)
    three.write("ana", 5)
    three.run("all", seed=1)
    board = arena.read_ratings("fika", db=three.db)[0]
    found = search_matches(three.db, "all", None, None, None, None, None, board.table.id[:6])
    assert len(list(found)) == board.matches == 24 < len(three.matches(game="fika"))


def test_a_student_who_hands_in_another_kind_of_file_keeps_the_name(three):
    three.run(seed=1)
    (three.path / "class/ana.py").unlink()
    folder = three.write("bot", 9, folder="class/ana").parent
    assert three.extend().new_matches == 0
    three.extend(bots=[folder])
    marks = arena.read_marks(db=three.db)
    assert [(mark.bot, mark.status) for mark in marks if "ana" in mark.bot] == [
        ("ana", "rated"),
        ("ana", "replaced"),
    ]


def test_a_damaged_tally_is_passed_over_named_and_repaired(three):
    three.run(seed=1)
    before = overall(three)
    with open_store(three.db) as store:
        with store.writing():
            store.execute("UPDATE tallies SET state = 'rubbish'")
        assert overall(three) == before
        assert "is damaged" in verify_ratings(store)[0]
        rebuild_ratings(store)
        assert verify_ratings(store) == []


def test_a_late_bot_that_is_named_twice_joins_once_and_keeps_to_the_duration(three):
    three.run(rounds=40)
    late, said = three.write("late", folder="elsewhere"), []
    result = three.extend(bots=[late, late], duration=1e-9, on_message=said.append)
    assert (result.finished, result.new_matches) == (False, 6)
    assert sum("joins tournament 1" in line for line in said) == 1
    assert arena.resume_tournament(db=three.db).finished
    assert {mark.matches for mark in three.marks().values()} == {240}


def test_voiding_the_run_that_played_forfeits_again_brings_them_back(three):
    def standing():
        rated = [match for match in three.matches() if match.rated]
        return len(rated), overall(three)["ana"].faults

    three.write("ana", 9, "tiring")
    three.run(seed=1)
    before = overall(three)
    three.run(seed=1, limits=LITTLE)
    assert arena.void_tournament(2, db=three.db) == 8
    assert (overall(three), standing()) == (before, (24, 8))
    arena.void_tournament(2, undo=True, db=three.db)
    assert standing() == (24, 8)
    arena.void_tournament(2, db=three.db)
    assert three.run(seed=1, limits=LITTLE).new_matches == 8
    assert standing() == (24, 8)


def test_a_mended_bot_in_another_file_takes_the_place_of_its_failure(three):
    broken = three.write("di", 0, "broken")
    three.run()
    broken.unlink()
    three.write("bot", folder="class/di")
    three.extend()
    assert [mark.status for mark in arena.read_marks(db=three.db) if mark.bot == "di"] == ["rated"]


@pytest.mark.parametrize("first_is_kept", [True, False])
def test_an_extension_takes_each_student_from_the_latest_export(course, first_is_kept):
    def hand_in(export, **students):
        (course.path / export).mkdir()
        for name, manner in students.items():
            course.write("bot", *manner, folder=f"{export}/{name}_1_assignsubmission_file")
        return course.path / export

    def rows():
        return sorted((mark.bot, mark.status) for mark in arena.read_marks(db=course.db))

    broken = (0, "broken")
    first = hand_in("first", ana=(1,), ben=(2,), cy=broken, di=broken)
    course.run(folders=[first])
    if not first_is_kept:
        first.rename(course.path / "gone")
    course.extend(folders=[hand_in("second", ana=(9,), ben=(2,), cy=(3,), di=broken)])
    assert rows() == [("ana_1", "rated"), ("ben_1", "rated"), ("cy_1", "rated"), ("di_1", "failed")]
    by_mail = next(hand_in("mail", di=(4,)).iterdir())
    course.extend(bots=["ana_1", by_mail])
    assert [row for row in rows() if row[1] != "rated"] == [("ana_1", "replaced")]
    assert len(rows()) == 5


def test_the_same_run_again_has_the_latest_causes_and_folders(three):
    essay = three.path / "class/di/essay.pdf"
    essay.parent.mkdir()
    essay.touch()
    three.run(seed=1)
    essay.rename(essay.with_name("bot.py.txt"))
    moved = (three.path / "class").rename(three.path / "again")
    assert three.run(seed=1, folders=[moved]).id == 1
    assert "take .txt off its name" in three.marks()["di"].reason
    three.write("ed", folder="again")
    three.write("ana", 9, folder="again")
    three.extend()
    assert sorted(mark.bot for mark in arena.read_marks(db=three.db)) == ["ana", "ben", "cy", "di", "ed"]


def test_a_stored_bot_is_found_by_its_path_and_by_its_values_however_they_are_typed(three):
    three.run()
    path, tuned = three.path / "class/ana.py", "ana:bonus=0.41,enough=13"
    with open_store(three.db) as store:
        [ana] = stored_entrants(store, "ana")
        for name in ("ana-2", tuned):
            save_bot(store, replace(load_bot(store, ana), name=name))
        assert stored_entrants(store, str(path)) == {ana}
        for bot in ("ana", path):
            [found] = stored_entrants(store, f"{bot}:enough=13,bonus=0.410")
            assert found.name == tuned
